package assembly

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/ldl"
)

// response is how a node's rows move one of its bodies.
type response struct {
	source *node
	member *member
	// turn has a column for each row. sign is −1 if the body is the node's A.
	turn block
	sign float64
}

// fill sets the node's column of K = J·M⁻¹·Jᵀ.
func (n *node) fill(c *ldl.Column, all []node) {
	c.Diagonal = block{}
	for i := range c.Below {
		c.Below[i].Block = block{}
	}
	if n.twin == nil {
		n.fillThrough(c, all, n.a, &n.armA, &n.torqueA, -1)
		n.fillThrough(c, all, n.b, &n.armB, &n.torqueB, 1)
	} else {
		n.fillWithTwin(c, all)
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

// fillThrough adds the part of the column that passes through one of the node's bodies.
func (n *node) fillThrough(c *ldl.Column, all []node, m *member, arm *vec, torque *block, sign float64) {
	if m.motion == nil {
		return
	}
	var r response
	r.source, r.member, r.sign = n, m, sign
	if w, t, k := &m.angular, &r.turn, &c.Diagonal; n.form == pinned {
		t[0] = w[0].Cross(*arm)
		t[1] = w[1].Cross(*arm)
		t[2] = w[2].Cross(*arm)
		k[0].X += float64(t[1].X*arm.Z) - float64(t[2].X*arm.Y) + m.linear.X
		k[1].X += float64(t[2].X*arm.X) - float64(t[0].X*arm.Z)
		k[1].Y += float64(t[2].Y*arm.X) - float64(t[0].Y*arm.Z) + m.linear.Y
		k[2].X += float64(t[0].X*arm.Y) - float64(t[1].X*arm.X)
		k[2].Y += float64(t[0].Y*arm.Y) - float64(t[1].Y*arm.X)
		k[2].Z += float64(t[0].Z*arm.Y) - float64(t[1].Z*arm.X) + m.linear.Z
	} else {
		t.SetProduct(w, torque)
		n.couple(k, &r)
	}
	// A row that is slack does not change, so a node of such rows is coupled with nothing.
	for i := 0; i < len(c.Below) && n.slack != allRows; i++ {
		e := &c.Below[i]
		switch other := &all[e.Row]; {
		case other.slack == allRows:
		case other.twin != nil:
			other.coupleBoth(&e.Block, &r)
		case other.actsOn(m):
			other.couple(&e.Block, &r)
		}
	}
}

// couple adds to k what the node's rows measure of a response.
func (n *node) couple(k *block, r *response) {
	arm, torque, sign, turn := &n.armB, &n.torqueB, r.sign, &r.turn
	if r.member == n.a {
		arm, torque, sign = &n.armA, &n.torqueA, -sign
	}
	if n.form == pinned {
		lever := arm.Scale(sign)
		k[0] = k[0].Add(turn[1].Scale(lever.Z).Sub(turn[2].Scale(lever.Y)))
		k[1] = k[1].Add(turn[2].Scale(lever.X).Sub(turn[0].Scale(lever.Z)))
		k[2] = k[2].Add(turn[0].Scale(lever.Y).Sub(turn[1].Scale(lever.X)))
		if r.source.form == pinned {
			k.AddDiagonal(r.member.linear.Scale(sign))
			return
		}
	} else {
		for i := range k {
			lever := torque[i].Scale(sign)
			k[i] = k[i].AddScaled(turn[0], lever.X).AddScaled(turn[1], lever.Y).AddScaled(turn[2], lever.Z)
		}
	}
	if n.form != turning && r.source.form != turning {
		n.coupleForces(k, r.source, r.member.linear.Scale(sign))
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

// roundingMobility bounds what a row along a locked axis picks up from the free ones, because
// rounding has tilted it. Taken for real, that would let the row hold the free axes too.
func (n *node) roundingMobility() float64 {
	const tiltSquared = 1e-9
	if n.form == turning {
		return n.a.angular.Diagonal().Add(n.b.angular.Diagonal()).Dot(splat(tiltSquared))
	}
	return n.a.linear.Add(n.b.linear).Dot(splat(tiltSquared))
}

// factor fills and factors the matrix.
func (a *Assembly) factor() {
	for i := range a.nodes {
		a.nodes[i].fill(&a.matrix[i], a.nodes)
	}
	a.matrix.Factor()
}
