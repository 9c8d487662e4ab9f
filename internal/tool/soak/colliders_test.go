package soak

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/feature/collider"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func (s *soak) attachedID() ecs.ID { return ecs.ComponentID[components.AttachedCollider](&s.world) }

func (s *soak) attachment(e ecs.Entity) *components.AttachedCollider {
	return mirror.Get[components.AttachedCollider](&s.world, e, s.attachedID())
}

func (s *soak) callForColliders(e ecs.Entity) {
	d, p, all := s.dice, s.p, s.with(s.attachedID())
	owner, err := p.ID(e)
	if err != nil {
		return
	}
	offset, queue := components.Transform{Position: d.vector(0.8), Rotation: d.transform().Rotation}, p.Commands(d.IntN(3))
	def := components.Collider{Shape: pick(d, s.shapes), Material: pick(d, s.materials), Sensor: d.oneIn(3), Layer: 1 << d.IntN(2), Ignore: uint32(d.IntN(3))}
	switch {
	case len(all) < 30 && d.oneIn(2):
		_, err = p.AttachCollider(components.AttachedCollider{Body: e, Offset: offset, Collider: def})
	case len(all) < 30:
		_, err = queue.AttachCollider(owner, offset, def)
	default:
		old := pick(d, all)
		switch id, _ := p.ColliderID(old); d.IntN(4) {
		case 0:
			err = p.Remove(old)
		case 1:
			err = queue.DetachCollider(id)
		case 2:
			err = queue.SetAttachedCollider(id, offset, def)
		default:
			if s.isBody(s.attachment(old).Body) {
				err = p.SetAttachedCollider(old, offset, def)
			}
		}
	}
	s.allow(err)
}

// checkAttached wants a pair wherever two colliders that may pair are near each other.
func checkAttached(s *sim.State) error {
	for i := range s.Bodies.Attached {
		a := &s.Bodies.Attached[i]
		if a.ID == 0 {
			continue
		}
		slot, number := a.Body.Slot(), sim.NumberOf(a.ID)
		if a.Shape.Center() != s.Bodies.Shape(slot).Center() {
			return fmt.Errorf("collider %#x is not about its body's centre", a.ID)
		}
		for other := range int32(len(s.Bodies.Slots)) {
			if !s.Bodies.Holds(other) || s.Bodies.Slots[slot].Searching || s.Bodies.Slots[other].Searching ||
				!s.Bodies.FatBounds(slot).Expand(-0.01).Overlaps(s.Bodies.FatBounds(other)) {
				continue
			}
			for collider := range s.Bodies.Colliders(other) {
				_, paired := s.Pairs.Find(number, collider)
				mine, theirs := s.Bodies.BoxOf(number).Expand(-0.01), s.Bodies.BoxOf(collider).Expand(-0.01)
				near := mine.Overlaps(theirs) && mine.Overlaps(s.Bodies.FatBounds(other)) && theirs.Overlaps(s.Bodies.FatBounds(slot))
				if near && paired != s.Pairs.MayPair(number, collider) {
					return fmt.Errorf("colliders %d and %d overlap: paired is %v, and should not be", number, collider, paired)
				}
			}
		}
	}
	return nil
}

// checkColliders compares the game's attached colliders with the simulation's.
func checkColliders(s *soak) error {
	state, all := rig.StateOf(s.p), s.with(s.attachedID())
	for _, e := range all {
		id, err := s.p.ColliderID(e)
		a := state.Bodies.FindAttached(body.ID(id))
		if a == nil {
			return fmt.Errorf("the simulation lacks collider %v: %w", e, err)
		}
		if got := (components.AttachedCollider{Body: s.entityOf(a.Body), Offset: a.Offset, Collider: a.Collider}); got != *s.attachment(e) {
			return fmt.Errorf("collider %v is\n%+v; the simulation has\n%+v", e, *s.attachment(e), got)
		}
	}
	count := 0
	for _, r := range state.Bodies.Rigs.All {
		count += len(r.Value.Members)
	}
	if count != len(all) {
		return fmt.Errorf("the game has %d attached colliders, and the simulation %d", len(all), count)
	}
	return nil
}

func (s *soak) castAtColliders(ray ap.Ray, distances map[ecs.Entity]float32) {
	for _, e := range s.with(s.attachedID()) {
		c := s.attachment(e)
		if _, err := s.p.ColliderID(e); err != nil || !s.isBody(c.Body) || rig.ViewOf(s.p).Bodies.Shown(s.ownerOf(e)) == nil {
			continue
		}
		pose := sim.PoseOf(s.p.Transform(c.Body)).Mul(sim.PoseOf(c.Offset))
		if hit, ok := s.p.Shape(c.Shape).Raycast(pose.Unapply(ray.Origin), pose.Rotation.Unrotate(ray.Direction), ray.Length); ok {
			distances[e] = hit.Distance
		}
	}
}

// ownerOf returns the body of a collider. An entity that ceases to be a body may become another.
func (s *soak) ownerOf(e ecs.Entity) body.ID {
	return collider.RecordsOf(rig.ViewOf(s.p)).Find(body.ID(rig.Sure(s.p.ColliderID(e)))).Value.Body
}
