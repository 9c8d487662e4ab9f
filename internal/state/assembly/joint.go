package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// kind is a type of joint: it fills the joint's nodes with rows. Those are the rows of
// simd/_asm/kernels/joint_rows.go, where (a, y, z) are the axes of frame A and g is the gap.
type kind interface {
	shape(*kernel.Joint, *graph.Linkage) shape
	// place sets the rows and the coordinate for where the members stand.
	place(j *joint)
	// load takes the stored multipliers and starts the drives, once the rows are placed.
	load(j *joint)
	// aim sets the targets of the position pass, Jδ = −βC − c, where c is what the curve of the
	// rows' paths will add if the members move as is likely.
	aim(j *joint)
	// hold sets the drives' ranges for the velocity pass.
	hold(j *joint)
	// store keeps the multipliers.
	store(j *joint)
	// bear adds the geometric stiffness of the joint's load to its members', and brace takes in
	// any that no inertia can stand for.
	bear(j *joint)
	brace(j *joint)
	// doubts reports whether the position pass met more of that, or a curve that the members'
	// turns do not show.
	doubts(j *joint) (outgrown, strays bool)
}

// plain is a kind with no geometry beyond its arms.
type plain struct{}

func (plain) bear(j *joint)                         { j.bearArms(&j.leverA) }
func (plain) brace(*joint)                          {}
func (plain) doubts(*joint) (outgrown, strays bool) { return false, false }

func kindOf(class graph.Class) kind {
	switch class {
	case graph.Pivot:
		return pivot{}
	case graph.Ball:
		return ball{}
	case graph.Hinge:
		return hinge{}
	case graph.Slider:
		return slider{}
	case graph.Distance:
		return distance{}
	case graph.Generic:
		return generic{}
	case graph.Gear:
		return gear{}
	case graph.Pulley:
		return pulley{}
	case graph.Path:
		return path{}
	}
	return fixed{}
}

// bias is β, the share of a joint's error that a substep removes.
const bias = 0.5

// joint is a joint of an assembly.
type joint struct {
	constraint
	kind kind
	row  *kernel.Joint
	// linkage is nil for a class that has kernels.
	linkage *linkage

	leverA, leverB lever
	// The arms and the gap are in the world's axes.
	armA, armB, gap vec
	// force and torque are what B has received in this step.
	force, torque vec
	// pull and twist are those of the multipliers, as last measured.
	pull, twist vec
	// framed is false if the rows need only the anchors.
	framed bool
	// localA and localB are the frames in the members' axes, and frameA and frameB in the world's.
	localA, localB, frameA, frameB geom.Quat
	coordinate                     float64
	// kept points at the share of its momentum that a brace keeps into this substep.
	kept *float64
}

// start starts a step for a constraint's nodes.
func (c *constraint) start(give float64) {
	for i := range c.nodes {
		n := &c.nodes[i]
		n.slack, n.bounded, n.lambda, n.target, n.compliance, n.give = 0, 0, vec{}, vec{}, vec{}, splat(give)
	}
}

// load starts a step from the joint's stored row.
func (j *joint) load(g *graph.Graph, loose bool) {
	e := &g.Edges[j.edge]
	j.attach(&g.Joints[e.Row], e.Class != graph.Pivot && e.Class != graph.Distance && e.Class != graph.Pulley && j.kind != assistant{})
	j.force, j.torque, j.coordinate = vec{}, vec{}, float64(j.row.Coordinate)
	switch {
	case loose:
		j.start(looseGive)
	case j.closes || j.a.locked || j.b.locked:
		j.start(loopGive)
	default:
		j.start(treeGive)
	}
	if j.linkage != nil {
		j.linkage.load(g, e)
	}
	j.place()
	j.kind.load(j)
}

