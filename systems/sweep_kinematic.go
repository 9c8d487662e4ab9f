package systems

import (
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// isFastKinematic reports whether a kinematic body moves further in this step than contacts are made ahead.
func isFastKinematic(s *sim.State, row int) bool {
	c, dt := &s.Bodies.Of[body.Kinematic], s.Settings.Step()
	v := &c.Velocity[row]
	return v.Linear.Scale(dt).Length()+float32(v.Angular.Length()*c.Pose[row].Reach*dt) > sim.Margin
}

func anyFastKinematic(s *sim.State) bool {
	for row := range s.Bodies.Of[body.Kinematic].Identity {
		if isFastKinematic(s, row) {
			return true
		}
	}
	return false
}

// launchInKinematicPaths makes flights of the bodies that a kinematic CCD body has come near.
func (s *sweep) launchInKinematicPaths() {
	w, kinematic := s.workers[0], &s.Bodies.Of[body.Kinematic]
	for row, identity := range kinematic.Identity {
		if !kinematic.Rigid[row].CCD || !isFastKinematic(s.State, row) {
			continue
		}
		path := s.pathOf(identity.Slot)
		w.candidates = s.Tree.AppendOverlaps(w.candidates[:0], boundsOf(&path))
		for _, other := range w.candidates {
			if at := &s.Bodies.Slots[other]; at.Kind == body.Awake {
				s.launch(at.Row)
			}
		}
	}
}
