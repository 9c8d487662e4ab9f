// Package joint keeps the simulation's joints.
package joint

import (
	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/adjacency"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// Spec is a joint as it is asked for. A zero A is the world.
type Spec struct {
	A, B body.ID
	Def  components.JointDef
}

// Joint is a joint in its slot.
type Joint struct {
	// ID is zero for an empty slot.
	ID body.ID
	// Serial counts joints in order of creation.
	Serial uint64
	// A and B are slots of bodies; A may be body.World.
	A, B int32
	Def  components.JointDef
}

// Class returns the kernels that solve the joint, unless it holds nothing.
func (j *Joint) Class() (graph.Class, bool) {
	d := &j.Def
	switch d.Type {
	case components.Fixed:
		return graph.Fixed, true
	case components.Ball:
		if d.Limit.Enabled || d.Swing.Enabled || d.Spring.Hertz != 0 || d.Friction != 0 {
			return graph.Ball, true
		}
		return graph.Pivot, true
	case components.Hinge:
		return graph.Hinge, true
	case components.Slider:
		return graph.Slider, true
	case components.Distance:
		return graph.Distance, true
	}
	return 0, false
}

// Separates reports whether the joint keeps two bodies from colliding.
func (j *Joint) Separates() bool {
	return j.A != body.World && (!j.Def.Collide || j.Def.Type == components.NoCollision)
}

// Store holds all joints, by slot. The zero value is empty.
type Store struct {
	All  []Joint
	Rows []kernel.Joint
	// Of lists each body's joints.
	Of         adjacency.Lists
	LastSerial uint64
	// Active holds the slots of the joints that hold an awake body, by serial. Stale is set when
	// it must be made again.
	Active []int32
	Stale  bool
	// separated counts the joints that keep each pair of bodies from colliding.
	separated broadphase.PairSet
}

// Find returns the slot of a live joint.
func (s *Store) Find(id body.ID) (slot int32, ok bool) {
	slot = id.Slot()
	return slot, id != 0 && int(slot) < len(s.All) && s.All[slot].ID == id
}

// Add puts a joint in its slot. Its row is left as it is.
func (s *Store) Add(j Joint) {
	slot := j.ID.Slot()
	s.All, s.Rows = buffer.Extend(s.All, int(slot)+1), buffer.Extend(s.Rows, int(slot)+1)
	s.All[slot] = j
	s.Of.Add(slot, j.A, j.B)
	s.count(&j, +1)
}

// Remove empties a slot.
func (s *Store) Remove(slot int32) {
	j := &s.All[slot]
	s.Of.Remove(slot, j.A, j.B)
	s.count(j, -1)
	*j = Joint{}
}

func (s *Store) count(j *Joint, change int32) {
	s.Stale = true
	if !j.Separates() {
		return
	}
	if n, _ := s.separated.Get(j.A, j.B); n+change > 0 {
		s.separated.Put(j.A, j.B, n+change)
	} else {
		s.separated.Delete(j.A, j.B)
	}
}

// Relist notes that a body has woken or fallen asleep.
func (s *Store) Relist(body int32) { s.Stale = s.Stale || s.Of.Any(body) }

// Separated reports whether a joint keeps two bodies from colliding.
func (s *Store) Separated(a, b int32) bool {
	if !s.Of.Any(a) {
		return false
	}
	_, ok := s.separated.Get(a, b)
	return ok
}
