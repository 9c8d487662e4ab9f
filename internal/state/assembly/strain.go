package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// These tell from the start of a step how badly the kernels would solve a constraint in it.
const (
	// A contact joins the matrix if its approach or its load would move its bodies so far in a
	// substep, in m: hardContact if the assembly is taken whole, and crushingContact if it is assisted.
	hardContact, crushingContact = 0.004, 0.03
	// An assembly needs assistance if a contact closes by hardBlow in a substep, in m, or if a joint
	// would open by the share wideGap of the assembly's size.
	hardBlow, wideGap = 0.017, 0.003
	// A body that is tied to the ground may be a top from topSpin, and a loose one from looseTopSpin, in rad/s.
	topSpin, looseTopSpin = 5, 40
)

// mover is a body at the start of a step.
type mover struct {
	position, linear, angular geom.Vec3
	rotation                  geom.Quat
}

func (m *mover) set(g *graph.Graph, slot int32) {
	if *m = (mover{rotation: geom.Identity()}); slot == body.World {
		return
	}
	c, row := g.Bodies.At(slot)
	m.position, m.rotation = c.Pose[row].Position, c.Pose[row].Rotation
	if g.Bodies.Slots[slot].Kind != body.Static {
		m.linear, m.angular = c.Velocity[row].Linear, c.Velocity[row].Angular
	}
}

func (m *mover) velocityAt(arm geom.Vec3) geom.Vec3 { return m.linear.Add(m.angular.Cross(arm)) }

func inverseMassOf(g *graph.Graph, slot int32) float32 {
	if row, ok := awakeRow(g, slot); ok {
		return largest(g.Bodies.Of[body.Awake].Mass[row].InverseMass)
	}
	return 0
}

// approachOf returns how far a contact's fastest point is about to close in a substep.
func approachOf(g *graph.Graph, e *graph.Edge) (approach float32) {
	var a, b mover
	a.set(g, e.A)
	b.set(g, e.B)
	m := &g.Manifolds[e.Row]
	normal, offset := a.rotation.Rotate(m.Normal), b.position.Sub(a.position)
	for _, p := range m.Points[:m.Count] {
		arm := b.rotation.Rotate(p.Anchor)
		approach = max(approach, a.velocityAt(arm.Add(offset)).Sub(b.velocityAt(arm)).Dot(normal))
	}
	return approach * g.Tuning.Substep
}

// sinks reports whether a contact's load would move its bodies beyond a limit in a substep. The load
// on a jointed body may soon be the other's weight.
func sinks(g *graph.Graph, e *graph.Edge, jointedA, jointedB bool, limit float32) bool {
	m, a, b := &g.Manifolds[e.Row], inverseMassOf(g, e.A), inverseMassOf(g, e.B)
	var load float32
	for _, lambda := range m.Lambda[:m.Count] {
		load += lambda
	}
	if heavier := min(a, b); heavier > 0 && (a > b && jointedA || b > a && jointedB) {
		load = max(load, g.Tuning.Gravity.Length()/heavier)
	}
	// The kernels let it sink by most of that, and the matrix by none. A lower limit for one that
	// has not sunk keeps it from going to and fro between them, which would never come to rest.
	const soft, lower = 0.7, 0.4
	move := float32(load * (a + b))
	sunk := min(1, max(0, -m.Report.Separation)/(soft*move))
	return move > limit*(lower+float32((1-lower)*sunk))
}

