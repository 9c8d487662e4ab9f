package soak

import (
	"fmt"
	"slices"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func (s *soak) spawnSoft() {
	b := s.body(s.dice)
	b.RigidBody, b.Collider.Shape, b.Collider.Sensor = components.RigidBody{LinearDamping: 2}, pick(s.dice, s.softShapes), false
	rig.Sure(s.p.Spawn(b))
}

func (s *soak) isSoft(e ecs.Entity) bool {
	return s.isBody(e) && slices.Contains(s.softShapes, (*components.Collider)(s.world.Get(e, s.ids.collider)).Shape)
}

// actOnSoft reports whether either body is soft, and so is spared what only a rigid one can have.
func (s *soak) actOnSoft(e, other ecs.Entity) bool {
	if s.isSoft(other) {
		e, other = other, e
	}
	if !s.isSoft(e) {
		return false
	}
	d, p := s.dice, s.p
	id, err := p.ID(e)
	holder, otherErr := p.ID(other)
	if err != nil || otherErr != nil {
		return true
	}
	vertex, c, b := d.IntN(5), p.Commands(d.IntN(3)), s.body(d)
	switch d.IntN(16) {
	case 0:
		s.allow(c.PinVertex(id, vertex, holder))
	case 1:
		s.allow(p.PinVertex(e, vertex, 0))
	case 2:
		s.allow(c.HoldVertex(id, vertex, ap.Hold{Body: holder, Point: geom.V(0, 1, 0), Slack: d.Float32()}))
	case 3:
		s.allow(p.SetAir(e, components.Air{Wind: geom.V(float32(d.IntN(2))*5, 0, 0)}))
	case 4:
		s.allow(p.Teleport(e, b.Transform))
	case 5:
		s.allow(c.SetVelocity(id, b.Velocity))
	case 6:
		s.allow(p.AddForceAt(e, geom.V(0, 1, 0), b.Transform.Position))
	case 7:
		s.allow(p.SetCollider(e, components.Collider{Shape: pick(d, append(s.shapes[:1:1], s.softShapes...)), Material: pick(d, s.materials)}))
	case 8:
		s.allow(p.SetRigidBody(e, components.RigidBody{Mass: 1 + d.Float32(), LinearDamping: 3}))
	case 9, 10:
		s.allow(p.Remove(e))
	default:
		s.allow(c.ReleaseVertex(id, vertex))
	}
	return true
}

// checkSoft wants particles for just the bodies whose shapes are soft, and all that they name alive.
func checkSoft(s *sim.State) error {
	all := soft.Of(s)
	for slot := range int32(len(s.Bodies.Slots)) {
		if isSoft := s.Bodies.Holds(slot) && s.Bodies.IsSoft(slot); isSoft != (all.At(slot) != nil) {
			return fmt.Errorf("slot %d has a soft shape: %v, but not so its particles", slot, isSoft)
		}
	}
	for _, b := range all.All {
		for _, p := range b.Particles {
			if !p.Position.IsFinite() || !p.Velocity.IsFinite() {
				return fmt.Errorf("slot %d has the particle %+v", b.Slot(), p)
			}
		}
		for _, h := range b.Holds {
			if _, found := s.Bodies.Find(h.Body); h.Body != 0 && !found {
				return fmt.Errorf("slot %d has the hold %+v, whose body is gone", b.Slot(), h)
			}
		}
	}
	return nil
}
