package assembly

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
	// twin is nil unless the rows act on two more bodies.
	twin *node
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
func (n *node) motion() (motion vec) {
	switch a, b := n.a, n.b; n.form {
	case pinned:
		return b.move.Sub(a.move).Add(b.turn.Cross(n.armB)).Sub(a.turn.Cross(n.armA))
	case turning:
		motion = n.torqueA.Times(b.turn.Sub(a.turn))
	default:
		motion = n.force.Times(b.move.Sub(a.move)).Add(n.torqueB.Times(b.turn)).Sub(n.torqueA.Times(a.turn))
	}
	if n.twin != nil {
		motion = motion.Add(n.twin.motion())
	}
	return motion
}

// push adds to the multipliers: δ += M⁻¹JᵀΔλ.
func (n *node) push(change vec) {
	if n.lambda = n.lambda.Add(change); n.form == pinned {
		n.a.pushAt(&n.armA, change.Scale(-1))
		n.b.pushAt(&n.armB, change)
	} else if change != (vec{}) {
		if n.exert(change); n.twin != nil {
			n.twin.exert(change)
		}
	}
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
