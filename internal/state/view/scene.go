package view

import (
	"slices"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Scene finds the bodies' records for queries. Static bodies are found through the simulation's own
// grid wherever it agrees with the records. The rest are in a tree that is brought up to date by
// the first query after a change, so a game that never queries pays nothing for it.
type Scene struct {
	Query query.Scene

	// SoftForm returns the stand-in for a soft body as it is bent now. The lock guards that too.
	SoftForm func(body.ID, *solid.Shape) *solid.Shape

	bodies *Bodies
	// statics is the simulation's. Its lock guards the records too.
	statics *sim.Statics
	tree    broadphase.Tree
	dirty   []int32
}

func (s *Scene) init(bodies *Bodies, statics *sim.Statics) {
	s.bodies, s.statics = bodies, statics
	s.Query.Tree, s.Query.Grid, s.Query.Source = &s.tree, &statics.Grid, s
}

// Open makes Query current, and keeps it so until Close. Any number of goroutines may have it open.
func (s *Scene) Open() {
	for s.statics.RLock(); len(s.dirty)+len(s.statics.Edited) > 0; s.statics.RLock() {
		s.statics.RUnlock()
		s.statics.Lock()
		s.settle()
		for _, slot := range s.dirty {
			s.place(slot, s.bodies.records.At(slot))
		}
		s.dirty = s.dirty[:0]
		s.tree.Optimize()
		s.statics.Unlock()
	}
}

// Close ends what Open began.
func (s *Scene) Close() { s.statics.RUnlock() }

// touch notes that a record has changed. It needs the lock.
func (s *Scene) touch(r *Record) {
	if !r.dirty {
		r.dirty = true
		s.dirty = append(s.dirty, r.ID.Slot())
	}
}

// settle takes note of the simulation's edits to the grid. It needs the lock.
func (s *Scene) settle() {
	for _, slot := range s.statics.Edited {
		// A body that has no record yet will be touched when it gets one.
		if r := s.bodies.records.Peek(slot); r != nil && r.ID != 0 {
			s.touch(r)
		}
	}
	const level = 4096
	if len(s.statics.Edited) < level {
		s.statics.Edited = s.statics.Edited[:0]
		return
	}
	// A level was loaded. Placing it now spares the first query, and lets the lists go.
	s.statics.Edited, s.dirty = nil, slices.Clone(slices.DeleteFunc(s.dirty, func(slot int32) bool {
		r := s.bodies.records.At(slot)
		if r.RigidBody.Type == components.Static {
			s.place(slot, r)
		}
		return !r.dirty
	}))
}

// Reshape calls edit under the lock, for it to change what SoftForm returns for a body.
func (s *Scene) Reshape(id body.ID, edit func()) {
	s.statics.Lock()
	defer s.statics.Unlock()
	edit()
	if r := s.bodies.Find(id); r != nil {
		s.touch(r)
	}
}

func (s *Scene) shapeOf(r *Record) *solid.Shape {
	shape := s.bodies.view.Catalog.Current().Shape(r.Collider.Shape)
	if shape.Soft() != nil {
		return s.SoftForm(r.ID, shape)
	}
	return shape
}

// place decides where queries find a body.
func (s *Scene) place(slot int32, r *Record) {
	r.dirty, r.inGrid = false, false
	if r.ID == 0 || r.Gone {
		s.tree.Remove(slot)
		return
	}
	catalog, pose := s.bodies.view.Catalog.Current(), sim.PoseOf(r.Transform)
	box := s.shapeOf(r).Bounds(pose)
	for _, m := range s.bodies.Members(r.ID) {
		box = box.Union(catalog.Shape(m.Shape).Bounds(pose.Mul(sim.PoseOf(m.Offset))))
	}
	if r.RigidBody.Type == components.Static {
		far := box.Min.Abs().Max(box.Max.Abs())
		rounding := float32(2e-7 * max(far.X, far.Y, far.Z))
		if held, ok := s.statics.Grid.Box(slot); ok && held.Expand(rounding).Contains(box) {
			r.inGrid = true
			s.tree.Remove(slot)
			return
		}
	}
	if held, ok := s.tree.Box(slot); !ok || !held.Contains(box) {
		s.tree.Set(slot, box.Expand(sim.MaxPadding))
	}
}

// Body makes the scene a query.Source. A body that waits for its observer's tag is not found yet.
func (s *Scene) Body(slot int32, fromGrid bool) (query.Body, bool) {
	r := s.bodies.records.Peek(slot)
	if r == nil || r.ID == 0 || r.Gone || r.inGrid != fromGrid || r.Tag == 0 && s.bodies.observed {
		return query.Body{}, false
	}
	return query.Body{
		ID: r.ID, Tag: r.Tag, Order: uint32(slot), Type: r.RigidBody.Type, Collider: &r.Collider,
		Shape: s.shapeOf(r), Pose: sim.PoseOf(r.Transform), Attached: int32(len(s.bodies.Members(r.ID))),
	}, true
}

// Attached completes the query.Source.
func (s *Scene) Attached(b query.Body, index int32) (query.Body, bool) {
	m := &s.bodies.Members(b.ID)[index]
	b.Collider, b.Shape, b.Pose = &m.Collider, s.bodies.view.Catalog.Current().Shape(m.Shape), b.Pose.Mul(sim.PoseOf(m.Offset))
	b.Member = query.Member{ColliderID: components.ColliderID(m.ID), ColliderTag: m.Tag, Index: index + 1}
	return b, m.Tag != 0 || !s.bodies.observed
}
