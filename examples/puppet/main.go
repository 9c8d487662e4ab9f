// Puppet has a figure wave, take a blow, fall, and blend back into its animation.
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
	"github.com/archipelago-physics/archipelago/ragdoll"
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
	builder, err := ragdoll.NewBuilder(phys, ragdoll.Def{})
	if err = errors.Join(err, addFloor(phys)); err != nil {
		return err
	}
	rig := builder.Rig()
	figure, err := rig.Spawn(rig.Rest(nil, components.Transform{}))
	if err != nil {
		return err
	}

	var fallen []components.Transform
	acts := []struct {
		name string
		play func(pose []components.Transform, progress float32) error
	}{
		{"waves", func(pose []components.Transform, _ float32) error {
			return figure.Drive(pose, ragdoll.Motors{Carry: true})
		}},
		{"is struck", func(pose []components.Transform, progress float32) error {
			if progress == 0 {
				return phys.AddImpulse(figure.Bodies[ragdoll.Head], geom.V(0, 0, -40))
			}
			return figure.Drive(pose, ragdoll.Motors{Carry: true})
		}},
		{"goes limp", func([]components.Transform, float32) error {
			fallen = figure.Pose(fallen)
			return figure.Relax()
		}},
		{"gets up", func(pose []components.Transform, progress float32) error {
			pose, err := rig.Blend(pose, fallen, pose, func(int) float32 { return progress })
			return errors.Join(err, figure.Follow(pose))
		}},
	}
	const steps = 180
	for _, act := range acts {
		for step := range steps {
			pose, err := wave(rig, float32(phys.Steps())/60)
			if err = errors.Join(err, act.play(pose, float32(step)/(steps-1)), phys.Step()); err != nil {
				return err
			}
		}
		if _, err := fmt.Fprintf(out, "it %s: its neck is at %.1f m\n", act.name, figure.Pose(nil)[ragdoll.Head].Position.Y); err != nil {
			return err
		}
	}
	return nil
}

// wave stands in for a game's animation system, which gives each bone in its parent's axes.
func wave(rig *ragdoll.Rig, seconds float32) ([]components.Transform, error) {
	var model components.Transform
	local, err := rig.ToLocal(nil, rig.Rest(nil, model), model)
	if err != nil {
		return nil, err
	}
	sin, _ := geom.SinCos(5 * seconds)
	local[ragdoll.LeftUpperArm].Rotation = geom.AxisAngle(geom.V(0, 0, 1), 2+0.4*sin)
	return rig.FromLocal(local, local, model)
}

func addFloor(phys *archipelago.Physics) error {
	slab, err := shape.Box(geom.V(10, 0.5, 10))
	if err != nil {
		return err
	}
	floor := archipelago.Body{Transform: components.Transform{Position: geom.V(0, -0.5, 0)}, RigidBody: components.RigidBody{Type: components.Static}}
	if floor.Collider.Shape, err = phys.AddShape(slab); err == nil {
		_, err = phys.Spawn(floor)
	}
	return err
}
