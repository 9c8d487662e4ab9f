package sim

import "github.com/archipelago-physics/archipelago/internal/collide/query"

// Body makes the simulation a query.Source.
func (s *State) Body(slot int32, _ bool) (query.Body, bool) {
	at := &s.Bodies.Slots[slot]
	c := &s.Bodies.Of[at.Kind]
	shape := s.Bodies.ShapeAt(slot, &c.Collider[at.Row])
	pose := ShapePose(&c.Pose[at.Row], shape)
	if shape.Soft() != nil {
		shape = s.Bodies.SoftForm(slot)
	}
	return query.Body{
		ID: at.ID, Order: at.Serial, Type: c.Rigid[at.Row].Type,
		Collider: &c.Collider[at.Row], Shape: shape, Pose: pose, Attached: int32(len(s.Bodies.Members(slot))),
	}, true
}

// Attached completes the query.Source.
func (s *State) Attached(b query.Body, index int32) (query.Body, bool) {
	number := NumberOf(s.Bodies.Members(b.ID.Slot())[index].ID)
	b.Collider, b.Shape, b.Member = s.Bodies.ColliderOf(number), s.Bodies.ShapeOf(number), query.Member{ColliderID: s.Bodies.IDOf(number), Index: index + 1}
	return b, true
}

// Scene returns what queries on the simulation's own goroutine run against.
func (s *State) Scene() *query.Scene { return &s.scene }
