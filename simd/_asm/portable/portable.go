// Package portable prints kernels as plain Go that runs one lane after another.
package portable

import (
	"fmt"
	"math"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/declare"
	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Suffix ends the names of the functions.
const Suffix = declare.PortableSuffix

// statements gives the Go for each operation; %[1]s is the result and the rest are operands.
// The conversions stop the compiler from fusing a product, or a quotient that
// it turns into one, with a later sum.
var statements = map[ir.Op]string{
	ir.Add:    "%s := %s + %s",
	ir.Sub:    "%s := %s - %s",
	ir.Mul:    "%s := float32(%s * %s)",
	ir.Div:    "%s := float32(%s / %s)",
	ir.Min:    "%[1]s := %[3]s\nif %[2]s < %[3]s { %[1]s = %[2]s }",
	ir.Max:    "%[1]s := %[3]s\nif %[2]s > %[3]s { %[1]s = %[2]s }",
	ir.Neg:    "%s := -%s",
	ir.Abs:    "%s := math.Float32frombits(math.Float32bits(%s) &^ (1 << 31))",
	ir.Sqrt:   "%s := float32(math.Sqrt(float64(%s)))",
	ir.Select: "%[1]s := %[4]s\nif %[2]s { %[1]s = %[3]s }",
	ir.Less:   "%s := %s < %s",
	ir.LessEq: "%s := %s <= %s",
	ir.Eq:     "%s := %s == %s",
	ir.False:  "%s := false",
	ir.And:    "%s := %s && %s",
	ir.Or:     "%s := %s || %s",
	ir.AndNot: "%s := %s && !%s",
	ir.Not:    "%s := !%s",
}

// File returns the Go source of the programs, which are all direct or all not. It is not yet formatted.
func File(programs []*ir.Program) string {
	var out strings.Builder
	for _, p := range programs {
		f := function{Program: p, out: &out, names: map[*ir.Node]string{}, rows: map[*ir.Row]string{}}
		f.print()
	}
	name, imports := "simd", fmt.Sprintf("%q", declare.KernelPackage)
	if programs[0].Direct {
		name, imports = "kernel", ""
	}
	if strings.Contains(out.String(), ":= math.") || strings.Contains(out.String(), "(math.") {
		imports = "\"math\"\n\n" + imports
	}
	if imports != "" {
		imports = "import (\n" + imports + "\n)\n\n"
	}
	return fmt.Sprintf("%spackage %s\n\n%s%s", declare.Header, name, imports, &out)
}

type function struct {
	*ir.Program
	out   *strings.Builder
	names map[*ir.Node]string
	rows  map[*ir.Row]string
	loads map[*ir.Place]*ir.Node // those that are read
}

func (f *function) line(format string, args ...any) { fmt.Fprintf(f.out, format+"\n", args...) }

func (f *function) print() {
	f.loads = map[*ir.Place]*ir.Node{}
	touched := map[*ir.Param]bool{}
	for n := range f.Reads {
		if n.Op == ir.Load {
			f.loads[n.Place], touched[n.Place.Param] = n, true
		}
	}
	for _, s := range f.Steps {
		for _, o := range writes(s) {
			touched[o.Place.Param] = true
		}
	}

	if f.Direct {
		f.printDirect(touched)
		return
	}
	f.line("func %s(%s) {", declare.Symbol(f.Graph, Suffix), declare.Parameters(f.Graph, "kernel."))
	batches := f.Batches()
	for _, b := range batches[1:] {
		f.line("%s = %[1]s[:len(%s)]", b.Name, batches[0].Name)
	}
	f.line("if len(%s) == 0 { return }", batches[0].Name)
	for _, n := range f.Setup {
		f.value(n)
	}
	f.line("for batchIndex := range %s {", batches[0].Name)
	for _, b := range batches {
		if touched[b] {
			f.line("batch%d := &%s[batchIndex]", b.Index, b.Name)
		}
	}
	f.printLanes("kernel.Width")
	f.line("}\n}\n")
}

func (f *function) printDirect(touched map[*ir.Param]bool) {
	f.line("// %s%s is [%[1]s] in plain Go.", f.Name, Suffix)
	f.line("func %s%s(%s) {", f.Name, Suffix, declare.DirectParameters(f.Graph))
	for _, n := range f.Setup {
		f.value(n)
	}
	for _, b := range f.Batches() {
		if touched[b] {
			f.line("batch%d := %s", b.Index, b.Name)
		}
	}
	f.printLanes("Width")
	f.line("}\n")
}

func (f *function) printLanes(width string) {
	f.line("for laneIndex := range %s {", width)
	for _, s := range f.Steps {
		if s.Action == ir.Compute {
			f.value(s.Node)
		}
		for _, o := range writes(s) {
			f.store(o)
		}
	}
	f.line("}")
}

// writes returns what a step stores, without the words that a scatter only preserves.
func writes(s ir.Step) []ir.Output {
	var outputs []ir.Output
	switch s.Action {
	case ir.Store:
		outputs = append(outputs, ir.Output{Place: s.Place, Value: s.Node})
	case ir.Scatter:
		for i, old := range s.Chunk.Loads() {
			if s.Words[i] != old {
				outputs = append(outputs, ir.Output{Place: old.Place, Value: s.Words[i]})
			}
		}
	}
	return outputs
}

// value returns the variable that holds n, declaring it on first use.
func (f *function) value(n *ir.Node) string {
	if name, ok := f.names[n]; ok {
		return name
	}
	operands := []any{nil}
	for _, a := range n.Args {
		operands = append(operands, f.value(a))
	}
	name := fmt.Sprintf("v%d", len(f.names))
	f.names[n], operands[0] = name, name
	switch n.Op {
	case ir.Load:
		f.line("%s := %s", name, f.place(n.Place))
	case ir.Const:
		f.line("%s := %s", name, constant(n.Bits))
	default:
		f.line(statements[n.Op], operands...)
	}
	return name
}

func (f *function) store(o ir.Output) {
	value := f.value(o.Value)
	if old := f.loads[o.Place]; old != nil {
		f.value(old) // a later step may still want it
	}
	if o.Place.Kind == ir.MaskLeaf {
		f.line("%s &^= 1 << laneIndex\nif %s { %[1]s |= 1 << laneIndex }", f.place(o.Place), value)
	} else {
		f.line("%s = %s", f.place(o.Place), value)
	}
}

func (f *function) place(p *ir.Place) string {
	switch {
	case p.Param.IsUniform():
		return p.Param.Name + p.Path
	case p.Row != nil:
		if f.rows[p.Row] == "" {
			name := fmt.Sprintf("row%d", len(f.rows))
			f.rows[p.Row] = name
			f.line("%s := %s", name, f.place(p.Row.Ref))
		}
		return f.rows[p.Row] + p.Path
	case p.Kind == ir.MaskLeaf:
		return fmt.Sprintf("batch%d%s", p.Param.Index, p.Path)
	}
	return fmt.Sprintf("batch%d%s[laneIndex]", p.Param.Index, p.Path)
}

// constant prints a float; Go has no literal for negative zero, infinity or NaN.
func constant(bits uint32) string {
	x := math.Float32frombits(bits)
	if bits == 1<<31 || math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return fmt.Sprintf("math.Float32frombits(%#x)", bits)
	}
	return fmt.Sprintf("float32(%v)", x)
}
