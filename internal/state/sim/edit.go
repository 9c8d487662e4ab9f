package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// RemoveBody removes a body, closes what it had begun and wakes what it held.
func (s *State) RemoveBody(slot int32) {
	s.Islands.Disturb(slot)
	for p := range s.Pairs.Of.At(slot).Edges {
		s.Pairs.RemovePair(p)
	}
	for _, f := range s.Features {
		f.RemovingBody(slot)
	}
	s.withdraw(slot)
	c, row := s.Bodies.At(slot)
	s.Bodies.Counts.count(&c.Rigid[row], &c.Collider[row], -1)
	s.Bodies.Store.Remove(slot)
}

// withdraw takes a body out of its island and the broad phase.
func (s *State) withdraw(slot int32) {
	kind := s.Bodies.Slots[slot].Kind
	if kind == body.Static {
		s.Space.Statics.remove(slot)
		return
	}
	s.Space.Tree.Remove(slot)
	if kind.Dynamic() {
		s.Islands.MarkForSplit(slot)
		s.Islands.Remove(slot)
	}
}

// Configure changes a body's properties. Its shape's origin stays where it is.
func (s *State) Configure(slot int32, r components.RigidBody, collider components.Collider) {
	s.configure(slot, r, collider, false)
}

func (s *State) configure(slot int32, r components.RigidBody, collider components.Collider, redistributed bool) {
	s.Islands.Disturb(slot)
	c, row := s.Bodies.At(slot)
	oldCenter := s.Bodies.Shape(slot).Center()
	oldRigid, oldCollider, pose := c.Rigid[row], c.Collider[row], s.Bodies.Transform(slot)
	var velocity kernel.Velocity
	if oldRigid.Type != components.Static {
		velocity = c.Velocity[row]
	}
	if r.Type != oldRigid.Type {
		s.withdraw(slot)
		s.Bodies.Store.Move(slot, kindOf(r.Type))
		s.Bodies.Slots[slot].Arriving, s.Bodies.Slots[slot].Refinement = 0, 0
		if r.Type == components.Dynamic {
			s.Bodies.Slots[slot].Refinement = body.Unmeasured
			s.Islands.Add(slot)
		}
	}
	s.Fit(slot, r, collider)
	center := s.Bodies.Shape(slot).Center()
	reshaped := collider.Shape != oldCollider.Shape || center != oldCenter || redistributed
	if reshaped {
		velocity.Linear = Recentred(velocity.Linear, velocity.Angular, pose.Rotation, oldCenter, center)
	}
	if r.Type != oldRigid.Type || reshaped {
		s.place(slot, pose)
	} else if r.CCD != oldRigid.CCD || collider != oldCollider {
		s.Space.SetFatBounds(slot, s.Bodies.FatBounds(slot)) // its group may be another
	}
	s.SetVelocity(slot, components.Velocity{Linear: velocity.Linear, Angular: velocity.Angular})

	if r.Type == oldRigid.Type && r.Mass == oldRigid.Mass && collider == oldCollider && !redistributed {
		return
	}
	// The old multipliers go too: they would fling a body that has become lighter.
	s.Pairs.remakePairs(slot)
	s.Space.Search(slot)
	s.Links.Relist(slot)
	for _, f := range s.Features {
		f.RefitBody(slot)
	}
}
