package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/ldl"
)

// axis is the drives of one free direction. The limit shares a node with other rows. The spring,
// the motor and friction have one to themselves, if the joint has any of them.
type axis []drive

const (
	limitDrive = iota
	springDrive
	motorDrive
	frictionDrive
)

// IsDriven reports whether a free direction has a spring, a motor or friction.
func IsDriven(def *kernel.JointDrive) bool {
	return def.Spring.Scale > 0 || def.MotorForce > 0 || def.Friction > 0
}

// withAxis adds what a free direction takes beside the row of its limit.
func (s shape) withAxis(def *kernel.JointDrive) shape {
	if IsDriven(def) {
		return shape{s.nodes + 1, s.drives + 4}
	}
	return shape{s.nodes, s.drives + 1}
}

func (x axis) driven() bool { return len(x) > 1 }

// loadLimit starts a step for the limit, on a row of a node.
func (x axis) loadLimit(n *node, row int, def *kernel.JointDrive, stored *kernel.FreeMultipliers) {
	x[limitDrive].start(n, row)
	x[limitDrive].startLimit(float64(stored.Limit), def.Lower == def.Upper)
}

// loadDrives starts a step for the others. locked are the joint's other nodes.
func (x axis) loadDrives(n *node, locked []node, def *kernel.JointDrive, stored *kernel.FreeMultipliers) {
	for i := range 3 {
		x[springDrive+i].start(n, i)
	}
	x[springDrive].setCapped(0, 0)
	if def.Spring.Scale > 0 {
		x[springDrive].setCapped(float64(stored.Spring.X), float64(def.SpringForce))
		n.compliance.X = float64(freeMobility(n, locked)[0].X*springCompliance(def)) + float64(def.SpringCompliance)
	}
	x[motorDrive].setCapped(float64(stored.Motor), float64(def.MotorForce))
	x[frictionDrive].setCapped(float64(stored.Friction.X), float64(def.Friction))
}

// aim sets the drives' ranges, less the curve of the coordinate's path. A spring keeps that of the
// position pass, since it is meant to be soft.
func (x axis) aim(def *kernel.JointDrive, coordinate, bias, curve float64) {
	below, above := coordinate-float64(def.Lower), float64(def.Upper)-coordinate
	limit := &x[limitDrive]
	if def.Lower == def.Upper {
		move := float64(above*bias) - curve
		limit.aim(move, move)
	} else {
		limit.aim(-allowedMove(below, bias)-curve, allowedMove(above, bias)-curve)
	}
	if !x.driven() {
		return
	}
	if bias > 0 {
		move := float64(float64(def.Spring.Bias)*(float64(def.Target)-coordinate)) - curve
		x[springDrive].aim(move, move)
	}
	// A motor stops at a limit, however strong it is.
	move := max(limit.lower, min(float64(def.MotorMove)-curve, limit.upper))
	x[motorDrive].aim(move, move)
	x[frictionDrive].aim(-curve, -curve)
}

func (x axis) store(to *kernel.FreeMultipliers) {
	var driven vec
	if x.driven() {
		driven = x[springDrive].node.lambda
	}
	to.Limit, to.Spring.X, to.Motor, to.Friction.X = narrow(*x[limitDrive].lambda()), narrow(driven.X), narrow(driven.Y), narrow(driven.Z)
}

// springCompliance is that of a spring, as a share of its mobility: (1 − κ)/κ.
func springCompliance(def *kernel.JointDrive) float64 { return 1/float64(def.Spring.Scale) - 1 }

// freeMobility returns the inverse mass that a node's rows meet if the joint's two bodies are alone,
// which is what a spring's frequency goes by: the Schur complement of the rows that are no drives,
// in up to two nodes.
func freeMobility(free *node, locked []node) block {
	var (
		nodes   [3]node
		columns [3]ldl.Column
		entries [3]ldl.Entry
	)
	for i := range 2 {
		if nodes[i] = locked[min(i, len(locked)-1)]; i >= len(locked) {
			nodes[i].slack = allRows
		}
		nodes[i].slack |= nodes[i].bounded
	}
	nodes[2] = *free
	nodes[2].slack, nodes[2].give, nodes[2].compliance = 0, vec{}, vec{}
	entries[0].Row, entries[1].Row, entries[2].Row = 1, 2, 2
	columns[0].Below, columns[1].Below = entries[:2], entries[2:]
	for i := range nodes {
		nodes[i].fill(&columns[i], nodes[:])
	}
	for i := range 2 {
		ldl.Matrix(columns[:]).Eliminate(i)
	}
	columns[2].Diagonal.Mirror()
	return columns[2].Diagonal
}
