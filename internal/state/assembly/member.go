package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// member is a body of an assembly, or one constraint's view of a body that is not dynamic.
type member struct {
	// move and turn are δ.
	move, turn vec
	// linear and angular are M⁻¹ in world axes, with the added inertia.
	linear  vec
	angular block
	// axes are the principal axes.
	axes     block
	position vec

	// These are about the principal axes. stiffness is what the multipliers ask for, and added is
	// what has been added to the inertia for it.
	inertia, stiffness, added vec
	// addedShare is A/I′.
	addedShare vec
	// freeMove and freeTurn are δ without the assembly's constraints.
	freeMove, freeTurn vec
	// startMove and startTurn are δ as the substep began.
	startMove, startTurn vec
	// likelyMove and likelyTurn are the δ by which the curves of the rows' paths are judged.
	likelyMove, likelyTurn vec
	// precession is what the gyroscopic term lacks for not knowing of the constraints.
	precession vec
	// rotation turns the world's axes into the principal ones.
	rotation geom.Quat

	// The body's rows in the solver. They are nil unless it is dynamic.
	motion *kernel.Motion
	batch  *kernel.BodyBatch
	mass   *kernel.Mass
	lane   int
	slot   int32
	// locked is set if it has an axis lock, rotor if it has a precession, and stiff if it has added inertia.
	locked, rotor, stiff bool
}

// loadDynamic starts a step from the solver's rows.
func (m *member) loadDynamic(g *graph.Graph, rows *Rows) {
	c, row := g.Bodies.At(m.slot)
	at := int(rows.Index(row))
	m.motion, m.batch, m.lane, m.mass = &rows.Motions[at], &rows.Bodies[at/kernel.Width], at%kernel.Width, &c.Mass[row]
	m.position = vec64.From(c.Pose[row].Position).Add(vec64.From(c.Velocity[row].Carry))
	m.linear = vec64.From(m.mass.InverseMass)
	m.locked = m.mass.Turnable != geom.V(1, 1, 1) || m.linear.X == 0 || m.linear.Y == 0 || m.linear.Z == 0
	over := func(inverse float32) float64 { return 1 / (float64(inverse) + 1e-60) }
	m.inertia = vec{X: over(m.mass.InverseInertia.X), Y: over(m.mass.InverseInertia.Y), Z: over(m.mass.InverseInertia.Z)}
	m.added, m.precession, m.stiff = vec{}, vec{}, false
	m.follow()
	m.startMove, m.startTurn = m.likelyMove, m.likelyTurn
	m.freeMove, m.freeTurn = vec64.From(m.motion.Current.Move), vec64.From(m.motion.Current.Turn)
}

// loadFixed starts a step for the world, or a static or kinematic body.
func (m *member) loadFixed(g *graph.Graph) {
	*m = member{slot: m.slot, rotation: geom.Identity()}
	if m.slot != body.World {
		c, row := g.Bodies.At(m.slot)
		m.position, m.rotation = vec64.From(c.Pose[row].Position), c.Pose[row].Rotation
		if g.Bodies.Slots[m.slot].Kind == body.Kinematic {
			v, h := &c.Velocity[row], float64(g.Tuning.Substep)
			m.move, m.turn = vec64.From(v.Linear).Scale(h), vec64.From(v.Angular).Scale(h)
			m.startMove, m.startTurn, m.likelyMove, m.likelyTurn = m.move, m.turn, m.move, m.turn
		}
	}
	setAxes(&m.axes, m.rotation)
}

// principal returns the turn from the member's axes to its body's own.
func (m *member) principal() geom.Quat {
	if m.mass == nil {
		return geom.Identity()
	}
	return m.mass.Axes.Inverse()
}

// follow takes a dynamic body's rotation and δc from the body kernels.
func (m *member) follow() {
	m.likelyMove, m.likelyTurn = vec64.From(m.motion.Committed.Move), vec64.From(m.motion.Committed.Turn)
	m.rotation = m.batch.Principal.At(m.lane)
	setAxes(&m.axes, m.rotation)
}

// advance moves the member to the end of the substep.
func (m *member) advance() {
	if m.motion != nil {
		m.follow()
	} else if m.turn != (vec{}) {
		m.rotation = turnedBy(m.rotation, m.turn)
		setAxes(&m.axes, m.rotation)
	}
	m.position = m.position.Add(m.likelyMove)
}

