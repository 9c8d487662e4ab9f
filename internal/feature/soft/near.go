package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// far is a distance that stands for none, in m.
const far = 1e12

// nearest is a plane that has a piece behind it, as near to a point as can be.
type nearest struct {
	normal geom.Vec3
	// height is the point's over the plane. It is the distance too, except beside a triangle, within a mesh.
	height, distance float32
}

var nothing = nearest{height: far, distance: far}

func at(normal geom.Vec3, height float32) nearest { return nearest{normal, height, height} }

// away returns the plane at the start of a vector, pushed out by a radius.
func away(d geom.Vec3, radius float32) nearest {
	if length := d.Length(); length > 1e-9 {
		return at(d.Scale(1/length), length-radius)
	}
	return at(geom.V(0, 1, 0), -radius)
}

// isCrossedBy reports whether a ball would pass the plane so far from here that the piece may not be there.
func (n *nearest) isCrossedBy(move geom.Vec3, radius float32) bool {
	gap := n.distance - radius
	return gap > radius && -n.normal.Dot(move) > gap
}

// approach follows a move by conservative advancement, and returns the plane where it meets the piece or
// passes it. The first plane would stop what flies past. Heights and distances count from the start.
func approach(plane nearest, move geom.Vec3, radius float32, measure func(shift geom.Vec3) nearest) nearest {
	const rounds = 8
	var time float32
	for range rounds {
		gap, closing := plane.distance-radius, -plane.normal.Dot(move)
		if gap < radius/4 || gap >= closing*(1-time) {
			break
		}
		time += gap / closing
		if plane = measure(move.Scale(time)); plane.distance == far {
			return nothing
		}
	}
	plane.height -= float32(plane.normal.Dot(move) * time)
	if plane.distance += float32(move.Length() * time); plane.height < radius {
		return nothing // it has gone by
	}
	return plane
}

// convexPair is the piece that is being measured, and a point or a face. It serves GJK without allocating.
type convexPair struct {
	core    core
	corners corners
	// low and high are a box's faces, along its own axes. About its middle, a plane's top would be rounded.
	low, high geom.Vec3
}

type core struct{ *solid.Piece }

func (c *core) Support(dir geom.Vec3) geom.Vec3 { return c.CoreSupport(dir) }

type corners [3]geom.Vec3

func (c *corners) Support(dir geom.Vec3) (best geom.Vec3) {
	best = c[0]
	for _, v := range c[1:] {
		if v.Dot(dir) > best.Dot(dir) {
			best = v
		}
	}
	return best
}

// measure returns the plane nearest to a point. It may return nothing if that is beyond the limit.
type measure func(c *convexPair, p geom.Vec3, limit float32) nearest

func (c *convexPair) measureOf(piece *solid.Piece) measure {
	switch c.core.Piece = piece; {
	case piece.Kind == solid.Triangle:
		return (*convexPair).toTriangle
	case piece.Placement == solid.Skewed:
	case piece.Kind == solid.Sphere:
		return (*convexPair).toSphere
	case piece.Kind == solid.Capsule:
		return (*convexPair).toCapsule
	case piece.Kind == solid.Cylinder:
		return (*convexPair).toCylinder
	case piece.Kind == solid.Box:
		middle := piece.LocalDirection(piece.Position)
		c.low, c.high = middle.Sub(piece.Half), middle.Add(piece.Half)
		return (*convexPair).toBox
	}
	return (*convexPair).toAny
}

func (c *convexPair) toSphere(p geom.Vec3, _ float32) nearest {
	return away(p.Sub(c.core.Position), c.core.Radius)
}

func (c *convexPair) toCapsule(p geom.Vec3, _ float32) nearest {
	d, axis, half := p.Sub(c.core.Position), c.core.Basis.Y, c.core.Half.Y
	return away(d.AddScaled(axis, -max(-half, min(d.Dot(axis), half))), c.core.Radius)
}

