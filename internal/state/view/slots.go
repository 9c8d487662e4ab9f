package view

import "github.com/archipelago-physics/archipelago/internal/base/buffer"

// slotSet is a list without repeats.
type slotSet struct {
	list []int32
	has  []uint64
}

func (s *slotSet) add(slot int32) {
	if int(slot/64) >= len(s.has) {
		s.has = buffer.Extend(s.has, int(slot/64)+1)
	}
	if bit := uint64(1) << (slot % 64); s.has[slot/64]&bit == 0 {
		s.has[slot/64] |= bit
		s.list = append(s.list, slot)
	}
}

func (s *slotSet) clear() {
	for _, slot := range s.list {
		s.has[slot/64] = 0
	}
	s.list = s.list[:0]
}

// reserve makes room for all that another holds.
func (s *slotSet) reserve(other *slotSet) {
	s.list, s.has = buffer.Reserve(s.list, len(other.list)), buffer.Extend(s.has, len(other.has))
}
