// Package query answers rays, casts, overlaps and closest points over a tree and a grid of bodies.
// The simulation and the game's view of it each supply their own.
package query

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Body is what a query needs to know of one, and of one of its colliders.
type Body struct {
	ID  body.ID
	Tag uint64
	// Order breaks ties, so that no answer depends on the shape of the tree.
	Order    uint32
	Type     components.BodyType
	Collider *components.Collider
	Shape    *solid.Shape
	Pose     geom.Pose
	// Attached counts the colliders beside the body's own.
	Attached int32
	Member
}

// Member names an attached collider. The zero value stands for a body's own.
type Member struct {
	ColliderID  components.ColliderID
	ColliderTag uint64
	// Index orders a body's colliders.
	Index int32
}

// Source resolves the slots in a tree and a grid.
type Source interface {
	// Body reports false for a slot that the structure holds but that queries must not see there.
	Body(slot int32, fromGrid bool) (Body, bool)
	// Attached returns a body with one of its attached colliders in place of its own.
	Attached(b Body, index int32) (Body, bool)
}

// Filter says which bodies a query skips.
type Filter struct {
	Ignore                                 uint32
	Exclude                                body.ID
	Sensors                                bool
	SkipStatic, SkipKinematic, SkipDynamic bool
	// GridOnly spares a cast the tree, for one who knows that nothing there is in its way.
	GridOnly bool
	Select   *Selector
	// Admits, if set, has the last word on each collider.
	Admits func(body.ID, components.ColliderID) bool
}

// Selector has the layout of engine.Selector.
type Selector struct {
	Exclude []body.ID
	Accept  func(body.ID) bool
}

func (s *Selector) accepts(id body.ID) bool {
	return !slices.Contains(s.Exclude, id) && (s.Accept == nil || s.Accept(id))
}

func (f *Filter) accepts(b *Body) bool {
	skip := [...]bool{components.Dynamic: f.SkipDynamic, components.Static: f.SkipStatic, components.Kinematic: f.SkipKinematic}
	return b.ID != f.Exclude && !skip[b.Type] && (f.Sensors || !b.Collider.Sensor) && cmp.Or(b.Collider.Layer, 1)&^f.Ignore != 0 &&
		(f.Select == nil || f.Select.accepts(b.ID)) && (f.Admits == nil || f.Admits(b.ID, b.ColliderID))
}

// Hit is where a query met a body, in world terms.
type Hit struct {
	ID            body.ID
	Tag           uint64
	Order         uint32
	Distance      float32
	Point, Normal geom.Vec3
	Part          int32
	Leaf          int64
	Material      components.MaterialID
	Member
}

// Compare orders hits from near to far.
func Compare(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Order, b.Order), cmp.Compare(a.Index, b.Index))
}

func (b *Body) hit(local probe.Hit) Hit {
	return Hit{
		ID: b.ID, Tag: b.Tag, Order: b.Order, Distance: local.Distance, Part: local.Part, Leaf: local.Leaf,
		Point: b.Pose.Apply(local.Point), Normal: b.Pose.Rotation.Rotate(local.Normal),
		Material: cmp.Or(components.MaterialID(local.Material), b.Collider.Material), Member: b.Member,
	}
}

// Scene can be queried from many goroutines at once, while nothing changes it.
type Scene struct {
	Tree   *broadphase.Tree
	Grid   *broadphase.Grid
	Source Source

	// A sync.Pool would let the collector take the workspaces, and queries would allocate again.
	mu   sync.Mutex
	idle []*workspace
}

type workspace struct {
	probe.Workspace
	slots []int32
	hits  []Hit
}

func (s *Scene) borrow() *workspace {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.idle) - 1
	if last < 0 {
		return &workspace{slots: make([]int32, 0, 256), hits: make([]Hit, 0, 64)}
	}
	w := s.idle[last]
	s.idle = s.idle[:last]
	return w
}

func (s *Scene) giveBack(w *workspace) {
	w.hits = w.hits[:0]
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, w)
}

// sweep visits the colliders of the bodies near the path of a box. visit returns how far is still of interest,
// or a negative number to stop.
func (s *Scene) sweep(box geom.AABB, dir geom.Vec3, reach float32, f *Filter, visit func(Body) float32) {
	fromGrid := true
	each := func(slot int32) float32 {
		b, ok := s.Source.Body(slot, fromGrid)
		if ok && f.accepts(&b) {
			reach = min(reach, visit(b))
		}
		for i := int32(0); i < b.Attached && reach >= 0; i++ {
			if member, ok := s.Source.Attached(b, i); ok && f.accepts(&member) {
				reach = min(reach, visit(member))
			}
		}
		return reach
	}
	s.Grid.Cast(box, dir, reach, each)
	if fromGrid = false; reach >= 0 && !f.GridOnly {
		s.Tree.Cast(box, dir, reach, each)
	}
}

// around visits the colliders of the bodies near a box.
func (s *Scene) around(w *workspace, box geom.AABB, f *Filter, visit func(Body)) {
	w.slots = s.Grid.AppendOverlaps(w.slots[:0], box)
	fromGrid := len(w.slots)
	w.slots = s.Tree.AppendOverlaps(w.slots, box)
	for i, slot := range w.slots {
		b, ok := s.Source.Body(slot, i < fromGrid)
		if ok && f.accepts(&b) {
			visit(b)
		}
		for i := range b.Attached {
			if member, ok := s.Source.Attached(b, i); ok && f.accepts(&member) {
				visit(member)
			}
		}
	}
}

// nearest keeps the nearest of the hits that it is offered.
type nearest struct {
	Hit
	found bool
}

// offer returns how far a later hit could be and still win, with room for the rounding of a tie.
func (n *nearest) offer(h Hit, ok bool) float32 {
	if ok && (!n.found || Compare(h, n.Hit) < 0) {
		n.Hit, n.found = h, true
	}
	if !n.found {
		return math.MaxFloat32
	}
	return float32(n.Distance*1.001) + 0.01
}
