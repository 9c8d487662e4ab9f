package sim

import (
	"slices"
	"sync"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Space is the broad phase's tables: where every body's fat bounds are.
type Space struct {
	// Tree holds the fat bounds of all bodies that are not static.
	Tree    broadphase.Tree
	Statics Statics
	Filters Filters
	// MoveBuffer holds the slots that are due to look for pairs. It may name a slot twice, or an
	// empty one; body.Slot.Searching decides.
	MoveBuffer []int32

	bodies *Bodies
}

// SetFatBounds stores a body's fat bounds in its column and in the broad phase, which also learns its group.
func (s *Space) SetFatBounds(slot int32, box geom.AABB) {
	c, row := s.bodies.At(slot)
	c.Fat[row].Min, c.Fat[row].Max = box.Min, box.Max
	if group := s.Filters.groupOf(&c.Rigid[row], &c.Collider[row], s.bodies.Slots[slot].Character, s.bodies.HasAttached(slot)); s.bodies.Slots[slot].Kind == body.Static {
		s.Statics.set(slot, box, group)
	} else {
		s.Tree.SetGroup(slot, group)
		s.Tree.Set(slot, box)
	}
}

// PartnersOf returns the groups that a body may pair with.
func (s *Space) PartnersOf(slot int32) broadphase.Groups {
	if s.bodies.Slots[slot].Kind != body.Static {
		return s.Filters.Partners[s.Tree.Group(slot)]
	}
	// SetFatBounds has made the group, so this only reads.
	c, row := s.bodies.At(slot)
	return s.Filters.Partners[s.Filters.groupOf(&c.Rigid[row], &c.Collider[row], false, s.bodies.HasAttached(slot))]
}

// ObstaclesOf returns the groups that a body which is not static may be swept against.
func (s *Space) ObstaclesOf(slot int32) broadphase.Groups {
	return s.Filters.Obstacles[s.Tree.Group(slot)]
}

// Search has a body look for new pairs in the next broad phase.
func (s *Space) Search(slot int32) {
	if at := &s.bodies.Slots[slot]; !at.Searching {
		at.Searching = true
		s.List(slot)
	}
}

// List completes Search for a body whose Searching has just been set.
func (s *Space) List(slot int32) {
	if awake := len(s.bodies.Of[body.Awake].Identity); awake > cap(s.MoveBuffer) {
		s.MoveBuffer = buffer.Reserve(s.MoveBuffer, awake)
	}
	s.MoveBuffer = append(s.MoveBuffer, slot)
}

// Compact drops from the move buffer the slots that are repeated, or no longer due.
func (s *Space) Compact() {
	s.MoveBuffer = slices.DeleteFunc(s.MoveBuffer, func(slot int32) bool {
		due := s.bodies.Slots[slot].Searching
		s.bodies.Slots[slot].Searching = false
		return !due
	})
	for _, slot := range s.MoveBuffer {
		s.bodies.Slots[slot].Searching = true
	}
}

// Statics is the grid of static bodies. The game's queries share it rather than copy it: they
// read it under the lock, and learn from Edited where it may differ from what they last saw.
type Statics struct {
	sync.RWMutex
	Grid   broadphase.Grid
	Edited []int32
}

func (s *Statics) set(slot int32, box geom.AABB, group broadphase.Group) {
	s.Lock()
	defer s.Unlock()
	s.Grid.SetInGroup(slot, box, group)
	s.Edited = append(s.Edited, slot)
}

func (s *Statics) remove(slot int32) {
	s.Lock()
	defer s.Unlock()
	s.Grid.Remove(slot)
	s.Edited = append(s.Edited, slot)
}
