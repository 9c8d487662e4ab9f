package lanes

import (
	"math"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Float is a float32 in each lane. The zero Float is the constant 0.
// Every operation rounds once, as IEEE 754 says.
type Float struct{ n *ir.Node }

// Const returns x in every lane.
func Const(x float32) Float { return Float{&ir.Node{Op: ir.Const, Bits: math.Float32bits(x)}} }

func (a Float) node() *ir.Node {
	if a.n == nil {
		return ir.New(ir.Const)
	}
	return a.n
}

// Add returns a + b.
func (a Float) Add(b Float) Float { return Float{ir.New(ir.Add, a.node(), b.node())} }

// Sub returns a - b.
func (a Float) Sub(b Float) Float { return Float{ir.New(ir.Sub, a.node(), b.node())} }

// Mul returns a * b.
func (a Float) Mul(b Float) Float { return Float{ir.New(ir.Mul, a.node(), b.node())} }

// Div returns a / b.
func (a Float) Div(b Float) Float { return Float{ir.New(ir.Div, a.node(), b.node())} }

// Min returns a where a < b, and b elsewhere (so b if either is NaN).
func (a Float) Min(b Float) Float { return Float{ir.New(ir.Min, a.node(), b.node())} }

// Max returns a where a > b, and b elsewhere (so b if either is NaN).
func (a Float) Max(b Float) Float { return Float{ir.New(ir.Max, a.node(), b.node())} }

// Neg returns a with its sign flipped.
func (a Float) Neg() Float { return Float{ir.New(ir.Neg, a.node())} }

// Abs returns a with its sign cleared.
func (a Float) Abs() Float { return Float{ir.New(ir.Abs, a.node())} }

// Sqrt returns the square root of a.
func (a Float) Sqrt() Float { return Float{ir.New(ir.Sqrt, a.node())} }

// Less returns where a < b.
func (a Float) Less(b Float) Mask { return Mask{ir.New(ir.Less, a.node(), b.node())} }

// LessEq returns where a <= b.
func (a Float) LessEq(b Float) Mask { return Mask{ir.New(ir.LessEq, a.node(), b.node())} }

// Eq returns where a == b.
func (a Float) Eq(b Float) Mask { return Mask{ir.New(ir.Eq, a.node(), b.node())} }

// Greater returns where a > b.
func (a Float) Greater(b Float) Mask { return b.Less(a) }

// GreaterEq returns where a >= b.
func (a Float) GreaterEq(b Float) Mask { return b.LessEq(a) }

// Mask is a truth value in each lane. The zero Mask is false.
type Mask struct{ n *ir.Node }

func (m Mask) node() *ir.Node {
	if m.n == nil {
		return ir.New(ir.False)
	}
	return m.n
}

// And returns where both m and n hold.
func (m Mask) And(n Mask) Mask { return Mask{ir.New(ir.And, m.node(), n.node())} }

// Or returns where m or n holds.
func (m Mask) Or(n Mask) Mask { return Mask{ir.New(ir.Or, m.node(), n.node())} }

// AndNot returns where m holds and n does not.
func (m Mask) AndNot(n Mask) Mask { return Mask{ir.New(ir.AndNot, m.node(), n.node())} }

// Not returns where m does not hold.
func (m Mask) Not() Mask { return Mask{ir.New(ir.Not, m.node())} }

// Select returns ifTrue where m holds, and ifFalse elsewhere.
func (m Mask) Select(ifTrue, ifFalse Float) Float {
	return Float{ir.New(ir.Select, m.node(), ifTrue.node(), ifFalse.node())}
}
