package character_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

var (
	walkTime = flag.Duration("walk.time", 2*time.Minute, "simulated time of TestALongWalk")
	walkSeed = flag.Uint64("walk.seed", 1, "seed of TestALongWalk")
)

// TestALongWalk has characters wander, jump and be knocked among props, lifts and each other. None may
// move faster than its inputs, its falls and the blows that it takes allow, nor fling a prop.
// For the whole hour:
//
//	go test -run LongWalk -v ./internal/feature/character -walk.time 1h
func TestALongWalk(t *testing.T) {
	f := newFair(newYard(t, archipelago.Config{Workers: 1}, false), *walkSeed)
	for range int(walkTime.Seconds() * 60) {
		f.act()
		f.step()
	}
	t.Logf("at most %.2f m/s over the allowance, and %.1f m/s for a prop that was touched; seen %v", f.excess, f.fastestProp, f.seen)
	for _, what := range []string{"on a prop", "on a lift", "touches a prop", "touches a peer", "in the air"} {
		if f.seen[what] == 0 {
			t.Errorf("no character was ever %s: the test has lost its reach", what)
		}
	}
}

func TestAFairHasTheSameBitsOnAnyWorkers(t *testing.T) {
	var want uint64
	for i, config := range []archipelago.Config{{Workers: 1}, {Workers: 2}, {Workers: 7, Threaded: true}} {
		f := newFair(newYard(t, config, true), 2)
		for range 20 {
			f.walker(geom.V(0, 3, 0), f.within(2, 0, 2))
		}
		for range 300 {
			f.act()
			f.run(1)
		}
		if i == 0 {
			want = f.hash()
		} else if got := f.hash(); got != want {
			t.Errorf("%+v gives %#x, and one worker %#x", config, got, want)
		}
	}
}

// fair is a walled yard with stairs, a ramp, lifts, props and characters.
type fair struct {
	*yard
	random       *rand.Rand
	guests       []*guest
	props, lifts []ecs.Entity
	motor        ecs.Entity
	// speeds bounds that of any point of each moving body, before the step.
	speeds              map[ecs.Entity]float32
	touches             []archipelago.Touch
	seen                map[string]int
	excess, fastestProp float32
}

// guest is a character, and how fast it may move apart from its walk.
type guest struct {
	entity          ecs.Entity
	pace, allowance float32
	// from is where it began the step, and stood is set if that was on the ground.
	from  geom.Vec3
	stood bool
}

const fairHalf, fairJump, fairThrow = 6, 4.5, 6

func newFair(y *yard, seed uint64) *fair {
	f := &fair{yard: y, random: rand.New(rand.NewPCG(seed, 7)), speeds: map[ecs.Entity]float32{}, seen: map[string]int{}}
	floor := y.floor()
	for _, normal := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		y.slab(normal.Scale(-fairHalf), normal)
	}
	for i := range 6 {
		y.block(geom.V(5.5+0.35*float32(i), 0.1+0.2*float32(i), -4.5), geom.V(3, 0.1, 1.5))
	}
	y.slab(geom.V(0, 0, 4), geom.V(0, 1, -0.5))

	// The lifts are columns that sink into the floor, so nothing gets under them.
	column := y.crate(geom.V(3, -1.6, 0), geom.V(1.2, 1.5, 1.2), 600)
	_, err := y.IgnorePair(floor, column)
	y.ok(err)
	f.motor, err = y.Join(ecs.Entity{}, column, y.at(column), geom.V(0, 1, 0),
		components.JointDef{Type: components.Slider, Limit: components.Limit{Enabled: true, Max: 2}, Motor: components.Motor{MaxForce: 3e4}})
	y.ok(err)
	f.lifts = []ecs.Entity{column, y.platform(geom.V(-3, -1.6, 0), geom.V(1.2, 1.5, 1.2), components.Velocity{})}

	for i, name := range slices.Sorted(maps.Keys(litter)) {
		for j, mass := range []float32{0.1, 0.5, 4} {
			f.props = append(f.props, litter[name](y, geom.V(float32(i)-4.5, 0, -2-1.4*float32(j)), mass))
		}
	}
	for i, mass := range []float32{3, 25, 150} {
		at := geom.V(2*float32(i)-2, 0.5, 2.5)
		f.props = append(f.props, y.crate(at, geom.V(0.4, 0.3, 0.4), mass), y.prop(shape.Cylinder(0.3, 0.4))(at.Add(geom.V(1, 0, 0)), mass),
			y.crate(at.Add(geom.V(0, 1, 0)), geom.V(0.9, 0.03, 0.2), 2+mass/10))
	}
	for i := range 6 {
		f.guests = append(f.guests, &guest{entity: y.walker(geom.V(float32(i%3)-1, 0, float32(i/3)), geom.Vec3{})})
	}
	return f
}

func (f *fair) within(x, y, z float32) geom.Vec3 {
	return geom.V(f.random.Float32()-0.5, f.random.Float32()-0.5, f.random.Float32()-0.5).Mul(geom.V(2*x, 2*y, 2*z))
}

func (f *fair) oneIn(n int) bool { return f.random.IntN(n) == 0 }

