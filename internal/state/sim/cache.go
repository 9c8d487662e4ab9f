package sim

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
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
		}
		if at.Kind.Dynamic() {
			wire.U32(c.Coder, &first)
		}

		switch {
		case !c.Reading || c.Err != nil:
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
	order := s.byKey(c, false)
	c.Each("pair", len(order), func(i int) {
		id := order[i].A
		s.writeEnds(c, id)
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
		id, asWritten := s.readEnds(c)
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
	c.Vec(&p.Cache.Axis)
	wire.U32(c.Coder, &p.Cache.Features[0])
	wire.U32(c.Coder, &p.Cache.Features[1])
	c.Each("manifold", int(p.Count), func(i int) {
		if i >= int(p.Room) || p.Sensor {
			c.Fail(errors.New("it is one too many for its bodies"))
			return
		}
		class := p.Classes.At(i)
		if wire.U8(c.Coder, &class); class.IsJoint() {
			c.Fail(fmt.Errorf("the class is %d: want 0 to %d", class, graph.Pivot-1))
		}
		codeManifold(c, &s.Pairs.Manifolds[int(p.First)+i])
		if c.Reading {
			p.Count, p.Classes = uint8(i+1), p.Classes|pair.Classes(class)<<(2*i)
		}
	})
}

func codeManifold(c *Codec, m *kernel.Manifold) {
	wire.U32(c.Coder, &m.Count)
	c.VecWithin("the normal", 1.01, &m.Normal)
	c.Within("the radius", MaxSavedPlace, &m.Radius)
	c.Rotation("the frame", &m.Frame)
	for i := range m.Points {
		c.VecWithin("an anchor", MaxSavedPlace, &m.Points[i].Anchor)
		c.Within("an offset", MaxSavedPlace, &m.Points[i].Offset)
		c.Within("a multiplier", MaxSavedLoad, &m.Lambda[i])
	}
	c.VecWithin("a multiplier", MaxSavedLoad, &m.Tangent, &m.Roll)
	c.Within("a multiplier", MaxSavedLoad, &m.Twist)
	c.Within("the material", MaxSavedPlace, &m.Material.Friction, &m.Material.Restitution, &m.Material.Rolling, &m.Material.Frozen)
	c.VecWithin("the belt", MaxSavedRate, &m.Belt)
	c.Within("the report", MaxSavedLoad, &m.Report.Pushed, &m.Report.Approach, &m.Report.Separation, &m.Report.Touching)
	for _, v := range [...]*uint32{&m.PartA, &m.PartB, &m.MaterialA, &m.MaterialB} {
		wire.U32(c.Coder, v)
	}
	switch material := max(m.MaterialA, m.MaterialB); {
	case m.Count < 1 || m.Count > uint32(len(m.Points)):
		c.Fail(fmt.Errorf("it has %d points: want 1 to %d", m.Count, len(m.Points)))
	case int64(material) >= int64(len(c.Catalog.Materials)):
		c.Fail(fmt.Errorf("it has material %d of %d", material, len(c.Catalog.Materials)))
	}
}
