// Package scan finds the entities of the game's world whose components may have been written.
//
// arche has one listener slot, which is the game's, and tells nobody of a write. So the columns
// are hashed in blocks, and only the entities of a block whose hash has changed are looked at.
// A shadow copy would find the same blocks, but reads twice the memory.
package scan

import (
	"hash/maphash"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// A block is up to blockRows rows of one table, and a task hashes taskBlocks of them.
const blockRows, taskBlocks = 128, 4

// Column is a component to watch.
type Column struct {
	ID   ecs.ID
	Size uintptr
	// Moves is set if the results of steps are written to it.
	Moves bool
}

// ColumnOf returns the column of a component type.
func ColumnOf[T any](w *ecs.World) Column {
	var component T
	return Column{ID: ecs.ComponentID[T](w), Size: unsafe.Sizeof(component)}
}

// Visitor looks at one entity, and reports whether it is tracked, and whether all is well with
// it. It may write components but not add or remove any.
type Visitor func(e ecs.Entity, block int32) (tracked, sound bool)

// Scanner watches the entities that have some components.
type Scanner struct {
	world   *ecs.World
	filter  ecs.MaskFilter
	columns []Column
	seed    maphash.Seed
	blocks  []block

	share                func(n int, task func(worker, index int))
	hashTask, resealTask func(worker, index int)
	// undisturbed is set from a scan until the game may have run, and anyRewritten by a Rewrite since that scan.
	undisturbed  bool
	anyRewritten atomic.Bool
	resealAll    bool

	// relations lists those of the known components that are relations.
	known     ecs.Mask
	relations []ecs.ID
}

type block struct {
	// start is a copy of the scan's query at the first row, and valid only in that scan. It is never
	// moved beyond the last row, so it only reads the world.
	start         ecs.Query
	first, last   ecs.Entity
	rows, tracked int32
	// hash is zero if the block must be visited whatever it holds. entities is the hash of its entities
	// alone, and still that of those and the columns that do not move.
	hash, entities, still uint64
	rewritten             atomic.Bool
	// mixed is set if the rows only seemed to be of one table, and changed if they are due for a visit.
	mixed, changed bool
}

// New returns a scanner of the entities with all the required columns. It watches the optional
// ones too, where they are present. share runs a loop, on any goroutines.
func New(w *ecs.World, share func(n int, task func(worker, index int)), required []Column, optional ...Column) *Scanner {
	s := &Scanner{world: w, share: share, columns: append(required, optional...), seed: maphash.MakeSeed()}
	for _, c := range required {
		s.filter.Include.Set(c.ID, true)
	}
	s.hashTask, s.resealTask = s.hashBlocks, s.resealBlocks
	return s
}

// Exclude leaves out the entities that have a component.
func (s *Scanner) Exclude(id ecs.ID) { s.filter.Exclude.Set(id, true) }

// Forget makes the next scan visit a block. It is called when something other than the game writes
// there: the game might write the old bytes back, and the hash would not show it.
func (s *Scanner) Forget(block int32) {
	if int(block) < len(s.blocks) {
		s.blocks[block].hash = 0
	}
}

// Rewrite is Forget for a write that needs no visit, if Reseal follows before the game runs again.
// Any number of goroutines may call it at once.
func (s *Scanner) Rewrite(block int32) {
	if int(block) < len(s.blocks) && !s.blocks[block].rewritten.Load() {
		s.blocks[block].rewritten.Store(true)
		s.anyRewritten.Store(true)
	}
}

// Reseal hashes the blocks that were rewritten since the last scan, while they are in the cache.
// Nothing else may have changed the world since that scan. Unless all is set, only the columns that move were written.
func (s *Scanner) Reseal(all bool) {
	if s.resealAll = all; s.undisturbed && s.anyRewritten.Load() {
		s.share(buffer.Blocks(len(s.blocks), taskBlocks), s.resealTask)
	}
	s.Unseal()
}

func (s *Scanner) resealBlocks(_, task int) {
	first, end := buffer.Block(len(s.blocks), taskBlocks, task)
	for i := first; i < end; i++ {
		if b := &s.blocks[i]; b.hash != 0 && b.rewritten.Swap(false) {
			b.hash = s.hash(b, s.resealAll)
		}
	}
}

// Unseal leaves the rewritten blocks to be visited, because code of the game's may run.
func (s *Scanner) Unseal() { s.undisturbed = false }

// ForgetAll makes the next scan visit every entity.
func (s *Scanner) ForgetAll() { s.blocks = s.blocks[:0] }

// Scan visits the entities that may have changed, and returns how many are tracked in all.
func (s *Scanner) Scan(visit Visitor) (tracked int) {
	s.undisturbed = true
	s.anyRewritten.Store(false)
	query := s.world.Query(&s.filter)
	defer query.Close()
	s.cut(&query)
	s.share(buffer.Blocks(len(s.blocks), taskBlocks), s.hashTask)
	for i := range s.blocks {
		b := &s.blocks[i]
		// A visit may have written to a later block.
		if b.changed || b.hash == 0 {
			b.visit(int32(i), visit)
		}
		tracked += int(b.tracked)
	}
	return tracked
}

// cut divides a query's rows into blocks, and leaves it open at its last.
func (s *Scanner) cut(query *ecs.Query) {
	lead, count := s.columns[0], 0
	for left := query.Count(); left > 0; count++ {
		query.Next()
		s.blocks = buffer.Extend(s.blocks, count+1)
		b, rows, start := &s.blocks[count], min(left, blockRows), query.Get(lead.ID)
		b.start, b.first = *query, query.Entity()
		isAt := func(row int) bool { return uintptr(query.Get(lead.ID))-uintptr(start) == uintptr(row)*lead.Size }
		if skip(query, rows-1); !isAt(rows - 1) {
			// The block ends early where the next row is not next in memory: in another table.
			for *query, rows = b.start, 1; query.Next() && isAt(rows); {
				rows++
			}
			*query = b.start
			skip(query, rows-1)
		}
		b.last, b.rows, left = query.Entity(), int32(rows), left-rows
		b.mixed = !s.sameTable(b.first, b.last)
	}
	s.blocks = s.blocks[:count]
}

func skip(query *ecs.Query, rows int) {
	if rows > 0 {
		query.Step(rows)
	}
}

func (s *Scanner) hashBlocks(_, task int) {
	first, end := buffer.Block(len(s.blocks), taskBlocks, task)
	for i := first; i < end; i++ {
		b := &s.blocks[i]
		query, entities := b.start, Tag(b.first)
		for range b.rows - 1 {
			query.Next()
			entities = (bits.RotateLeft64(entities, 29) ^ Tag(query.Entity())) * 0x9e3779b97f4a7c15
		}
		b.entities = entities
		now := s.hash(b, true)
		b.hash, b.changed = now, b.rewritten.Load() && b.rewritten.Swap(false) || now != b.hash || now == 0
	}
}

// Tag returns an entity's number and generation in one word.
func Tag(e ecs.Entity) uint64 { return uint64(e.ID()) | uint64(e.Generation())<<32 }

func (b *block) visit(index int32, visit Visitor) {
	b.tracked = 0
	for row := range b.rows {
		if row > 0 {
			b.start.Next()
		}
		tracked, sound := visit(b.start.Entity(), index)
		if tracked {
			b.tracked++
		}
		if !sound {
			b.hash = 0
		}
	}
}

// hash returns zero for a mixed block.
func (s *Scanner) hash(b *block, all bool) uint64 {
	if b.mixed {
		return 0
	}
	if all {
		b.still = s.hashColumns(b, b.entities, false)
	}
	return s.hashColumns(b, b.still, true)
}

func (s *Scanner) hashColumns(b *block, sum uint64, moving bool) uint64 {
	for _, c := range s.columns {
		if c.Moves != moving {
			continue
		}
		if first := s.world.GetUnchecked(b.first, c.ID); first != nil {
			sum = sum*31 + s.hashRows(first, uintptr(b.rows)*c.Size)
		}
	}
	return sum
}

// sameTable reports whether two entities have the same components and relation target. Addresses
// cannot tell: the allocator may put two full tables end to end.
func (s *Scanner) sameTable(a, b ecs.Entity) bool {
	mask := s.world.Mask(a)
	if mask != s.world.Mask(b) {
		return false
	}
	if !s.known.Contains(&mask) {
		for _, id := range ecs.ComponentIDs(s.world) {
			if info, _ := ecs.ComponentInfo(s.world, id); info.IsRelation && !s.known.Get(id) {
				s.relations = append(s.relations, id)
			}
			s.known.Set(id, true)
		}
	}
	for _, id := range s.relations {
		if mask.Get(id) {
			return s.world.Relations().GetUnchecked(a, id) == s.world.Relations().GetUnchecked(b, id)
		}
	}
	return true
}
