package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/ldl"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

const (
	// A pass solves again when drives change their state: so many times for any change, and then so
	// many for those that go slack, which cannot cycle.
	freeRounds, slackRounds = 6, 6
	// retries is how often a position pass may start again with better guesses.
	retries = 12
)

// Assembly is bodies whose joints are solved together.
type Assembly struct {
	graph *graph.Graph
	// The first members, up to dynamic, are the dynamic bodies.
	members  []member
	dynamic  int
	joints   []joint
	contacts []contact
	nodes    []node
	drives   []drive
	matrix   ldl.Matrix
	// assists is set if the kernels solve its joints too.
	assists bool
	// loose is set if its matrix couples no joint with another.
	loose bool
	// kept is the share of its momentum that added inertia keeps into this substep.
	kept float64
}

// Rows is where the solver keeps the bodies of a group during a step.
type Rows struct {
	Bodies  []kernel.BodyBatch
	Motions []kernel.Motion
	// Index returns the place in them of an awake body's row.
	Index func(row int32) int32
}

// Slot returns one of the assembly's dynamic bodies.
func (a *Assembly) Slot() int32 { return a.members[0].slot }

// HasContacts reports whether it needs Set.Lend to be called before Prepare.
func (a *Assembly) HasContacts() bool { return len(a.contacts) > 0 }

func (a *Assembly) bodies() []member { return a.members[:a.dynamic] }

// driven returns the joints, or none if all their rows are locked.
func (a *Assembly) driven() []joint {
	if len(a.drives) == 0 {
		return nil
	}
	return a.joints
}

// Prepare starts a step, and applies the last one's multipliers for the kernels' contacts to see.
func (a *Assembly) Prepare(rows *Rows) {
	for i := range a.members {
		if m := &a.members[i]; i < a.dynamic {
			m.loadDynamic(a.graph, rows)
			m.rotor = !a.assists && m.mass.Euler != geom.Vec3{} && isStout(m.mass)
			if len(a.drives) > 0 { // springs and contacts go by the true inertia
				m.invert()
			}
		} else {
			m.loadFixed(a.graph)
		}
	}
	for i := range a.joints {
		a.joints[i].load(a.graph, a.loose)
	}
	for i := range a.contacts {
		a.contacts[i].load(a.graph)
	}
	a.measureStiffness()
	a.stiffen()
	a.factor()
	a.carry()
	for i := range a.bodies() {
		a.members[i].release(a.kept)
	}
	for i := range a.nodes {
		a.nodes[i].reapply()
	}
	// Rows that fight each other can have vast multipliers, which cancel only where they were found.
	if a.diverged() {
		a.giveUp()
	}
	a.write()
}

// Project is the position pass. It finds the whole of each multiplier afresh, with the factor of the
// last velocity pass:
//
//	K·λ = −(Jδfree + c + βC)
func (a *Assembly) Project() {
	for i := range a.bodies() {
		a.members[i].read()
	}
	a.precess()
	for i := range a.contacts {
		a.contacts[i].aim(a.graph.Tuning.Contact.Bias, a.graph.Tuning.MaxPushOut)
	}
	for try := 0; ; try++ {
		for i := range a.joints {
			j := &a.joints[i]
			j.kind.aim(j)
		}
		a.solveAfresh()
		a.measureStiffness()
		if try == retries || !a.revise() {
			break
		}
	}
	for i := range a.contacts {
		a.contacts[i].report()
	}
	a.write()
}

func (a *Assembly) solveAfresh() {
	for i := range a.bodies() {
		a.members[i].release(a.kept)
	}
	for i := range a.nodes {
		if a.loose {
			a.nodes[i].reapply()
		} else {
			a.nodes[i].restart()
		}
	}
	a.solve()
}

// revise reports whether a position pass went by wrong guesses, and mends them.
func (a *Assembly) revise() bool {
	outgrown, strays, tolerance := false, false, stray
	if a.assists {
		tolerance = assistedStray
	}
	for i := range a.bodies() {
		m := &a.members[i]
		outgrown, strays = outgrown || m.outgrown(), strays || m.strays(tolerance)
	}
	for i := range a.driven() {
		j := &a.joints[i]
		more, other := j.kind.doubts(j)
		outgrown, strays = outgrown || more, strays || other
	}
	switch {
	case outgrown: // a chain that snaps taut is far stiffer than the last substep foretold
		a.kept = 0
		a.stiffen()
		a.factor()
	case strays:
		for i := range a.bodies() {
			a.members[i].expect()
		}
	}
	return outgrown || strays
}

