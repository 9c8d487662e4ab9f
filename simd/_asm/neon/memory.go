package neon

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/vector"
)

// target is the vector.Target of one function.
type target struct {
	pool      *vector.Pool
	arguments map[*ir.Param]int
	uniform   *ir.Param // the one that R0 points to during the setup
	cached    *ir.Row   // the one whose pointers are in rowRegisters
}

var rowRegisters = [4]string{"R6", "R7", "R8", "R9"}

func (t *target) Constant(bits uint32) vector.Address {
	return vector.Address{Base: "R3", Offset: t.pool.Offset([4]uint32{bits, bits, bits, bits})}
}

func (t *target) Field(p *ir.Place) vector.Address {
	return vector.Address{Base: batchRegisters[p.Param.Index], Offset: p.Offset}
}

func (t *target) Broadcast(b *vector.Block, p *ir.Place) *vector.Value {
	if t.uniform != p.Param {
		t.uniform = p.Param
		b.Text("MOVD %s+%d(FP), R0", p.Param.Name, t.arguments[p.Param])
	}
	return b.Define(vector.Instruction{Print: func(r int, _ []vector.Operand) string {
		return fmt.Sprintf("FMOVS %d(R0), F%d // %s%s\nVDUP V%[2]d.S[0], V%[2]d.S4", p.Offset, r, p.Param.Name, p.Path)
	}})
}

// StoreMask shifts four bits into the byte from above, so after both halves each is in its place.
func (t *target) StoreMask(b *vector.Block, mask *vector.Value, p *ir.Place) {
	weights := vector.In(vector.Address{Base: "R3", Offset: t.pool.Offset([4]uint32{16, 32, 64, 128})})
	bits := direct[ir.And].apply(b, mask, weights)
	b.Define(vector.Instruction{Sources: []*vector.Value{bits}, Print: func(r int, s []vector.Operand) string {
		return fmt.Sprintf("VADDV V%d.S4, V%d\nVMOV V%[2]d.S[0], R1", s[0].Register, r)
	}})
	at := t.Field(p)
	b.Text("SUB R5, %s, R0\nMOVBU %d(R0), R0\nORR R0>>4, R1, R1", at.Base, at.Offset)
	b.Text("SUB R5, %s, R0\nMOVB R1, %d(R0) // %s%s", at.Base, at.Offset, p.Param.Name, p.Path)
}

// loadPointers loads this half's four pointers of a Ref, given its batch's register plus R5 in R0.
func loadPointers(b *vector.Block, ref *ir.Place) {
	b.Text("ADD $%d, R0\nLDP (R0), (R6, R7)\nLDP 16(R0), (R8, R9)", ref.Offset)
}

func (t *target) chunk(b *vector.Block, c ir.Chunk, i int) vector.Address {
	if t.cached != c.Row {
		t.cached = c.Row
		b.Text("ADD R5, %s, R0", t.Field(c.Row.Ref).Base) // a pointer is twice as wide as a float
		loadPointers(b, c.Row.Ref)
	}
	return vector.Address{Base: rowRegisters[i], Offset: c.Offset}
}

func (t *target) LoadRows(b *vector.Block, c ir.Chunk, i int) *vector.Value {
	from := t.chunk(b, c, i)
	return b.Define(vector.Instruction{Print: func(r int, _ []vector.Operand) string { return load(r, from) }})
}

func (t *target) StoreRows(b *vector.Block, c ir.Chunk, i int, rows *vector.Value) {
	to := t.chunk(b, c, i)
	b.Do(vector.Instruction{Sources: []*vector.Value{rows}, Print: func(_ int, s []vector.Operand) string {
		return store(s[0].Register, to)
	}})
}

func (t *target) Prefetch(b *vector.Block, s ir.Step) {
	at, size := t.Field(s.Place), s.Place.Param.Layout.Size
	if s.Action == ir.PrefetchLine {
		b.Text("ADD $%d, %s, R0\nPRFM (R0), PLDL1KEEP", ir.PrefetchLead*size+at.Offset, at.Base) // never faults
		return
	}
	// Pointers are really loaded, so the last batch stands in for the one after it.
	b.Text("// Prefetch the next %s%s.", s.Place.Param.Name, s.Place.Path)
	b.Text("ADD R5, %s, R0\nADD $%d, R0, R1\nCMP $1, R4\nCSEL EQ, R0, R1, R0", at.Base, size)
	loadPointers(b, s.Place)
	t.cached = nil
	for _, register := range rowRegisters {
		for _, offset := range s.Offsets {
			b.Text("PRFM %d(%s), PLDL1KEEP", offset, register)
		}
	}
}
