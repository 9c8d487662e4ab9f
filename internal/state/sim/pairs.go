package sim

import (
	"cmp"
	"sync/atomic"

	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// Pairs is the table of pairs. Its edits keep the islands and the events in step with it.
type Pairs struct {
	pair.Store
	// MayBeIdle is set when an active pair may have no moving body.
	MayBeIdle bool
	// TouchesSkin reports whether one of two bodies is a character that touches the other by its own
	// account. Their pair then neither begins nor ends the touch.
	TouchesSkin func(a, b int32) bool

	bodies  *Bodies
	links   *link.Table
	islands *Islands
	out     *Output
	graph   *graph.Graph
	// describer is describe, bound once. It sets madeIdle for a pair that has no moving body.
	describer func(to *pair.Pair, a, b int32)
	madeIdle  atomic.Bool
}

// MayPair reports whether two colliders collide, or one senses the other.
func (s *Pairs) MayPair(colliderA, colliderB int32) bool {
	a, b := s.bodies.BodyOf(colliderA), s.bodies.BodyOf(colliderB)
	if a == b || s.bodies.IsIdleCollider(colliderA) || s.bodies.IsIdleCollider(colliderB) {
		return false
	}
	ca, cb := s.bodies.ColliderOf(colliderA), s.bodies.ColliderOf(colliderB)
	if cmp.Or(ca.Layer, 1)&^cb.Ignore == 0 || cmp.Or(cb.Layer, 1)&^ca.Ignore == 0 {
		return false
	}
	ka, kb := s.bodies.Slots[a].Kind, s.bodies.Slots[b].Kind
	if !ca.Sensor && !cb.Sensor {
		return (ka.Dynamic() || kb.Dynamic()) && !s.links.Separated(a, b)
	}
	if ca.Sensor == cb.Sensor || ca.Sensor && kb == body.Static || cb.Sensor && ka == body.Static {
		return false
	}
	return (s.bodies.isSolid(colliderA) || s.bodies.isSolid(colliderB)) && !s.links.Separated(a, b)
}

// Blocks reports whether two colliders collide.
func (s *Pairs) Blocks(a, b int32) bool {
	return !s.bodies.ColliderOf(a).Sensor && !s.bodies.ColliderOf(b).Sensor && s.MayPair(a, b)
}

// AddPair makes and lists the pair of two colliders that MayPair.
func (s *Pairs) AddPair(a, b int32) *pair.Pair {
	id := s.Add(a, b, s.describer)
	s.listPair(id)
	return &s.All[id]
}

// AddPairs is AddPair for many, given their keys and colliders.
func (s *Pairs) AddPairs(found []radix.Item) {
	if len(found) > 0 {
		s.madeIdle.Store(false)
		s.AddAll(found, len(s.bodies.Slots), s.describer)
		s.MayBeIdle = s.MayBeIdle || s.madeIdle.Load()
	}
}

func (s *Pairs) describe(p *pair.Pair, a, b int32) {
	bodies := s.bodies
	if s.isBetterReference(b, a) {
		a, b = b, a
	}
	p.A, p.B, p.ColliderA, p.ColliderB = bodies.BodyOf(a), bodies.BodyOf(b), a, b
	p.SensorIsB = bodies.ColliderOf(b).Sensor
	p.Sensor = p.SensorIsB || bodies.ColliderOf(a).Sensor
	p.Composite = !p.Sensor && (!bodies.ShapeOf(a).IsConvex() || !bodies.ShapeOf(b).IsConvex())
	if bodies.IsIdle(p.A, p.B) && !s.madeIdle.Load() {
		s.madeIdle.Store(true)
	}
}

// isBetterReference reports whether one collider's frame is the better one to describe a contact with
// another in: that of a mesh, else of a body that is not dynamic, else of the one that reaches further.
func (s *Pairs) isBetterReference(colliderA, colliderB int32) bool {
	a, b := s.bodies.BodyOf(colliderA), s.bodies.BodyOf(colliderB)
	sa, sb := &s.bodies.Slots[a], &s.bodies.Slots[b]
	switch {
	case sa.Kind.Dynamic() != sb.Kind.Dynamic():
		return sb.Kind.Dynamic()
	case !sa.Kind.Dynamic() && s.bodies.isSolid(colliderA) != s.bodies.isSolid(colliderB):
		return s.bodies.isSolid(colliderB)
	}
	if ra, rb := s.bodies.Pose(a).Reach, s.bodies.Pose(b).Reach; ra != rb {
		return ra > rb
	}
	return sa.Serial < sb.Serial
}

// RemovePair removes a pair, and closes its touch.
func (s *Pairs) RemovePair(id int32) {
	p := &s.All[id]
	s.SetTouching(p, false)
	s.dropPair(id)
}

// Separate removes the pairs between two bodies.
func (s *Pairs) Separate(a, b int32) {
	if !s.bodies.HasAttached(a) && !s.bodies.HasAttached(b) {
		if id, paired := s.Find(a, b); paired {
			s.RemovePair(id)
		}
		return
	}
	for id := range s.Of.At(b).Edges {
		if s.All[id].Other(b) == a {
			s.RemovePair(id)
		}
	}
}

// ShapesAt returns those of the colliders whose manifold is in a row, given their bodies.
func (s *Pairs) ShapesAt(a, b, row int32) (_, _ *solid.Shape) {
	if s.bodies.HasAttached(a) || s.bodies.HasAttached(b) {
		for id := range s.Of.At(b).Edges {
			if p := &s.All[id]; p.First <= row && row < p.First+p.Count {
				return s.bodies.ShapeOf(p.ColliderA), s.bodies.ShapeOf(p.ColliderB)
			}
		}
	}
	return s.bodies.Shape(a), s.bodies.Shape(b)
}

func (s *Pairs) dropPair(id int32) {
	if p := &s.All[id]; p.Count > 0 {
		s.islands.Unlink(p.A, p.B)
	}
	s.Remove(id)
}

// SetTouching emits the event, if any, that takes a pair to the given state.
func (s *Pairs) SetTouching(p *pair.Pair, touching bool) {
	if s.Announces(p, touching) {
		s.DescribeTouch(s.out.Add(), p, touching)
	}
	s.MarkTouching(p, touching)
}

// Announces reports whether taking a pair to the given state is an event.
func (s *Pairs) Announces(p *pair.Pair, touching bool) bool {
	slots := s.bodies.Slots
	return p.Touching != touching &&
		(p.Sensor || p.IsAttached() || !slots[p.A].Character && !slots[p.B].Character || !s.TouchesSkin(p.A, p.B))
}

// DescribeTouch fills in that event.
func (s *Pairs) DescribeTouch(to *Event, p *pair.Pair, touching bool) {
	kind := Begin
	a, b := p.SensorFirst()
	if p.Sensor {
		kind = Enter
	}
	if !touching {
		kind++ // End follows Begin, and Exit follows Enter
	}
	s.out.Describe(to, kind, a, b)
}

// remakePairs builds a changed body's pairs afresh. A touch that can go on is not interrupted.
func (s *Pairs) remakePairs(slot int32) {
	// New pairs enter at the head of the list, which the loop has passed.
	for id := range s.Of.At(slot).Edges {
		old := s.All[id]
		s.dropPair(id)
		if s.MayPair(old.ColliderA, old.ColliderB) {
			p := s.AddPair(old.ColliderA, old.ColliderB)
			if p.Sensor == old.Sensor && (!p.Sensor || p.SensorBody() == old.SensorBody()) {
				p.Touching = old.Touching
				continue
			}
		}
		s.SetTouching(&old, false)
	}
}

func (s *Pairs) listPair(id int32) {
	p := &s.All[id]
	s.List(id, s.bodies.KeyOf(p.ColliderA, p.ColliderB))
	s.MayBeIdle = s.MayBeIdle || s.bodies.IsIdle(p.A, p.B)
}

// ListPairs makes all of a body's pairs active.
func (s *Pairs) ListPairs(slot int32) {
	for id := range s.Of.At(slot).Edges {
		s.listPair(id)
	}
}

// DropIdle has the next Merge take the pairs that have no moving body off the active list.
func (s *Pairs) DropIdle() {
	s.Unlist()
	s.MayBeIdle = false
}
