package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/impact"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A manifold is the plane that parts two shapes where they are now. One that moves along that plane
// may pass the other by, or meet it with another normal. The gap of two convex pieces is convex in
// time, so Newton's method never steps past their first touch, and proves a miss by turning back.

const (
	// aimedGap is the gap that counts as a touch, in m.
	aimedGap = 0.0002
	// straightShare of a piece's inner radius is how far it may move along the plane and keep its normal.
	straightShare = 0.02
	mostAims      = 8
)

// placedCore is a piece without its rounding, in world axes.
type placedCore struct {
	solid.Piece
	rotation geom.Quat
	origin   geom.Vec3
}

// Support implements gjk.Convex.
func (c *placedCore) Support(dir geom.Vec3) geom.Vec3 {
	return c.rotation.Rotate(c.CoreSupport(c.rotation.Unrotate(dir))).Add(c.origin)
}

// aim returns misses, glances or nothing. If the contact glances, it sets the geometry of to, unless that is nil.
func (w *striker) aim(e *graph.Edge, m *kernel.Manifold, c *closing, to *impact.Point) verdict {
	const leastApproach = 0.01 // m/s
	dt, a, b := w.settings.Step(), &w.coreA, &w.coreB
	when := c.gap / max(c.approach, leastApproach)
	if c.approach < leastApproach || when < -dt || c.gap < aimedGap && c.approach <= sim.MinBlow {
		return 0
	}
	shapeA, shapeB := w.pairs.ShapesAt(e.A, e.B, e.Row)
	leafA := kernel.JoinLeaf(m.LeafA)
	size := shapeB.InnerRadius()
	if inner := shapeA.InnerRadius(); inner > 0 {
		size = min(size, inner)
	}
	// sway bounds the speed at which spin can close the gap.
	sway := float32(c.spinA.Length()*c.a.Reach) + float32(c.spinB.Length()*c.b.Reach)
	// In case of a seam, a static body's face is carried on a little beyond its edge.
	beyond := c.gap < aimedGap && c.gap > -sim.Slop && m.Report.Touching == 0 && sway*dt < sim.Slop && !w.bodies.IsAwake(e.A)
	if beyond {
		when = dt
	}
	if sideways := c.velocity.Cross(c.normal).Length() * geom.Abs(when); sideways < min(straightShare*size, sim.Slop) {
		return 0
	}
	if !shapeA.IsConvexLeaf(leafA) || !shapeB.IsConvexLeaf(int64(m.LeafB)) {
		return w.castPast(e, m, c, sway)
	}
	shapeA.LeafAt(leafA, &a.Piece)
	shapeB.LeafAt(int64(m.LeafB), &b.Piece)
	// A flat face has one normal, and a static one may lie flush with others, whose edges must not be felt.
	curved := m.Count == 1 && (a.Radius > 0 || b.Radius > 0 && (a.Kind == solid.Cylinder || w.bodies.IsAwake(e.A)))
	if !curved && !beyond && (c.gap < aimedGap || sway*when > c.gap) {
		return 0
	}

	// The origin is A's centre of mass.
	a.rotation, a.origin = c.a.Rotation, c.a.Rotation.Rotate(shapeA.Center()).Neg()
	b.rotation = c.b.Rotation
	center, normal := c.b.Position.Sub(c.a.Position), c.normal
	var t float32
	for try := range mostAims {
		at := center.AddScaled(c.velocity, t)
		b.origin = at.Sub(b.rotation.Rotate(shapeB.Center()))
		found, _ := w.epa.Penetration(a, b, normal, sim.Unbounded)
		normal = found.Normal
		gap, approach := -found.Depth-a.Radius-b.Radius, -normal.Dot(c.velocity)
		clear := gap - float32(sway*max(t, 0))
		switch {
		case geom.Abs(clear) < aimedGap || try == mostAims-1:
			if !curved || normal.Cross(c.normal).Length() < straightShare/4 || sway*geom.Abs(t) > sim.Slop {
				return 0
			}
			if to != nil {
				to.Normal, to.Gap = vec64.From(normal), float64(gap+float32(approach*t))
				to.ArmA, to.ArmB = vec64.From(found.PointA.AddScaled(normal, a.Radius)), vec64.From(found.PointB.AddScaled(normal, -b.Radius).Sub(at))
			}
			return glances
		case t >= 0 && clear > max(0, float32((approach+sway)*(dt-t))) && (c.gap > 0 || beyond):
			if try == 0 && normal.Cross(c.normal).Length() < straightShare {
				return 0 // it is the plane that falls short
			}
			return misses
		case approach <= 0:
			return 0
		}
		if t += clear / (approach + sway); t < -2*dt {
			return 0
		}
	}
	return 0
}

// castPast is aim for a mesh, whose manifolds span many triangles. It finds only misses.
func (w *striker) castPast(e *graph.Edge, m *kernel.Manifold, c *closing, sway float32) verdict {
	dt, speed := w.settings.Step(), c.velocity.Length()
	if c.gap < aimedGap || sway*dt > c.gap || m.Report.Touching != 0 && c.approach <= sim.MinBlow {
		return 0
	}
	a := w.bodies.Transform(e.A)
	dir := a.Rotation.Unrotate(c.velocity.Scale(1 / speed))
	shapeA, shapeB := w.pairs.ShapesAt(e.A, e.B, e.Row)
	if _, hits := w.probe.Cast(shapeA, shapeB, a.Relative(w.bodies.Transform(e.B)), dir, float32(speed*dt)+impact.Slack); hits {
		return 0
	}
	return misses
}
