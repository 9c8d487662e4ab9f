package body

import (
	"sync"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// MaxGeneration is followed by generation 1.
const MaxGeneration = 1<<31 - 1

// Allocator hands out IDs, to any goroutine. The zero value is ready.
type Allocator struct {
	mu    sync.Mutex
	slots []slotState
	order Order
}

// slotState holds a slot's generations: that of its live ID or zero, and the latest that was handed
// out. A rollback leaves the latter, so that no ID ever names two bodies.
type slotState struct{ live, latest uint32 }

// Order says which slots an allocator will hand out next: Unused from its end, then those from Issued on.
type Order struct {
	Issued int
	Unused []int32
}

// Reserve returns a new ID, unless limit are in use.
func (a *Allocator) Reserve(limit int) (ID, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	o := &a.order
	slot := int32(o.Issued)
	switch last := len(o.Unused) - 1; {
	case last >= 0:
		slot, o.Unused = o.Unused[last], o.Unused[:last]
	case o.Issued >= limit:
		return 0, false
	default:
		o.Issued++
		a.slots = buffer.Extend(a.slots, o.Issued)
	}
	generation := a.slots[slot].latest%MaxGeneration + 1
	a.slots[slot] = slotState{generation, generation}
	return MakeID(slot, generation), true
}

// Release lets a live ID's slot be used again.
func (a *Allocator) Release(id ID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slots[id.Slot()].live = 0
	a.order.Unused = append(a.order.Unused, id.Slot())
}

// Live reports whether the ID was reserved and has not been released.
func (a *Allocator) Live(id ID) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	slot := id.Slot()
	return int(slot) < len(a.slots) && a.slots[slot].live != 0 && MakeID(slot, a.slots[slot].live) == id
}

// Generation tells the ID from the others that have had its slot.
func (id ID) Generation() uint32 { return uint32(id >> 32) }

// CaptureOrder copies the order of the slots to come.
func (a *Allocator) CaptureOrder(to *Order) {
	a.mu.Lock()
	defer a.mu.Unlock()
	*to = Order{a.order.Issued, append(to.Unused[:0], a.order.Unused...)}
}

// RestoreOrder puts it back. The caller makes the live IDs agree with it, through SetLive.
func (a *Allocator) RestoreOrder(from *Order) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.order = Order{from.Issued, append(a.order.Unused[:0], from.Unused...)}
}

// SetLive makes an ID, or none, the live one of a slot that has been issued at some time.
func (a *Allocator) SetLive(slot int32, id ID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slots[slot].live = id.Generation()
}

// Generations returns the latest generation of each issued slot.
func (a *Allocator) Generations() []uint32 {
	a.mu.Lock()
	defer a.mu.Unlock()
	generations := make([]uint32, a.order.Issued)
	for slot := range generations {
		generations[slot] = a.slots[slot].latest
	}
	return generations
}

// Skip keeps the generations up to the given ones from being handed out.
func (a *Allocator) Skip(generations []uint32) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slots = buffer.Extend(a.slots, len(generations))
	for slot, generation := range generations {
		a.slots[slot].latest = max(a.slots[slot].latest, generation)
	}
}
