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

	"github.com/archipelago-physics/archipelago/internal/buffer"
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
}

type block struct {
	// hash is zero if the block must be visited whatever it holds.
	hash    uint64
	tracked int32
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
		s.blocks[block].hash = 0
	}
}

// ForgetAll makes the next scan visit every entity.
func (s *Scanner) ForgetAll() { s.blocks = s.blocks[:0] }

// Scan visits the entities that may have changed, and returns how many are tracked in all.
func (s *Scanner) Scan(visit Visitor) (tracked int) {
	lead, blocks := s.columns[0], int32(0)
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
	s.blocks = s.blocks[:blocks]
	return tracked
}

func (s *Scanner) check(index int32, entities []ecs.Entity, visit Visitor) int {
	b, hash := &s.blocks[index], s.hash(entities)
	if hash == b.hash && hash != 0 {
		return int(b.tracked)
	}
	*b = block{hash: hash}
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
func (s *Scanner) hash(entities []ecs.Entity) uint64 {
	rows := uintptr(len(entities))
	sum := maphash.Bytes(s.seed, unsafe.Slice((*byte)(unsafe.Pointer(&entities[0])), rows*unsafe.Sizeof(entities[0])))
	for _, c := range s.columns {
		first, last := s.world.GetUnchecked(entities[0], c.ID), s.world.GetUnchecked(entities[rows-1], c.ID)
		switch {
		case first == nil && last == nil:
		case uintptr(last)-uintptr(first) != (rows-1)*c.Size:
			return 0
		default:
			sum = sum*31 + maphash.Bytes(s.seed, unsafe.Slice((*byte)(first), rows*c.Size))
		}
	}
	return sum
}
