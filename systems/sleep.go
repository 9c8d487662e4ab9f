package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// A marked island is split every restingSplitPeriod steps while part of it could sleep, and every
// splitPeriod steps otherwise, so that what has come apart is solved apart.
const restingSplitPeriod, splitPeriod = 8, 64

func (s *update) findResting(first, end int) (resting uint64) {
	velocities := s.bodies.Of[body.Awake].Velocity
	for row := first; row < end; row++ {
		// A joint that has just broken, or that drives them, restarts its bodies' wait.
		if s.graph.CanSleep[row] && velocities[row].RestTime >= s.settings.SleepTime {
			resting |= 1 << (row - first)
		}
	}
	return resting
}

// countResting counts each island's resting bodies, and lists the islands that have any.
func (s *update) countResting() {
	s.resting, s.calm = buffer.Extend(s.resting, len(s.islands.All)), buffer.Reserve(s.calm[:0], len(s.graph.CanSleep))
	s.atRest.Reserve(len(s.graph.CanSleep))
	if !s.settings.Sleep || !slices.Contains(s.graph.CanSleep, true) {
		return
	}
	s.atRest.Run(len(s.graph.CanSleep))
	awake := s.bodies.Of[body.Awake].Identity
	for row := range s.atRest.Passed {
		id := s.islands.Of(awake[row].Slot)
		if s.resting[id]++; s.resting[id] == 1 {
			s.calm = append(s.calm, id)
		}
	}
}

func (s *update) forgetResting() {
	for _, id := range s.calm {
		s.resting[id] = 0
	}
}

// splitIslands finds the true connected parts of the marked islands that are due, and leaves the resting bodies counted.
func (s *update) splitIslands() {
	// The first split may come late, when the step is warm, so its room is made now.
	awake := s.bodies.Of[body.Awake].Identity
	if len(awake) > cap(s.slots) {
		s.slots = buffer.Reserve(s.slots[:0], len(awake))
		s.sets.Reset(cap(s.slots))
	}
	s.holding.Reserve(cap(s.graph.Edges))
	s.splitting, s.slots = buffer.Extend(s.splitting, len(s.islands.All)), s.slots[:0]
	s.countResting()
	if s.islands.SplitNow || *s.steps%splitPeriod == 0 {
		for _, identity := range awake {
			if id := s.islands.Of(identity.Slot); s.islands.All[id].NeedsSplit {
				s.splitting[id], s.slots = true, append(s.slots, identity.Slot)
			}
		}
	} else {
		for _, id := range s.calm {
			if island := &s.islands.All[id]; island.NeedsSplit && (s.resting[id] == island.Size || *s.steps%restingSplitPeriod == 0) {
				s.splitting[id] = true
				for slot := range s.islands.Bodies(id) {
					s.slots = append(s.slots, slot)
				}
			}
		}
	}
	if s.islands.SplitNow = false; len(s.slots) > 0 {
		s.forgetResting()
		s.split()
		s.countResting()
	}
}

func (s *update) findHolding(first, end int) (holding uint64) {
	for i := first; i < end; i++ {
		if e := &s.graph.Edges[i]; s.bodies.IsAwake(e.A) && s.bodies.IsAwake(e.B) && s.splitting[s.islands.Of(e.A)] && s.graph.Outcomes[i] != graph.Broken {
			holding |= 1 << (i - first)
		}
	}
	return holding
}

// split regroups the bodies in s.slots by the edges that still hold.
func (s *update) split() {
	slots, awake := s.bodies.Slots, s.bodies.Of[body.Awake].Identity
	s.sets.Reset(len(awake))
	s.holding.Run(len(s.graph.Edges))
	for i := range s.holding.Passed {
		s.sets.Union(slots[s.graph.Edges[i].A].Row, slots[s.graph.Edges[i].B].Row)
	}
	for _, tie := range s.graph.Ties {
		if s.bodies.IsAwake(tie.B) && s.splitting[s.islands.Of(tie.A)] {
			s.sets.Union(slots[tie.A].Row, slots[tie.B].Row)
		}
	}
	// A part with most of an island's bodies stays in it, which spares a heap from being taken apart.
	leaving := slices.DeleteFunc(s.slots, func(slot int32) bool {
		id := s.islands.Of(slot)
		island := &s.islands.All[id]
		s.splitting[id], island.NeedsSplit = false, false
		return 2*s.sets.Size(s.sets.Find(slots[slot].Row)) > int(island.Size)
	})
	for _, slot := range leaving {
		s.islands.Remove(slot)
	}
	for _, slot := range leaving {
		s.islands.Add(slot)
	}
	for _, slot := range leaving {
		s.islands.Union(awake[s.sets.Find(slots[slot].Row)].Slot, slot)
	}
}

// sleep puts to sleep every island whose bodies are all resting.
func (s *update) sleep() {
	first := len(s.out.Events)
	for _, id := range s.calm {
		if island := &s.islands.All[id]; s.resting[id] == island.Size && !island.NeedsSplit {
			s.islands.Sleep(island.First())
		}
	}
	s.forgetResting()
	s.out.SortEvents(first)
}
