package sim

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Link notes that a contact or a joint now connects two bodies, of which none sleeps.
func (s *State) Link(a, b int32) {
	s.Graph.Dirty = true
	if s.Bodies.Slots[a].Kind.Dynamic() && s.Bodies.Slots[b].Kind.Dynamic() {
		s.Islands.Union(a, b)
	}
}

// Unlink notes that a connection between two bodies is gone.
func (s *State) Unlink(a, b int32) {
	s.Graph.Dirty = true
	if s.Bodies.Slots[a].Kind.Dynamic() && s.Bodies.Slots[b].Kind.Dynamic() {
		s.Islands.MarkForSplit(a)
	}
}

// Wake wakes a dynamic body's island, and restarts the body's wait for sleep. It does nothing to
// another kind of body, or to body.World.
func (s *State) Wake(slot int32) {
	if slot == body.World {
		return
	}
	switch at := &s.Bodies.Slots[slot]; at.Kind {
	case body.Awake:
		s.Bodies.Of[body.Awake].Velocity[at.Row].RestTime = 0
	case body.Asleep:
		first := len(s.Bodies.Of[body.Awake].Identity)
		if int(s.Islands.All[s.Islands.Of(slot)].Size) < len(s.Bodies.Of[body.Asleep].Identity) || !s.Store.WakeAll() {
			for _, member := range s.islandOf(slot) {
				s.Store.Move(member, body.Awake)
			}
		}
		s.resume(first)
	}
}

// resume brings the awake rows from first on, which have just woken, back into the step.
func (s *State) resume(first int) {
	for _, identity := range s.Bodies.Of[body.Awake].Identity[first:] {
		s.Woken = append(s.Woken, s.Bodies.Slots[identity.Slot].ID)
		s.listPairs(identity.Slot)
		s.Joints.Stale = s.Joints.Stale || s.Joints.Of.Any(identity.Slot)
	}
	s.Graph.Dirty = true
}

// WakeAll wakes every dynamic body.
func (s *State) WakeAll() {
	if first := len(s.Bodies.Of[body.Awake].Identity); s.Store.WakeAll() {
		s.resume(first)
	}
	for asleep := &s.Bodies.Of[body.Asleep]; len(asleep.Identity) > 0; {
		s.Wake(asleep.Identity[len(asleep.Identity)-1].Slot)
	}
	for row := range s.Bodies.Of[body.Awake].Velocity {
		s.Bodies.Of[body.Awake].Velocity[row].RestTime = 0
	}
}

// Disturb wakes a body and all that touches it or is joined to it, and has its pairs checked.
func (s *State) Disturb(slot int32) {
	s.Wake(slot)
	for id := range s.Pairs.Of.At(slot).Edges {
		s.listPair(id)
		if p := &s.Pairs.All[id]; p.Count > 0 {
			s.Wake(p.Other(slot))
		}
	}
	for id := range s.Joints.Of.At(slot).Edges {
		j := &s.Joints.All[id]
		if _, holds := j.Class(); holds {
			s.Wake(j.A + j.B - slot)
		}
	}
}

// ExpectSleep makes room for every dynamic body to fall asleep, and to wake again.
func (s *State) ExpectSleep() {
	dynamic := len(s.Bodies.Of[body.Awake].Identity) + len(s.Bodies.Of[body.Asleep].Identity)
	s.Store.Reserve(body.Awake, dynamic)
	s.Store.Reserve(body.Asleep, dynamic)
	s.Woken, s.members = buffer.Reserve(s.Woken, dynamic), buffer.Reserve(s.members, dynamic)
}

// Sleep puts an awake body's island to sleep. Its manifolds and multipliers stay as they are.
func (s *State) Sleep(slot int32) {
	for _, member := range s.islandOf(slot) {
		c, row := s.Bodies.At(member)
		v := &c.Velocity[row]
		v.Linear, v.Angular, v.RestTime = geom.Vec3{}, geom.Vec3{}, 0
		s.Store.Move(member, body.Asleep)
		s.Joints.Stale = s.Joints.Stale || s.Joints.Of.Any(member)
		s.Report(member)
		s.Emit(FellAsleep, member, body.World)
	}
	s.Graph.Dirty, s.MayBeIdle = true, true
}

// islandOf returns the bodies of a body's island, sorted so that neighbours in a scene tend to be
// neighbours in memory.
func (s *State) islandOf(slot int32) []int32 {
	s.members = s.members[:0]
	for member := range s.Islands.Bodies(s.Islands.Of(slot)) {
		s.members = append(s.members, member)
	}
	slices.Sort(s.members)
	return s.members
}