// attach takes a row's frames into the members' axes.
func (j *joint) attach(row *kernel.Joint, framed bool) {
	j.row, j.framed = row, framed
	toA, toB := j.a.principal(), j.b.principal()
	j.leverA.set(vec64.From(toA.Rotate(row.AnchorA)))
	j.leverB.set(vec64.From(toB.Rotate(row.AnchorB)))
	if framed {
		j.localA, j.localB = toA.Mul(row.FrameA), toB.Mul(row.FrameB)
	}
}

// locate takes them into the world's.
func (j *joint) locate() {
	j.armA, j.armB = j.a.axes.Combine(j.leverA.anchor), j.b.axes.Combine(j.leverB.anchor)
	j.gap = j.b.position.Sub(j.a.position).Add(j.armB.Sub(j.armA))
	if j.framed {
		j.frameA, j.frameB = j.a.rotation.Mul(j.localA), j.b.rotation.Mul(j.localB)
	}
}

func (j *joint) place() {
	j.locate()
	j.kind.place(j)
}

// loadLocked takes the multipliers of the first nodes from where the kernels keep those of locked rows.
func (j *joint) loadLocked(nodes int) {
	for i := range nodes {
		l := j.row.Locked[3*i:]
		j.nodes[i].lambda = vec64.From(geom.V(l[0], l[1], l[2]))
	}
}

func (j *joint) storeLocked(rows int) {
	for i := range rows {
		j.row.Locked[i] = narrow(j.nodes[i/3].lambda.At(i % 3))
	}
}

// curve is the second-order part of the anchors' likely motion.
func (j *joint) curve() vec { return arc(j.b.likelyTurn, j.armB).Sub(arc(j.a.likelyTurn, j.armA)) }

// closeGap aims the first node, a pinned one.
func (j *joint) closeGap() { j.nodes[0].target = j.gap.Scale(-bias).Sub(j.curve()) }

// passing is the first-order part of that motion.
func (j *joint) passing() vec {
	a, b := j.a, j.b
	return b.likelyMove.Add(b.likelyTurn.Cross(j.armB)).Sub(a.likelyMove.Add(a.likelyTurn.Cross(j.armA)))
}

// wrappedAngle is the turn about the joint's axis, within ±π.
func (j *joint) wrappedAngle() float64 {
	q := shortest(j.frameA.Inverse().Mul(j.frameB))
	return float64(2 * geom.Atan2(q.X, q.W))
}

// angle is the value of that turn which is nearest to the last.
func (j *joint) angle() float64 { return nearestTurn(j.wrappedAngle(), j.coordinate) }

// misalignment is the small rotation vector from frame A to frame B.
func (j *joint) misalignment() vec {
	q := shortest(j.frameB.Mul(j.frameA.Inverse()))
	return vec64.From(geom.V(q.X, q.Y, q.Z)).Scale(2)
}

// wrench returns the force on B, and the torque about its anchor.
func (j *joint) wrench() (force, torque vec) {
	for i := range j.nodes {
		if n := &j.nodes[i]; n.form == pinned {
			force = force.Add(n.lambda)
		} else {
			f, _, t := n.wrench(n.lambda)
			force, torque = force.Add(f), torque.Add(t.Sub(j.armB.Cross(f)))
		}
	}
	return force, torque
}

// bearArms adds the geometric stiffness of the joint's force to its members'.
func (j *joint) bearArms(leverA *lever) {
	size := j.pull.Length()
	j.a.bear(j.pull, size, &j.armA, leverA)
	j.b.bear(j.pull, size, &j.armB, &j.leverB)
}

// finish keeps the multipliers and the loads, and reports whether the joint breaks.
func (j *joint) finish() (broken bool) {
	row := j.row
	j.kind.store(j)
	if row.Force = narrowVec(j.force); j.framed {
		row.Torque = narrowVec(j.torque)
	}
	exceeds := func(load vec, strength float32) bool { return load.Dot(load) > float64(strength)*float64(strength) }
	return exceeds(j.force, row.BreakForce) || j.framed && exceeds(j.torque, row.BreakTorque)
}
