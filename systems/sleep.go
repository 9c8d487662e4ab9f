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
	s.resting = buffer.Extend(s.resting, len(s.Islands.All))
	awake := &s.Bodies.Of[body.Awake]
	for row, resting := range s.Graph.CanSleep {
		// A joint that has just broken, or that drives them, restarts its bodies' wait.
		if resting && awake.Velocity[row].RestTime >= s.Settings.SleepTime {
			s.resting[s.Islands.Of(awake.Identity[row].Slot)]++
			some = true
		}
	}
	return some
}

// splitIslands finds the true connected parts of the marked islands that are due.
func (s *update) splitIslands(jointBroke bool) {
	// The first split may come late, when the step is warm, so its room is made now.
	if awake := len(s.Bodies.Of[body.Awake].Identity); awake > cap(s.slots) {
		s.slots = buffer.Reserve(s.slots[:0], awake)
		s.sets.Reset(cap(s.slots))
	}
	all := jointBroke || s.Steps%splitPeriod == 0
	if anyResting := s.Settings.Sleep && s.countResting(); !anyResting && !all {
		return
	}
	s.resting, s.splitting = buffer.Extend(s.resting, len(s.Islands.All)), buffer.Extend(s.splitting, len(s.Islands.All))
	awake := s.Bodies.Of[body.Awake].Identity
	s.slots = s.slots[:0]
	for _, identity := range awake {
		id := s.Islands.Of(identity.Slot)
		island, resting := &s.Islands.All[id], s.resting[id]
		if island.NeedsSplit && (all || resting == island.Size || resting > 0 && s.Steps%restingSplitPeriod == 0) {
			s.splitting[id] = true
			s.slots = append(s.slots, identity.Slot)
		}
	}
	for _, identity := range awake {
		s.resting[s.Islands.Of(identity.Slot)] = 0
	}
	if len(s.slots) > 0 {
		s.split()
	}
}

// split regroups the bodies in s.slots by the edges that still hold.
func (s *update) split() {
	slots, awake := s.Bodies.Slots, s.Bodies.Of[body.Awake].Identity
	s.sets.Reset(len(awake))
	for i, e := range s.Graph.Edges {
		if s.graph.isAwake(e.A) && s.graph.isAwake(e.B) && s.splitting[s.Islands.Of(e.A)] && s.Graph.Outcomes[i] != graph.Broken {
			s.sets.Union(slots[e.A].Row, slots[e.B].Row)
		}
	}
	for _, slot := range s.slots {
		s.splitting[s.Islands.Of(slot)] = false
		s.Islands.Remove(slot)
	}
	for _, slot := range s.slots {
		s.Islands.Add(slot)
	}
	for _, slot := range s.slots {
		s.Islands.Union(awake[s.sets.Find(slots[slot].Row)].Slot, slot)
	}
	s.Graph.Dirty = true
}

// sleep puts to sleep every island whose bodies are all resting.
func (s *update) sleep() {
	if !s.countResting() {
		return
	}
	s.slots = s.slots[:0]
	for _, identity := range s.Bodies.Of[body.Awake].Identity {
		id := s.Islands.Of(identity.Slot)
		if s.resting[id] == s.Islands.All[id].Size && !s.Islands.All[id].NeedsSplit {
			s.slots = append(s.slots, identity.Slot)
		}
		s.resting[id] = 0
	}
	first := len(s.Out.Events)
	for _, slot := range s.slots {
		s.Sleep(slot)
	}
	s.SortEvents(first)
}
