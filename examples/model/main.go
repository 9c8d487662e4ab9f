// Model runs physics as a system of arche-model, next to one that makes bodies out of components.
package main

import (
	"fmt"
	"log"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/system"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// stacker drops a crate every second.
type stacker struct {
	physics *archipelago.Physics
	bodies  generic.Map3[components.Transform, components.RigidBody, components.Collider]
	cube    components.ShapeID
	top     ecs.Entity
}

func (s *stacker) Initialize(w *ecs.World) {
	s.physics = ecs.GetResource[archipelago.Physics](w)
	s.bodies = generic.NewMap3[components.Transform, components.RigidBody, components.Collider](w)
	box, err := shape.Box(geom.V(0.5, 0.5, 0.5))
	if err != nil {
		log.Fatal(err)
	}
	if s.cube, err = s.physics.AddShape(box); err != nil {
		log.Fatal(err)
	}
	s.add(-0.5, components.Static)
}

func (s *stacker) add(y float32, kind components.BodyType) {
	s.top = s.bodies.NewWith(&components.Transform{Position: geom.V(0, y, 0)}, &components.RigidBody{Type: kind}, &components.Collider{Shape: s.cube})
}

func (s *stacker) Update(*ecs.World) {
	if s.physics.Steps()%60 == 1 {
		s.add(s.height()+1.2, components.Dynamic)
	}
}

func (s *stacker) Finalize(*ecs.World) { fmt.Printf("the top crate rests at %.1f m\n", s.height()) }

func (s *stacker) height() float32 {
	transform, _, _ := s.bodies.Get(s.top)
	return transform.Position.Y
}

func main() {
	m := model.New()
	m.AddSystem(&archipelago.System{})
	m.AddSystem(&stacker{})
	m.AddSystem(&system.FixedTermination{Steps: 300})
	m.Run()
}
