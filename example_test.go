package archipelago_test

import (
	"fmt"
	"time"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// exampleWorld returns a world with a floor at y = 0, and a body that is a crate of 1 m above it.
func exampleWorld(config archipelago.Config) (*ecs.World, *archipelago.Physics, archipelago.Body) {
	world := ecs.NewWorld()
	phys := rig.Sure(archipelago.New(&world, config))
	rig.Sure(phys.Spawn(rig.BodyAt(components.Static, rig.Sure(phys.AddShape(rig.Sure(shape.Box(geom.V(50, 0.5, 50))))), 0, -0.5, 0)))
	return &world, phys, rig.BodyAt(components.Dynamic, rig.Sure(phys.AddShape(rig.Sure(shape.Box(geom.V(0.5, 0.5, 0.5))))), 0, 2, 0)
}

func Example() {
	world := ecs.NewWorld()
	phys, err := archipelago.New(&world, archipelago.Config{})
	if err != nil {
		panic(err)
	}
	defer func() { _ = phys.Close() }()

	sphere, _ := shape.Sphere(0.5)
	handle, _ := phys.AddShape(sphere)
	ball, _ := phys.Spawn(archipelago.Body{Collider: components.Collider{Shape: handle}})
	for range 60 {
		if err := phys.Step(); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%.2f m/s\n", phys.Velocity(ball).Linear.Y)
	// Output: -9.81 m/s
}

func ExamplePhysics_Update() {
	_, phys, crate := exampleWorld(archipelago.Config{Hz: 50, NoGravity: true})
	defer func() { _ = phys.Close() }()
	crate.Velocity.Linear.X = 1
	e, _ := phys.Spawn(crate)

	for range 4 {
		_ = phys.Update(15 * time.Millisecond)
		fmt.Printf("%d steps, at %.3f, drawn at %.3f\n", phys.Steps(), phys.Transform(e).Position.X, phys.Interpolated(e).Position.X)
	}
	// Output:
	// 0 steps, at 0.000, drawn at 0.000
	// 1 steps, at 0.020, drawn at 0.010
	// 2 steps, at 0.040, drawn at 0.025
	// 3 steps, at 0.060, drawn at 0.040
}

func ExamplePhysics_AddImpulse() {
	_, phys, crate := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	crate.RigidBody.Mass = 10
	e, _ := phys.Spawn(crate)

	_ = phys.AddImpulse(e, geom.V(30, 0, 0))
	_ = phys.Step()
	fmt.Printf("%.1f m/s\n", phys.Velocity(e).Linear.X)
	// Output: 3.0 m/s
}

func ExamplePhysics_Events() {
	world, phys, crate := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	e, _ := phys.Spawn(crate)

	for range 120 {
		_ = phys.Step()
		for _, happened := range phys.Events() {
			fmt.Println(happened.Kind)
			if happened.Kind == archipelago.Sleep {
				world.RemoveEntity(e)
			}
		}
	}
	// Output:
	// begin
	// hit
	// sleep
	// end
}

func ExamplePhysics_Commands() {
	_, phys, crate := exampleWorld(archipelago.Config{Threaded: true})
	defer func() { _ = phys.Close() }()

	spawned := make(chan archipelago.BodyID)
	go func() {
		id, _ := phys.Commands(1).Spawn(crate)
		spawned <- id
	}()
	id := <-spawned
	_ = phys.Step()
	e, ok := phys.Entity(id)
	fmt.Printf("%v at %.1f m\n", ok, phys.Transform(e).Position.Y)
	// Output: true at 2.0 m
}

func ExamplePhysics_Sync() {
	world, phys, crate := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	e, _ := phys.Spawn(crate)

	rigid := (*components.RigidBody)(world.Get(e, ecs.ComponentID[components.RigidBody](world)))
	rigid.Mass = -1
	fmt.Println(phys.Sync())
	fmt.Println(rigid.Mass)
	// Output:
	// archipelago: entity 2.0: RigidBody.Mass is -1: want 0 to 1e+15
	// 0
}

func ExampleQueries_Raycast() {
	_, phys, crate := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	e, _ := phys.Spawn(crate)

	ray := archipelago.Ray{Origin: geom.V(0, 10, 0), Direction: geom.V(0, -1, 0), Length: 100}
	hit, _ := phys.Raycast(ray, archipelago.Filter{})
	fmt.Println(hit.Entity == e, hit.Distance)
	hit, _ = phys.Raycast(ray, archipelago.Filter{SkipDynamic: true})
	fmt.Println(hit.Entity == e, hit.Distance)
	// Output:
	// true 7.5
	// false 10
}

func ExampleTick() {
	var id archipelago.BodyID
	_, phys, crate := exampleWorld(archipelago.Config{Hook: func(t *archipelago.Tick) {
		_ = t.AddForce(id, geom.V(0, 10*9.81, 0)) // bears the weight in every step
	}})
	defer func() { _ = phys.Close() }()
	crate.RigidBody.Mass = 10
	e, _ := phys.Spawn(crate)
	id, _ = phys.ID(e)

	for range 30 {
		_ = phys.Update(time.Second / 30)
	}
	fmt.Printf("%.2f m\n", phys.Transform(e).Position.Y)
	// Output: 2.00 m
}

func ExampleEvent_Other() {
	_, phys, body := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	crate := rig.Sure(phys.Spawn(body))
	for range 60 {
		_ = phys.Step()
		for _, e := range phys.Events() {
			if other, ok := e.Other(crate); ok && e.Kind == archipelago.Begin {
				fmt.Println("the crate lands on the body at", phys.Transform(other).Position)
			}
		}
	}
	// Output: the crate lands on the body at {0 -0.5 0}
}

func ExamplePhysics_Join() {
	_, phys, body := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	// A motor turns the crate about a vertical hinge, which the world holds.
	hinge := rig.Sure(phys.Join(ecs.Entity{}, rig.Sure(phys.Spawn(body)), body.Transform.Position, geom.V(0, 1, 0), components.JointDef{
		Type: components.Hinge, Motor: components.Motor{Speed: 2, MaxForce: 1e6},
	}))
	for range 60 {
		_ = phys.Step()
	}
	fmt.Printf("%.1f rad\n", rig.Sure(phys.JointState(hinge)).Coordinate)
	// Output: 2.0 rad
}

func ExamplePhysics_SpawnCharacter() {
	_, phys, _ := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	capsule := components.Collider{Shape: rig.Sure(phys.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
	player := rig.Sure(phys.SpawnCharacter(components.Transform{Position: geom.V(0, 0.91, 0)}, capsule, components.Character{}))
	_ = phys.Walk(player, geom.V(3, 0, 0))
	for range 60 {
		_ = phys.Step()
	}
	fmt.Printf("%.1f m, on the ground: %v\n", phys.Transform(player).Position.X, phys.Ground(player).Found)
	// Output: 3.0 m, on the ground: true
}

func ExamplePhysics_Restore() {
	_, phys, body := exampleWorld(archipelago.Config{})
	defer func() { _ = phys.Close() }()
	crate := rig.Sure(phys.Spawn(body))
	var before archipelago.Snapshot
	_ = phys.Snapshot(&before)

	_ = phys.Remove(crate)
	_ = phys.Step()

	// arche cannot revive an entity, so the crate comes back as a new one.
	crate = rig.Sure(phys.Restore(&before)).Entity(crate)
	fmt.Println(phys.Steps(), phys.Transform(crate).Position)
	// Output: 0 {0 2 0}
}
