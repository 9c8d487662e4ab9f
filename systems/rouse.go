package systems

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/body"
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/graph"
	"github.com/archipelago-physics/archipelago/internal/kernel"
)

// rouse restarts the wait of the bodies that are slow enough to sleep but will not stop: those
// that a motor or a belt is moving, and those that are falling.
func (s *update) rouse() {
	if !slices.Contains(s.Graph.Drowsy, true) {
		return
	}
	s.supported = buffer.Extend(s.supported, len(s.Islands.All))
	for i := range s.Graph.Edges {
		e := &s.Graph.Edges[i]
		if e.Class.IsJoint() && drives(&s.Joints.Rows[e.Row]) || e.Class == graph.Rich && conveys(&s.Pairs.Manifolds[e.Row]) {
			s.Wake(e.A)
			s.Wake(e.B)
		}
		if awakeA := s.graph.isAwake(e.A); awakeA != s.graph.isAwake(e.B) && (e.Class.IsJoint() || s.Pairs.Manifolds[e.Row].Report.Pushed > 0) {
			if awakeA {
				s.supported[s.Islands.Of(e.A)] = true
			} else {
				s.supported[s.Islands.Of(e.B)] = true
			}
		}
	}
	awake := &s.Bodies.Of[body.Awake]
	for row, drowsy := range s.Graph.Drowsy {
		if slot := awake.Identity[row].Slot; drowsy && !s.supported[s.Islands.Of(slot)] && s.falls(&awake.Mass[row]) {
			s.Wake(slot)
		}
	}
	for _, identity := range awake.Identity {
		s.supported[s.Islands.Of(identity.Slot)] = false
	}
}

// drives reports whether a joint has a motor that has neither stalled nor reached a limit.
func drives(j *kernel.Joint) bool {
	drive, ahead := &j.Drive, j.Coordinate+j.Drive.MotorMove
	return geom.Abs(j.Free.Motor) < drive.MotorForce &&
		(drive.MotorMove > 0 && ahead < drive.Upper || drive.MotorMove < 0 && ahead > drive.Lower)
}

// conveys reports whether a manifold has a surface velocity, and does not slip.
func conveys(m *kernel.Manifold) bool {
	const slipping = 0.99
	load := m.Push[0] + m.Push[1] + m.Push[2] + m.Push[3]
	along := m.Belt.AddScaled(m.Normal, -m.Belt.Dot(m.Normal))
	return along.LengthSq() > 1e-6*m.Belt.LengthSq() && m.Grip.Length() < slipping*m.Material.Friction*load
}

// falls reports whether gravity would move a body that nothing holds.
func (s *update) falls(m *kernel.Mass) bool {
	return m.GravityScale != 0 && s.Settings.Gravity.Mul(m.InverseMass) != geom.Vec3{}
}
