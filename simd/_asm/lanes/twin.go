package lanes

import (
	"fmt"
	"go/token"
	"reflect"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// twins works out, and remembers, the run-time layouts of structs.
type twins map[twinKey]*ir.Layout

type twinKey struct {
	source reflect.Type
	wide   bool // eight lanes a field, as in a batch
}

// batch returns the layout of a batch parameter, which keeps its plain name.
func (c twins) batch(t reflect.Type) *ir.Layout {
	layout := *c.of(t, true)
	layout.Name = t.Name()
	return &layout
}

// of returns the layout of a struct as part of a batch if wide, or else of a row.
func (c twins) of(t reflect.Type, wide bool) *ir.Layout {
	if layout := c[twinKey{t, wide}]; layout != nil {
		return layout
	}
	if t.Kind() != reflect.Struct || !token.IsIdentifier(t.Name()) || !token.IsExported(t.Name()) {
		refuse("%s is not an exported struct type", t)
	}
	layout := &ir.Layout{Name: t.Name(), Source: t.Name()}
	if wide {
		layout.Name += "Lanes"
	}
	for f := range t.Fields() {
		if !f.IsExported() && f.Name != "_" {
			refuse("field %s.%s is not exported", t.Name(), f.Name)
		}
		p := c.part(f.Type, wide, t.Name()+"."+f.Name)
		if wide && p.size%ir.LanesSize == 0 && !p.masks {
			align(layout)
		}
		field := ir.Field{Name: f.Name, Type: p.name}
		if f.Anonymous && p.uses != nil && p.uses.Name == p.name {
			field.Name, field.Embedded = p.name, true
		}
		layout.Fields = append(layout.Fields, field)
		layout.Leaves = p.appendLeaves(layout.Leaves, "."+field.Name, layout.Size)
		layout.Size += p.size
		if p.uses != nil {
			layout.Uses = append(layout.Uses, p.uses)
		}
	}
	if wide {
		align(layout)
	}
	c[twinKey{t, wide}] = layout
	return layout
}

// align pads a layout to a whole number of vectors.
func align(layout *ir.Layout) {
	if gap := -layout.Size & (ir.LanesSize - 1); gap > 0 {
		layout.Fields = append(layout.Fields, ir.Field{Name: "_", Type: fmt.Sprintf("[%d]byte", gap)})
		layout.Size += gap
	}
}

// part is the twin of a field's type.
type part struct {
	name   string
	size   int
	leaves []ir.Leaf
	uses   *ir.Layout
	masks  bool // a Mask or an array of them, which needs no alignment
}

func (p part) appendLeaves(leaves []ir.Leaf, path string, offset int) []ir.Leaf {
	for _, leaf := range p.leaves {
		leaf.Path, leaf.Offset = path+leaf.Path, offset+leaf.Offset
		if path == "._" {
			leaf.Kind = ir.OpaqueLeaf
		}
		leaves = append(leaves, leaf)
	}
	return leaves
}

func (c twins) part(t reflect.Type, wide bool, field string) part {
	either := func(inRow, inBatch part) part {
		if wide {
			return inBatch
		}
		return inRow
	}
	leaf := func(kind ir.Kind, name string, size int) part {
		return part{name: name, size: size, leaves: []ir.Leaf{{Kind: kind}}, masks: kind == ir.MaskLeaf}
	}
	ref, isRef := reflect.New(t).Interface().(reference)
	isRef = isRef && isLeaf(t)
	switch {
	case t == reflect.TypeFor[Float]():
		return either(leaf(ir.FloatLeaf, "float32", ir.WordSize), leaf(ir.FloatLeaf, "Lanes", ir.LanesSize))
	case t == reflect.TypeFor[Opaque]():
		return either(leaf(ir.OpaqueLeaf, "uint32", ir.WordSize), leaf(ir.OpaqueLeaf, "[8]uint32", ir.LanesSize))
	case !wide && (isRef || t == reflect.TypeFor[Mask]()):
		refuse("field %s: only a batch can hold a Ref or a Mask", field)
	case t == reflect.TypeFor[Mask]():
		return leaf(ir.MaskLeaf, "uint8", 1)
	case isRef:
		row := c.of(ref.target(), false)
		if row.Size == 0 || row.Size%ir.ChunkSize != 0 {
			refuse("row %s has %d bytes, not a multiple of %d", row.Name, row.Size, ir.ChunkSize)
		}
		p := leaf(ir.RefLeaf, "[8]*"+row.Name, ir.RefSize)
		p.leaves[0].Target, p.uses = row, row
		return p
	case t.Kind() == reflect.Array && t.Len() > 0:
		e := c.part(t.Elem(), wide, field)
		p := part{name: fmt.Sprintf("[%d]%s", t.Len(), e.name), size: t.Len() * e.size, uses: e.uses, masks: e.masks}
		for i := range t.Len() {
			p.leaves = e.appendLeaves(p.leaves, fmt.Sprintf("[%d]", i), i*e.size)
		}
		return p
	case t.Kind() != reflect.Struct || t.NumField() == 0:
		refuse("field %s: kernels cannot hold a %s", field, t)
	}
	layout := c.of(t, wide)
	p := part{name: layout.Name, size: layout.Size, leaves: layout.Leaves, uses: layout}
	if t == reflect.TypeFor[Vec3]() || t == reflect.TypeFor[Quat]() {
		p.uses = nil // these twins are written by hand
		if !wide {
			p.name = "geom." + p.name
		}
	}
	return p
}

// isLeaf reports whether t is Float, Mask, Opaque or a Ref.
func isLeaf(t reflect.Type) bool {
	isRef := t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[*refSite]()
	return isRef || t == reflect.TypeFor[Float]() || t == reflect.TypeFor[Mask]() || t == reflect.TypeFor[Opaque]()
}

// leafValues lists the leaves of a value in the order of its layout's Leaves.
func leafValues(v reflect.Value) []reflect.Value {
	var leaves []reflect.Value
	switch {
	case isLeaf(v.Type()):
		leaves = append(leaves, v)
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			leaves = append(leaves, leafValues(v.Index(i))...)
		}
	default:
		for i := range v.NumField() {
			leaves = append(leaves, leafValues(v.Field(i))...)
		}
	}
	return leaves
}
