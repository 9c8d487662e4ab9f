package joint

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Image is a copy of a Store, without its lists, which can be made again.
type Image struct {
	all        []Joint
	rows       []kernel.Joint
	lastSerial uint64
}

// Capture copies the store.
func (s *Store) Capture(to *Image) {
	buffer.Copy(&to.all, s.All)
	buffer.Copy(&to.rows, s.Rows)
	to.lastSerial = s.LastSerial
}

// Restore makes the store what it was.
func (s *Store) Restore(from *Image) {
	for slot := range s.All {
		if j := &s.All[slot]; j.ID != 0 && (slot >= len(from.all) || !j.links(&from.all[slot])) {
			s.Remove(int32(slot))
		}
	}
	for slot := range from.all {
		if j := &from.all[slot]; j.ID != 0 && (slot >= len(s.All) || s.All[slot].ID == 0) {
			s.Add(*j)
		}
	}
	buffer.Copy(&s.All, from.all)
	buffer.Copy(&s.Rows, from.rows)
	s.LastSerial, s.Stale = from.lastSerial, true
}

// links reports whether two joints make the same entries in the store's lists.
func (j *Joint) links(other *Joint) bool {
	return j.ID == other.ID && j.A == other.A && j.B == other.B && j.Separates() == other.Separates()
}
