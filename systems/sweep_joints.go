package systems

import (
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

// holdBack cuts the path of the body at the other end of one of a stopped flight's joints.
func (s *sweep) holdBack(stopped *flight, joint int32) {
	l, anchor := &s.links.All[joint], s.links.Rows[joint].AnchorA
	other := l.Other(stopped.ID)
	if !l.Holds || other == body.World || !s.bodies.IsAwake(other) {
		return
	}
	if other == l.B {
		anchor = s.links.Rows[joint].AnchorB
	}
	c, row := s.bodies.At(other)
	travel := &c.Travel[row]
	way := travel.Move.Add(travel.Turn.Cross(travel.From.Rotate(anchor))).Length()
	share, f := stopped.Share+(sim.Slop+slackOf(l.Class, &s.links.Rows[joint]))/way, s.flightAt(other)
	if share >= 1 || f != nil && share >= f.Share {
		return
	}
	if f == nil {
		s.rows, s.flights = append(s.rows, row), s.flights[:len(s.flights)+1]
		s.flightOf[row], f = int32(len(s.rows)), &s.flights[len(s.rows)-1]
		s.start(f, other)
	}
	if f.Share = share; !f.pulls {
		f.pulls, s.held = true, append(s.held, f)
	}
}

// slackOf returns how far a joint lets its anchors move in any direction, in m.
func slackOf(class graph.Class, j *kernel.Joint) float32 {
	if class != graph.Distance {
		return 0
	}
	return max(0, min(j.Coordinate-j.Drive.Lower, j.Drive.Upper-j.Coordinate))
}
