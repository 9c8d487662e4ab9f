// Car drives a lap of four flags, and prints its dashboard at each.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) (err error) {
	world := ecs.NewWorld()
	phys, err := archipelago.New(&world, archipelago.Config{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, phys.Close()) }()

	_, noGround := addBox(phys, geom.V(0, -1, 0), geom.V(300, 1, 300), components.RigidBody{Type: components.Static})
	car, noCar := addBox(phys, geom.V(0, 0.6, 0), geom.V(0.85, 0.25, 1.9), components.RigidBody{Mass: 1200})
	if err := errors.Join(noGround, noCar, phys.SetVehicle(car, components.Car(geom.V(0.8, -0.3, 1.3), 0.33, 1200))); err != nil {
		return err
	}
	for i, flag := range []geom.Vec3{{Z: 150}, {X: 80, Z: 150}, {X: 80}, {}} {
		if err := driveTo(phys, car, flag); err != nil {
			return err
		}
		state, _ := phys.Vehicle(car)
		if _, err := fmt.Fprintf(out, "flag %d after %4.1f s: %2.0f km/h in gear %d at %4.0f rpm\n",
			i+1, float32(phys.Steps())/60, 3.6*state.Speed, state.Gear, state.RPM); err != nil {
			return err
		}
	}
	return nil
}

func driveTo(phys *archipelago.Physics, car ecs.Entity, flag geom.Vec3) error {
	for range 30 * 60 {
		way := geom.Pose(phys.Transform(car)).Unapply(flag)
		if way.Length() < 5 {
			return nil
		}
		controls := components.Controls{Throttle: 1, Steer: max(-1, min(geom.Atan2(way.X, way.Z), 1))}
		// Brake in time to take the corner at 10 m/s.
		if state, _ := phys.Vehicle(car); state.Speed*state.Speed > 100+12*(way.Length()-5) {
			controls.Throttle, controls.Brake = 0, 0.8
		}
		if err := errors.Join(phys.Drive(car, controls), phys.Step()); err != nil {
			return err
		}
	}
	return fmt.Errorf("the car has not reached %v", flag)
}

func addBox(phys *archipelago.Physics, at, half geom.Vec3, rigid components.RigidBody) (ecs.Entity, error) {
	box, err := shape.Box(half)
	if err != nil {
		return ecs.Entity{}, err
	}
	id, err := phys.AddShape(box)
	if err != nil {
		return ecs.Entity{}, err
	}
	return phys.Spawn(archipelago.Body{Transform: components.Transform{Position: at}, RigidBody: rigid, Collider: components.Collider{Shape: id}})
}
