package assembly

import "github.com/archipelago-physics/archipelago/internal/base/ldl"

// A gear or a pulley acts on two pairs of bodies. Its node has the rows' part for one pair, and the
// node's twin that for the other. A twin has no multipliers, and no place in the matrix.

func (n *node) actsOn(m *member) bool { return n.a == m || n.b == m }

// coupleBoth is couple for a node and its twin.
func (n *node) coupleBoth(k *block, r *response) {
	if n.actsOn(r.member) {
		n.couple(k, r)
	}
	if n.twin != nil && n.twin.actsOn(r.member) {
		n.twin.couple(k, r)
	}
}

// fillWithTwin is fillThrough for all four bodies.
func (n *node) fillWithTwin(c *ldl.Column, all []node) {
	for _, part := range [...]*node{n, n.twin} {
		for _, r := range [...]response{{source: part, member: part.a, sign: -1}, {source: part, member: part.b, sign: 1}} {
			if r.member.motion == nil {
				continue
			}
			torque := &part.torqueB
			if r.sign < 0 {
				torque = &part.torqueA
			}
			r.turn.SetProduct(&r.member.angular, torque)
			n.coupleBoth(&c.Diagonal, &r)
			for i := range c.Below {
				all[c.Below[i].Row].coupleBoth(&c.Below[i].Block, &r)
			}
		}
	}
}

// exert applies the forces of some multipliers.
func (n *node) exert(lambda vec) {
	force, torqueA, torqueB := n.wrench(lambda)
	n.a.push(force.Scale(-1), torqueA.Scale(-1))
	n.b.push(force, torqueB)
}
