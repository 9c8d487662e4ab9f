package kernel

import (
	"unsafe"

	"github.com/archipelago-physics/archipelago/geom"
)

// OctetOf returns the same memory as a row, so that one lane can see all eight numbers.
func OctetOf(l *Lanes) *Octet { return (*Octet)(unsafe.Pointer(l)) }

// Unite finds the bounds of all eight boxes, ignoring NaN.
func (b *Boxes) Unite(bounds *geom.AABB) {
	var e Extremes
	e.Row[0], e.Row[1], e.Row[2], e.Row[3] = OctetOf(&b.Min.X), OctetOf(&b.Min.Y), OctetOf(&b.Min.Z), OctetOf(&b.Min.Z)
	e.Row[4], e.Row[5], e.Row[6], e.Row[7] = OctetOf(&b.Max.X), OctetOf(&b.Max.Y), OctetOf(&b.Max.Z), OctetOf(&b.Max.Z)
	FindExtremes(&e)
	bounds.Min, bounds.Max = geom.V(e.Least[0], e.Least[1], e.Least[2]), geom.V(e.Greatest[4], e.Greatest[5], e.Greatest[6])
}
