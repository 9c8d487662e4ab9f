package body

import "sync"

// Allocator hands out IDs, to any goroutine. The zero value is ready.
type Allocator struct {
	mu sync.Mutex
	// generations holds each slot's latest generation, with the top bit set while it is released.
	generations []uint32
	unused      []int32
}

const released = 1 << 31

// Reserve returns a new ID, unless limit are in use.
func (a *Allocator) Reserve(limit int) (ID, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if last := len(a.unused) - 1; last >= 0 {
		slot := a.unused[last]
		a.unused = a.unused[:last]
		a.generations[slot] = a.generations[slot]&^released%(released-1) + 1
		return MakeID(slot, a.generations[slot]), true
	}
	if len(a.generations) >= limit {
		return 0, false
	}
	a.generations = append(a.generations, 1)
	return MakeID(int32(len(a.generations)-1), 1), true
}

// Release lets a live ID's slot be used again.
func (a *Allocator) Release(id ID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.generations[id.Slot()] |= released
	a.unused = append(a.unused, id.Slot())
}

// Live reports whether the ID was reserved and has not been released.
func (a *Allocator) Live(id ID) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	slot := id.Slot()
	return int(slot) < len(a.generations) && a.generations[slot] < released && MakeID(slot, a.generations[slot]) == id
}