// act gives the inputs of one step.
func (f *fair) act() {
	for _, g := range f.guests {
		if f.oneIn(60) {
			g.pace = float32(f.random.IntN(5)) * 1.25
			goal := f.within(fairHalf, 0, fairHalf)
			if f.oneIn(2) {
				goal = f.at(f.props[f.random.IntN(len(f.props))])
			}
			f.ok(f.Walk(g.entity, goal.Sub(f.at(g.entity)).Mul(geom.V(1, 0, 1)).Normalize().Scale(g.pace)))
		}
		if f.oneIn(200) && f.Ground(g.entity).Found {
			f.ok(f.Jump(g.entity, fairJump))
			g.allowance += fairJump
		}
		if knock := f.within(3, 2, 3); f.oneIn(900) {
			f.ok(f.AddImpulse(g.entity, knock.Scale(80)))
			g.allowance += knock.Length()
		}
	}
	if prop := f.props[f.random.IntN(len(f.props))]; f.oneIn(90) {
		// Higher than any head, so that it starts in the clear.
		f.ok(f.Teleport(prop, components.Transform{Position: f.within(4, 0, 4).Add(geom.V(0, 6, 0))}))
		f.ok(f.SetVelocity(prop, components.Velocity{Linear: f.within(1, 0, 1).Normalize().Scale(fairThrow * f.random.Float32())}))
	}
	if f.Steps()%120 == 0 {
		speed := [...]float32{0, 1, 0, -1}[f.Steps()/120%4]
		f.ok(f.SetLinearVelocity(f.lifts[1], geom.V(0, speed, 0)))
		(*components.Joint)(f.world.Get(f.motor, ecs.ComponentID[components.Joint](&f.world))).Motor.Speed = 2 * speed
	}
}

func (f *fair) pointSpeed(e ecs.Entity) float32 {
	v, box := f.Velocity(e), f.Shape((*components.Collider)(f.world.Get(e, ecs.ComponentID[components.Collider](&f.world))).Shape).Bounds(geom.Pose{Rotation: geom.Identity()})
	return v.Linear.Length() + v.Angular.Length()*box.HalfExtents().Length()
}

// step takes one, and checks the speeds.
func (f *fair) step() {
	for _, g := range f.guests {
		g.from, g.stood, f.speeds[g.entity] = f.at(g.entity), f.Ground(g.entity).Found, g.allowance
	}
	for _, e := range slices.Concat(f.props, f.lifts) {
		f.speeds[e] = f.pointSpeed(e)
	}
	f.run(1)
	for _, g := range f.guests {
		f.check(g, f.at(g.entity).Sub(g.from))
	}
}

func (f *fair) check(g *guest, move geom.Vec3) {
	const dt, gravity, braking, parting, slack = 1.0 / 60, 9.81, 5, 2, 0.25
	ground := f.Ground(g.entity)
	if g.stood && ground.Found {
		g.allowance = max(g.allowance-braking*dt, 0)
	} else {
		f.seen["in the air"]++
		g.allowance = geom.Sqrt(g.allowance*g.allowance + 2*gravity*max(-move.Y, 0))
	}
	var err error
	f.touches, err = f.AppendTouches(f.touches[:0], g.entity)
	f.ok(err)
	for _, touch := range f.touches {
		// What it touches can give it no more than its own speed.
		speed, moves := f.speeds[touch.Other]
		what := "touches a peer"
		if slices.Contains(f.props, touch.Other) || slices.Contains(f.lifts, touch.Other) {
			what, speed = "touches a prop", max(speed, f.pointSpeed(touch.Other))
		}
		// A throw from 6 m arrives at 12.4 m/s. Only a jam against the kinematic lift gives a prop more.
		if slices.Contains(f.props, touch.Other) && f.speeds[touch.Other] < 13 {
			f.fastestProp = max(f.fastestProp, f.speed(touch.Other))
			f.atMost("the speed of a prop that it touches", f.speed(touch.Other), 15)
		}
		if moves {
			f.seen[what]++
			g.allowance = max(g.allowance, speed)
		}
	}
	if slices.Contains(f.props, ground.Entity) {
		f.seen["on a prop"]++
	} else if slices.Contains(f.lifts, ground.Entity) {
		f.seen["on a lift"]++
	}

	// A step down is a fall too, and may glance off something.
	at, most := f.at(g.entity), g.pace+geom.Sqrt(g.allowance*g.allowance+2*gravity*max(-move.Y, 0))
	if slices.ContainsFunc(f.guests, func(peer *guest) bool {
		between := peer.from.Sub(g.from)
		return peer != g && geom.Abs(between.Y) < 1.83 && between.Mul(geom.V(1, 0, 1)).Length() < 0.62
	}) {
		most += parting
	}
	level, rise := move.Mul(geom.V(1, 0, 1)).Length()/dt, geom.Abs(move.Y)/dt
	if g.stood || ground.Found {
		rise -= 0.31 / dt // a step
	}
	f.excess = max(f.excess, level-most, rise-1.2*most) // the steepest slope is 1.2
	if f.excess > slack || at.Y < heroHeight-0.012 || max(geom.Abs(at.X), geom.Abs(at.Z)) > fairHalf-0.299 {
		f.t.Fatalf("seed %d, step %d: %+v moved at %v to %v, and touches %+v", *walkSeed, f.Steps(), *g, move.Scale(60), at, f.touches)
	}
}