// modeFor returns the least mode that one of the candidate's joints needs.
func (c *candidate) modeFor(g *graph.Graph, e *graph.Edge, inverseMass float32, fast bool) mode {
	row, t := &g.Joints[e.Row], &g.Tuning
	limit := float32(wideGap * c.size)
	const softness = 0.3 // the kernels let a joint open by this share of what its load would move it
	const figure = 2     // m; what is smaller need not be fast to be strained
	needed := inLanes
	if !c.single && row.Force.Scale(softness*inverseMass/t.Substeps).LengthSq() > limit*limit {
		needed = assisted
	}
	if limit > wideGap*figure && (!fast || driftsTogether(g, e, limit/2)) {
		return needed
	}
	var a, b mover
	a.set(g, e.A)
	b.set(g, e.B)
	if c.spins(g, e.Class, e.A, &a) || c.spins(g, e.Class, e.B, &b) {
		return whole
	}
	if c.single {
		return needed
	}
	// A limb that flails is about to strike something, or to be stopped by a limit.
	if b.linear.Sub(a.linear).Scale(t.Substep).Length() > 4*limit {
		return assisted
	}
	// A gap that is there already is closing, and a sweep may have left it.
	if gap, opening := openingOf(e.Class, row, &a, &b, t); max(gap.LengthSq()/4, opening.LengthSq()) > limit*limit {
		return assisted
	}
	return needed
}

// driftsTogether reports whether two dynamic bodies hardly turn, and part by less than a distance in
// a substep, as those of a falling figure do.
func driftsTogether(g *graph.Graph, e *graph.Edge, distance float32) bool {
	rowA, awakeA := awakeRow(g, e.A)
	rowB, awakeB := awakeRow(g, e.B)
	if !awakeA || !awakeB {
		return false
	}
	velocities := g.Bodies.Of[body.Awake].Velocity
	a, b := &velocities[rowA], &velocities[rowB]
	return max(a.Angular.LengthSq(), b.Angular.LengthSq()) < topSpin*topSpin &&
		b.Linear.Sub(a.Linear).Scale(g.Tuning.Substep).LengthSq() < distance*distance
}

// openingOf returns how far a joint is open, and how much further a substep would open it.
func openingOf(class graph.Class, row *kernel.Joint, a, b *mover, t *kernel.Tuning) (gap, opening geom.Vec3) {
	armA, armB := a.rotation.Rotate(row.AnchorA), b.rotation.Rotate(row.AnchorB)
	gap, opening = b.position.Sub(a.position).Add(armB.Sub(armA)), b.velocityAt(armB).Sub(a.velocityAt(armA)).Scale(t.Substep)
	if class != graph.Slider && class != graph.Distance {
		return gap, opening
	}
	var axis, across geom.Vec3
	if axis = gap.Normalize(); class == graph.Slider {
		axis = a.rotation.Mul(row.FrameA).Rotate(geom.V(1, 0, 0))
		across = opening.AddScaled(a.angular.Cross(gap), -t.Substep)
		across = across.AddScaled(axis, -across.Dot(axis))
	}
	if end := gap.AddScaled(opening, t.Substeps).Dot(axis); end < row.Drive.Lower || end > row.Drive.Upper {
		across = across.AddScaled(axis, opening.Dot(axis)) // it meets a limit in this step
	}
	return geom.Vec3{}, across
}

// spins reports whether a body turns so that its inertia must follow it in every substep: if it is
// a top, or a rotor out of balance.
func (c *candidate) spins(g *graph.Graph, class graph.Class, slot int32, m *mover) bool {
	square := m.angular.LengthSq()
	if square < topSpin*topSpin || !c.grounded && square < looseTopSpin*looseTopSpin {
		return false
	}
	row, awake := awakeRow(g, slot)
	if !awake {
		return false
	}
	// askew is about the angle between the spin and the nearest principal axis, times uneven.
	const slight, steady = 0.01, 0.1
	mass := &g.Bodies.Of[body.Awake].Mass[row]
	w := mass.Axes.Unrotate(m.rotation.Unrotate(m.angular))
	uneven, askew := mass.Euler.Length(), mass.Euler.Mul(geom.V(w.Y*w.Z, w.Z*w.X, w.X*w.Y)).Length()/square
	if class != graph.Pivot && class != graph.Ball {
		return c.grounded && askew > slight
	}
	// A limb that a blow has flung is no top.
	return uneven > slight && (c.grounded || askew < steady*uneven && isStout(mass))
}
