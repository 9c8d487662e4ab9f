package probe

import (
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func TestImpactAgreesWithSampling(t *testing.T) {
	const samples = 120
	var w Workspace
	hits := 0
	for seed := range uint64(700) {
		r := seeded(seed)
		target, s := randomTarget(r), randomSolid(r, 0.3)
		a := sweepFrom(target, geom.Pose{Position: direction(r).Scale(0.3), Rotation: rotation(r)}, geom.Vec3{}, geom.Vec3{})
		if seed%2 == 0 {
			a.Move, a.Turn = direction(r), direction(r).Scale(between(r, 0, 3))
		}
		from := direction(r).Scale(4)
		b := sweepFrom(s, geom.Pose{Position: from, Rotation: rotation(r)},
			direction(r).Sub(from).Scale(between(r, 0.8, 2)), direction(r).Scale(between(r, 0, 6)))
		o := newOracle(target, s)
		gapAt := func(t float32) float32 { return o.gap(relative(&a, &b, t), 0.011) }

		stop, hit, ok := w.TimeOfImpact(&a, &b, 1)
		if again, same, _ := new(Workspace).TimeOfImpact(&a, &b, 1); again != stop || same != hit {
			t.Errorf("seed %d: a fresh workspace stops at %v, not %v", seed, again, stop)
		}
		for i := range samples + 1 {
			if when := stop * float32(i) / samples; gapAt(when) < -grazeDepth-1e-4 {
				t.Errorf("seed %d: a gap of %v at %v, before the stop at %v", seed, gapAt(when), when, stop)
				break
			}
		}
		if !ok {
			continue
		}
		hits++
		pose := a.At(stop)
		point := pose.Unapply(hit.Point.Add(a.From.Position)).Add(a.LocalCenter)
		if gap := gapAt(stop); gap <= 0 || gap > 0.004 || !isUnit(hit.Normal) || geom.Abs(distanceTo(target, point)) > 0.004 {
			t.Errorf("seed %d: %+v at %v has a gap of %v", seed, hit, stop, gap)
		}
		touches := false
		for when := stop; when <= 1 && !touches; when += 0.0005 {
			touches = gapAt(when) < 0
		}
		if !touches {
			t.Errorf("seed %d: a near miss stops at %v", seed, stop)
		}
	}
	if hits < 300 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

func TestNearMissIsNoHit(t *testing.T) {
	var w Workspace
	a := still(must(solid.NewBox(splat(0.5))))
	for kind := range convexKinds {
		s := randomConvex(seeded(2), kind, 0.02)
		b := sweepFrom(s, standing(s, geom.Identity(), geom.Identity(), -2, 0, 0.5002), east.Scale(5), up.Scale(6))
		if stop, hit, ok := w.TimeOfImpact(&a, &b, 1); ok {
			t.Errorf("kind %d: %+v at %v", kind, hit, stop)
		}
	}
}

func TestSlidingAndRollingDoNotStall(t *testing.T) {
	var w Workspace
	eachFloor(func(floor *solid.Shape, tilt geom.Quat) {
		a := still(floor)
		for seed := range uint64(600) {
			r := seeded(seed)
			s, heading := randomSolid(r, geom.Exp(between(r, -3.5, -0.5))), geom.AxisAngle(up, between(r, 0, 7))
			q, turn := rotation(r), up.Scale(between(r, 0, 6))
			if kind := s.Kind(); kind == solid.Sphere || kind == solid.Capsule || kind == solid.Cylinder {
				q, turn = heading.Mul(geom.AxisAngle(east, 1.5707964)), heading.Rotate(geom.V(0, 0, -1.7/s.Piece().Half.X))
			}
			gap := max(between(r, -0.005, 0.003), -0.85*s.InnerRadius())
			b := sweepFrom(s, standing(s, q, tilt, between(r, -1, 1), 0, gap), tilt.Mul(heading).Rotate(east).Scale(1.7), tilt.Rotate(turn))
			if stop, hit, ok := w.TimeOfImpact(&a, &b, 1); ok {
				t.Errorf("seed %d: kind %d, gap %v: %+v at %v", seed, s.Kind(), gap, hit, stop)
			}
		}
	})
}

func TestSpinningPlankStopsAtAPost(t *testing.T) {
	var w Workspace
	plank := must(solid.NewBox(geom.V(1, 0.02, 0.1)))
	post := geom.Pose{Position: geom.V(0.8, 0, 0), Rotation: geom.AxisAngle(east, 1.5707964)}
	a := sweepFrom(must(solid.NewCapsule(0.03, 0.5)), post, geom.Vec3{}, geom.Vec3{})
	for _, gap := range []float32{0.5, 0.03, 0.015, 0.002, 0, -0.005, -0.02} {
		angle := geom.Atan2(0.05+gap, 0.8)
		b := sweepFrom(plank, geom.Pose{Rotation: geom.AxisAngle(geom.V(0, 0, 1), -angle)}, geom.Vec3{}, geom.V(0, 0, 6))
		least := min(gap, 0) - 0.0085
		if gap > contactMargin {
			least = 0.001
		}
		if stop, hit, ok := w.TimeOfImpact(&a, &b, 1); !ok || stop <= 0 || 6*stop >= angle || hit.Distance < least || hit.Distance > 0.004 {
			t.Errorf("gap %v: %+v at %v, %v", gap, hit, stop, ok)
		}
	}
}

// No solver helps here: a body that stops goes on, often straight into the same wall.
func TestNothingLeavesAClosedMesh(t *testing.T) {
	const half, bodies = 2, 10000
	var w Workspace
	rooms := []Sweep{still(room(half, false)), still(room(half, true))}
	shapes := make([]*solid.Shape, 101)
	for i := range shapes {
		r := seeded(uint64(i))
		shapes[i] = randomSolid(r, between(r, 0.01, 0.1))
	}
	for seed := range uint64(bodies) {
		r := seeded(seed)
		s := shapes[seed%uint64(len(shapes))]
		b := sweepFrom(s, geom.Pose{Position: direction(r), Rotation: rotation(r)}, geom.Vec3{}, geom.Vec3{})
		for step := range 7 {
			if step == 0 || r.IntN(4) == 0 {
				aim := direction(r)
				if r.IntN(2) == 0 {
					aim = geom.V(float32(r.IntN(3)-1), float32(r.IntN(3)-1), 1).Scale(half).Sub(b.From.Position).Normalize()
				}
				b.Move, b.Turn = aim.Scale(400.0/60), direction(r).Scale(between(r, 0, 6))
			}
			stop, _, _ := w.TimeOfImpact(&rooms[seed%2], &b, 1)
			b.From = b.At(stop)
			for _, piece := range w.piecesOf(s) {
				if c := b.From.Apply(piece.Center.Sub(b.LocalCenter)).Abs(); !(max(c.X, c.Y, c.Z) < half) {
					t.Fatalf("seed %d, step %d: kind %d got out to %v", seed, step, s.Kind(), c)
				}
			}
		}
	}
}

func TestSunkBodyLeavesButNeverPassesAWall(t *testing.T) {
	var w Workspace
	a := still(must(solid.NewBox(geom.V(0.001, 5, 5))))
	for seed := range uint64(120) {
		r := seeded(seed)
		b := sweepFrom(randomConvex(r, int(seed), 0.1), geom.Pose{Position: east.Neg(), Rotation: rotation(r)}, east.Scale(6), direction(r))
		for range 30 {
			stop, _, _ := w.TimeOfImpact(&a, &b, 1)
			b.From = b.At(stop)
		}
		if b.From.Position.X > -0.001 {
			t.Errorf("seed %d: the centre is at %v", seed, b.From.Position)
		}
		b.Move = b.Move.Neg()
		// A cone whose apex has been driven through is least deep on the far side, so it leaves in stages.
		for i := 0; i < 30 && b.Shape.Piece().Kind == solid.Cone; i++ {
			stop, _, _ := w.TimeOfImpact(&a, &b, 1)
			b.From = b.At(stop)
		}
		if stop, _, ok := w.TimeOfImpact(&a, &b, 1); ok {
			t.Errorf("seed %d: held back at %v", seed, stop)
		}
	}
}

// A child on an arm rises through a one-sided floor and comes down on its front.
func TestOrbitingChildStopsOnTheFront(t *testing.T) {
	var w Workspace
	a := still(gridFloor(8, 1, geom.Identity()))
	b := Sweep{Shape: must(solid.NewSphere(0.05)), LocalCenter: up, From: at(0, 0, 0), Turn: geom.V(0, 0, 6)}
	stop, _, ok := w.TimeOfImpact(&a, &b, 1)
	if center := relative(&a, &b, stop).Position; !ok || center.X > -0.9 || center.Y <= 0 || center.Y > 0.06 {
		t.Errorf("stopped at %v, %v", center, ok)
	}
}
