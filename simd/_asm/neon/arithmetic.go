package neon

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/vector"
)

// encoding is a vector instruction with all its register fields zero.
// Go's assembler knows no NEON float arithmetic, so these are printed as words.
type encoding struct {
	mnemonic, arrangement string
	bits                  uint32
}

var direct = map[ir.Op]encoding{
	ir.Add:    {"fadd", "4s", 0x4e20d400},
	ir.Sub:    {"fsub", "4s", 0x4ea0d400},
	ir.Mul:    {"fmul", "4s", 0x6e20dc00},
	ir.Div:    {"fdiv", "4s", 0x6e20fc00},
	ir.Neg:    {"fneg", "4s", 0x6ea0f800},
	ir.Abs:    {"fabs", "4s", 0x4ea0f800},
	ir.Sqrt:   {"fsqrt", "4s", 0x6ea1f800},
	ir.Eq:     {"fcmeq", "4s", 0x4e20e400},
	ir.And:    {"and", "16b", 0x4e201c00},
	ir.Or:     {"orr", "16b", 0x4ea01c00},
	ir.AndNot: {"bic", "16b", 0x4e601c00},
	ir.Not:    {"mvn", "16b", 0x6e205800},
}

var (
	greater       = encoding{"fcmgt", "4s", 0x6ea0e400}
	greaterEq     = encoding{"fcmge", "4s", 0x6e20e400}
	selectBits    = encoding{"bsl", "16b", 0x6e601c00}
	insertIfTrue  = encoding{"bit", "16b", 0x6ea01c00}
	insertIfFalse = encoding{"bif", "16b", 0x6ee01c00}
	pairs         = [2]encoding{{"zip1", "2d", 0x4ec03800}, {"zip2", "2d", 0x4ec07800}}
	alternate     = [2]encoding{{"uzp1", "4s", 0x4e801800}, {"uzp2", "4s", 0x4e805800}}
)

// word prints the instruction, with a comment in Arm's syntax.
func (e encoding) word(result int, sources ...vector.Operand) string {
	bits, text := e.bits|uint32(result), fmt.Sprintf("%s v%d.%s", e.mnemonic, result, e.arrangement)
	for i, s := range sources {
		bits |= uint32(s.Register) << []int{5, 16}[i]
		text += fmt.Sprintf(", v%d.%s", s.Register, e.arrangement)
	}
	return fmt.Sprintf("WORD $0x%08x // %s", bits, text)
}

func (e encoding) apply(b *vector.Block, sources ...*vector.Value) *vector.Value {
	return b.Define(vector.Instruction{Sources: sources, Print: func(r int, s []vector.Operand) string {
		return e.word(r, s...)
	}})
}

func (t *target) Compute(b *vector.Block, n *ir.Node, args []*vector.Value) *vector.Value {
	switch n.Op {
	case ir.Less:
		return greater.apply(b, args[1], args[0])
	case ir.LessEq:
		return greaterEq.apply(b, args[1], args[0])
	case ir.Min: // FMIN and FMAX treat zeros and NaN differently from x86
		return choose(b, greater.apply(b, args[1], args[0]), args[0], args[1])
	case ir.Max:
		return choose(b, greater.apply(b, args[0], args[1]), args[0], args[1])
	case ir.Select:
		return choose(b, args[0], args[1], args[2])
	}
	return direct[n.Op].apply(b, args...)
}

// choose selects by a mask. Each of the three instructions for that overwrites a different source.
func choose(b *vector.Block, mask, ifTrue, ifFalse *vector.Value) *vector.Value {
	sources := []*vector.Value{mask, ifTrue, ifFalse}
	return b.Define(vector.Instruction{Sources: sources, Print: func(r int, s []vector.Operand) string {
		mask, ifTrue, ifFalse := s[0], s[1], s[2]
		switch r {
		case mask.Register:
			return selectBits.word(r, ifTrue, ifFalse)
		case ifTrue.Register:
			return insertIfFalse.word(r, ifFalse, mask)
		case ifFalse.Register:
			return insertIfTrue.word(r, ifTrue, mask)
		}
		return fmt.Sprintf("VMOV V%d.B16, V%d.B16\n", mask.Register, r) + selectBits.word(r, ifTrue, ifFalse)
	}})
}

func (t *target) Pairs(b *vector.Block, x, y *vector.Value, half int) *vector.Value {
	return pairs[half].apply(b, x, y)
}

func (t *target) Alternate(b *vector.Block, x, y *vector.Value, odd int) *vector.Value {
	return alternate[odd].apply(b, x, y)
}
