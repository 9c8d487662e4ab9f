package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/body"
	"github.com/archipelago-physics/archipelago/internal/probe"
	"github.com/archipelago-physics/archipelago/internal/sim"
)

// kinematicReach returns the box that a kinematic body sweeps in this step, if it moves further
// than contacts are made ahead.
func kinematicReach(s *sim.State, row int) (geom.AABB, bool) {
	c := &s.Bodies.Of[body.Kinematic]
	pose, move := &c.Pose[row], c.Velocity[row].Linear.Scale(s.Settings.Step())
	if move.Length()+float32(c.Velocity[row].Angular.Length()*pose.Reach*s.Settings.Step()) <= sim.Margin {
		return geom.AABB{}, false
	}
	return boundsOf(&probe.Sweep{Shape: s.Shape(c.Identity[row].Slot), From: geom.Pose{Position: pose.Position}, Move: move}), true
}

func anyFastKinematic(s *sim.State) bool {
	for row := range s.Bodies.Of[body.Kinematic].Identity {
		if _, fast := kinematicReach(s, row); fast {
			return true
		}
	}
	return false
}

// launchInKinematicPaths makes flights of the bodies that a kinematic CCD body has come near.
func (s *sweep) launchInKinematicPaths() {
	w, kinematic := s.workers[0], &s.Bodies.Of[body.Kinematic]
	for row, identity := range kinematic.Identity {
		if _, fast := kinematicReach(s.State, row); !fast || !kinematic.Rigid[row].CCD {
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
