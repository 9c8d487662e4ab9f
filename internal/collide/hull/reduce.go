package hull

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// MinVertices is that of a tetrahedron.
const MinVertices = 4

// Outline is a hull as bare triangles, for measuring.
type Outline struct {
	Vertices  []geom.Vec3 // some of the given points, in their order
	Triangles [][3]int32
	// Shortfall is a bound on how far any given point lies outside, in metres.
	Shortfall float64
}

// Reduce grows a hull by the point that lies farthest from it, until it has maxVertices or no point
// is farther than tolerance. It lies within the hull of all the points.
func Reduce(points []geom.Vec3, maxVertices int, tolerance float64) (Outline, error) {
	g, all, start, _, err := prepare(points)
	if err != nil {
		return Outline{}, err
	}
	q := quickhull{nodes: g.nodes, metric: g}
	q.begin(all, start)
	type entry struct {
		triangle int32
		distance int64
	}
	queue := buffer.Heap[entry]{Before: func(a, b entry) bool { return a.distance > b.distance }}
	var out Outline
	for {
		for _, i := range q.fan {
			if t := &q.triangles[i]; t.outside != none {
				queue.Push(entry{i, t.highest})
			}
		}
		q.fan = q.fan[:0]
		if queue.Len() == 0 {
			break
		}
		e := queue.Pop()
		if t := &q.triangles[e.triangle]; t.replaced || t.highest != e.distance {
			continue // the triangle is gone, and its slot may have another
		}
		// By Euler's formula, T triangles have T/2 + 2 vertices.
		distance := math.Sqrt(math.Float64frombits(uint64(e.distance - 1)))
		if distance <= tolerance || (len(q.triangles)-len(q.free))/2+2 >= maxVertices {
			out.Shortfall = distance
			break
		}
		q.extend(e.triangle)
	}
	out.fill(points, q.compact())
	return out, nil
}

// assignNearest lists a point with the nearest new triangle that it is in front of. Height alone
// would not do: a point far beyond the rim of a thin hull is barely above any plane.
func (q *quickhull) assignNearest(point int32) {
	var nearest *triangle
	g, least := q.metric, math.Inf(1)
	for _, i := range q.fan {
		if t := &q.triangles[i]; t.height(q.nodes[point]) > 0 {
			corners := vec64.Triangle{g.at(t.corners[0]), g.at(t.corners[1]), g.at(t.corners[2])}
			if sq := corners.DistanceSq(g.at(point)); sq < least {
				nearest, least = t, sq
			}
		}
	}
	// The bits of floats that are not negative rise with their values. The 1 keeps a rank above 0.
	switch rank := int64(math.Float64bits(least)) + 1; {
	case nearest == nil:
	case rank > nearest.highest:
		q.next[point], nearest.outside, nearest.highest = nearest.outside, point, rank
	default:
		q.next[point], q.next[nearest.outside] = q.next[nearest.outside], point
	}
}

func (o *Outline) fill(points []geom.Vec3, triangles []triangle) {
	var number []int32
	o.Vertices, number = cornersOf(points, triangles)
	o.Triangles = make([][3]int32, len(triangles))
	for i := range triangles {
		c := triangles[i].corners
		o.Triangles[i] = [3]int32{number[c[0]], number[c[1]], number[c[2]]}
	}
}

// Triangle returns the corners of one of the Triangles.
func (o *Outline) Triangle(i int) vec64.Triangle {
	c := o.Triangles[i]
	return vec64.Triangle{vec64.From(o.Vertices[c[0]]), vec64.From(o.Vertices[c[1]]), vec64.From(o.Vertices[c[2]])}
}

// Measure returns the volume and the area of the surface.
func (o *Outline) Measure() (volume, area float64) {
	for i := range o.Triangles {
		t := o.Triangle(i)
		normal := t.Normal()
		volume += normal.Dot(t[0].Sub(vec64.From(o.Vertices[0])))
		area += normal.Length()
	}
	return volume / 6, float64(area / 2)
}

// Volume returns that of the points' hull, which is 0 if they are flat.
func Volume(points []geom.Vec3) float64 {
	g, all, start, _, err := prepare(points)
	if err != nil {
		return 0
	}
	var cells int64 // six times over, which still fits
	triangles := g.triangulate(all, start)
	for i := range triangles {
		cells -= triangles[i].height(g.nodes[start[0]])
	}
	return float64(cells) * g.cell.X * g.cell.Y * g.cell.Z / 6
}
