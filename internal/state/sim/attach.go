package sim

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Attach gives a body a collider. It reports false if the body is gone, or has all that it may.
func (s *State) Attach(id body.ID, a *Attachment) bool {
	slot, ok := s.Bodies.Find(a.Body)
	if !ok || len(s.Bodies.Members(slot)) == MaxAttached {
		return false
	}
	s.Bodies.Enlist(id, s.nextSerial(), a)
	s.rerig(slot)
	return true
}

// Enlist adds a collider to its body's rig, which Fit must then finish.
func (s *Bodies) Enlist(id body.ID, serial uint32, a *Attachment) {
	m := Member{ID: id, Attachment: *a}
	s.Attached = buffer.Extend(s.Attached, int(id.Slot())+1)
	s.Attached[id.Slot()] = Attached{Member: m, Serial: serial}
	s.Counts.countAttached(a, +1)
	s.setMembers(a.Body, append(slices.Clone(s.Members(a.Body.Slot())), m))
}

// Reattach changes a collider's offset and properties.
func (s *State) Reattach(old *Attached, a Attachment) {
	a.Body = old.Body
	s.Bodies.Counts.countAttached(&old.Attachment, -1)
	s.Bodies.Counts.countAttached(&a, +1)
	old.Attachment, old.Shape = a, nil
	members := slices.Clone(s.Bodies.Members(a.Body.Slot()))
	members[slices.IndexFunc(members, func(m Member) bool { return m.ID == old.ID })] = old.Member
	s.Bodies.setMembers(a.Body, members)
	s.rerig(a.Body.Slot())
}

// Detach removes a collider, closes what it had begun and wakes what it held.
func (s *State) Detach(a *Attached) {
	id, owner, slot := a.ID, a.Body, a.Body.Slot()
	s.Islands.Disturb(slot)
	for number := range s.Pairs.Of.At(slot).Edges {
		if p := &s.Pairs.All[number]; p.ColliderA == NumberOf(id) || p.ColliderB == NumberOf(id) {
			s.Pairs.RemovePair(number)
		}
	}
	s.Bodies.forget(a)
	s.Bodies.setMembers(owner, slices.DeleteFunc(slices.Clone(s.Bodies.Members(slot)), func(m Member) bool { return m.ID == id }))
	s.rerig(slot)
}

func (s *State) rerig(slot int32) {
	c, row := s.Bodies.At(slot)
	s.configure(slot, c.Rigid[row], c.Collider[row], true)
}

func (s *Bodies) setMembers(id body.ID, members []Member) {
	if len(members) == 0 {
		s.Rigs.Remove(id.Slot())
	} else {
		s.Rigs.Set(id, &Rig{Members: members})
	}
}

func (s *Bodies) forget(a *Attached) {
	s.Counts.countAttached(&a.Attachment, -1)
	*a = Attached{}
}

// DropRig forgets the colliders of a body that has no pairs left.
func (s *Bodies) DropRig(slot int32) {
	for _, m := range s.Members(slot) {
		s.forget(s.FindAttached(m.ID))
	}
	s.Rigs.Remove(slot)
}

func (c *Counts) countAttached(a *Attachment, change int) {
	if a.Sensor {
		c.Sensors += change
	}
}
