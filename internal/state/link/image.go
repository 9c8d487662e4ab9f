package link

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Image is a copy of a Table, without its lists, which can be made again.
type Image struct {
	all        []Link
	rows       []kernel.Joint
	lastSerial uint64
}

// Capture copies the table.
func (t *Table) Capture(to *Image) {
	buffer.Copy(&to.all, t.All)
	buffer.Copy(&to.rows, t.Rows)
	to.lastSerial = t.LastSerial
}

// Restore makes the table what it was.
func (t *Table) Restore(from *Image) {
	for slot := range t.All {
		if t.All[slot].ID != 0 && (slot >= len(from.all) || t.All[slot] != from.all[slot]) {
			t.Remove(int32(slot))
		}
	}
	for slot, l := range from.all {
		if l.ID != 0 && (slot >= len(t.All) || t.All[slot].ID == 0) {
			t.Add(l)
		}
	}
	t.All = buffer.Extend(t.All, len(from.all))[:len(from.all)]
	buffer.Copy(&t.Rows, from.rows)
	t.LastSerial, t.Stale = from.lastSerial, true
}
