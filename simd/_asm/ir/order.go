package ir

import "slices"

// A rough model of a processor, in issue slots. The values were found by timing the kernels.
const (
	slotsPerCycle = 3
	// reach is how many nodes ahead of its turn one may be taken. More spills more.
	reach = 300
	// hidden is the wait that the processor's own reordering covers.
	hidden = 15 * slotsPerCycle
)

func latency(n *Node) int {
	switch n.Op {
	case Div:
		return 12 * slotsPerCycle
	case Sqrt:
		return 15 * slotsPerCycle
	case Add, Sub, Mul:
		return 3 * slotsPerCycle
	}
	return slotsPerCycle
}

// fillStalls is a list scheduler. It keeps the nodes' order, except that it moves later work into the
// waits for results.
func fillStalls(nodes []*Node) (order []*Node) {
	waiting, done := map[*Node]bool{}, map[*Node]int{}
	for _, n := range nodes {
		waiting[n] = true
	}
	operandsDone := func(n *Node) (at int) {
		for _, a := range n.Args {
			at = max(at, done[a])
		}
		return at
	}

	rest := slices.Clone(nodes)
	for now := 0; len(rest) > 0; now++ {
		best, soonest := -1, 0
		for i, n := range rest[:min(reach, len(rest))] {
			if slices.ContainsFunc(n.Args, func(a *Node) bool { return waiting[a] }) {
				continue
			}
			start := max(now, operandsDone(n)-hidden)
			if best < 0 || start < soonest {
				best, soonest = i, start
			}
		}
		n := rest[best]
		now = soonest
		done[n], waiting[n] = max(now, operandsDone(n))+latency(n), false
		order, rest = append(order, n), slices.Delete(rest, best, best+1)
	}
	return order
}
