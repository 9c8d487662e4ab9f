// Package wire has the parts that saves and recordings are made of: little-endian values, lists,
// and frames with checksums. docs/file-formats.md describes them.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// Coder writes values or reads them. One function that passes it pointers describes a record in
// both directions, so the two cannot disagree. After the first error it reads only zeros.
type Coder struct {
	// Data is what has been written, or what is left to read.
	Data    []byte
	Reading bool
	Err     error
}

var errShort = errors.New("the data ends in the middle of it")

// Fail keeps err, unless there is an earlier one.
func (c *Coder) Fail(err error) {
	if c.Err == nil {
		c.Err = err
	}
}

// Finish returns the first error of a reading, which must have used all the data.
func (c *Coder) Finish() error {
	if len(c.Data) > 0 {
		c.Fail(fmt.Errorf("%d bytes are left over", len(c.Data)))
	}
	return c.Err
}

func (c *Coder) number(v uint64, size int) uint64 {
	var bytes [8]byte
	if !c.Reading {
		binary.LittleEndian.PutUint64(bytes[:], v)
		c.Data = append(c.Data, bytes[:size]...)
		return v
	}
	if len(c.Data) < size {
		c.Fail(errShort)
	}
	if c.Err == nil {
		c.Data = c.Data[copy(bytes[:size], c.Data):]
	}
	return binary.LittleEndian.Uint64(bytes[:])
}

// Bytes reads n bytes as they are.
func (c *Coder) Bytes(n int) []byte {
	if len(c.Data) < n {
		c.Fail(errShort)
	}
	if c.Err != nil {
		return make([]byte, n)
	}
	read := c.Data[:n]
	c.Data = c.Data[n:]
	return read
}

// set writes only when reading, since what is being saved may be shared with other goroutines.
func set[T any](c *Coder, to *T, v T) {
	if c.Reading {
		*to = v
	}
}

// U8 codes a byte.
func U8[T ~uint8](c *Coder, v *T) { set(c, v, T(c.number(uint64(*v), 1))) }

// U32 codes four bytes.
func U32[T ~uint32 | ~int32](c *Coder, v *T) { set(c, v, T(c.number(uint64(*v), 4))) }

// U64 codes eight bytes.
func U64[T ~uint64 | ~int64](c *Coder, v *T) { set(c, v, T(c.number(uint64(*v), 8))) }

// Int codes an int in eight bytes.
func (c *Coder) Int(v *int) {
	n := int64(c.number(uint64(*v), 8))
	if int64(int(n)) != n {
		c.Fail(fmt.Errorf("%d is too large for this machine", n))
	}
	set(c, v, int(n))
}

// Flags codes up to eight booleans in a byte, the first in the lowest bit.
func (c *Coder) Flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if U8(c, &bits); bits>>len(flags) != 0 {
		c.Fail(fmt.Errorf("flags are %#x: only the lowest %d are defined", bits, len(flags)))
	}
	for i, flag := range flags {
		set(c, flag, bits>>i&1 != 0)
	}
}

// Floats codes numbers that the caller checks.
func (c *Coder) Floats(values ...*float32) {
	for _, v := range values {
		set(c, v, math.Float32frombits(uint32(c.number(uint64(math.Float32bits(*v)), 4))))
	}
}

// Vec codes a vector that the caller checks.
func (c *Coder) Vec(v *geom.Vec3) { c.Floats(&v.X, &v.Y, &v.Z) }

// Quat codes a quaternion that the caller checks.
func (c *Coder) Quat(q *geom.Quat) { c.Floats(&q.X, &q.Y, &q.Z, &q.W) }

// Within codes numbers from −most to most.
func (c *Coder) Within(field string, most float32, values ...*float32) {
	for _, v := range values {
		if c.Floats(v); !(geom.Abs(*v) <= most) {
			c.Fail(fmt.Errorf("%s holds %v: want a finite number within ±%v", field, *v, most))
		}
	}
}

// VecWithin codes vectors whose components are from −most to most.
func (c *Coder) VecWithin(field string, most float32, vectors ...*geom.Vec3) {
	for _, v := range vectors {
		c.Within(field, most, &v.X, &v.Y, &v.Z)
	}
}

// Rotation codes a quaternion of unit length.
func (c *Coder) Rotation(field string, q *geom.Quat) {
	if c.Quat(q); !(geom.Abs(q.Dot(*q)-1) < 0.01) {
		c.Fail(fmt.Errorf("%s is %v: want a quaternion of unit length", field, *q))
	}
}

// List codes a count and that many items, each of at least one byte. The list grows as items are
// read, so a false count costs no memory.
func List[T any](c *Coder, name string, list *[]T, item func(*Coder, *T)) {
	set(c, list, (*list)[:0])
	c.Each(name, len(*list), func(i int) {
		if c.Reading {
			var zero T
			*list = append(*list, zero)
		}
		item(c, &(*list)[i])
	})
}

// Each is List for items that are in no slice. It writes n of them, or reads as many as there are.
func (c *Coder) Each(name string, n int, item func(i int)) {
	count := uint32(n)
	U32(c, &count)
	for i := uint32(0); i < count && c.Err == nil; i++ {
		if item(int(i)); c.Err != nil {
			c.Err = fmt.Errorf("%s %d: %w", name, i, c.Err)
		}
	}
}
