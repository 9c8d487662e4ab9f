package soak

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

// isVisitor reports whether an entity has a shape of its own, whose handle has been given up.
func (s *soak) isVisitor(e ecs.Entity) bool {
	c := (*components.Collider)(s.world.Get(e, s.ids.collider))
	return c != nil && c.Shape > s.terrain && s.p.Shape(c.Shape) != nil
}

func (s *soak) visitors() (found []ecs.Entity) {
	for query := s.world.Query(ecs.All(s.ids.collider)); query.Next(); {
		if s.isVisitor(query.Entity()) {
			found = append(found, query.Entity())
		}
	}
	return found
}

// stream brings a visitor, or ends one's use of its shape.
func (s *soak) stream() {
	d, p := s.dice, s.p
	if visitors := s.visitors(); len(visitors) > 2 {
		switch e := pick(d, visitors); d.IntN(3) {
		case 0:
			s.allow(p.Remove(e))
		case 1:
			s.allow(p.SetCollider(e, s.collider(d)))
		default:
			s.allow(p.SetRigidBody(e, d.rigid()))
		}
		return
	}
	b := s.body(d)
	b.Collider.Shape = rig.Sure(p.AddShape(rig.Sure(shape.Sphere(0.3))))
	b.Collider.Material = rig.Sure(p.AddMaterial(components.Material{Friction: d.Float32()}))
	if d.oneIn(2) {
		rig.Sure(p.Spawn(b))
	} else {
		rig.Sure(p.Commands(0).Spawn(b))
	}
	s.must(errors.Join(p.RemoveShape(b.Collider.Shape), p.RemoveMaterial(b.Collider.Material)))
}
