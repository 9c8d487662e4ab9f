package assembly

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/ldl"
)

// The compliance of a rigid row, as a share of its mobility. Rows can only be redundant through a
// constraint that closes a loop, an axis lock, or two drives on one axis. Give there keeps K
// regular, and bounds the forces of rows that disagree.
const (
	treeGive  = 1e-12
	loopGive  = 2e-4
	driveGive = 1e-6
)

// form tells what a node's rows are made of, so that their zeros and ones cost nothing.
type form uint8

const (
	pinned  form = iota // along the world's axes
	turning             // about any axes
	general
)

// node is three rows of a constraint. Row i measures
//
//	Jᵢδ = forceᵢ·(δxB − δxA) + torqueBᵢ·θB − torqueAᵢ·θA
//
// and, unless it is slack, is held to Jᵢδ + complianceᵢ·λᵢ = targetᵢ.
type node struct {
	a, b *member
	form form
	// slack has a bit for each row whose multiplier is given, and not solved for.
	// bounded has one for each that is a drive.
	slack, bounded uint8
	// entries counts the blocks under its column's diagonal.
	entries int32

	lambda, target, compliance vec
	// give is the share of each row's mobility that is added to its compliance, and given the result.
	give, given vec
	// A pinned node has the arms, and any other the blocks.
	armA, armB              vec
	torqueA, torqueB, force block
}

const allRows = 0b111

// pin sets the rows to the anchors' relative motion along the world's axes.
func (n *node) pin(armA, armB vec) { n.form, n.armA, n.armB = pinned, armA, armB }

// along sets them to that along other axes.
func (n *node) along(armA, armB, u, v, w vec) {
	n.setRow(0, u, armA.Cross(u), armB.Cross(u))
	n.setRow(1, v, armA.Cross(v), armB.Cross(v))
	n.setRow(2, w, armA.Cross(w), armB.Cross(w))
}

// about sets them to the bodies' relative turn about some axes.
func (n *node) about(u, v, w vec) {
	n.form, n.force = turning, block{}
	n.torqueA = block{u, v, w}
	n.torqueB = n.torqueA
}

// setRow sets one row to anything.
func (n *node) setRow(i int, force, torqueA, torqueB vec) {
	n.form, n.force[i], n.torqueA[i], n.torqueB[i] = general, force, torqueA, torqueB
}

// wrench returns Jᵀλ of some multipliers.
func (n *node) wrench(lambda vec) (force, torqueA, torqueB vec) {
	switch n.form {
	case pinned:
		return lambda, n.armA.Cross(lambda), n.armB.Cross(lambda)
	case turning:
		torqueA = n.torqueA.Combine(lambda)
		return vec{}, torqueA, torqueA
	}
	return n.force.Combine(lambda), n.torqueA.Combine(lambda), n.torqueB.Combine(lambda)
}

// motion returns Jδ.
func (n *node) motion() vec {
	a, b := n.a, n.b
	switch n.form {
	case pinned:
		return b.move.Sub(a.move).Add(b.turn.Cross(n.armB)).Sub(a.turn.Cross(n.armA))
	case turning:
		return n.torqueA.Times(b.turn.Sub(a.turn))
	}
	return n.force.Times(b.move.Sub(a.move)).Add(n.torqueB.Times(b.turn)).Sub(n.torqueA.Times(a.turn))
}

// push adds to the multipliers: δ += M⁻¹JᵀΔλ.
func (n *node) push(change vec) {
	a, b := n.a, n.b
	n.lambda = n.lambda.Add(change)
	force, torqueA, torqueB := change, n.armA.Cross(change), n.armB.Cross(change)
	if n.form != pinned {
		force, torqueA, torqueB = n.wrench(change)
	}
	a.move, a.turn = a.move.Sub(a.linear.Mul(force)), a.turn.Sub(a.angular.Times(torqueA))
	b.move, b.turn = b.move.Add(b.linear.Mul(force)), b.turn.Add(b.angular.Times(torqueB))
}

