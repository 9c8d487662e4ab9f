package fluid_test

import (
	"errors"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestSleepersFollowEveryChangeOfTheLiquid(t *testing.T) {
	const afloat, aground = 0.125, -2.75
	refit := func(c components.Collider) func(*rig.Arena, ecs.Entity) error {
		return func(a *rig.Arena, pool ecs.Entity) error {
			c.Shape = rig.ComponentOf[components.Collider](a, pool).Shape
			return a.SetCollider(pool, c)
		}
	}
	for name, c := range map[string]struct {
		change func(a *rig.Arena, pool ecs.Entity) error
		height float32
	}{
		"removed":  {func(a *rig.Arena, pool ecs.Entity) error { return a.Remove(pool) }, aground},
		"drained":  {func(a *rig.Arena, pool ecs.Entity) error { return a.SetFluid(pool, components.Fluid{}) }, aground},
		"filtered": {refit(components.Collider{Sensor: true, Ignore: 1}), aground},
		"ignored": {func(a *rig.Arena, pool ecs.Entity) error {
			_, err := a.IgnorePair(pool, a.Below(0, 0).Entity)
			return err
		}, aground},
		"moved off": {func(a *rig.Arena, pool ecs.Entity) error { return a.Teleport(pool, rig.Placed(99, 0, 0)) }, aground},
		"thinned": {func(a *rig.Arena, pool ecs.Entity) error {
			return a.SetFluid(pool, components.Fluid{Density: 500, Drag: 3})
		}, 0},
		"turned": {func(a *rig.Arena, pool ecs.Entity) error {
			return a.SetRotation(pool, geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2))
		}, afloat + 1},
		"flooded": {func(a *rig.Arena, _ ecs.Entity) error {
			fill(a, box(5, 1, 5), rig.Placed(0, 1, 0), water(3))
			return nil
		}, afloat + 2},
	} {
		a := rig.NewArena(t, ap.Config{})
		rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Slab, 0, -3.5, 0)))
		pool, raft := fill(a, box(5, 2, 3), rig.Placed(0, -2, 0), water(3)), drop(a, box(1, 0.25, 1), 250, rig.Placed(0, afloat, 0))
		rest(a)
		a.OK(a.SetFluid(pool, water(3)))
		a.Run(1)
		a.Same("asleep after the same liquid was set", a.Asleep(raft), true)
		a.OK(c.change(a, pool))
		rest(a)
		a.Near("its height once the pool is "+name, a.Position(raft).Y, c.height, 0.004)
	}
}

func TestRisingWaterLiftsWhatSleepsOnTheFloor(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	a.Floor()
	raft, stone := drop(a, box(1, 0.25, 1), 250, rig.Placed(0, 0.25, 0)), drop(a, box(0.5, 0.5, 0.5), 2500, rig.Placed(3, 0.5, 0))
	pool := fill(a, box(9, 5, 9), rig.Placed(0, -5.5, 0), water(3))
	rest(a)
	a.OK(errors.Join(a.SetRigidBody(pool, components.RigidBody{Type: components.Kinematic}), a.SetVelocity(pool, rig.Heading(0, 0.25, 0))))
	a.Run(600)
	a.OK(a.SetVelocity(pool, components.Velocity{}))
	rest(a)
	a.Near("the raft's height", a.Position(raft).Y, 2.125, 0.004)
	a.Near("the stone's", a.Position(stone).Y, 0.5, 0.004)
	a.WantEvents(ap.Enter, 2)
}

