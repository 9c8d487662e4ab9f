package sim

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// CodeCache codes what a simulation needs beyond its logical state to go on bit for bit: exact
// centres, fat bounds, islands, pairs, manifolds and multipliers. Only the same Version reads it, so
// its layout may change whenever that is raised. It follows the bodies and the features.
func (s *State) CodeCache(c *Codec) {
	s.codeBodyCaches(c)
	if c.Err != nil {
		return
	}
	if c.Reading {
		s.readPairs(c)
	} else {
		s.writePairs(c)
	}
	for _, f := range s.Features {
		f.CodeCache(c)
	}
}

func (s *State) codeBodyCaches(c *Codec) {
	order := s.bySerial(c)
	// oldest holds, for each island, the place of its first body in order, from 1.
	oldest := buffer.Resize(s.Islands.members, len(s.Islands.All))
	s.Islands.members = oldest
	clear(oldest)
	for i := 0; i < len(order) && c.Err == nil; i++ {
		slot := order[i].A
		at := &s.Bodies.Slots[slot]
		columns, row := s.Bodies.At(slot)
		fat, searching, moving := s.Bodies.FatBounds(slot), at.Searching, at.Moving
		var first int32
		var needsSplit bool
		if at.Kind.Dynamic() {
			island := s.Islands.Of(slot)
			oldest[island] = cmp.Or(oldest[island], int32(i+1))
			first, needsSplit = oldest[island]-1, s.Islands.All[island].NeedsSplit
		}

		c.VecWithin("the centre", MaxSavedPlace, &columns.Pose[row].Position)
		c.VecWithin("the bounds", MaxSavedPlace, &fat.Min, &fat.Max)
		c.Flags(&searching, &moving, &needsSplit)
		if at.Kind != body.Static {
			c.VecWithin("the carry", MaxSavedRate, &columns.Velocity[row].Carry)
			wire.U8(c.Coder, &at.Refinement)
		}
		if at.Kind.Dynamic() {
			wire.U32(c.Coder, &first)
		}

		switch {
		case !c.Reading || c.Err != nil:
		case at.Refinement > body.Unmeasured:
			c.Fail(fmt.Errorf("body %d: the refinement is %d: want 0 to %d", i, at.Refinement, body.Unmeasured))
		case fat.Min.Min(fat.Max) != fat.Min:
			c.Fail(fmt.Errorf("body %d: the bounds %v are inside out", i, fat))
		case at.Kind.Dynamic() && (first < 0 || int(first) > i || s.Bodies.Slots[order[first].A].Kind != at.Kind):
			c.Fail(fmt.Errorf("body %d: its island is that of body %d, which is younger or in another state", i, first))
		default:
			s.adoptCache(slot, order[first].A, fat, searching, moving, needsSplit)
		}
	}
}

func (s *State) adoptCache(slot, islandMate int32, fat geom.AABB, searching, moving, needsSplit bool) {
	s.Space.SetFatBounds(slot, fat)
	if searching {
		s.Space.Search(slot)
	}
	switch at := &s.Bodies.Slots[slot]; {
	case at.Kind == body.Kinematic:
		at.Moving = moving
	case at.Kind.Dynamic():
		s.Islands.Union(islandMate, slot)
		if needsSplit {
			s.Islands.MarkForSplit(slot)
		}
	}
}

func (s *State) writePairs(c *Codec) {
	order := s.byKey(c, func(*pair.Pair) bool { return true })
	c.Each("pair", len(order), func(i int) {
		id := order[i].A
		s.writeEnds(c, id, len(s.Bodies.Rigs.All) > 0)
		// Only commands that were applied ahead of their step leave an idle pair listed.
		p := &s.Pairs.All[id]
		disturbed := p.Listed && s.Bodies.IsIdle(p.A, p.B)
		c.Flags(&disturbed)
		s.codePair(c, id)
	})
}

func (s *State) readPairs(c *Codec) {
	var relist []int32
	c.Each("pair", 0, func(int) {
		id, asWritten := s.readEnds(c, len(s.Bodies.Rigs.All) > 0)
		if !asWritten {
			c.Fail(errors.New("it is repeated, or has its bodies the wrong way round"))
			return
		}
		var disturbed bool
		if c.Flags(&disturbed); disturbed {
			relist = append(relist, id)
		}
		s.codePair(c, id)
		if p := &s.Pairs.All[id]; p.Count > 0 {
			c.Fail(s.Islands.Connect(p.A, p.B))
		}
	})
	s.Pairs.DropIdle()
	for _, id := range relist {
		s.Pairs.listPair(id)
	}
}

