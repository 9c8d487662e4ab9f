package sim

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// MayPair reports whether two bodies collide, or one senses the other.
func (s *State) MayPair(a, b int32) bool {
	ca, cb := s.Bodies.Collider(a), s.Bodies.Collider(b)
	if cmp.Or(ca.Layer, 1)&^cb.Ignore == 0 || cmp.Or(cb.Layer, 1)&^ca.Ignore == 0 {
		return false
	}
	ka, kb := s.Bodies.Slots[a].Kind, s.Bodies.Slots[b].Kind
	if !ca.Sensor && !cb.Sensor {
		return (ka.Dynamic() || kb.Dynamic()) && !s.Joints.Separated(a, b)
	}
	if ca.Sensor == cb.Sensor || ca.Sensor && kb == body.Static || cb.Sensor && ka == body.Static {
		return false
	}
	return (s.isSolid(a) || s.isSolid(b)) && !s.Joints.Separated(a, b)
}

func (s *State) isSolid(slot int32) bool {
	_, solid := s.Shape(slot).Mass()
	return solid
}

// AddPair makes and lists the pair of two bodies that MayPair.
func (s *State) AddPair(a, b int32) *pair.Pair {
	if s.isBetterReference(b, a) {
		a, b = b, a
	}
	sensor := s.Bodies.Collider(a).Sensor || s.Bodies.Collider(b).Sensor
	id := s.Pairs.Add(a, b, !sensor && (!s.Shape(a).IsConvex() || !s.Shape(b).IsConvex()))
	s.Pairs.All[id].Sensor, s.Pairs.All[id].SensorIsB = sensor, s.Bodies.Collider(b).Sensor
	s.listPair(id)
	return &s.Pairs.All[id]
}

// isBetterReference reports whether a's frame is the better one to describe a contact with b in: that of
// a mesh, else of a body that is not dynamic, else of the one that reaches further.
func (s *State) isBetterReference(a, b int32) bool {
	sa, sb := &s.Bodies.Slots[a], &s.Bodies.Slots[b]
	switch {
	case sa.Kind.Dynamic() != sb.Kind.Dynamic():
		return sb.Kind.Dynamic()
	case !sa.Kind.Dynamic() && s.isSolid(a) != s.isSolid(b):
		return s.isSolid(b)
	}
	if ra, rb := s.Bodies.Pose(a).Reach, s.Bodies.Pose(b).Reach; ra != rb {
		return ra > rb
	}
	return sa.Serial < sb.Serial
}

// RemovePair removes a pair, and closes its touch.
func (s *State) RemovePair(id int32) {
	p := &s.Pairs.All[id]
	s.SetTouching(p, false)
	s.dropPair(id)
}

func (s *State) dropPair(id int32) {
	if p := &s.Pairs.All[id]; p.Count > 0 {
		s.Unlink(p.A, p.B)
	}
	s.Pairs.Remove(id)
}

// SetTouching emits the event, if any, that takes a pair to the given state.
func (s *State) SetTouching(p *pair.Pair, touching bool) {
	if p.Touching == touching {
		return
	}
	p.Touching = touching
	kind, a, b := Begin, p.A, p.B
	if p.Sensor {
		kind, a, b = Enter, p.SensorBody(), p.Other(p.SensorBody())
	}
	if !touching {
		kind++ // End follows Begin, and Exit follows Enter
	}
	s.Emit(kind, a, b)
}

// remakePairs builds a changed body's pairs afresh. A touch that can go on is not interrupted.
func (s *State) remakePairs(slot int32) {
	// New pairs enter at the head of the list, which the loop has passed.
	for id := range s.Pairs.Of.At(slot).Edges {
		old := s.Pairs.All[id]
		s.dropPair(id)
		if s.MayPair(old.A, old.B) {
			p := s.AddPair(old.A, old.B)
			if p.Sensor == old.Sensor && (!p.Sensor || p.SensorBody() == old.SensorBody()) {
				p.Touching = old.Touching
				continue
			}
		}
		s.SetTouching(&old, false)
	}
}

func (s *State) listPair(id int32) {
	p := &s.Pairs.All[id]
	s.Pairs.List(id, s.Bodies.Key(p.A, p.B))
	s.MayBeIdle = s.MayBeIdle || s.IsIdle(p.A, p.B)
}

func (s *State) listPairs(slot int32) {
	for id := range s.Pairs.Of.At(slot).Edges {
		s.listPair(id)
	}
}

// IsIdle reports whether neither of two bodies moves.
func (s *State) IsIdle(a, b int32) bool {
	return !s.Bodies.Slots[a].Moving && !s.Bodies.Slots[b].Moving
}
