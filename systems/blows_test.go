package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/simd"
)

// bench is an arena whose bodies are given by mass and restitution, and have no friction unless they are dull.
type bench struct{ *rig.Arena }

func newBench(t *testing.T, config ap.Config) bench { return bench{rig.NewArena(t, config)} }

func (b bench) put(s components.ShapeID, mass, restitution float32, at, velocity geom.Vec3) ecs.Entity {
	def := rig.BodyAt(components.Dynamic, s, at.X, at.Y, at.Z)
	def.RigidBody.Mass, def.RigidBody.CCD, def.Velocity.Linear = mass, velocity.Length() > 12, velocity
	if restitution > 0 {
		def.Collider.Material = rig.Sure(b.AddMaterial(components.Material{Restitution: restitution}))
	}
	return rig.Sure(b.Spawn(def))
}

// highest runs some steps, and returns the greatest height and upward speed of a body.
func (b bench) highest(e ecs.Entity, steps int) (height, speed float32) {
	for range steps {
		b.Run(1)
		height, speed = max(height, b.Position(e).Y), max(speed, b.Velocity(e).Linear.Y)
	}
	return height, speed
}

func TestABlowThroughAStackDoesNotRebound(t *testing.T) {
	for i, c := range []struct {
		cubes       int
		mass, speed float32
	}{{1, 3, 2}, {1, 1000, 2}, {2, 30, 14}, {4, 300, 5}, {3, 100, 40}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			b, top := newBench(t, ap.Config{}), float32(c.cubes)+0.5
			b.Floor()
			for level := range c.cubes {
				b.put(b.Cube, 1, 0, geom.V(0, float32(level)+0.5, 0), geom.Vec3{})
			}
			if i%2 == 0 {
				b.Settle()
			}
			hammer := b.put(b.Cube, c.mass, 0, geom.V(0.1, top+0.3+0.03*float32(i), 0), geom.V(0, -c.speed, 0))
			_, rebound := b.highest(hammer, 40)
			b.Near("the rebound", rebound, 0, max(0.1, 0.02*c.speed))
			b.NearVec("the hammer's place", b.Position(hammer), geom.V(0.1, top, 0), 0.01)
		})
	}
}

func TestABlowAgainstAWallDoesNotRebound(t *testing.T) {
	b := newBench(t, ap.Config{NoGravity: true})
	rig.Sure(b.Spawn(rig.BodyAt(components.Static, b.Cube, 1, 0, 0)))
	b.put(b.Cube, 1, 0, geom.Vec3{}, geom.Vec3{})
	ram := b.put(b.Cube, 200, 0, geom.V(-1.55, 0, 0), geom.V(10, 0, 0))
	b.Run(20)
	b.NearVec("the velocity", b.Velocity(ram).Linear, geom.Vec3{}, 0.02)
	b.Near("the place", b.Position(ram).X, -1, 0.002)
}

func TestABallBouncesOffALightBoxAsOffTheGround(t *testing.T) {
	b := newBench(t, ap.Config{})
	b.Floor()
	b.put(b.Cube, 1, 0, geom.V(0, 0.5, 0), geom.Vec3{})
	ball := b.put(b.Ball, 50, 0.8, geom.V(0, 3.5, 0), geom.Vec3{})
	b.Run(42)
	height, _ := b.highest(ball, 40)
	b.Near("the height", height, 1.5+0.8*0.8*2, 0.01)
}

// The lower one bounces first, and then meets the upper one head on.
func TestALightBallOnAHeavyOneLeavesThreeTimesAsFast(t *testing.T) {
	b := newBench(t, ap.Config{NoGravity: true})
	b.Floor()
	b.put(b.Ball, 1000, 1, geom.V(0, 0.73, 0), geom.V(0, -4, 0))
	light := b.put(b.Ball, 1, 1, geom.V(0, 1.73, 0), geom.V(0, -4, 0))
	b.Run(10)
	b.Near("the speed", b.Velocity(light).Linear.Y, 4*(3*1000-1)/1001.0, 0.01)
}

func TestAsManyBallsLeaveARowAsStrikeIt(t *testing.T) {
	const row, speed = 12, 3
	for strikers := 1; strikers <= 3; strikers++ {
		b := newBench(t, ap.Config{NoGravity: true})
		var balls []ecs.Entity
		for i := range row {
			at, velocity := geom.V(1.002*float32(i), 0, 0), geom.Vec3{}
			if i < strikers {
				at.X, velocity.X = at.X-0.23, speed
			}
			balls = append(balls, b.put(b.Ball, 1, 1, at, velocity))
		}
		b.Run(20)
		for i, ball := range balls {
			var want float32
			if i >= row-strikers {
				want = speed
			}
			b.Near(fmt.Sprintf("with %d, the speed of ball %d", strikers, i), b.Velocity(ball).Linear.X, want, 0.01)
		}
	}
}

