// Package ecs keeps the simulation's bodies in an arche world of its own, with an archetype each
// for static, kinematic, awake and asleep bodies, and hands out their columns as slices.
//
// It is a part of the engine: its types are internal, and a game has no use for it.
package ecs

import (
	"math/bits"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// The tags that tell the archetypes of moving bodies apart.
type (
	kinematic struct{}
	awake     struct{}
	asleep    struct{}
)

// Store owns the arche world and keeps a table of its columns up to date.
type Store struct {
	table *body.Table
	world arche.World
	// ids holds each archetype's components: the columns in the order of body.Columns, then the tag.
	ids [body.Kinds][]arche.ID
	// room is how many rows each archetype is known to have memory for.
	room [body.Kinds]int
}

const staticColumns, movingColumns = 5, 10

// NewStore returns an empty store that maintains table.
func NewStore(table *body.Table) *Store {
	s := &Store{table: table, world: arche.NewWorld()}
	w := &s.world
	columns := [movingColumns]arche.ID{
		arche.ComponentID[body.Identity](w), arche.ComponentID[components.RigidBody](w),
		arche.ComponentID[components.Collider](w), arche.ComponentID[kernel.Pose](w),
		arche.ComponentID[kernel.FatBounds](w), arche.ComponentID[kernel.Velocity](w),
		arche.ComponentID[kernel.Load](w), arche.ComponentID[kernel.Mass](w),
		arche.ComponentID[kernel.Extent](w), arche.ComponentID[kernel.Travel](w),
	}
	s.ids[body.Static] = columns[:staticColumns]
	s.ids[body.Kinematic] = append(columns[:], arche.ComponentID[kinematic](w))
	s.ids[body.Awake] = append(columns[:], arche.ComponentID[awake](w))
	s.ids[body.Asleep] = append(columns[:], arche.ComponentID[asleep](w))
	return s
}

// Add makes a body whose columns are zero.
func (s *Store) Add(id body.ID, serial uint32, kind body.Kind) {
	slot := id.Slot()
	s.table.Slots = buffer.Extend(s.table.Slots, int(slot)+1)
	s.table.Slots[slot] = body.Slot{ID: id, Serial: serial}
	s.entered(slot, kind, s.world.NewEntity(s.ids[kind]...))
	if kind.Dynamic() {
		s.table.Slots[id.Slot()].Refinement = body.Unmeasured
	}
}

// Reserve makes room in an archetype for n bodies in all. arche has no call for that, but it
// keeps the memory of entities that are removed.
func (s *Store) Reserve(kind body.Kind, n int) {
	if n <= s.room[kind] {
		return
	}
	// arche's capacities are powers of two, so one row into the upper half gets all of it.
	s.room[kind] = 1 << bits.Len(uint(n-1))
	c := &s.table.Of[kind]
	rows := len(c.Identity)
	placeholders := make([]arche.Entity, max(s.room[kind]/2+1-rows, 0))
	for i := range placeholders {
		placeholders[i] = s.world.NewEntity(s.ids[kind]...)
	}
	for _, e := range slices.Backward(placeholders) {
		s.world.RemoveEntity(e)
	}
	if rows > 0 {
		s.locate(kind, c.Identity[0].Entity)
		resize(c, rows)
	}
}

// Remove empties a slot.
func (s *Store) Remove(slot int32) {
	was := s.table.Slots[slot]
	s.world.RemoveEntity(s.table.Of[was.Kind].Identity[was.Row].Entity)
	s.left(was.Kind, was.Row)
	s.table.Slots[slot] = body.Slot{}
}

// Move puts a body in another archetype. Columns that it gains are zero.
func (s *Store) Move(slot int32, kind body.Kind) {
	was := s.table.Slots[slot]
	if was.Kind == kind {
		return
	}
	entity := s.table.Of[was.Kind].Identity[was.Row].Entity
	shared := movingColumns
	if was.Kind == body.Static || kind == body.Static {
		shared = staticColumns
	}
	s.world.Exchange(entity, s.ids[kind][shared:], s.ids[was.Kind][shared:])
	s.left(was.Kind, was.Row)
	s.entered(slot, kind, entity)
}

// WakeAll moves every sleeping body behind the awake ones, a column at a time, which is several
// times as fast as a body at a time. It does nothing, and reports false, for so few bodies that
// this would not pay for clearing the archetype or for the small allocations that arche makes.
func (s *Store) WakeAll() bool {
	const fewest, leastShare = 1024, 8
	from, to := &s.table.Of[body.Asleep], &s.table.Of[body.Awake]
	count, first := len(from.Identity), len(to.Identity)
	if count < max(fewest, s.room[body.Asleep]/leastShare) {
		return false
	}
	head := from.Identity[0].Entity
	if first > 0 {
		head = to.Identity[0].Entity
	}
	wasAsleep, isAwake := s.ids[body.Asleep][movingColumns:], s.ids[body.Awake][movingColumns:]
	s.world.Batch().Exchange(arche.All(wasAsleep...), isAwake, wasAsleep)
	s.locate(body.Awake, head)
	resize(from, 0)
	resize(to, first+count)
	for row := first; row < first+count; row++ {
		at := &s.table.Slots[to.Identity[row].Slot]
		at.Kind, at.Row, at.Moving = body.Awake, int32(row), true
	}
	return true
}

// entered follows arche in appending a row.
func (s *Store) entered(slot int32, kind body.Kind, entity arche.Entity) {
	c := &s.table.Of[kind]
	row := len(c.Identity)
	first := entity
	if row > 0 {
		first = c.Identity[0].Entity
	}
	// Growth moves all of an archetype's columns at once.
	if row == 0 || s.world.GetUnchecked(first, s.ids[kind][0]) != unsafe.Pointer(&c.Identity[0]) {
		s.locate(kind, first)
	}
	resize(c, row+1)
	c.Identity[row] = body.Identity{Entity: entity, Slot: slot}
	at := &s.table.Slots[slot]
	at.Kind, at.Row, at.Moving = kind, int32(row), kind == body.Awake
}

// left follows arche in moving the last row into the hole.
func (s *Store) left(kind body.Kind, row int32) {
	c := &s.table.Of[kind]
	resize(c, len(c.Identity)-1)
	if int(row) < len(c.Identity) {
		s.table.Slots[c.Identity[row].Slot].Row = row
	}
}

// locate points the columns at the row of the archetype's first entity.
func (s *Store) locate(kind body.Kind, first arche.Entity) {
	c, ids := &s.table.Of[kind], s.ids[kind]
	start := func(column int) unsafe.Pointer { return s.world.GetUnchecked(first, ids[column]) }
	point(&c.Identity, start(0))
	point(&c.Rigid, start(1))
	point(&c.Collider, start(2))
	point(&c.Pose, start(3))
	point(&c.Fat, start(4))
	if kind != body.Static {
		point(&c.Velocity, start(5))
		point(&c.Load, start(6))
		point(&c.Mass, start(7))
		point(&c.Extent, start(8))
		point(&c.Travel, start(9))
	}
}

func point[T any](column *[]T, start unsafe.Pointer) { *column = unsafe.Slice((*T)(start), 1) }

func resize(c *body.Columns, rows int) {
	reslice(&c.Identity, rows)
	reslice(&c.Rigid, rows)
	reslice(&c.Collider, rows)
	reslice(&c.Pose, rows)
	reslice(&c.Fat, rows)
	reslice(&c.Velocity, rows)
	reslice(&c.Load, rows)
	reslice(&c.Mass, rows)
	reslice(&c.Extent, rows)
	reslice(&c.Travel, rows)
}

func reslice[T any](column *[]T, rows int) {
	if *column != nil {
		*column = unsafe.Slice(unsafe.SliceData(*column), rows)
	}
}
