package probe

import (
	"math"

	"github.com/archipelago-physics/archipelago/epa"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// core is a piece without its rounding, as packages gjk and epa see it.
type core struct{ solid.Piece }

// Support implements gjk.Convex.
func (c *core) Support(dir geom.Vec3) geom.Vec3 { return c.CoreSupport(dir) }

// pair holds a piece of the target and a piece of the moving shape, in the target's axes but about
// an origin next to the mover.
type pair struct {
	a, b          core
	target, mover *solid.Piece // each in its own shape's frame
	center        vec64.Vec    // the mover's centroid, in the target's frame
	origin        geom.Vec3
	epa           epa.Workspace
	face          solid.Face
	foot          core
}

// contact says where a pair comes nearest, or overlaps least.
type contact struct {
	gap    float32   // negative in overlap
	normal geom.Vec3 // unit, out of the target
	point  geom.Vec3 // on the target, in its frame
}

// dot is a mover with no size.
var dot = solid.Piece{Kind: solid.Sphere}

// poseMover places a piece of a shape that stands at pose.
func (p *pair) poseMover(mover *solid.Piece, pose geom.Pose) {
	rotation := pose.Rotation.Mat3()
	p.placeMover(mover, vec64.From(pose.Position).Add(vec64.From(rotation.MulVec(mover.Center))), &rotation)
}

// placeMover puts a piece's centroid at center. The origin follows it, so setTarget must come after.
func (p *pair) placeMover(mover *solid.Piece, center vec64.Vec, rotation *geom.Mat3) {
	// An origin on a coarse grid can be subtracted from a far corner without rounding.
	const cells = 64 // a metre
	snap := func(x float64) float32 { return float32(math.Floor(float64(x*cells)+0.5) / cells) }
	p.mover, p.center, p.origin = mover, center, geom.V(snap(center.X), snap(center.Y), snap(center.Z))
	p.place(&p.b.Piece, mover, center, rotation)
}

// place sets b to a turned piece with its centroid at center, about the origin.
func (p *pair) place(b, mover *solid.Piece, center vec64.Vec, rotation *geom.Mat3) {
	*b = *mover
	b.Placement = max(b.Placement, solid.Rigid)
	b.Basis = rotation.Mul(mover.Basis)
	b.Center = center.Sub(vec64.From(p.origin)).Round()
	b.Position = b.Center.Add(rotation.MulVec(mover.Position.Sub(mover.Center)))
}

func (p *pair) setTarget(target *solid.Piece) {
	a := &p.a.Piece
	p.target, *a = target, *target
	a.Center = a.Center.Sub(p.origin)
	if a.Kind == solid.Triangle {
		for i := range a.Corners {
			a.Corners[i] = a.Corners[i].Sub(p.origin)
		}
		return
	}
	a.Placement, a.Position = max(a.Placement, solid.Rigid), a.Position.Sub(p.origin)
}

// moverBounds returns the mover's bounds in the target's frame, grown by margin.
func (p *pair) moverBounds(margin float32) geom.AABB {
	box := p.b.Bounds()
	return boxAround(vec64.From(p.origin).Add(vec64.From(box.Center())), box.HalfExtents().Add(splat(margin)))
}

func (p *pair) radii() float32 { return p.a.Radius + p.b.Radius }

// gapAlong returns how far the mover lies beyond the target along a unit axis. The true gap is no less.
func (p *pair) gapAlong(axis geom.Vec3) float32 { return p.gapOf(&p.b.Piece, axis) }

// gapOf is gapAlong for the mover in another place.
func (p *pair) gapOf(b *solid.Piece, axis geom.Vec3) float32 {
	between := vec64.From(b.CoreSupport(axis.Neg())).Sub(vec64.From(p.a.CoreSupport(axis)))
	return float32(between.Dot(vec64.From(axis))) - p.radii()
}

// guessAxis returns a cheap unit direction that is likely to part the pair.
func (p *pair) guessAxis() geom.Vec3 {
	a := &p.a.Piece
	between := p.b.Center.Sub(a.Center)
	switch {
	case a.Kind == solid.Triangle:
		if between.Dot(a.Normal) < 0 {
			return a.Normal.Neg()
		}
		return a.Normal
	case a.Kind == solid.Box && a.Placement != solid.Skewed:
		local := a.LocalDirection(between)
		if beyond := local.Sub(local.Min(a.Half).Max(a.Half.Neg())); beyond != (geom.Vec3{}) {
			between = a.Basis.MulVec(beyond)
		}
	}
	if axis := between.Normalize(); axis != (geom.Vec3{}) {
		return axis
	}
	return geom.V(0, 1, 0)
}

// searchLimit returns the distance of the cores at which a search for a gap may give up. It leaves
// some to spare, since an early estimate carries the rounding of a huge piece's far corners.
func (p *pair) searchLimit(gap float32) float32 { return gap + p.radii() + touchDistance }

// within returns the pair's contact, or false if its gap exceeds limit.
func (p *pair) within(guess geom.Vec3, limit float32) (contact, bool) {
	if c, ok := p.nearTriangle(); ok {
		return c, c.gap <= limit
	}
	found, _ := p.epa.Penetration(&p.a, &p.b, guess, p.searchLimit(limit))
	gap := -found.Depth - p.radii()
	return contact{gap, found.Normal, p.surface(found.PointA, found.Normal)}, gap <= limit
}

// measure returns the pair's contact, however far apart it is.
func (p *pair) measure(guess geom.Vec3) contact {
	c, _ := p.within(guess, math.MaxFloat32)
	return c
}

// surface takes a point of the target's core to its surface, in the target's frame.
func (p *pair) surface(point, normal geom.Vec3) geom.Vec3 {
	return point.AddScaled(normal, p.a.Radius).Add(p.origin)
}

func (p *pair) hit(distance float32, c *contact) Hit {
	return Hit{distance, c.point, c.normal, p.target.Part, p.target.Material, p.target.Leaf}
}