// The door's effective mass at its middle is 1 + 1/3 of its own, for a thin door hinged at an edge.
func TestABounceFeelsAHinge(t *testing.T) {
	b := newBench(t, ap.Config{NoGravity: true})
	door := b.put(rig.Sure(b.AddShape(rig.Sure(shape.Box(geom.V(1, 0.01, 1))))), 3, 1, geom.Vec3{}, geom.Vec3{})
	ball := b.put(b.Ball, 1, 1, geom.V(0, 0.7, 0), geom.V(0, -5, 0))
	hinge := components.Joint{B: door, JointDef: components.JointDef{Type: components.Hinge, FrameA: rig.Placed(0, 0, 1), FrameB: rig.Placed(0, 0, 1)}}
	rig.Sure(b.AddJoint(hinge))
	b.Run(4)
	b.Near("the rebound", b.Velocity(ball).Linear.Y, 5*(4-1)/(4+1.0), 0.02)
}

func TestAnObliqueHitIsTheSameAtAnyPhase(t *testing.T) {
	const speed, sin, cos = 11, 0.8, 0.6
	for _, restitution := range []float32{0, 0.7} {
		for phase := range 8 {
			b := newBench(t, ap.Config{NoGravity: true})
			smooth := max(restitution, 1e-6)
			b.put(b.Ball, 1, smooth, geom.V(-cos-speed/60.0*(2+float32(phase)/8), -sin, 0), geom.V(speed, 0, 0))
			struck := b.put(b.Ball, 3, smooth, geom.Vec3{}, geom.Vec3{})
			b.Run(8)
			b.NearVec(fmt.Sprint("at phase ", phase), b.Velocity(struck).Linear, geom.V(cos, sin, 0).Scale((1+restitution)*speed*cos/4), 0.02)
			b.NearVec("its spin", b.Velocity(struck).Angular, geom.Vec3{}, 0.01)
		}
	}
}

func TestANearMissPassesAndAGrazeDoesNot(t *testing.T) {
	ridge := shape.MeshDef{
		Vertices:  []geom.Vec3{{X: -1, Y: -0.5, Z: -2}, {X: -1, Y: -0.5, Z: 2}, {Y: 0.5, Z: -2}, {Y: 0.5, Z: 2}, {X: 1, Y: -0.5, Z: -2}, {X: 1, Y: -0.5, Z: 2}},
		Triangles: [][3]int32{{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 5}},
	}
	for _, obstacle := range []string{"static ball", "loose ball", "loose cube", "mesh"} {
		for _, clearance := range []float32{0.003, -0.02} {
			for phase := range 12 {
				b := newBench(t, ap.Config{NoGravity: true})
				rig.Sure(b.Spawn(map[string]ap.Body{
					"static ball": rig.BodyAt(components.Static, b.Ball, 0, 0, 0),
					"loose ball":  rig.BodyAt(components.Dynamic, b.Ball, 0, 0, 0),
					"loose cube":  rig.BodyAt(components.Dynamic, b.Cube, 0, 0, 0),
					"mesh":        rig.BodyAt(components.Static, rig.Sure(b.AddShape(rig.Sure(shape.Mesh(ridge)))), 0, 0, 0),
				}[obstacle]))
				ball := b.put(b.Ball, 1, 0, geom.V(-2-float32(phase)/36, 1+clearance, 0), geom.V(20, 0, 0))
				b.Run(14)
				deflected := b.Velocity(ball).Linear.Y > 0.001
				if touched := len(b.Logged(ap.Begin)) > 0; deflected != (clearance < 0) || touched != deflected {
					t.Errorf("%s, %g m clear, phase %d: velocity %v, touched %v", obstacle, clearance, phase, b.Velocity(ball).Linear, touched)
				}
			}
		}
	}
}

func TestOnlyAnIslandThatSagsIsRefined(t *testing.T) {
	for _, c := range []struct {
		most, substeps int
		sunk           float32
	}{{0, 128, 0.0003}, {16, 16, 0.015}, {1, 4, 0.24}} {
		b := newBench(t, ap.Config{MaxSubsteps: c.most, NoSleep: true})
		b.Floor()
		for level := range 3 {
			b.Crate(5, float32(level)+0.5, 0)
		}
		b.put(b.Cube, 1, 0, geom.V(0, 0.5, 0), geom.Vec3{})
		heavy := b.put(b.Cube, 1000, 0, geom.V(0, 1.5, 0), geom.Vec3{})
		b.Run(180)
		b.Same("the substeps", b.Stats().Substeps, c.substeps)
		b.Same("the refined", b.Stats().Refined, min(2, c.substeps-4))
		b.Near("the sinking", 1.5-b.Position(heavy).Y, c.sunk, c.sunk/3)

		b.OK(b.SetRigidBody(heavy, components.RigidBody{Type: components.Dynamic, Mass: 1}))
		b.Run(60)
		b.Same("the refined without the load", b.Stats().Refined, 0)
	}
}