func TestBodiesRideTheGamesWaves(t *testing.T) {
	var ids []ap.BodyID
	var height float32
	level := func(step uint64) float32 { return height * float32(math.Sin(float64(step)/120)) }
	hook := func(t *ap.Tick) {
		for _, id := range ids {
			if b, ok := t.Body(id); ok {
				at := b.Transform.Position
				_ = t.SetFluidSurface(id, components.FluidSurface{Point: geom.V(at.X, level(t.Steps()), at.Z), Fluid: water(6)})
			}
		}
	}
	rig.InlineAndThreaded(t, ap.Config{Hook: hook}, func(a *rig.Arena) {
		rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 9, 1, 0)))
		raft, beached := drop(a, box(1, 0.25, 1), 250, tilted(0, 0.5, 0.1)), a.Crate(9, 2, 0)
		ids, height = []ap.BodyID{rig.Sure(a.ID(raft)), rig.Sure(a.ID(beached))}, 0
		rest(a)
		a.Near("its height in a calm", a.Position(raft).Y, 0.125, 0.003)
		height = 1
		a.Run(600)
		for range 600 {
			a.Run(1)
			a.Near("its height over the swell", a.Position(raft).Y-level(a.Steps()), 0.125, 0.02)
		}
		a.Same("the beached crate sleeps", a.Asleep(beached), true)

		ids = nil
		slope := components.FluidSurface{Normal: geom.V(-1, 10, 0), Fluid: water(6)}
		a.OK(a.SetFluidSurface(raft, slope))
		rest(a)
		a.NearVec("its deck on a slope", a.Transform(raft).Rotation.Rotate(geom.V(0, 1, 0)), slope.Normal.Normalize(), 0.01)
		a.OK(a.ShiftOrigin(geom.V(0, 50, 0)))
		a.OK(a.Wake(raft))
		rest(a)
		a.Near("its height after a shift", a.Position(raft).Y, -49.875, 0.005)
		a.Same("the surface's point", rig.Sure(a.FluidSurface(raft)).Point, geom.V(0, -50, 0))
		a.OK(a.SetFluidSurface(raft, components.FluidSurface{}))
		a.Run(60)
		a.Near("its speed without the sea", a.Velocity(raft).Linear.Y, -g, 0.01)
	})
}

func TestPlaneMakesASea(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	fill(a, shape.Plane(), rig.Placed(0, 3, 0), water(3))
	raft := drop(a, box(1, 0.25, 1), 250, tilted(2000, 4, 0.2))
	rest(a)
	a.Near("the raft's height", a.Position(raft).Y, 3.125, 0.003)
}

func TestCharacterWadesAndRidesARaft(t *testing.T) {
	a, _ := newSea(t, ap.Config{}, water(3))
	legs := components.Collider{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
	rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Slab, 0, -3.5, 0)))
	raft := drop(a, box(1, 0.25, 1), 250, rig.Placed(0, 0.125, 0))
	rig.Sure(a.SpawnCharacter(rig.Placed(0, 1.3, 0), legs, components.Character{Mass: 80}))
	diver := rig.Sure(a.SpawnCharacter(rig.Placed(9, -2.1, 0), legs, components.Character{Walk: geom.V(0.5, 0, 0)}))
	drop(a, box(0.2, 0.2, 0.2), 1100, rig.Placed(10, -2.8, 0))
	a.Run(900)
	a.Near("the loaded raft's height", a.Position(raft).Y, 0.125-0.08/4, 0.003)
	a.Near("the diver's", a.Position(diver).Y, -2.1, 0.03)
}

func TestBadLiquidsAreRefused(t *testing.T) {
	a, sea := newSea(t, ap.Config{}, water(1))
	crate := a.Crate(0, 5, 0)
	for word, bad := range map[string]components.Fluid{
		"Fluid.Density": {Density: -1}, "Fluid.Drag": {Drag: rig.NotANumber}, "Fluid.Flow": {Flow: geom.V(rig.Endless, 0, 0)},
	} {
		a.Refused(a.SetFluid(sea, bad), word)
		a.Refused(a.Commands(0).SetFluid(rig.Sure(a.ID(sea)), bad), word)
		a.Refused(a.SetFluidSurface(crate, components.FluidSurface{Fluid: bad}), word)
	}
	a.Refused(a.SetFluidSurface(crate, components.FluidSurface{Point: geom.V(2e7, 0, 0)}), "FluidSurface.Point")
	a.Refused(a.SetFluidSurface(crate, components.FluidSurface{Normal: geom.V(0, rig.NotANumber, 0)}), "FluidSurface.Normal")
	a.Refused(a.SetFluid(crate, water(1)), "dynamic")
	a.Refused(a.SetFluid(a.Floor(), water(1)), "Sensor")
	sheet := rig.Sure(shape.Mesh(shape.MeshDef{Vertices: []geom.Vec3{{}, {X: 1}, {Z: 1}}, Triangles: [][3]int32{{0, 2, 1}}}))
	a.Refused(a.SetFluid(fill(a, sheet, rig.Placed(0, 0, 0), components.Fluid{}), water(1)), "mesh")
	a.Same("the sea", rig.Sure(a.Fluid(sea)), water(1))
}