func (c *convexPair) toCylinder(p geom.Vec3, _ float32) nearest {
	d, axis := p.Sub(c.core.Position), c.core.Basis.Y
	along := d.Dot(axis)
	side := away(d.AddScaled(axis, -along), c.core.Half.X)
	if along < 0 {
		axis, along = axis.Neg(), -along
	}
	switch end := along - c.core.Half.Y; {
	case end > 0 && side.height > 0:
		return away(side.normal.Scale(side.height).AddScaled(axis, end), 0)
	case end > side.height:
		return at(axis, end)
	}
	return side
}

// beyond returns how far a number is outside a range, or minus its depth in it, and on which side.
func beyond(x, low, high float32) (distance, side float32) {
	if x-high > low-x {
		return x - high, 1
	}
	return low - x, -1
}

func (c *convexPair) toBox(p geom.Vec3, _ float32) (n nearest) {
	p = c.core.LocalDirection(p)
	x, sideX := beyond(p.X, c.low.X, c.high.X)
	y, sideY := beyond(p.Y, c.low.Y, c.high.Y)
	z, sideZ := beyond(p.Z, c.low.Z, c.high.Z)
	switch {
	case x > 0 && (y > 0 || z > 0) || y > 0 && z > 0:
		n = away(geom.V(sideX*max(x, 0), sideY*max(y, 0), sideZ*max(z, 0)), 0)
	case y >= x && y >= z:
		n = at(geom.V(0, sideY, 0), y)
	case x >= z:
		n = at(geom.V(sideX, 0, 0), x)
	default:
		n = at(geom.V(0, 0, sideZ), z)
	}
	n.normal = c.core.NormalToRoot(n.normal)
	return n
}

func (c *convexPair) toAny(p geom.Vec3, limit float32) nearest {
	piece := c.core.Piece
	c.corners = corners{p, p, p}
	switch r, within := gjk.Within(&c.core, &c.corners, p.Sub(piece.Center), limit+piece.Radius); {
	case !within:
		return nothing
	case r.Distance > 0:
		return at(r.Normal, r.Distance-piece.Radius)
	case piece.Kind != solid.Hull:
		out := away(p.Sub(piece.Center), 0).normal
		return at(out, out.Dot(p.Sub(piece.Support(out))))
	}
	best := at(geom.Vec3{}, -far)
	for face, plane := range piece.Hull.Planes {
		normal := piece.NormalToRoot(plane.Normal)
		if height := normal.Dot(p.Sub(piece.ToRoot(piece.Hull.Polygon(face)[0]))); height > best.height {
			best = at(normal, height)
		}
	}
	return best
}

// toTriangle keeps to the triangle's own plane beside an edge that is no ridge, or a cloth would catch on it.
func (c *convexPair) toTriangle(p geom.Vec3, limit float32) nearest {
	const deepest = 0.02 // m; what is further behind is on the other side
	t := c.core.Piece
	n, ridges := at(t.Normal, t.Normal.Dot(p.Sub(t.Corners[0]))), t.ActiveEdges
	if n.height < 0 && t.TwoSided {
		n, ridges = at(t.Normal.Neg(), -n.height), t.ActiveBack
	}
	if n.height > limit || n.height < -deepest {
		return nothing
	}
	var offset geom.Vec3
	least, ridge := float32(far), false
	for i, from := range &t.Corners {
		edge, d := t.Corners[(i+1)%3].Sub(from), p.Sub(from)
		if edge.Cross(d).Dot(t.Normal) >= 0 {
			continue
		}
		if along, length := d.Dot(edge), edge.LengthSq(); along >= length {
			d = d.Sub(edge)
		} else if along > 0 {
			d = d.AddScaled(edge, -along/length)
		}
		if sq := d.LengthSq(); sq < least {
			least, offset, ridge = sq, d, ridges>>i&1 != 0
		}
	}
	switch {
	case least == far:
	case n.height < 0:
		return nothing
	case ridge:
		return away(offset, 0)
	default:
		n.distance = geom.Sqrt(least)
	}
	return n
}
