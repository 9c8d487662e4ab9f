package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// A marked island is split every restingSplitPeriod steps while part of it could sleep, and every
// splitPeriod steps otherwise, so that what has come apart is solved apart.
const restingSplitPeriod, splitPeriod = 8, 64

// countResting counts each island's resting bodies, and reports whether there are any.
func (s *update) countResting() (some bool) {
	s.resting = buffer.Extend(s.resting, len(s.islands.All))
	awake := &s.bodies.Of[body.Awake]
	for row, resting := range s.graph.CanSleep {
		// A joint that has just broken, or that drives them, restarts its bodies' wait.
		if resting && awake.Velocity[row].RestTime >= s.settings.SleepTime {
			s.resting[s.islands.Of(awake.Identity[row].Slot)]++
			some = true
		}
	}
	return some
}

// splitIslands finds the true connected parts of the marked islands that are due.
func (s *update) splitIslands() {
	// The first split may come late, when the step is warm, so its room is made now.
	if awake := len(s.bodies.Of[body.Awake].Identity); awake > cap(s.slots) {
		s.slots = buffer.Reserve(s.slots[:0], awake)
		s.sets.Reset(cap(s.slots))
	}
	all := s.islands.SplitNow || *s.steps%splitPeriod == 0
	s.islands.SplitNow = false
	if anyResting := s.settings.Sleep && s.countResting(); !anyResting && !all {
		return
	}
	s.resting, s.splitting = buffer.Extend(s.resting, len(s.islands.All)), buffer.Extend(s.splitting, len(s.islands.All))
	awake := s.bodies.Of[body.Awake].Identity
	s.slots = s.slots[:0]
	for _, identity := range awake {
		id := s.islands.Of(identity.Slot)
		island, resting := &s.islands.All[id], s.resting[id]
		if island.NeedsSplit && (all || resting == island.Size || resting > 0 && *s.steps%restingSplitPeriod == 0) {
			s.splitting[id] = true
			s.slots = append(s.slots, identity.Slot)
		}
	}
	for _, identity := range awake {
		s.resting[s.islands.Of(identity.Slot)] = 0
	}
	if len(s.slots) > 0 {
		s.split()
	}
}

// split regroups the bodies in s.slots by the edges that still hold.
func (s *update) split() {
	slots, awake := s.bodies.Slots, s.bodies.Of[body.Awake].Identity
	s.sets.Reset(len(awake))
	for i, e := range s.graph.Edges {
		if s.bodies.IsAwake(e.A) && s.bodies.IsAwake(e.B) && s.splitting[s.islands.Of(e.A)] && s.graph.Outcomes[i] != graph.Broken {
			s.sets.Union(slots[e.A].Row, slots[e.B].Row)
		}
	}
	for _, tie := range s.graph.Ties {
		if s.bodies.IsAwake(tie.B) && s.splitting[s.islands.Of(tie.A)] {
			s.sets.Union(slots[tie.A].Row, slots[tie.B].Row)
		}
	}
	for _, slot := range s.slots {
		s.splitting[s.islands.Of(slot)] = false
		s.islands.Remove(slot)
	}
	for _, slot := range s.slots {
		s.islands.Add(slot)
	}
	for _, slot := range s.slots {
		s.islands.Union(awake[s.sets.Find(slots[slot].Row)].Slot, slot)
	}
}

// sleep puts to sleep every island whose bodies are all resting.
func (s *update) sleep() {
	if !s.countResting() {
		return
	}
	s.slots = s.slots[:0]
	for _, identity := range s.bodies.Of[body.Awake].Identity {
		id := s.islands.Of(identity.Slot)
		if s.resting[id] == s.islands.All[id].Size && !s.islands.All[id].NeedsSplit {
			s.slots = append(s.slots, identity.Slot)
		}
		s.resting[id] = 0
	}
	first := len(s.out.Events)
	for _, slot := range s.slots {
		s.islands.Sleep(slot)
	}
	s.out.SortEvents(first)
}
