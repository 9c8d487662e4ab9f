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
	// MoveBuffer holds the slots that are due to look for pairs. It may name a slot twice, or an
	// empty one; body.Slot.Searching decides.
	MoveBuffer []int32

	bodies *Bodies
}

// SetFatBounds stores a body's fat bounds in its column and in the broad phase.
func (s *Space) SetFatBounds(slot int32, box geom.AABB) {
	c, row := s.bodies.At(slot)
	c.Fat[row].Min, c.Fat[row].Max = box.Min, box.Max
	if s.bodies.Slots[slot].Kind == body.Static {
		s.Statics.set(slot, box)
	} else {
		s.Tree.Set(slot, box)
	}
}

// Search has a body look for new pairs in the next broad phase.
func (s *Space) Search(slot int32) {
	if at := &s.bodies.Slots[slot]; !at.Searching {
		at.Searching = true
		s.MoveBuffer = append(buffer.Reserve(s.MoveBuffer, len(s.bodies.Of[body.Awake].Identity)), slot)
	}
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

func (s *Statics) set(slot int32, box geom.AABB) {
	s.Lock()
	defer s.Unlock()
	s.Grid.Set(slot, box)
	s.Edited = append(s.Edited, slot)
}

func (s *Statics) remove(slot int32) {
	s.Lock()
	defer s.Unlock()
	s.Grid.Remove(slot)
	s.Edited = append(s.Edited, slot)
}