// stray is the share of an arm by which a wrong guess at its turn may misplace its end, times two.
// An assembly that is assisted is only to be kept together.
const stray, assistedStray = 0.004, 0.015

// strays reports whether the turn is so far from the likely one that an arm's end would miss its
// place by a noticeable share of the arm: by up to ½|θ − θ′||θ + θ′|.
func (m *member) strays(tolerance float64) bool {
	apart, sum := m.turn.Sub(m.likelyTurn), m.turn.Add(m.likelyTurn)
	return float64(apart.Dot(apart)*sum.Dot(sum)) > tolerance*tolerance
}

// expect takes the present δ for the likely one.
func (m *member) expect() {
	if m.likelyMove, m.likelyTurn = m.move, m.turn; m.turn.Dot(m.turn) > 1 {
		m.likelyTurn = m.turn.Unit() // where the series for its arc still holds
	}
}

// invert sets M⁻¹ for the present axes and the inertia I′.
func (m *member) invert() {
	total, a := m.inertia.Add(m.added), &m.axes
	inverse := vec{X: 1 / total.X, Y: 1 / total.Y, Z: 1 / total.Z}
	m.addedShare = m.added.Mul(inverse)
	x, y, z := a[0].Scale(inverse.X), a[1].Scale(inverse.Y), a[2].Scale(inverse.Z)
	w := &m.angular
	w[0] = x.Scale(a[0].X).AddScaled(y, a[1].X).AddScaled(z, a[2].X)
	w[1] = vec{X: w[0].Y, Y: float64(x.Y*a[0].Y) + float64(y.Y*a[1].Y) + float64(z.Y*a[2].Y), Z: float64(x.Z*a[0].Y) + float64(y.Z*a[1].Y) + float64(z.Z*a[2].Y)}
	w[2] = vec{X: w[0].Z, Y: w[1].Z, Z: float64(x.Z*a[0].Z) + float64(y.Z*a[1].Z) + float64(z.Z*a[2].Z)}
	if m.locked {
		m.lock()
	}
}

// lock takes the locked axes out of M⁻¹. A lock takes up whatever torque keeps its axis still,
// which is a Schur complement.
func (m *member) lock() {
	w, turnable := &m.angular, vec64.From(m.mass.Turnable)
	for axis := range w {
		if held := w[axis]; turnable.At(axis) == 0 && held.At(axis) > 0 {
			for i := range w {
				w[i] = w[i].AddScaled(held, -held.At(i)/held.At(axis))
			}
		}
	}
	for i := range w {
		w[i] = w[i].Mul(turnable).Scale(turnable.At(i))
	}
}

// push applies a force and a torque.
func (m *member) push(force, torque vec) {
	m.move = m.move.Add(m.linear.Mul(force))
	m.turn.X += m.angular[0].Dot(torque)
	m.turn.Y += m.angular[1].Dot(torque)
	m.turn.Z += m.angular[2].Dot(torque)
}

// pushAt applies a force at the end of an arm.
func (m *member) pushAt(arm *vec, force vec) { m.push(force, arm.Cross(force)) }

// release sets δ to what it is without the assembly's constraints, if the added inertia keeps a
// share of its momentum:
//
//	θ = I′⁻¹(I·θfree + kept·A·θstart)
func (m *member) release(kept float64) {
	m.move, m.turn = m.freeMove, m.freeTurn.Add(m.precession)
	if m.stiff {
		m.shed(m.turn.AddScaled(m.startTurn, -kept))
	}
}

// read takes δ from the solver, and carries what others have added to it over to δfree.
func (m *member) read() (addedTurn vec) {
	move, turn := vec64.From(m.motion.Current.Move), vec64.From(m.motion.Current.Turn)
	addedTurn = turn.Sub(m.turn)
	m.freeMove, m.freeTurn = m.freeMove.Add(move.Sub(m.move)), m.freeTurn.Add(addedTurn)
	m.move, m.turn = move, turn
	return addedTurn
}

// readImpulses is read for the velocity pass, and reports whether the kernels have pushed the body.
// They have turned I, and not I′.
func (m *member) readImpulses() (pushed bool) {
	if now := &m.motion.Current; now.Move == m.move.Round() && now.Turn == m.turn.Round() {
		return false
	}
	if turn := m.read(); m.stiff {
		m.shed(turn)
	}
	return true
}

// write gives δ back.
func (m *member) write() {
	m.motion.Current.Move, m.motion.Current.Turn = m.move.Round(), m.turn.Round()
}