func (s *State) codePair(c *Codec, id int32) {
	p, cached := &s.Pairs.All[id], &s.Pairs.CachedPose[id]
	c.VecWithin("the cached position", MaxSavedPlace, &cached.Position)
	c.Within("the cached rotation", 2, &cached.Rotation.X, &cached.Rotation.Y, &cached.Rotation.Z, &cached.Rotation.W)
	if c.Floats(&cached.Budget); !(cached.Budget >= -1) {
		c.Fail(fmt.Errorf("the budget is %v: want at least -1", cached.Budget))
	}
	codeSearchCache(c, &p.Cache)

	a, b, manifolds := s.Bodies.ShapeOf(p.ColliderA), s.Bodies.ShapeOf(p.ColliderB), s.Pairs.ManifoldsOf(p)
	if c.Reading {
		manifolds = nil
	}
	wire.List(c.Coder, "manifold", &manifolds, func(_ *wire.Coder, m *kernel.Manifold) { codeManifold(c, m, a, b) })
	if c.Reading && c.Err == nil {
		c.Fail(s.adoptManifolds(p, manifolds))
	}
	if p.Composite && c.Err == nil {
		s.codeChildren(c, id, a, b)
	}
}

func (s *State) adoptManifolds(p *pair.Pair, manifolds []kernel.Manifold) error {
	if len(manifolds) > 0 && p.Sensor || len(manifolds) > 1 && !p.Composite {
		return fmt.Errorf("%d manifolds are too many for its bodies", len(manifolds))
	}
	s.Pairs.MakeRoom(p, len(manifolds))
	p.Count = int32(copy(s.Pairs.Manifolds[p.First:], manifolds))
	for i := range manifolds {
		s.Pairs.Classes[int(p.First)+i] = pair.ClassOf(&manifolds[i])
	}
	return nil
}

func codeSearchCache(c *Codec, cache *manifold.Cache) {
	c.Vec(&cache.Axis)
	wire.U32(c.Coder, &cache.Features[0])
	wire.U32(c.Coder, &cache.Features[1])
}

func codeManifold(c *Codec, m *kernel.Manifold, a, b *solid.Shape) {
	codePoints(c, &m.Count, &m.Points)
	codeLeaves(c, &m.LeafA, &m.LeafB, a, b)
	c.VecWithin("the normal", 1.01, &m.Normal)
	c.Within("the radius", MaxSavedPlace, &m.Radius)
	c.Rotation("the frame", &m.Frame)
	c.Within("a multiplier", MaxSavedLoad, &m.Lambda[0], &m.Lambda[1], &m.Lambda[2], &m.Lambda[3])
	c.VecWithin("a multiplier", MaxSavedLoad, &m.Tangent, &m.Roll)
	c.Within("a multiplier", MaxSavedLoad, &m.Twist)
	c.Within("the material", MaxSavedPlace, &m.Material.Friction, &m.Material.Restitution, &m.Material.Rolling, &m.Material.Frozen)
	c.VecWithin("the belt", MaxSavedRate, &m.Belt)
	c.Within("the report", MaxSavedLoad, &m.Report.Pushed, &m.Report.Approach, &m.Report.Separation, &m.Report.Touching)
	c.Material((*components.MaterialID)(&m.MaterialA))
	c.Material((*components.MaterialID)(&m.MaterialB))
}

func codePoints(c *Codec, count *uint32, points *[4]kernel.ManifoldPoint) {
	if wire.U32(c.Coder, count); *count < 1 || *count > uint32(len(points)) {
		c.Fail(fmt.Errorf("it has %d points: want 1 to %d", *count, len(points)))
	}
	for i := range points {
		c.VecWithin("an anchor", MaxSavedPlace, &points[i].Anchor)
		c.Within("an offset", MaxSavedPlace, &points[i].Offset)
	}
}

func codeLeaves(c *Codec, leafA *[2]uint32, leafB *uint32, a, b *solid.Shape) {
	wire.U32(c.Coder, &leafA[0])
	wire.U32(c.Coder, &leafA[1])
	wire.U32(c.Coder, leafB)
	if leaf := kernel.JoinLeaf(*leafA); leaf < 0 || leaf >= a.Leaves() || !b.IsConvexLeaf(int64(*leafB)) {
		c.Fail(fmt.Errorf("it is between leaves %d and %d, of %d and %d", leaf, *leafB, a.Leaves(), b.Leaves()))
	}
}
