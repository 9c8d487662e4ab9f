package probe

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

func pathOf(s Sweep, share float32) Path {
	return Path{
		Path:  kernel.Path{From: s.From.Position, Rotation: s.From.Rotation, Radius: s.Shape.Reach(), Move: s.Move, Turn: s.Turn, Share: share},
		Shape: s.Shape,
	}
}

func (p *Path) shapeAt(t float32) geom.Pose {
	s := p.Sweep()
	return s.At(min(t, p.Share)).Mul(geom.Pose{Position: s.LocalCenter.Neg(), Rotation: geom.Identity()})
}

// randomPlain returns a box, a ball, a capsule or a compound of them.
func randomPlain(r *rand.Rand, size float32) *solid.Shape {
	if kind := r.IntN(5); kind < 4 {
		return randomConvex(r, []int{0, 1, 1, 2}[kind], size)
	}
	child := func() solid.Child {
		return solid.Child{Shape: randomConvex(r, r.IntN(3), size/2), Position: direction(r).Scale(size), Rotation: rotation(r)}
	}
	return must(solid.NewCompound([]solid.Child{child(), child()}))
}

// randomMeeting returns two paths that start apart, and often cross. Some are cut short.
func randomMeeting(r *rand.Rand, shape func(*rand.Rand, float32) *solid.Shape) (a, b Path) {
	share, from := func() float32 { return min(1, between(r, 0.2, 2)) }, direction(r).Scale(4)
	a = pathOf(sweepFrom(shape(r, 1), geom.Pose{Rotation: rotation(r)}, direction(r), direction(r).Scale(between(r, 0, 3))), share())
	b = pathOf(sweepFrom(shape(r, 0.3), geom.Pose{Position: from, Rotation: rotation(r)},
		direction(r).Sub(from).Scale(between(r, 0.8, 2)), direction(r).Scale(between(r, 0, 12))), share())
	return a, b
}

func nearness(a, b *Path) (rules Rules, met bool) {
	var pairs kernel.BallBatch
	for lane := range kernel.Width {
		pairs.A[lane], pairs.B[lane] = &a.Path, &b.Path
	}
	SweepBalls(&pairs)
	return Rules{Enter: pairs.Enter[0], Exit: pairs.Exit[0]}, pairs.Met != 0
}

func (b *Batch) meet(target, mover *Path) Meeting {
	rules, met := nearness(target, mover)
	if !met {
		return Meeting{Time: 1}
	}
	b.Add(target, mover, rules)
	return b.Solve()[0]
}

func TestBallsAgreeWithSampling(t *testing.T) {
	const samples, slack = 500, 1e-4
	for seed := range uint64(1000) {
		a, b := randomMeeting(seeded(seed), randomPlain)
		if seed%5 == 0 {
			b.From, b.Move = b.From.Scale(0.3), a.Move
		}
		gapAt := func(t float32) float32 {
			return b.From.AddScaled(b.Move, min(t, b.Share)).Sub(a.From.AddScaled(a.Move, min(t, a.Share))).Length() - a.Radius - b.Radius - contactMargin
		}
		rules, met := nearness(&a, &b)
		for i := range samples + 1 {
			when := max(a.Share, b.Share) * float32(i) / samples
			if gapAt(when) < -slack && (!met || when < rules.Enter || when > rules.Exit+slack) {
				t.Fatalf("seed %d: near at %v, but %v, %+v", seed, when, met, rules)
			}
		}
		if met && max(gapAt(rules.Enter), gapAt(rules.Exit)) > slack {
			t.Errorf("seed %d: %+v, with gaps of %v and %v", seed, rules, gapAt(rules.Enter), gapAt(rules.Exit))
		}
	}
}

func TestBatchAgreesWithSampling(t *testing.T) {
	const samples, plain = 150, 1200
	batch, hits, unsure := new(Batch), 0, 0
	for seed := range uint64(plain + 400) {
		shape := randomPlain
		if seed >= plain {
			shape = randomSolid
		}
		a, b := randomMeeting(seeded(seed), shape)
		m, o := batch.meet(&a, &b), newOracle(a.Shape, b.Shape)
		gapAt := func(t float32) float32 { return o.gap(a.shapeAt(t).Relative(b.shapeAt(t)), 0.011) }
		if m.Unsure {
			if seed < plain {
				unsure++
			}
			continue
		}
		for i := range samples + 1 {
			if when := m.Time * float32(i) / samples; gapAt(when) < -grazeDepth-1e-4 {
				t.Fatalf("seed %d: a gap of %v at %v, before the stop at %v", seed, gapAt(when), when, m.Time)
			}
		}
		if m.Time == 1 {
			continue
		}
		hits++
		// The fifteen axes of two boxes may understate their distance by √3.
		if gap := gapAt(m.Time); gap < clearance-1e-4 || gap > 1.5*clearance*1.74 {
			t.Errorf("seed %d: the stop at %v has a gap of %v", seed, m.Time, gap)
		}
		touches := false
		for when := m.Time; when <= 1 && !touches; when += 0.0002 {
			touches = gapAt(when) < 0
		}
		if !touches {
			t.Errorf("seed %d: a near miss stops at %v", seed, m.Time)
		}
	}
	if hits < 300 || unsure > plain/100 || batch.Steps > 10*plain {
		t.Errorf("%d hits and %d unsure, in %d steps", hits, unsure, batch.Steps)
	}
}

