// Package body describes how the simulation's bodies are found: by slot, in the columns of one of
// four archetypes. Package ecs keeps a [Table] true to arche's storage.
package body

import (
	"cmp"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// ID names a body or a joint for as long as it lives: a slot and a generation.
// Generations start at 1, so the zero ID names nothing.
type ID uint64

// MakeID joins a slot and a generation.
func MakeID(slot int32, generation uint32) ID { return ID(generation)<<32 | ID(uint32(slot)) }

// Slot returns the index that tables use.
func (id ID) Slot() int32 { return int32(id & (1<<31 - 1)) }

// World stands in for a slot where a joint is tied to no body.
const World int32 = -1

const (
	// MaxRefinement bounds Slot.Refinement.
	MaxRefinement = 8
	// Unmeasured is the Refinement of a dynamic body until its first step.
	Unmeasured = MaxRefinement + 1
	// SafeMoveShare of its inner radius is how far a body may move in a step without a sweep.
	SafeMoveShare = 0.5
)

// Kind is a body's archetype.
type Kind uint8

// The archetypes. None marks an empty slot.
const (
	None Kind = iota
	Static
	Kinematic
	Awake
	Asleep
	Kinds
)

// Dynamic reports whether contacts can move a body of this kind.
func (k Kind) Dynamic() bool { return k >= Awake }

// Slot is what is known of a body without visiting its columns.
type Slot struct {
	ID ID
	// Serial counts bodies in order of creation, from 1. Everything whose order can change a
	// result is ordered by it; slots and rows may differ between two runs with the same bits.
	Serial uint32
	Row    int32
	Kind   Kind
	// Moving is set for an awake body, and for a kinematic one with a velocity.
	Moving bool
	// Searching is set while the body is due to look for new pairs.
	Searching bool
	// Character is set for a body that is one, even if it is idle.
	Character bool
	// Refinement is how often the substeps of the body's island are doubled, or Unmeasured.
	Refinement uint8
	// Arriving counts the steps for which a kinematic body's velocity is meant, if it has a target.
	Arriving uint16
}

// Identity is the column that leads from a row back to the body.
type Identity struct {
	Entity ecs.Entity
	Slot   int32
}

// Columns are one archetype's, as slices of arche's own memory. Static bodies have only those
// up to Fat. They are valid until a body is next added, removed or moved.
type Columns struct {
	Identity []Identity
	Rigid    []components.RigidBody
	Collider []components.Collider
	Pose     []kernel.Pose
	Fat      []kernel.FatBounds

	Velocity []kernel.Velocity
	Load     []kernel.Load
	Mass     []kernel.Mass
	Extent   []kernel.Extent
	Travel   []kernel.Travel
}

// Table finds every body.
type Table struct {
	Slots []Slot
	Of    [Kinds]Columns
}

// Find returns the slot of a live body.
func (t *Table) Find(id ID) (slot int32, ok bool) {
	slot = id.Slot()
	return slot, id != 0 && int(slot) < len(t.Slots) && t.Slots[slot].ID == id
}

// Holds reports whether there is a body in a slot.
func (t *Table) Holds(slot int32) bool { return int(slot) < len(t.Slots) && t.Slots[slot].Kind != None }

// At returns the columns that hold a body, and its row in them.
func (t *Table) At(slot int32) (*Columns, int32) {
	s := &t.Slots[slot]
	return &t.Of[s.Kind], s.Row
}

// Pose returns a body's row of the pose column.
func (t *Table) Pose(slot int32) *kernel.Pose {
	c, row := t.At(slot)
	return &c.Pose[row]
}

// Collider returns a body's row of the collider column.
func (t *Table) Collider(slot int32) *components.Collider {
	c, row := t.At(slot)
	return &c.Collider[row]
}

// FatBounds returns the box that the broad phase knows a body by.
func (t *Table) FatBounds(slot int32) geom.AABB {
	c, row := t.At(slot)
	return geom.AABB{Min: c.Fat[row].Min, Max: c.Fat[row].Max}
}

// Key orders a pair of bodies: by the older one, then by the younger.
func (t *Table) Key(a, b int32) uint64 {
	x, y := t.Slots[a].Serial, t.Slots[b].Serial
	return uint64(min(x, y))<<32 | uint64(max(x, y))
}

// SortBySerial sorts slots by age, so that nothing depends on the order in which they were found.
func (t *Table) SortBySerial(slots []int32) []int32 {
	slices.SortFunc(slots, func(a, b int32) int { return cmp.Compare(t.Slots[a].Serial, t.Slots[b].Serial) })
	return slots
}
