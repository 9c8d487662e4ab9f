package avx2

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/vector"
)

// target is the vector.Target of one function.
type target struct {
	pool      *vector.Pool
	arguments map[*ir.Param]int
	uniform   *ir.Param          // the one that AX points to
	pointers  []string           // the registers for row pointers
	cached    map[string]pointer // what they hold
}

// pointer is one lane of a Ref.
type pointer struct {
	row  *ir.Row
	lane int
}

func (t *target) Constant(bits uint32) vector.Address {
	return vector.Address{Base: vector.PoolSymbol, Offset: t.pool.Offset([4]uint32{bits, bits, bits, bits})}
}

func (t *target) Field(p *ir.Place) vector.Address {
	return vector.Address{Base: general[p.Param.Index], Offset: p.Offset}
}

func (t *target) Broadcast(b *vector.Block, p *ir.Place) *vector.Value {
	if t.uniform != p.Param {
		t.uniform = p.Param
		b.Text("MOVQ %s+%d(FP), AX", p.Param.Name, t.arguments[p.Param])
	}
	return b.Define(vector.Instruction{Print: func(r int, _ []vector.Operand) string {
		return fmt.Sprintf("VBROADCASTSS %d(AX), Y%d // %s%s", p.Offset, r, p.Param.Name, p.Path)
	}})
}

func (t *target) StoreMask(b *vector.Block, mask *vector.Value, p *ir.Place) {
	t.uniform = nil
	b.Do(vector.Instruction{Sources: []*vector.Value{mask}, Print: func(_ int, s []vector.Operand) string {
		return fmt.Sprintf("VMOVMSKPS %s, AX\nMOVB AX, %s // %s%s", operand(s[0]), address(t.Field(p)), p.Param.Name, p.Path)
	}})
}

// chunk returns the address of a chunk in one lane's row, and a line that must come first if the pointer is not cached.
func (t *target) chunk(c ir.Chunk, lane int) (load, at string) {
	register := t.pointers[lane%len(t.pointers)]
	if p := (pointer{c.Row, lane}); t.cached[register] != p {
		t.cached[register] = p
		ref := t.Field(c.Row.Ref)
		load = fmt.Sprintf("MOVQ %d(%s), %s\n", ref.Offset+8*lane, ref.Base, register)
	}
	return load, fmt.Sprintf("%d(%s)", c.Offset, register)
}

// LoadRows inserts the upper half from memory, which needs no shuffle port.
func (t *target) LoadRows(b *vector.Block, c ir.Chunk, i int) *vector.Value {
	loadLow, low := t.chunk(c, i)
	loadHigh, high := t.chunk(c, i+4)
	return b.Define(vector.Instruction{Print: func(r int, _ []vector.Operand) string {
		return fmt.Sprintf("%sVMOVUPS %s, X%d\n%sVINSERTF128 $1, %s, Y%[3]d, Y%[3]d", loadLow, low, r, loadHigh, high)
	}})
}

func (t *target) StoreRows(b *vector.Block, c ir.Chunk, i int, rows *vector.Value) {
	loadLow, low := t.chunk(c, i)
	loadHigh, high := t.chunk(c, i+4)
	b.Do(vector.Instruction{Sources: []*vector.Value{rows}, Print: func(_ int, s []vector.Operand) string {
		r := s[0].Register
		return fmt.Sprintf("%sVMOVUPS X%d, %s\n%sVEXTRACTF128 $1, Y%d, %s", loadLow, r, low, loadHigh, r, high)
	}})
}

func (t *target) Prefetch(b *vector.Block, s ir.Step) {
	at, size := t.Field(s.Place), s.Place.Param.Layout.Size
	if s.Action == ir.PrefetchLine {
		b.Text("PREFETCHT0 %d(%s)", ir.PrefetchLead*size+at.Offset, at.Base) // past the slice it is harmless: a prefetch never faults
		return
	}
	// Pointers are really loaded, so the last batch stands in for the one after it.
	b.Text("// Prefetch the next %s%s.", s.Place.Param.Name, s.Place.Path)
	b.Text("LEAQ %d(%s), AX\nCMPQ 0(SP), $1\nCMOVQEQ %[2]s, AX", size, at.Base)
	register := t.pointers[len(t.pointers)-1]
	delete(t.cached, register)
	for lane := range 8 {
		b.Text("MOVQ %d(AX), %s", at.Offset+8*lane, register)
		for _, offset := range s.Offsets {
			b.Text("PREFETCHT0 %d(%s)", offset, register)
		}
	}
}