func TestBatchSinksAsTheScalarSweepDoes(t *testing.T) {
	var w Workspace
	batch, floor, hits := new(Batch), still(must(solid.NewBox(geom.V(20, 0.01, 20)))), 0
	for seed := range uint64(600) {
		r := seeded(seed)
		s := randomConvex(r, r.IntN(3), 0.3)
		gap := between(r, -0.35*s.InnerRadius(), 0.019)
		b := sweepFrom(s, standing(s, rotation(r), geom.Identity(), 0, 0, 0.01+gap), direction(r).Scale(2), direction(r).Scale(between(r, 0, 6)))
		target, mover := pathOf(floor, 1), pathOf(b, 1)
		m := batch.meet(&target, &mover)
		want, hit := w.Stop(&floor, &b, 1, 0)
		sunk := func(t float32) float32 {
			return (min(gap, 0) - newOracle(floor.Shape, s).gap(relative(&floor, &b, t), 1)) / s.InnerRadius()
		}
		switch {
		case m.Unsure:
		case m.Time < 1:
			if hits++; sunk(m.Time) < 0.29 || sunk(m.Time) > 0.41 {
				t.Errorf("seed %d: stops at %v, sunk by %v of its radius; want %v", seed, m.Time, sunk(m.Time), want)
			}
		case hit:
			// The two may differ over a body that turns back within the tolerance.
			for when := want; when < 1; when += 0.005 {
				if sunk(when) > 0.41 {
					t.Fatalf("seed %d: no stop, want %v", seed, want)
				}
			}
		}
	}
	if hits < 250 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

func TestBatchLeavesSeamsAndDeepStartsToTheScalarSweep(t *testing.T) {
	tile, ball := must(solid.NewBox(splat(0.5))), must(solid.NewSphere(0.1))
	tiles := pathOf(still(must(solid.NewCompound([]solid.Child{{Shape: tile}, {Shape: tile, Position: east}}))), 1)
	for name, height := range map[string]float32{"seam": 0.59, "deep": 0.51} {
		mover := pathOf(sweepFrom(ball, at(0, height, 0), east, geom.Vec3{}), 1)
		if m := new(Batch).meet(&tiles, &mover); !m.Unsure {
			t.Errorf("%s: sure of %v", name, m.Time)
		}
	}
}

func TestNoMeetingDependsOnItsNeighbours(t *testing.T) {
	batch, alone, paths := new(Batch), new(Batch), make([][2]Path, 1000)
	for i := range paths {
		a, b := &paths[i][0], &paths[i][1]
		*a, *b = randomMeeting(seeded(uint64(i)), randomPlain)
		if rules, met := nearness(a, b); met {
			batch.Add(a, b, rules)
		}
		if !batch.Full() && i < len(paths)-1 {
			continue
		}
		for _, m := range batch.Solve() {
			if want := alone.meet(&m.Target, m.Mover); m.Time != want.Time || m.Unsure != want.Unsure {
				t.Fatalf("%v, %v in company, and %v, %v alone", m.Time, m.Unsure, want.Time, want.Unsure)
			}
		}
	}
}

// A pole of twenty cubes turns about its foot, which lies on the floor.
func TestOnlyFastChildrenNearTheTargetAreFollowed(t *testing.T) {
	cube := must(solid.NewBox(splat(0.5)))
	var children []solid.Child
	for i := range 20 {
		children = append(children, solid.Child{Shape: cube, Position: east.Scale(float32(i))})
	}
	pole, floor := must(solid.NewCompound(children)), still(gridFloor(50, 1, geom.Identity()))
	for name, c := range map[string]struct {
		shape       *solid.Shape
		turn        geom.Vec3
		least, most int
		hit         bool
	}{
		"slow":           {pole, geom.V(0, 0.01, 0), 0, 0, false},
		"tip slides":     {pole, geom.V(0, 0.02, 0), 7, 9, false},
		"nested":         {must(solid.NewTransformed(pole, at(0, 0, 0.1))), geom.V(0, 0.02, 0), 7, 9, false},
		"tip comes down": {pole, geom.V(0, 0, -0.02), 7, 9, true},
	} {
		var w Workspace
		b := sweepFrom(c.shape, at(0, 0.5, 0), c.turn.Cross(pole.Center()), c.turn)
		if _, hit := w.Stop(&floor, &b, 1, 0.5); hit != c.hit || w.Followed < c.least || w.Followed > c.most {
			t.Errorf("%s: followed %d pieces, and hit is %v", name, w.Followed, hit)
		}
	}
	var w Workspace
	upright := sweepFrom(pole, geom.Pose{Position: up.Scale(0.5), Rotation: geom.AxisAngle(geom.V(0, 0, 1), 1.5707964)}, east, geom.Vec3{})
	if w.Stop(&floor, &upright, 1, 0.5); w.Followed != 1 {
		t.Errorf("followed %d pieces of an upright pole", w.Followed)
	}
}