// respond sets the columns of a block to how the node's rows turn one of its bodies.
func (n *node) respond(to *block, m *member, arm vec, torque *block) {
	if n.form == pinned {
		to[0], to[1], to[2] = m.angular[0].Cross(arm), m.angular[1].Cross(arm), m.angular[2].Cross(arm)
	} else {
		to.SetProduct(&m.angular, torque)
	}
}

// couple adds to k the part of J·M⁻¹·Jᵀ that passes through one body of a source node, between this
// node's rows and the source's. turn is the body's response, and sign is −1 if it is the source's A.
func (n *node) couple(k *block, source *node, m *member, turn *block, sign float64) {
	arm, torque := n.armB, &n.torqueB
	if m == n.a {
		arm, torque, sign = n.armA, &n.torqueA, -sign
	} else if m != n.b {
		return
	}
	linear := m.linear.Scale(sign)
	if n.form == pinned {
		arm = arm.Scale(sign)
		k[0] = k[0].AddScaled(turn[1], arm.Z).AddScaled(turn[2], -arm.Y)
		k[1] = k[1].AddScaled(turn[2], arm.X).AddScaled(turn[0], -arm.Z)
		k[2] = k[2].AddScaled(turn[0], arm.Y).AddScaled(turn[1], -arm.X)
		if source.form == pinned {
			k.AddDiagonal(linear)
			return
		}
	} else {
		for i := range k {
			k[i] = k[i].AddScaled(turn.Combine(torque[i]), sign)
		}
	}
	if n.form != turning && source.form != turning {
		n.coupleForces(k, source, linear)
	}
}

func (n *node) coupleForces(k *block, source *node, linear vec) {
	for i := range k {
		var force vec
		if n.form == pinned {
			*component(&force, i) = linear.At(i)
		} else {
			force = n.force[i].Mul(linear)
		}
		if source.form != pinned {
			force = source.force.Times(force)
		}
		k[i] = k[i].Add(force)
	}
}

// fill sets the node's column of K.
func (n *node) fill(c *ldl.Column, all []node) {
	var turnA, turnB block
	n.respond(&turnA, n.a, n.armA, &n.torqueA)
	n.respond(&turnB, n.b, n.armB, &n.torqueB)
	c.Diagonal = block{}
	n.couple(&c.Diagonal, n, n.a, &turnA, -1)
	n.couple(&c.Diagonal, n, n.b, &turnB, 1)
	for i := range c.Below {
		e := &c.Below[i]
		e.Block = block{}
		other := &all[e.Row]
		if other.a == n.a || other.b == n.a {
			other.couple(&e.Block, n, n.a, &turnA, -1)
		}
		if other.a == n.b || other.b == n.b {
			other.couple(&e.Block, n, n.b, &turnB, 1)
		}
	}
	mobility := c.Diagonal.Diagonal()
	n.given = n.give.Mul(mobility)
	c.Diagonal.AddDiagonal(n.compliance.Add(n.given))
	c.Floor = mobility.Scale(treeGive / 16)
	if n.a.locked || n.b.locked {
		c.Floor = splat(n.roundingMobility())
	}
	for i := 0; n.slack>>i != 0; i++ {
		if n.slack>>i&1 != 0 {
			*component(&c.Floor, i) = math.Inf(1)
		}
	}
}

// roundingMobility bounds what a row along a locked axis picks up from the free ones, because
// rounding has tilted it. Taken for real, that would let the row hold the free axes too.
func (n *node) roundingMobility() float64 {
	const tiltSquared = 1e-9
	if n.form == turning {
		return n.a.angular.Diagonal().Add(n.b.angular.Diagonal()).Dot(splat(tiltSquared))
	}
	return n.a.linear.Add(n.b.linear).Dot(splat(tiltSquared))
}

// restart drops the multipliers that are to be solved for, and applies those that are given.
func (n *node) restart() {
	var given vec
	for i := 0; n.slack>>i != 0; i++ {
		if n.slack>>i&1 != 0 {
			*component(&given, i) = n.lambda.At(i)
		}
	}
	if n.lambda = (vec{}); given != (vec{}) {
		n.push(given)
	}
}

// reapply applies the multipliers to bodies that do not bear them yet.
func (n *node) reapply() {
	lambda := n.lambda
	n.lambda = vec{}
	n.push(lambda)
}
