package vector

import (
	"fmt"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Target is an instruction set. Its methods append to a block.
type Target interface {
	// Constant returns where a vector with the bits in every lane is.
	Constant(bits uint32) Address
	// Field returns where a field of the current batch is.
	Field(p *ir.Place) Address
	// Broadcast loads a field of a uniform into every lane.
	Broadcast(b *Block, p *ir.Place) *Value
	// Compute does a node's arithmetic.
	Compute(b *Block, n *ir.Node, args []*Value) *Value
	// StoreMask packs a mask into the bits of a byte.
	StoreMask(b *Block, mask *Value, p *ir.Place)
	// LoadRows loads a chunk of row i into each 128 bits of a vector; i is 0 to 3, plus 4 in the upper half.
	LoadRows(b *Block, c ir.Chunk, i int) *Value
	// StoreRows is the reverse of LoadRows.
	StoreRows(b *Block, c ir.Chunk, i int, rows *Value)
	// Pairs returns (x0 x1 y0 y1), or (x2 x3 y2 y3) if half is 1, in each 128 bits.
	Pairs(b *Block, x, y *Value, half int) *Value
	// Alternate returns (x0 x2 y0 y2), or (x1 x3 y1 y3) if odd is 1, in each 128 bits.
	Alternate(b *Block, x, y *Value, odd int) *Value
	// Prefetch does a PrefetchRows or PrefetchLine step.
	Prefetch(b *Block, s ir.Step)
}

// Code is the vector instructions of a kernel, without the loop around them.
type Code struct {
	Setup, Body string
	Scratch     int // bytes needed at Machine.Frame
}

// Lower prints a program for a target.
func Lower(p *ir.Program, t Target, m Machine) Code {
	// What the setup leaves for the body, it leaves in the first scratch slots.
	setup := lowering{Target: t, values: map[*ir.Node]*Value{}}
	body := lowering{Target: t, values: map[*ir.Node]*Value{}}
	needed, slots := usedBy(p.Steps), 0
	for _, n := range p.Setup {
		setup.compute(n)
		if needed[n] {
			slot := Address{m.Frame, slots * m.Width}
			setup.store(setup.values[n], slot, "")
			body.values[n] = In(slot)
			slots++
		}
	}
	for _, s := range p.Steps {
		body.step(s)
	}
	once, each := setup.allocate(m, slots), body.allocate(m, slots)
	return Code{indent(once.lines), indent(each.lines), max(once.slots, each.slots) * m.Width}
}

// LowerOnce prints a program whose body runs once. It has no setup: a uniform is loaded where it is first used.
func LowerOnce(p *ir.Program, t Target, m Machine) Code {
	body := lowering{Target: t, values: map[*ir.Node]*Value{}}
	for _, s := range p.Steps {
		body.step(s)
	}
	code := body.allocate(m, 0)
	return Code{Body: indent(code.lines), Scratch: code.slots * m.Width}
}

func usedBy(steps []ir.Step) map[*ir.Node]bool {
	used := map[*ir.Node]bool{}
	for _, s := range steps {
		nodes := append(s.Words[:], s.Node)
		if s.Action == ir.Compute {
			nodes = s.Node.Args
		}
		for _, n := range nodes {
			used[n] = true
		}
	}
	return used
}

func indent(lines []string) string {
	var out strings.Builder
	for _, group := range lines {
		for line := range strings.SplitSeq(group, "\n") {
			out.WriteString("\t" + line + "\n")
		}
	}
	return out.String()
}

type lowering struct {
	Target
	Block
	values map[*ir.Node]*Value
}

func (l *lowering) value(n *ir.Node) *Value {
	switch {
	case l.values[n] != nil:
	case n.Op == ir.Load && !n.Place.Param.IsUniform():
		l.values[n] = In(l.Field(n.Place))
	case n.Op == ir.Const || n.Op == ir.False:
		l.values[n] = In(l.Constant(n.Bits))
	default:
		l.compute(n)
	}
	return l.values[n]
}

func (l *lowering) compute(n *ir.Node) {
	if n.Op == ir.Load {
		l.values[n] = l.Broadcast(&l.Block, n.Place)
		return
	}
	var args []*Value
	for _, a := range n.Args {
		args = append(args, l.value(a))
	}
	l.values[n] = l.Compute(&l.Block, n, args)
}

func (l *lowering) step(s ir.Step) {
	switch s.Action {
	case ir.Compute:
		l.compute(s.Node)
	case ir.Store:
		if s.Place.Kind == ir.MaskLeaf {
			l.StoreMask(&l.Block, l.value(s.Node), s.Place)
		} else {
			l.store(l.value(s.Node), l.Field(s.Place), " // "+s.Place.Param.Name+s.Place.Path)
		}
	case ir.Gather:
		l.Text("// Gather %s.", describe(s.Chunk))
		rows := func(i int) *Value { return l.LoadRows(&l.Block, s.Chunk, i) }
		l.transpose(rows, s.Words, func(i int, v *Value) { l.values[s.Words[i]] = v })
	case ir.Scatter:
		l.Text("// Scatter %s.", describe(s.Chunk))
		words := func(i int) *Value { return l.value(s.Words[i]) }
		l.transpose(words, s.Words, func(i int, v *Value) { l.StoreRows(&l.Block, s.Chunk, i, v) })
	default:
		l.Prefetch(&l.Block, s)
	}
}

func describe(c ir.Chunk) string {
	ref := c.Row.Ref
	return fmt.Sprintf("bytes %d to %d of %s%s", c.Offset, c.Offset+ir.ChunkSize-1, ref.Param.Name, ref.Path)
}

// transpose flips the 4×4 matrices in four vectors, and yields the results that are wanted.
// It asks for each input as late as it can, to need few registers.
func (l *lowering) transpose(input func(i int) *Value, wanted [4]*ir.Node, yield func(i int, v *Value)) {
	var pairs [2][2]*Value
	for i := range 2 {
		x, y := input(2*i), input(2*i+1)
		for half := range 2 {
			if wanted[2*half] != nil || wanted[2*half+1] != nil {
				pairs[half][i] = l.Pairs(&l.Block, x, y, half)
			}
		}
	}
	for i, n := range wanted {
		if n != nil {
			yield(i, l.Alternate(&l.Block, pairs[i/2][0], pairs[i/2][1], i%2))
		}
	}
}

// Arguments returns each parameter's offset in a call's frame, and the size of them all.
func Arguments(g *ir.Graph) (offsets map[*ir.Param]int, size int) {
	offsets = map[*ir.Param]int{}
	for _, p := range g.Params {
		offsets[p] = size
		size += 8
		if !p.IsUniform() && !g.Direct {
			size += 16 // a slice's length and capacity
		}
	}
	return offsets, size
}
