// Package scan finds the entities of the game's world whose components may have been written.
//
// arche has one listener slot, which is the game's, and tells nobody of a write. So the columns
// are hashed in blocks, and only the entities of a block whose hash has changed are looked at.
// A shadow copy would find the same blocks, but reads twice the memory.
package scan

import (
	"hash/maphash"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

const blockRows = 128

// Column is a component to watch.
type Column struct {
	ID   ecs.ID
	Size uintptr
}

// ColumnOf returns the column of a component type.
func ColumnOf[T any](w *ecs.World) Column {
	var component T
	return Column{ecs.ComponentID[T](w), unsafe.Sizeof(component)}
}

// Visitor looks at one entity, and reports whether it is tracked, and whether all is well with
// it. It may write components but not add or remove any.
type Visitor func(e ecs.Entity, block int32) (tracked, sound bool)

// Scanner watches the entities that have some components.
type Scanner struct {
	world    *ecs.World
	filter   ecs.Mask
	columns  []Column
	seed     maphash.Seed
	blocks   []block
	entities [blockRows]ecs.Entity
	// rewritten lists the blocks that Reseal may hash again.
	rewritten []int32
	// undisturbed is set from a scan until the game may have run.
	undisturbed bool
	// relations lists those of the known components that are relations.
	known     ecs.Mask
	relations []ecs.ID
}

type block struct {
	// hash is zero if the block must be visited whatever it holds.
	hash uint64
	// entities is the hash of the block's entities, of which it has rows, from first to last.
	entities      uint64
	first, last   ecs.Entity
	rows, tracked int32
	rewritten     bool
}

// New returns a scanner of the entities with all the required columns. It watches the optional
// ones too, where they are present.
func New(w *ecs.World, required []Column, optional ...Column) *Scanner {
	s := &Scanner{world: w, columns: append(required, optional...), seed: maphash.MakeSeed()}
	for _, c := range required {
		s.filter.Set(c.ID, true)
	}
	return s
}

// Forget makes the next scan visit a block. It is called when something other than the game writes
// there: the game might write the old bytes back, and the hash would not show it.
func (s *Scanner) Forget(block int32) {
	if int(block) < len(s.blocks) {
		s.blocks[block].hash, s.blocks[block].rewritten = 0, false
	}
}

// Rewrite is Forget for a write that needs no visit, if Reseal follows before the game runs again.
func (s *Scanner) Rewrite(block int32) {
	if !s.undisturbed {
		s.Forget(block)
	} else if int(block) < len(s.blocks) && s.blocks[block].hash != 0 {
		s.blocks[block].hash, s.blocks[block].rewritten = 0, true
		s.rewritten = append(s.rewritten, block)
	}
}

// Reseal hashes the blocks that were rewritten since the last scan, while they are in the cache.
// Nothing else may have changed the world since that scan.
func (s *Scanner) Reseal() {
	for _, index := range s.rewritten {
		if b := &s.blocks[index]; b.rewritten {
			b.hash, b.rewritten = s.hash(b), false
		}
	}
	s.Unseal()
}

// Unseal leaves the rewritten blocks to be visited, because code of the game's may run.
func (s *Scanner) Unseal() { s.rewritten, s.undisturbed = s.rewritten[:0], false }

// ForgetAll makes the next scan visit every entity.
func (s *Scanner) ForgetAll() { s.blocks, s.rewritten = s.blocks[:0], s.rewritten[:0] }

// Scan visits the entities that may have changed, and returns how many are tracked in all.
func (s *Scanner) Scan(visit Visitor) (tracked int) {
	lead, blocks := s.columns[0], int32(0)
	s.rewritten, s.undisturbed = s.rewritten[:0], true
	query := s.world.Query(&s.filter)
	for more := query.Next(); more; blocks++ {
		// A block ends early where the next row is not next in memory: in another table.
		rows, start := 0, query.Get(lead.ID)
		for {
			s.entities[rows] = query.Entity()
			rows++
			if more = query.Next(); !more || rows == blockRows || uintptr(query.Get(lead.ID))-uintptr(start) != uintptr(rows)*lead.Size {
				break
			}
		}
		s.blocks = buffer.Extend(s.blocks, int(blocks)+1)
		tracked += s.check(blocks, s.entities[:rows], visit)
	}
	s.blocks, s.rewritten = s.blocks[:blocks], buffer.Reserve(s.rewritten, int(blocks))
	return tracked
}

func (s *Scanner) check(index int32, entities []ecs.Entity, visit Visitor) int {
	now := block{first: entities[0], last: entities[len(entities)-1], rows: int32(len(entities))}
	now.entities = s.hashRows(unsafe.Pointer(&entities[0]), uintptr(len(entities))*unsafe.Sizeof(entities[0]))
	now.hash = s.hash(&now)
	b := &s.blocks[index]
	if now.hash == b.hash && now.hash != 0 {
		return int(b.tracked)
	}
	*b = now
	for _, e := range entities {
		tracked, sound := visit(e, index)
		if tracked {
			b.tracked++
		}
		if !sound {
			b.hash = 0
		}
	}
	return int(b.tracked)
}

// hash returns zero if the rows only seemed to be of one table.
func (s *Scanner) hash(b *block) uint64 {
	if !s.sameTable(b.first, b.last) {
		return 0
	}
	sum := b.entities
	for _, c := range s.columns {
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
