package format1

import (
	"encoding/binary"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
)

var order = binary.LittleEndian

// reader reads a frame. After an error it reads zeros, and lists end.
type reader struct{ *wire.Coder }

func (r reader) u8() uint8   { return r.Bytes(1)[0] }
func (r reader) u64() uint64 { return order.Uint64(r.Bytes(8)) }

// list restates a list, item by item.
func (r reader) list(name string, out *output, item func()) {
	r.filter(name, out, func() bool { item(); return true })
}

// filter is list for an item function that reports whether it wrote anything.
func (r reader) filter(name string, out *output, item func() bool) {
	at, count := len(*out), uint32(0)
	out.u32(0)
	r.Each(name, 0, func(int) {
		if item() {
			count++
		}
	})
	order.PutUint32((*out)[at:], count)
}

// output is a section of format 2.
type output []byte

func (o *output) add(parts ...[]byte) {
	for _, part := range parts {
		*o = append(*o, part...)
	}
}

func (o *output) u8(v uint8)   { *o = append(*o, v) }
func (o *output) u32(v uint32) { *o = order.AppendUint32(*o, v) }
func (o *output) u64(v uint64) { *o = order.AppendUint64(*o, v) }
