package ir

import (
	"cmp"
	"slices"
)

// simplifier maps nodes as written to a set without common subexpressions.
type simplifier struct {
	result map[*Node]*Node
	known  map[expression]*Node
	nodes  []*Node // the results, in the order written
}

type expression struct {
	op   Op
	args [3]*Node
	bits uint32
}

// simplify returns the graph's outputs over shared nodes, and the nodes that they need in the order written.
func simplify(g *Graph) ([]Output, []*Node) {
	s := simplifier{result: map[*Node]*Node{}, known: map[expression]*Node{}}
	written, _ := reachable(g.Outputs)
	slices.SortStableFunc(written, func(a, b *Node) int { return cmp.Compare(a.Time, b.Time) })
	for _, n := range written {
		s.share(n)
	}
	outputs := slices.Clone(g.Outputs)
	for i := range outputs {
		outputs[i].Value = s.share(outputs[i].Value)
	}
	_, live := reachable(outputs)
	return outputs, slices.DeleteFunc(s.nodes, func(n *Node) bool { return !live[n] })
}

// reachable lists the nodes that the outputs depend on, operands first.
func reachable(outputs []Output) (nodes []*Node, seen map[*Node]bool) {
	seen = map[*Node]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, a := range n.Args {
			visit(a)
		}
		nodes = append(nodes, n)
	}
	for _, o := range outputs {
		visit(o.Value)
	}
	return nodes, seen
}

func (s *simplifier) share(n *Node) *Node {
	if s.result[n] == nil {
		s.result[n] = s.lookUp(n)
	}
	return s.result[n]
}

func (s *simplifier) lookUp(n *Node) *Node {
	if n.Op == Load {
		s.nodes = append(s.nodes, n)
		return n
	}
	e := expression{op: n.Op, bits: n.Bits}
	for i, a := range n.Args {
		e.args[i] = s.share(a)
	}
	// Only masks are rewritten: no float identity holds for both zeros, infinity and NaN.
	switch a, b, c := e.args[0], e.args[1], e.args[2]; {
	case (e.op == And || e.op == Or) && a == b, e.op == Or && b.Op == False:
		return a
	case e.op == Or && a.Op == False:
		return b
	case e.op == Not && a.Op == Not:
		return a.Args[0]
	case e.op == And && b.Op == Not:
		e.op, e.args[1] = AndNot, b.Args[0]
	case e.op == Select && a.Op == Not:
		e.args = [3]*Node{a.Args[0], c, b}
	}
	if same := s.known[e]; same != nil {
		return same
	}
	shared := &Node{Op: e.op, Args: slices.Clone(e.args[:len(n.Args)]), Bits: n.Bits, Time: n.Time}
	s.nodes = append(s.nodes, shared)
	s.known[e] = shared
	if e.op.Commutes() {
		e.args[0], e.args[1] = e.args[1], e.args[0]
		s.known[e] = shared
	}
	return shared
}
