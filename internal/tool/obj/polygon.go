package obj

import (
	"errors"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Ear clipping is cubic at worst, so a file gets a budget of point-in-triangle tests.
const (
	baseBudget      = 1 << 29
	budgetPerCorner = 64
)

var (
	errCrossing  = errors.New("the face crosses itself: triangulate it when exporting")
	errIntricate = errors.New("the concave faces are too intricate: triangulate them when exporting")
)

// clipper cuts polygons into triangles of the same winding.
type clipper struct {
	vertices  []geom.Vec3
	triangles [][3]int32
	budget    int64
	ring      []corner
}

// corner is a vertex seen in the plane in which its polygon runs counter-clockwise.
type corner struct {
	x, y   float64
	vertex int32
}

// turn is twice the signed area of a triangle.
func turn(a, b, c corner) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

func (a corner) coincides(b corner) bool { return a.x == b.x && a.y == b.y }

func (c *clipper) add(polygon []int32) error {
	if len(polygon) == 3 {
		c.triangles = append(c.triangles, [3]int32(polygon))
		return nil
	}
	area := c.project(polygon)
	switch ring := c.ring; {
	case len(ring) == 4:
		// A quad, even a twisted one, is two triangles: only the diagonal is in question.
		if turn(ring[0], ring[1], ring[2]) <= 0 || turn(ring[0], ring[2], ring[3]) <= 0 {
			ring[0], ring[1], ring[2], ring[3] = ring[1], ring[2], ring[3], ring[0]
		}
	case !c.isConvex() && !c.isLine():
		return c.clipEars(area)
	}
	for i := 2; i < len(c.ring); i++ {
		c.emit(c.ring[0], c.ring[i-1], c.ring[i])
	}
	return nil
}

func (c *clipper) emit(p, q, r corner) {
	c.triangles = append(c.triangles, [3]int32{p.vertex, q.vertex, r.vertex})
}

// project fills the ring by dropping the axis that the polygon most nearly faces, and returns
// twice its area there.
func (c *clipper) project(polygon []int32) float64 {
	origin := vec64.From(c.vertices[polygon[0]])
	at := func(i int) vec64.Vec { return vec64.From(c.vertices[polygon[i]]).Sub(origin) }
	var normal, largest vec64.Vec
	for i := 2; i < len(polygon); i++ {
		part := at(i - 1).Cross(at(i))
		if normal = normal.Add(part); part.Largest() > largest.Largest() {
			largest = part
		}
	}
	if normal == (vec64.Vec{}) {
		normal = largest
	}
	axis := 0
	for math.Abs(normal.At(axis)) < normal.Largest() {
		axis++
	}
	u, v := (axis+1)%3, (axis+2)%3
	if normal.At(axis) < 0 {
		u, v = v, u
	}
	c.ring = c.ring[:0]
	for i, vertex := range polygon {
		c.ring = append(c.ring, corner{at(i).At(u), at(i).At(v), vertex})
	}
	return normal.Largest()
}

func (c *clipper) around(i int) (before, at, after corner) {
	n := len(c.ring)
	return c.ring[(i+n-1)%n], c.ring[i], c.ring[(i+1)%n]
}

// isConvex reports whether the ring turns left at every corner, and goes round only once.
func (c *clipper) isConvex() bool {
	for i := range c.ring {
		if turn(c.around(i)) <= 0 || i >= 2 && turn(c.ring[0], c.ring[i-1], c.ring[i]) <= 0 {
			return false
		}
	}
	return true
}

// isLine reports whether the ring has no area to speak of, and so no inside to get wrong.
func (c *clipper) isLine() bool {
	const thinnest = 1e-5 // width over length
	var far corner
	lengthSq := func(p corner) float64 { return float64(p.x*p.x) + float64(p.y*p.y) }
	for _, p := range c.ring {
		if lengthSq(p) > lengthSq(far) {
			far = p
		}
	}
	return !slices.ContainsFunc(c.ring, func(p corner) bool {
		return math.Abs(turn(corner{}, far, p)) > thinnest*lengthSq(far)
	})
}

// clipEars cuts off one corner at a time. If the triangles cover more than the polygon's area,
// which is given doubled, they overlap.
func (c *clipper) clipEars(area float64) error {
	const slack = 1.001
	var covered float64
	for i, misses := 0, 0; len(c.ring) >= 3; i %= len(c.ring) {
		if c.budget -= int64(len(c.ring)); c.budget < 0 {
			return errIntricate
		}
		p, q, r := c.around(i)
		// Once a whole round finds no ear, what is left should be spikes and slits with no area.
		if c.isEar(p, q, r) || misses >= len(c.ring) && math.Abs(turn(p, q, r)) <= (slack-1)*area {
			c.emit(p, q, r)
			covered += math.Abs(turn(p, q, r))
			c.ring, misses = slices.Delete(c.ring, i, i+1), 0
		} else if misses++; misses > 2*len(c.ring) {
			return errCrossing
		}
		i++
	}
	if covered > slack*area {
		return errCrossing
	}
	return nil
}

// isEar reports whether the triangle can be cut off. Corners that coincide with its own are no
// obstacle: they are the other side of a slit that leads to a hole.
func (c *clipper) isEar(p, q, r corner) bool {
	if turn(p, q, r) <= 0 {
		return p.coincides(q) || q.coincides(r) || r.coincides(p)
	}
	for _, o := range c.ring {
		if turn(r, p, o) >= 0 && turn(p, q, o) >= 0 && turn(q, r, o) >= 0 &&
			!o.coincides(p) && !o.coincides(q) && !o.coincides(r) {
			return false
		}
	}
	return true
}