func TestExtremeLiquidsLeaveBodiesFinite(t *testing.T) {
	for _, f := range []components.Fluid{{Density: 1e6}, {Density: 1e6, Drag: 1e6, Flow: geom.V(1e6, 0, 0)}, {Drag: 1e-30, Flow: geom.V(1e6, 0, 0)}} {
		for _, gravity := range []float32{1e-20, g, 1e6} {
			a, _ := newSea(t, ap.Config{Gravity: geom.V(0, -gravity, 0)}, f)
			all := []ecs.Entity{
				drop(a, ball(1e-5), 1e6, tilted(0, 0, 1)), drop(a, box(1, 1e-6, 1), 1e-3, tilted(5, 0, 1)),
				drop(a, rig.Sure(shape.Cylinder(1e-6, 1)), 1e3, tilted(9, 0, 1)), drop(a, box(1e4, 1e4, 1e4), 1e-20, tilted(-1.2e4, 0, 0.1)),
			}
			a.Run(30)
			for i, e := range all {
				if !a.Position(e).IsFinite() || !a.Velocity(e).Angular.IsFinite() {
					t.Errorf("%+v and a gravity of %v have left body %d at %v", f, gravity, i, a.Position(e))
				}
			}
		}
	}
}

func harbour(a *rig.Arena) (bodies []ap.BodyID) {
	enlist := func(e ecs.Entity) { bodies = append(bodies, rig.Sure(a.ID(e))) }
	enlist(fill(a, box(20, 5, 20), rig.Placed(0, -5, 0), water(1)))
	enlist(fill(a, ball(3), rig.Placed(1, 0, 0), components.Fluid{Density: 1200, Drag: 2, Flow: geom.V(0, 0, 1)}))
	shapes := []*shape.Shape{box(0.4, 0.2, 0.4), ball(0.3), rig.Sure(shape.Capsule(0.2, 0.2))}
	for i := range 36 {
		enlist(drop(a, shapes[i%3], float32(5+30*i), tilted(float32(i%12)-6, float32(i/12), float32(i))))
	}
	return bodies
}

func TestLiquidsLast(t *testing.T) {
	rig.Story{
		Steps: 60, Build: harbour,
		Act: func(a *rig.Arena, bodies []ap.BodyID, step int) {
			switch step {
			case 10:
				a.OK(a.SetFluidSurface(a.Of(bodies[2]), components.FluidSurface{Point: geom.V(0, 1, 0), Fluid: water(2)}))
			case 20:
				a.OK(a.Commands(1).SetFluid(bodies[0], water(4)))
				a.OK(a.Commands(1).SetFluidSurface(bodies[3], components.FluidSurface{Normal: geom.V(1, 3, 0), Fluid: water(2)}))
				a.OK(a.ShiftOrigin(geom.V(1, 2, 3)))
			case 40:
				a.OK(errors.Join(a.Remove(a.Of(bodies[1])), a.Remove(a.Of(bodies[2]))))
			}
		},
		Read: func(a *rig.Arena, bodies []ap.BodyID) any {
			var all [4][2]any
			for i := range all {
				all[i][0], _ = a.Fluid(a.Of(bodies[i]))
				all[i][1], _ = a.FluidSurface(a.Of(bodies[i]))
			}
			return all
		},
	}.Check(t, 20)
}

func TestFloatingDoesNotAllocate(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoSleep: true})
	boat, swell := a.Of(harbour(a)[2]), float32(0)
	a.Run(200)
	a.WantNoAllocation(func() {
		swell += 0.01
		a.OK(a.SetFluidSurface(boat, components.FluidSurface{Point: geom.V(0, swell, 0), Fluid: water(1)}))
	})
}

func BenchmarkFloatingCrates(b *testing.B) {
	for name, f := range map[string]components.Fluid{"wet": water(0), "drained": {}} {
		b.Run(name, func(b *testing.B) {
			w := rig.Sure(engine.New(engine.Config{Workers: 1, NoSleep: true}))
			defer w.Close() //nolint:errcheck // nothing is recorded
			sea := rig.BodyAt(components.Static, rig.Sure(w.AddShape(shape.Plane())), 0, 0, 0)
			sea.Collider.Sensor = true
			crate := rig.BodyAt(components.Dynamic, rig.Sure(w.AddShape(box(0.5, 0.2, 0.5))), 0, 0.05, 0)
			crate.RigidBody = components.RigidBody{Mass: 200, NoGravity: f.Density == 0}
			for i := range 1000 {
				crate.Transform.Position.X, crate.Transform.Position.Z = float32(i%32*2), float32(i/32*2)
				rig.Sure(w.Spawn(crate))
			}
			err := w.SetFluid(rig.Sure(w.Spawn(sea)), f)
			for b.Loop() && err == nil {
				err = w.Step()
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
