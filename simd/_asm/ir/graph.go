package ir

// Op is what a node computes in each lane.
type Op uint8

// The operations. Those from Less on yield masks.
const (
	Load  Op = iota // the float at Place
	Const           // the float with Bits
	Add
	Sub
	Mul
	Div
	Min // a < b ? a : b
	Max // a > b ? a : b
	Neg
	Abs
	Sqrt
	Select // mask ? a : b
	Less
	LessEq
	Eq
	False
	And
	Or
	AndNot // a and not b
	Not
)

// Commutes reports whether swapping the operands changes at most a NaN's payload.
func (op Op) Commutes() bool {
	return op == Add || op == Mul || op == Eq || op == And || op == Or
}

// Node is one SSA value.
type Node struct {
	Op    Op
	Args  []*Node
	Bits  uint32 // of a Const
	Place *Place // of a Load

	// Clock counts the nodes of one kernel and is handed from operand to result.
	// Time is its reading when this node was made. Constants have neither.
	Clock *int
	Time  int
}

// New returns the node op(args...), stamped with the time if any operand knows it.
func New(op Op, args ...*Node) *Node {
	n := &Node{Op: op, Args: args}
	for _, a := range args {
		if a.Clock != nil {
			*a.Clock++
			n.Clock, n.Time = a.Clock, *a.Clock
			break
		}
	}
	return n
}

// Param is a parameter of a kernel: a slice of batches, or a pointer to one uniform row.
type Param struct {
	Name   string
	Layout *Layout
	Index  int // among the batch parameters; -1 for a uniform
}

// IsUniform reports whether the parameter is the same for every lane and iteration.
func (p *Param) IsUniform() bool { return p.Index < 0 }

// Place is a leaf of a parameter or, if Row is set, of a gathered row.
type Place struct {
	Leaf
	Param *Param
	Row   *Row
}

// Row stands for the eight rows behind one Ref of a batch.
type Row struct {
	Ref   *Place
	Words []*Node // the Load of every four bytes, opaque and blank ones too
}

// Output is a value that the kernel stores.
type Output struct {
	Place *Place
	Value *Node
}

// Hint asks to prefetch the next iteration's rows once the nodes up to Time are computed.
type Hint struct {
	Row  *Row
	Time int
}

// Graph is a kernel as it was written.
type Graph struct {
	Name, Group, Doc string
	Params           []*Param
	Outputs          []Output
	Hints            []Hint
	PrefetchBatches  bool
	// Direct is set if each batch parameter is a pointer to one batch.
	Direct bool
}

// Batches returns the batch parameters in order.
func (g *Graph) Batches() []*Param {
	var batches []*Param
	for _, p := range g.Params {
		if !p.IsUniform() {
			batches = append(batches, p)
		}
	}
	return batches
}