// Relax moves the rows with their bodies, and is the velocity pass at their new place:
//
//	K·Δλ = −Jδ
//
// Before the last substep it serves only drives, contacts and rotors. Locked rows alone need none,
// since the next position pass pushes along the same rows and finds its multipliers afresh.
func (a *Assembly) Relax(last bool) {
	needed := last || len(a.drives) > 0 || a.loose
	for i := range a.members {
		m := &a.members[i]
		if i < a.dynamic {
			needed = m.readImpulses() || m.whirls(m.turn) || needed
		}
		m.advance()
	}
	for i := range a.joints {
		a.joints[i].place()
	}
	a.stiffen()
	// The kernels' joints have had a velocity pass of their own.
	if needed && a.assists && !last && len(a.drives) == 0 {
		needed = false
		a.write()
	}
	if needed {
		a.solveVelocities()
		for i := range a.contacts {
			if a.contacts[i].misjudged() {
				a.solveVelocities()
				break
			}
		}
		a.write()
	} else {
		a.factor()
	}
	for i := range a.bodies() {
		m := &a.members[i]
		m.startMove, m.startTurn = m.move, m.turn
	}
	a.carry()
	for i := range a.joints {
		j := &a.joints[i]
		if needed {
			j.pull, j.twist = j.wrench()
		}
		j.force, j.torque = j.force.Add(j.pull), j.torque.Add(j.twist)
	}
	for i := range a.contacts {
		a.contacts[i].pushed = a.contacts[i].report()
	}
}

func (a *Assembly) solveVelocities() {
	for i := range a.contacts {
		a.contacts[i].resteer()
	}
	a.factor()
	a.hold()
	a.solve()
}

// hold sets the targets of the velocity pass. A row's give acts on the change of its multiplier alone.
func (a *Assembly) hold() {
	for i := range a.nodes {
		n := &a.nodes[i]
		n.target = n.given.Mul(n.lambda)
	}
	for i := range a.driven() {
		j := &a.joints[i]
		j.kind.hold(j)
	}
	for i := range a.contacts {
		a.contacts[i].hold()
	}
}

// Finish stores the multipliers and the loads, and finds the joints that break.
func (a *Assembly) Finish() {
	for i := range a.joints {
		j := &a.joints[i]
		if j.finish() {
			a.graph.Outcomes[j.edge] = graph.Broken
		}
		e := &a.graph.Edges[j.edge]
		a.graph.Report(j.edge, e.Row, e.Class)
	}
	for i := range a.contacts {
		a.contacts[i].finish()
	}
}

func (a *Assembly) write() {
	for i := range a.bodies() {
		a.members[i].write()
	}
}

// solve brings the held rows to their targets, and the drives within their bounds, by block pivoting.
func (a *Assembly) solve() {
	for round := 0; ; round++ {
		for i := range a.drives {
			a.drives[i].setTarget()
		}
		if a.loose {
			a.solveInTurn()
		} else {
			a.solveNodes(0, len(a.nodes))
		}
		if a.diverged() {
			a.giveUp()
			return
		}
		if !a.pivot(round < freeRounds, round < freeRounds+slackRounds) {
			return
		}
		a.factor()
	}
}

// solveNodes brings some nodes to their targets. They must be coupled with no others.
func (a *Assembly) solveNodes(first, end int) {
	for i := first; i < end; i++ {
		n := &a.nodes[i]
		a.matrix[i].X = n.target.Sub(n.motion()).Sub(n.compliance.Add(n.given).Mul(n.lambda))
	}
	a.matrix.SolveRange(first, end)
	for i := first; i < end; i++ {
		a.nodes[i].push(a.matrix[i].X)
	}
}

// diverged reports whether a solve has taken a body or a multiplier beyond all reason, or to NaN. Rows that cannot
// all hold, such as a joint's against an axis lock, can ask for that.
func (a *Assembly) diverged() bool {
	const mostTurn = 1e4 // rad; a first try may overshoot by far, before it is stiffened
	mostMove := 100 * float64(a.graph.Tuning.MaxMove)
	for i := range a.bodies() {
		if m := &a.members[i]; !(m.turn.Dot(m.turn) < mostTurn*mostTurn && m.move.Dot(m.move) < mostMove*mostMove) {
			return true
		}
	}
	// Their load also adds to the inertia, which asks for more load, while the bodies hardly move.
	for i := range a.nodes {
		if lambda := a.nodes[i].lambda; !(lambda.Dot(lambda) < mostMultiplier*mostMultiplier) {
			return true
		}
	}
	return false
}

// giveUp drops the multipliers, and lets the bodies go on as the substep began.
func (a *Assembly) giveUp() {
	for i := range a.nodes {
		a.nodes[i].lambda = vec{}
	}
	for i := range a.members {
		m := &a.members[i]
		m.move, m.turn, m.precession = m.startMove, m.startTurn, vec{}
	}
}

// pivot changes the state of every drive that broke its bounds, and reports whether there was one.
func (a *Assembly) pivot(mayHold, mayChange bool) (changed bool) {
	// All are judged before any multiplier is clamped, since that moves the bodies.
	for i := range a.drives {
		d := &a.drives[i]
		d.ok, d.atUpper = d.settled(mayHold)
		changed = changed || !d.ok
	}
	if !changed || !mayChange {
		return false
	}
	for i := range a.drives {
		if d := &a.drives[i]; !d.ok {
			if d.setSlack(!d.isSlack()); d.isSlack() {
				d.clamp()
			}
		}
	}
	return true
}
