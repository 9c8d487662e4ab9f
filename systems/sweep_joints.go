package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// holdBackJoined cuts the paths of the bodies that are joined to a stopped one, since they would
// fly on and tear their joints open. Each joint may open by the slop, so the loss of time fades
// along a chain. Paths only ever shorten, so the order of the work does not change the result.
func (s *sweep) holdBackJoined() {
	s.held = buffer.Reserve(s.held[:0], cap(s.flights))
	for i := range s.flights {
		if f := &s.flights[i]; f.Share < 1 && s.links.Of.Any(f.ID) {
			f.pulls, s.held = true, append(s.held, f)
		}
	}
	for len(s.held) > 0 {
		f := s.held[len(s.held)-1]
		f.pulls, s.held = false, s.held[:len(s.held)-1]
		for slot := range s.links.Of.At(f.ID).Edges {
			s.holdBack(f, slot)
		}
	}
}

// holdBack cuts the paths at both ends of one of a stopped flight's joints.
func (s *sweep) holdBack(stopped *flight, joint int32) {
	l, row := &s.links.All[joint], &s.links.Rows[joint]
	other, ownAnchor, otherAnchor := l.B, row.AnchorA, row.AnchorB
	if stopped.ID == l.B {
		other, ownAnchor, otherAnchor = l.A, row.AnchorB, row.AnchorA
	}
	if !l.Holds || l.Class == graph.Gear || l.Class == graph.Pulley || other == body.World || !s.bodies.IsAwake(other) {
		return
	}
	slack, own, others := slackOf(l.Class, row), s.trackOf(stopped.ID, ownAnchor), s.trackOf(other, otherAnchor)
	// The paths only come near the ways that the bodies took, so the anchors part along them.
	s.hold(stopped, (sim.Margin/2+slack)/(own.bow.Sub(others.bow).Length()+own.miss.Sub(others.miss).Length()))

	share, f := stopped.Share+(sim.Slop+slack)/others.move.Length(), s.flightAt(other)
	if share >= 1 {
		return
	}
	if f == nil {
		at := s.bodies.Slots[other].Row
		s.rows, s.flights = append(s.rows, at), s.flights[:len(s.flights)+1]
		s.flightOf[at], f = int32(len(s.rows)), &s.flights[len(s.rows)-1]
		s.start(f, other)
	}
	s.hold(f, share)
}

// track is how a path, which is straight and turns steadily, moves a point of its body: by move to
// the first order and by bow to the second. It ends miss away from where the solver left the point.
type track struct{ move, bow, miss geom.Vec3 }

func (s *sweep) trackOf(slot int32, point geom.Vec3) track {
	c, row := s.bodies.At(slot)
	travel, path := &c.Travel[row], s.sweepOf(slot)
	side := travel.Turn.Cross(travel.From.Rotate(point))
	return track{travel.Move.Add(side), travel.Turn.Cross(side).Scale(0.5), path.At(1).Rotation.Rotate(point).Sub(c.Pose[row].Rotation.Rotate(point))}
}

// hold cuts a flight, unless it is shorter already.
func (s *sweep) hold(f *flight, share float32) {
	if share < f.Share {
		if f.Share = share; !f.pulls {
			f.pulls, s.held = true, append(s.held, f)
		}
	}
}

// slackOf returns how far a joint lets its anchors move in any direction, in m.
func slackOf(class graph.Class, j *kernel.Joint) float32 {
	if class != graph.Distance {
		return 0
	}
	return max(0, min(j.Coordinate-j.Drive.Lower, j.Drive.Upper-j.Coordinate))
}
