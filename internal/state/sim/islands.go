package sim

import (
	"errors"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/island"
	"github.com/archipelago-physics/archipelago/internal/state/link"
)

// Islands is the table of islands. It wakes bodies and puts them to sleep.
type Islands struct {
	island.Set
	// Woken are the bodies that have woken in the step under way.
	Woken []body.ID
	// SplitNow asks the step under way to split the marked islands, and not to put that off.
	SplitNow bool
	// members is scratch for an island's bodies.
	members []int32

	bodies *Bodies
	pairs  *Pairs
	links  *link.Table
	out    *Output
}

// Link notes that a contact or a joint now connects two bodies, of which none sleeps.
func (s *Islands) Link(a, b int32) {
	s.Changed = true
	if s.bodies.Slots[a].Kind.Dynamic() && s.bodies.Slots[b].Kind.Dynamic() {
		s.Union(a, b)
	}
}

// Connect puts two bodies that a contact or a joint of a file connects in one island.
func (s *Islands) Connect(a, b int32) error {
	if a == body.World {
		return nil
	}
	if kindA, kindB := s.bodies.Slots[a].Kind, s.bodies.Slots[b].Kind; kindA.Dynamic() && kindB.Dynamic() && kindA != kindB {
		return errors.New("it connects a body that sleeps to one that is awake")
	}
	s.Link(a, b)
	return nil
}

// Unlink notes that a connection between two bodies is gone.
func (s *Islands) Unlink(a, b int32) {
	s.Changed = true
	if s.bodies.Slots[a].Kind.Dynamic() && s.bodies.Slots[b].Kind.Dynamic() {
		s.MarkForSplit(a)
	}
}

// Wake wakes a dynamic body's island, and restarts the body's wait for sleep. It does nothing to
// another kind of body, or to body.World.
func (s *Islands) Wake(slot int32) {
	if slot == body.World {
		return
	}
	switch at := &s.bodies.Slots[slot]; at.Kind {
	case body.Awake:
		s.bodies.Of[body.Awake].Velocity[at.Row].RestTime = 0
	case body.Asleep:
		first := len(s.bodies.Of[body.Awake].Identity)
		if int(s.All[s.Of(slot)].Size) < len(s.bodies.Of[body.Asleep].Identity) || !s.bodies.Store.WakeAll() {
			for _, member := range s.islandOf(slot) {
				s.bodies.Store.Move(member, body.Awake)
			}
		}
		s.resume(first)
	}
}

// resume brings the awake rows from first on, which have just woken, back into the step.
func (s *Islands) resume(first int) {
	for _, identity := range s.bodies.Of[body.Awake].Identity[first:] {
		s.Woken = append(s.Woken, s.bodies.Slots[identity.Slot].ID)
		s.pairs.ListPairs(identity.Slot)
		s.links.Relist(identity.Slot)
	}
	s.Changed = true
}

// WakeAll wakes every dynamic body.
func (s *Islands) WakeAll() {
	if first := len(s.bodies.Of[body.Awake].Identity); s.bodies.Store.WakeAll() {
		s.resume(first)
	}
	for asleep := &s.bodies.Of[body.Asleep]; len(asleep.Identity) > 0; {
		s.Wake(asleep.Identity[len(asleep.Identity)-1].Slot)
	}
	for row := range s.bodies.Of[body.Awake].Velocity {
		s.bodies.Of[body.Awake].Velocity[row].RestTime = 0
	}
}

// Disturb wakes a body and all that touches it or is joined to it, and has its pairs checked.
func (s *Islands) Disturb(slot int32) {
	s.Wake(slot)
	s.DisturbPairs(slot, math.MaxInt)
	s.DisturbLinks(slot)
}

// DisturbPairs is the part of Disturb for pairs. It gives up, and reports false, if there are more than most.
func (s *Islands) DisturbPairs(slot int32, most int) bool {
	for id := range s.pairs.Of.At(slot).Edges {
		if most--; most < 0 {
			return false
		}
		s.pairs.listPair(id)
		if p := &s.pairs.All[id]; p.Bears() {
			s.Wake(p.Other(slot))
		}
	}
	return true
}

// DisturbLinks is the part for joints.
func (s *Islands) DisturbLinks(slot int32) {
	for id := range s.links.Of.At(slot).Edges {
		j := &s.links.All[id]
		if j.Holds {
			s.Wake(j.Other(slot))
		}
	}
}

// ExpectSleep makes room for every dynamic body to fall asleep, and to wake again.
func (s *Islands) ExpectSleep() {
	dynamic := len(s.bodies.Of[body.Awake].Identity) + len(s.bodies.Of[body.Asleep].Identity)
	s.bodies.Store.Reserve(body.Awake, dynamic)
	s.bodies.Store.Reserve(body.Asleep, dynamic)
	s.Woken, s.members = buffer.Reserve(s.Woken, dynamic), buffer.Reserve(s.members, dynamic)
}

// Sleep puts an awake body's island to sleep. Its manifolds and multipliers stay as they are.
func (s *Islands) Sleep(slot int32) {
	for _, member := range s.islandOf(slot) {
		c, row := s.bodies.At(member)
		v := &c.Velocity[row]
		v.Linear, v.Angular, v.RestTime = geom.Vec3{}, geom.Vec3{}, 0
		s.bodies.Store.Move(member, body.Asleep)
		s.links.Relist(member)
		if c, row = s.bodies.At(member); c.Rigid[row].Type == components.Dynamic { // a character only visits
			s.out.Report(member)
			s.out.Emit(FellAsleep, member, body.World)
		}
	}
	s.Changed, s.pairs.MayBeIdle = true, true
}

// islandOf returns the bodies of a body's island, sorted so that neighbours in a scene tend to be
// neighbours in memory.
func (s *Islands) islandOf(slot int32) []int32 {
	s.members = s.members[:0]
	for member := range s.Bodies(s.Of(slot)) {
		s.members = append(s.members, member)
	}
	slices.Sort(s.members)
	return s.members
}
