package avx2

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/vector"
)

const signBit = 1 << 31

// mnemonics gives, for each operation on (a, b), its instruction and the one
// that computes the same from (b, a), if there is one. Only the second operand
// can be in memory. The comparisons are the ordered, quiet ones.
var mnemonics = map[ir.Op][2]string{
	ir.Add:    {"VADDPS", "VADDPS"},
	ir.Sub:    {"VSUBPS"},
	ir.Mul:    {"VMULPS", "VMULPS"},
	ir.Div:    {"VDIVPS"},
	ir.Min:    {"VMINPS"},
	ir.Max:    {"VMAXPS"},
	ir.Less:   {"VCMPPS $0x11,", "VCMPPS $0x1e,"},
	ir.LessEq: {"VCMPPS $0x12,", "VCMPPS $0x1d,"},
	ir.Eq:     {"VCMPPS $0x00,", "VCMPPS $0x00,"},
	ir.And:    {"VANDPS", "VANDPS"},
	ir.Or:     {"VORPS", "VORPS"},
}

var (
	xor    = [2]string{"VXORPS", "VXORPS"}
	notAnd = [2]string{"VANDNPS"} // not a, and b
)

func (t *target) Compute(b *vector.Block, n *ir.Node, args []*vector.Value) *vector.Value {
	switch n.Op {
	case ir.Neg:
		return binary(b, xor, args[0], vector.In(t.Constant(signBit)))
	case ir.Abs:
		return binary(b, mnemonics[ir.And], args[0], vector.In(t.Constant(signBit-1)))
	case ir.Not:
		return binary(b, xor, args[0], vector.In(t.Constant(1<<32-1)))
	case ir.AndNot:
		return binary(b, notAnd, args[1], args[0])
	case ir.Sqrt:
		return b.Define(vector.Instruction{Sources: args, Foldable: []int{0}, Print: func(r int, s []vector.Operand) string {
			return fmt.Sprintf("VSQRTPS %s, Y%d", operand(s[0]), r)
		}})
	case ir.Select:
		return choose(b, n, args)
	}
	return binary(b, mnemonics[n.Op], args[0], args[1])
}

// choose selects by a mask. Against zero that is one micro-operation, where a blend is two on Intel.
func choose(b *vector.Block, n *ir.Node, args []*vector.Value) *vector.Value {
	isZero := func(n *ir.Node) bool { return n.Op == ir.Const && n.Bits == 0 }
	switch {
	case isZero(n.Args[2]):
		return binary(b, mnemonics[ir.And], args[0], args[1])
	case isZero(n.Args[1]):
		return binary(b, notAnd, args[0], args[2])
	}
	return b.Define(vector.Instruction{Sources: args, Foldable: []int{1}, Print: func(r int, s []vector.Operand) string {
		return fmt.Sprintf("VBLENDVPS %s, %s, %s, Y%d", operand(s[0]), operand(s[1]), operand(s[2]), r)
	}})
}

func binary(b *vector.Block, mnemonic [2]string, x, y *vector.Value) *vector.Value {
	in := vector.Instruction{Sources: []*vector.Value{x, y}, Foldable: []int{1}}
	if mnemonic[1] != "" {
		in.Foldable = []int{1, 0}
	}
	in.Print = func(r int, s []vector.Operand) string {
		if s[0].InMemory() {
			return fmt.Sprintf("%s %s, %s, Y%d", mnemonic[1], operand(s[0]), operand(s[1]), r)
		}
		return fmt.Sprintf("%s %s, %s, Y%d", mnemonic[0], operand(s[1]), operand(s[0]), r)
	}
	return b.Define(in)
}

// Pairs uses VSHUFPS, which has two ports on Ice Lake where the unpacks have one.
func (t *target) Pairs(b *vector.Block, x, y *vector.Value, half int) *vector.Value {
	return binary(b, [2]string{[]string{"VSHUFPS $0x44,", "VSHUFPS $0xee,"}[half]}, x, y)
}

func (t *target) Alternate(b *vector.Block, x, y *vector.Value, odd int) *vector.Value {
	return binary(b, [2]string{[]string{"VSHUFPS $0x88,", "VSHUFPS $0xdd,"}[odd]}, x, y)
}

func operand(o vector.Operand) string {
	if o.InMemory() {
		return address(o.Address)
	}
	return fmt.Sprintf("Y%d", o.Register)
}