func TestARefinedIslandKeepsItsUnits(t *testing.T) {
	b := newBench(t, ap.Config{NoSleep: true})
	floor := rig.BodyAt(components.Static, b.Slab, 0, -0.5, 0)
	floor.Collider.Material = rig.Sure(b.AddMaterial(components.Material{Friction: 0.6, SurfaceVelocity: geom.V(0.4, 0, 0)}))
	rig.Sure(b.Spawn(floor))
	light := b.put(b.Cube, 1, 0, geom.V(0, 0.5, 0), geom.V(0.4, 0, 0))
	heavy := b.put(b.Cube, 500, 0, geom.V(0, 1.5, 0), geom.V(0.4, 0, 0))
	b.OK(b.SetRigidBody(heavy, components.RigidBody{Type: components.Dynamic, Mass: 500, LinearDamping: 2}))
	b.Run(180)
	b.Same("the refined", b.Stats().Refined, 2)
	b.Near("the speed on the belt", b.Velocity(heavy).Linear.X, 0.4, 0.01)
	for _, touch := range rig.Sure(b.AppendTouches(nil, light)) {
		b.Near("the impulse", touch.Impulse, 500*9.81/60, 1)
	}
}

// busy fills a world with things that are refined and struck all the time.
func busy(t *testing.T, config ap.Config) bench {
	b := newBench(t, config)
	b.Floor()
	for i := range 40 {
		x, z := 4*float32(i%8), 4*float32(i/8)
		for level := range 1 + i%3 {
			b.put(b.Cube, 1, 0, geom.V(x, float32(level)+0.5, z), geom.Vec3{})
		}
		b.put([]components.ShapeID{b.Cube, b.Ball}[i%2], float32(1+i*i), float32(i%4)/3, geom.V(x+0.1, float32(1+i%3)+0.5+float32(i%5), z), geom.Vec3{})
	}
	return b
}

func TestEffortFollowsFromSavedState(t *testing.T) {
	const steps = 100
	first, hashes := busy(t, ap.Config{MaxSubsteps: 64}), []uint64{}
	var refined, impacts int
	for range steps {
		first.Run(1)
		hashes, refined, impacts = append(hashes, rig.Sure(first.Hash())), refined+first.Stats().Refined, impacts+first.Stats().Impacts
	}
	if refined < 1000 || impacts < 50 {
		t.Fatalf("only %d refined bodies and %d impacts were tried", refined, impacts)
	}

	// Before each step one world is rolled back, and another is loaded from it.
	rolled, loaded := busy(t, ap.Config{MaxSubsteps: 64, Workers: 3}), newBench(t, ap.Config{Backend: simd.Portable})
	var snapshot ap.Snapshot
	for step, want := range hashes {
		var file bytes.Buffer
		rolled.OK(rolled.Save(&file))
		rig.Sure(loaded.Load(&file))
		rolled.OK(rolled.Snapshot(&snapshot))
		rolled.Run(2)
		rig.Sure(rolled.Restore(&snapshot))
		rolled.Run(1)
		if loaded.Run(1); rig.Sure(rolled.Hash()) != want || rig.Sure(loaded.Hash()) != want {
			t.Fatalf("step %d: the hashes are %x rolled back and %x loaded, want %x", step, rig.Sure(rolled.Hash()), rig.Sure(loaded.Hash()), want)
		}
	}
}

func TestEffortAllocatesNothing(t *testing.T) {
	b := busy(t, ap.Config{NoSleep: true})
	b.Run(5)
	impacts := 0
	allocations := testing.AllocsPerRun(1, func() {
		for range 50 {
			b.OK(b.Step())
			impacts += b.Stats().Impacts
		}
	})
	if allocations != 0 || impacts == 0 {
		t.Errorf("%v allocations with %d impacts", allocations, impacts)
	}
}

func TestATopGainsNoSpin(t *testing.T) {
	b := newBench(t, ap.Config{})
	tilt := geom.AxisAngle(geom.V(0, 0, 1), 0.3)
	def := rig.BodyAt(components.Dynamic, rig.Sure(b.AddShape(rig.Sure(shape.Cone(0.2, 0.1)))), 0, 0.1*tilt.Rotate(geom.V(0, 1, 0)).Y, 0)
	def.Transform.Rotation, def.Velocity.Angular = tilt.Mul(geom.AxisAngle(geom.V(1, 0, 0), math.Pi)), tilt.Rotate(geom.V(0, 70, 0))
	def.Collider.Material = rig.Sure(b.AddMaterial(components.Material{}))
	b.Floor()
	top := rig.Sure(b.Spawn(def))
	b.Run(1800)
	b.Near("the spin", b.Velocity(top).Angular.Length(), 69.6, 0.5)
	b.Near("the cosine of the tilt", -b.Transform(top).Rotation.Rotate(geom.V(0, 1, 0)).Y, 0.955, 0.03)
}
