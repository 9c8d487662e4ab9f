package systems

import (
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// isFastKinematic reports whether a kinematic body moves further in this step than contacts are made ahead.
func isFastKinematic(bodies *sim.Bodies, row int, dt float32) bool {
	c := &bodies.Of[body.Kinematic]
	v := &c.Velocity[row]
	return v.Linear.Scale(dt).Length()+float32(v.Angular.Length()*c.Pose[row].Reach*dt) > sim.Margin
}

func (s *sweep) anyFastKinematic() bool {
	for row := range s.bodies.Of[body.Kinematic].Identity {
		if isFastKinematic(s.bodies, row, s.settings.Step()) {
			return true
		}
	}
	return false
}

// launchInKinematicPaths makes flights of the bodies that a kinematic CCD body has come near.
func (s *sweep) launchInKinematicPaths() {
	w, kinematic := s.workers[0], &s.bodies.Of[body.Kinematic]
	for row, identity := range kinematic.Identity {
		if !kinematic.Rigid[row].CCD || s.bodies.OnlySenses(identity.Slot) || !isFastKinematic(s.bodies, row, s.settings.Step()) {
			continue
		}
		path := s.sweepOf(identity.Slot)
		w.candidates = s.space.Tree.AppendOverlapsAmong(w.candidates[:0], boundsAbout(&path, s.bodies.Reach(identity.Slot)), s.space.ObstaclesOf(identity.Slot))
		for _, other := range w.candidates {
			if at := &s.bodies.Slots[other]; at.Kind == body.Awake {
				for range blocking(s.bodies, s.pairs, identity.Slot, other) {
					s.launch(at.Row)
					break
				}
			}
		}
	}
}
