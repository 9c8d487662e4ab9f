package simd

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// interpret runs a kernel's graph as it was written, before any simplifying or
// scheduling. It finds fields by name rather than by offset, and stores nothing
// until every result is known.
func interpret(g *ir.Graph, m memory) {
	arguments := map[*ir.Param]reflect.Value{}
	for i, p := range g.Params {
		arguments[p] = m[i]
	}
	var stores []func()
	for item := range arguments[g.Batches()[0]].Len() * kernel.Width {
		l := lane{arguments, item / kernel.Width, item % kernel.Width, map[*ir.Node]float32{}}
		for _, o := range g.Outputs {
			to, x := l.find(o.Place), l.value(o.Value)
			stores = append(stores, func() {
				if o.Place.Kind == ir.MaskLeaf {
					to.SetUint(to.Uint()&^(1<<l.index) | uint64(x)<<l.index)
				} else {
					to.SetFloat(float64(x))
				}
			})
		}
	}
	for _, store := range stores {
		store()
	}
}

type lane struct {
	arguments    map[*ir.Param]reflect.Value
	batch, index int
	values       map[*ir.Node]float32 // masks are 0 or 1
}

func (l lane) find(p *ir.Place) reflect.Value {
	switch {
	case p.Row != nil:
		return follow(l.find(p.Row.Ref).Elem(), p.Path)
	case p.Param.IsUniform():
		return follow(l.arguments[p.Param].Elem(), p.Path)
	}
	field := follow(l.arguments[p.Param].Index(l.batch), p.Path)
	if p.Kind == ir.MaskLeaf {
		return field
	}
	return field.Index(l.index)
}

func follow(v reflect.Value, path string) reflect.Value {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		if v.Kind() == reflect.Struct {
			v = v.FieldByName(step)
		} else {
			i, _ := strconv.Atoi(step)
			v = v.Index(i)
		}
	}
	return v
}

func (l lane) value(n *ir.Node) float32 {
	x, known := l.values[n]
	if !known {
		x = float32(l.compute(n))
		l.values[n] = x
	}
	return x
}

// compute works in float64, which has enough digits for one operation to round to the right float32.
func (l lane) compute(n *ir.Node) float64 {
	var args [3]float64
	for i, arg := range n.Args {
		args[i] = float64(l.value(arg))
	}
	a, b, c := args[0], args[1], args[2]
	pick := func(condition bool, x, y float64) float64 {
		if condition {
			return x
		}
		return y
	}
	switch n.Op {
	case ir.Load:
		return l.find(n.Place).Float()
	case ir.Const:
		return float64(math.Float32frombits(n.Bits))
	}
	return [...]float64{
		ir.Add: a + b, ir.Sub: a - b, ir.Mul: a * b, ir.Div: a / b,
		ir.Min: pick(a < b, a, b), ir.Max: pick(a > b, a, b),
		ir.Neg: -a, ir.Abs: math.Abs(a), ir.Sqrt: math.Sqrt(a), ir.Select: pick(a == 1, b, c),
		ir.Less: pick(a < b, 1, 0), ir.LessEq: pick(a <= b, 1, 0), ir.Eq: pick(a == b, 1, 0),
		ir.False: 0, ir.And: min(a, b), ir.Or: max(a, b), ir.AndNot: min(a, 1-b), ir.Not: 1 - a,
	}[n.Op]
}
