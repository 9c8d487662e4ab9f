package manifold

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// restingPose puts b at about a gap from a, and often nearly square to it, as things lie in a heap.
func (w *Workspace) restingPose(r *rand.Rand, a, b *solid.Shape, gap float32) geom.Pose {
	if r.IntN(2) == 0 {
		return w.poseAtGap(r, a, b, gap)
	}
	pose := geom.Pose{Position: convextest.Vec(r).Normalize().Scale(0.7 * (a.Reach() + b.Reach())), Rotation: geom.Identity()}
	pose = turned(turned(turned(pose, geom.V(1, 0, 0), float32(90*r.IntN(2))), up, 360*r.Float32()), convextest.Vec(r), 2*r.Float32())
	x := w.oracle(a.Piece(), b, pose)
	pose.Position = pose.Position.AddScaled(x.normal, gap-x.gap)
	return pose
}

func TestCurvedPiecesAgreeWithEPAAndSeldomNeedIt(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var w Workspace
	cone, taper := must(solid.NewCone(0.4, 0.5)), must(solid.NewTaperedCapsule(0.2, 0.4, 0.3))
	egg, oval := must(solid.NewScaled(sphere(0.4), geom.V(1, 2, 0.8))), must(solid.NewScaled(cylinder(0.4, 0.3), geom.V(1, 1, 1.5)))
	for i, c := range []*solid.Shape{cylinder(0.4, 0.5), cylinder(1, 0.1), cylinder(0.1, 1), cone, taper, egg, oval} {
		for _, other := range []named{
			{"cylinder", cylinder(0.3, 0.3)}, {"rod", cylinder(0.1, 0.8)}, {"box", box(0.5, 0.3, 0.7)},
			{"rock", rock(r, 32, 0.7)}, {"capsule", capsule(0.25, 0.4)}, {"sphere", sphere(0.4)},
			{"cone", cone}, {"tapered capsule", taper}, {"ellipsoid", egg},
		} {
			const calls = 1000
			direct := 0
			for range calls {
				last := w.restingPose(r, c, other.shape, 0.012*r.Float32()-0.004)
				was := w.oracle(c.Piece(), other.shape, last)
				pose := turned(last, convextest.Vec(r), 0.2*r.Float32())
				pose.Position = pose.Position.AddScaled(convextest.Vec(r), 0.001)
				want := w.oracle(c.Piece(), other.shape, pose)

				var got axis
				w.measure(&Input{A: c, Margin: margin}, other.shape.InnerRadius())
				if !w.searchNear(c.Piece(), &w.b, was.normal, was.point, &got) {
					continue
				}
				direct++
				if got.gap >= margin && want.gap >= got.gap-1e-5 {
					continue
				}
				// In an overlap, the axis may be a second one that is nearly as shallow.
				tolerance := 6e-5 + 0.25*max(-want.gap, 0)
				probe := sphere(1e-6)
				placed := w.b
				onOther := w.oracle(&placed, probe, geom.Pose{Position: got.point.AddScaled(got.normal, -placed.Radius), Rotation: geom.Identity()}).gap
				onCurved := w.oracle(c.Piece(), probe, geom.Pose{Position: got.point.AddScaled(got.normal, -placed.Radius-got.gap), Rotation: geom.Identity()}).gap
				if !(geom.Abs(got.gap-want.gap) < tolerance && max(geom.Abs(onOther), geom.Abs(onCurved)) < 1.1*w.weld) {
					t.Errorf("shape %d and %s at %v: got %+v, whose points are %v and %v off, want %+v", i, other.name, pose, got, onCurved, onOther, want)
				}
			}
			least := calls * 2 / 3
			if a, b := c.Piece(), other.shape.Piece(); hasRim(a) && hasRim(b) && (!isCylinder(a) || !isCylinder(b)) {
				least = calls * 2 / 5 // their overlaps are left to EPA
			}
			if direct < least {
				t.Errorf("shape %d and %s: only %d of %d were found directly", i, other.name, direct, calls)
			}
		}
	}
}
