package joint

import (
	"bytes"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// result holds the joints that a step solved.
type result struct{ states []graph.JointState }

// Run does the joints' share of a step. The graph lists the active links first among its edges.
func (s *Joints) Run(phase sim.Phase) {
	switch phase {
	case sim.BeforeSolve:
		r := sim.PartOf[result](&s.out.Parts)
		r.states = buffer.Resize(r.states, len(s.links.Active))
		s.graph.JointStates = r.states
	case sim.BeforeSleep:
		s.keepDrivenAwake()
		s.breakOverloaded()
	}
}

// keepDrivenAwake restarts the wait for sleep of the bodies that a motor is moving, however slowly.
func (s *Joints) keepDrivenAwake() {
	if !s.settings.Sleep || len(s.links.Active) == 0 || !slices.Contains(s.graph.CanSleep, true) {
		return
	}
	for _, slot := range s.links.Active {
		if l := &s.links.All[slot]; s.isDriving(slot) {
			s.islands.Wake(l.A)
			s.islands.Wake(l.B)
		}
	}
}

func (s *Joints) isDriving(slot int32) bool {
	if s.links.All[slot].Class != graph.Generic {
		row := &s.links.Rows[slot]
		return drives(&row.Drive, &row.Free, row.Coordinate)
	}
	return slices.ContainsFunc(s.Linkages.Find(slot).Axes[:], func(x graph.Axis) bool { return drives(&x.Drive, &x.Multipliers, x.Coordinate) })
}

// drives reports whether a free direction has a motor that has neither stalled nor reached a limit.
func drives(drive *kernel.JointDrive, multipliers *kernel.FreeMultipliers, coordinate float32) bool {
	ahead := coordinate + drive.MotorMove
	return geom.Abs(multipliers.Motor) < drive.MotorForce &&
		(drive.MotorMove > 0 && ahead < drive.Upper || drive.MotorMove < 0 && ahead > drive.Lower)
}

func (s *Joints) breakOverloaded() {
	if bytes.IndexByte(s.graph.Outcomes[:len(s.links.Active)], graph.Broken) < 0 {
		return
	}
	for i, slot := range s.links.Active {
		// A gear may have been lost already, with one of its joints.
		if s.graph.Outcomes[i] == graph.Broken && s.links.All[slot].ID != 0 {
			s.end(slot, sim.JointBroke)
			s.islands.SplitNow = true
		}
	}
	// The edge of such a gear must not hold its islands together either.
	for i := 0; s.islands.SplitNow && i < len(s.links.Active); i++ {
		if s.links.All[s.links.Active[i]].ID == 0 {
			s.graph.Outcomes[i] = graph.Broken
		}
	}
}
