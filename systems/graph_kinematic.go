package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// manyPairs of one body take longer to follow through its list than to find among all.
const manyPairs = 256

// stirKinematic keeps awake what a moving kinematic body touches, however slowly it moves.
func (s *constraintGraph) stirKinematic() {
	crowded := false
	for row, identity := range s.bodies.Of[body.Kinematic].Identity {
		if s.bodies.Slots[identity.Slot].Moving {
			s.pushed.Reserve(cap(s.pairs.All))
			crowded = crowded || !s.islands.DisturbPairs(identity.Slot, manyPairs)
			s.islands.DisturbLinks(identity.Slot)
			s.wakeInPath(row)
		}
	}
	if !crowded {
		return
	}
	// All the pairs of a moving body are listed, but the newest may not be merged yet.
	if s.pairs.HasIncoming() {
		s.pairs.Merge()
	}
	if s.pushed.Run(len(s.pairs.Active)) {
		for i := range s.pushed.Passed {
			s.islands.Wake(s.pairs.Active[i].B)
		}
	}
}

// findPushed need look only at A, since of a dynamic body and another, the dynamic one is B.
func (s *constraintGraph) findPushed(first, end int) (pushed uint64) {
	for i := first; i < end; i++ {
		e := &s.pairs.Active[i]
		if a := &s.bodies.Slots[e.A]; a.Kind == body.Kinematic && a.Moving && s.hasRested(e.B) && s.pairs.All[e.Pair].Bears() {
			pushed |= 1 << (i - first)
		}
	}
	return pushed
}

// hasRested reports whether waking a body could change anything.
func (s *constraintGraph) hasRested(slot int32) bool {
	at := &s.bodies.Slots[slot]
	return at.Kind != body.Awake || s.bodies.Of[body.Awake].Velocity[at.Row].RestTime != 0
}

// wakeInPath wakes the bodies that a kinematic body is about to strike, if either asks for CCD,
// since only an awake body is swept.
func (s *constraintGraph) wakeInPath(row int) {
	if s.bodies.Counts.CCD == 0 || !isFastKinematic(s.bodies, row, s.settings.Step()) {
		return
	}
	c := &s.bodies.Of[body.Kinematic]
	slot, dt := c.Identity[row].Slot, s.settings.Step()
	path := restingPath(s.bodies, slot)
	path.Move, path.Turn = c.Velocity[row].Linear.Scale(dt), c.Velocity[row].Angular.Scale(dt)
	s.nearby = s.space.Tree.AppendOverlapsAmong(s.nearby[:0], boundsAbout(&path, s.bodies.Reach(slot)), s.space.ObstaclesOf(slot))
	// Waking one would change the answer for the others of its island, so all are judged first.
	s.nearby = slices.DeleteFunc(s.nearby, func(other int32) bool {
		if s.bodies.Slots[other].Kind != body.Asleep || !s.bodies.IsCCD(other) && !s.bodies.IsCCD(slot) {
			return true
		}
		for x, y := range blocking(s.bodies, s.pairs, slot, other) {
			target := restingPath(s.bodies, y)
			path.Shape = s.bodies.ShapeOf(x)
			if _, hit := s.probe.Stop(&path, &target, 1, 0); hit {
				return false
			}
		}
		return true
	})
	for _, other := range s.nearby {
		s.islands.Wake(other)
	}
}
