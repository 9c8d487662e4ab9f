package systems

import (
	"github.com/archipelago-physics/archipelago/epa"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/impact"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// striker is one worker.
type striker struct {
	*blows
	cluster impact.Cluster
	// rows runs parallel to the cluster's bodies, and holds −1 for those that are fixed.
	rows         []int32
	coreA, coreB placedCore
	epa          epa.Workspace
	probe        probe.Workspace
	impacts      int
}

// shift is what a body's impacts add to its displacement in the step.
type shift struct{ move, turn geom.Vec3 }

// reserve makes room for a cluster. An edge may bring a kinematic body.
func (w *striker) reserve(bodies, edges int) {
	w.cluster.Reset(bodies+edges+1, 4*edges, 2*edges)
	w.rows = buffer.Reserve(w.rows[:0], bodies+edges+1)
}

func (w *striker) resolveCluster(c *cluster) {
	if c.whole {
		w.resolveMembers(c.members, true)
		return
	}
	for rest := c.members; len(rest) > 0; {
		pair, count := &w.graph.Edges[rest[0].edge], 1
		for ; count < len(rest); count++ {
			if e := &w.graph.Edges[rest[count].edge]; e.A != pair.A || e.B != pair.B {
				break
			}
		}
		w.resolveMembers(rest[:count], false)
		rest = rest[count:]
	}
}

// resolveMembers runs the impacts of some edges. Unless they are all that their bodies have, it
// cannot shift those, so the impacts count as happening where the step begins.
func (w *striker) resolveMembers(members []member, whole bool) {
	c := &w.cluster
	c.Reset(0, 4*len(members), 0)
	c.Bodies, w.rows = append(c.Bodies, impact.Body{Fixed: true}), append(w.rows[:0], -1)
	for i := range members {
		if e := &w.graph.Edges[members[i].edge]; e.Class.IsJoint() {
			w.addLocks(e)
		} else {
			w.addPoints(e, whole && w.verdicts[members[i].edge]&glances != 0)
		}
	}
	awake := &w.bodies.Of[body.Awake]
	for i, row := range w.rows {
		if row >= 0 && whole {
			c.Bodies[i].Gravity = vec64.From(gravityOn(w.settings, awake, row))
		}
	}
	w.impacts += c.Resolve(&w.rules)

	for i, row := range w.rows {
		if b := &c.Bodies[i]; row >= 0 {
			awake.Velocity[row].Linear, awake.Velocity[row].Angular = b.Velocity.Linear.Round(), b.Velocity.Angular.Round()
			if w.places[row] = 0; whole {
				w.shifts[row] = shift{b.Shift.Linear.Round(), b.Shift.Angular.Round()}
			}
		}
	}
	points, locks := c.Points, c.Locks
	for i := range members {
		if e := &w.graph.Edges[members[i].edge]; e.Class.IsJoint() {
			locks = members[i].takeLocks(locks, w.lockCount(e))
		} else {
			points = w.takePoints(&members[i], points, whole)
		}
	}
}

// place returns a body's number in the cluster, to which it adds the body if need be.
func (w *striker) place(slot int32) int32 {
	if slot == body.World || !w.bodies.Slots[slot].Moving {
		return 0
	}
	c, row := w.bodies.At(slot)
	awake := w.bodies.IsAwake(slot)
	if awake && w.places[row] != 0 {
		return w.places[row]
	}
	place, v := int32(len(w.rows)), &c.Velocity[row]
	b := impact.Body{Fixed: !awake, Velocity: impact.Motion{Linear: vec64.From(v.Linear), Angular: vec64.From(v.Angular)}}
	if awake {
		mass := &c.Mass[row]
		b.InverseMass, b.InverseInertia = vec64.From(mass.InverseMass), vec64.FromMat3(sim.InverseInertia(mass, c.Pose[row].Rotation))
		w.places[row] = place
	} else {
		row = -1
	}
	w.cluster.Bodies, w.rows = append(w.cluster.Bodies, b), append(w.rows, row)
	return place
}

func (w *striker) addPoints(e *graph.Edge, glancing bool) {
	m, a, b := &w.graph.Manifolds[e.Row], w.bodies.Pose(e.A), w.bodies.Pose(e.B)
	normal, between := a.Rotation.Rotate(m.Normal), b.Position.Sub(a.Position)
	point := impact.Point{
		A: w.place(e.A), B: w.place(e.B), Normal: vec64.From(normal).Unit(),
		Friction: float64(m.Material.Friction), Restitution: float64(m.Material.Restitution),
	}
	// A quarter of B's weight is more than rounding leaves between two that merely touch.
	weight := w.graph.Tuning.Gravity.Length()
	point.Loaded = weight > 0 && 4*(m.Lambda[0]+m.Lambda[1]+m.Lambda[2]+m.Lambda[3])*float32(w.cluster.Bodies[point.B].InverseMass.Largest()) > weight
	if e.Class == graph.General {
		point.Belt = vec64.From(a.Rotation.Rotate(m.Belt).Scale(w.graph.Tuning.PerSubstep))
	}
	for _, p := range m.Points[:m.Count] {
		anchor := b.Rotation.Rotate(p.Anchor)
		point.Gap = float64(normal.Dot(anchor) + (normal.Dot(between) - p.Offset))
		point.ArmB = vec64.From(anchor.AddScaled(normal, -m.Radius))
		point.ArmA = point.ArmB.Add(vec64.From(between)).AddScaled(point.Normal, -point.Gap)
		w.cluster.Points = append(w.cluster.Points, point)
	}
	if glancing {
		var c closing
		c.set(w.bodies, e, m, w.settings.Step())
		w.aim(e, m, &c, &w.cluster.Points[len(w.cluster.Points)-1])
	}
}

// takePoints notes what befell a manifold's points, which come first, and returns the rest. It
// shows the solver the gaps that the bodies would have if they were shifted already.
func (w *striker) takePoints(to *member, points []impact.Point, shifted bool) []impact.Point {
	m := &w.graph.Manifolds[w.graph.Edges[to.edge].Row]
	for i := range m.Count {
		p := &points[i]
		to.impulse, to.approach = to.impulse+float32(p.Impulse), max(to.approach, float32(p.Approach))
		if shifted {
			m.Points[i].Offset -= float32(w.cluster.Opening(p))
			to.strain = max(to.strain, float32(p.Burden)*geom.Abs(w.graph.Tuning.Gravity.Dot(p.Normal.Round())))
		}
	}
	if shifted && to.impulse > 0 && w.verdicts[to.edge]&glances != 0 {
		hide(m)
	}
	return points[m.Count:]
}

func (s *blows) save(edge int32) member {
	saved := member{edge: edge}
	if e := &s.graph.Edges[edge]; !e.Class.IsJoint() {
		for i, p := range s.graph.Manifolds[e.Row].Points {
			saved.offsets[i] = p.Offset
		}
	}
	return saved
}

// hide puts a manifold's plane out of the solver's reach.
func hide(m *kernel.Manifold) {
	for i := range m.Points {
		m.Points[i].Offset = absent
	}
}

// restore undoes what the solver was shown of a manifold, and adds the impacts to its report.
func (s *blows) restore(from *member) {
	e, t := &s.graph.Edges[from.edge], &s.graph.Tuning
	m := &s.graph.Manifolds[e.Row]
	if m.Points[0].Offset == absent {
		m.Report.Separation = sim.Margin
	}
	for i, offset := range from.offsets {
		m.Points[i].Offset = offset
	}
	if report := &m.Report; from.impulse > 0 {
		report.Pushed, report.Touching = report.Pushed+float32(from.impulse*t.Substep), 1
		report.Approach = max(report.Approach, from.approach*t.Substep)
		if s.graph.Outcomes[from.edge] |= graph.Changed; report.Approach > t.MinHit {
			s.graph.Outcomes[from.edge] |= graph.Hit
		}
	}
}

func (w *striker) finishCluster(c *cluster) {
	for i := range c.members {
		e := &w.graph.Edges[c.members[i].edge]
		if e.Class.IsJoint() {
			w.reportLoad(&c.members[i])
		} else {
			w.restore(&c.members[i])
		}
		w.shift(e.A)
		w.shift(e.B)
	}
}

// shift moves a body by what its impacts have left to do. The sweep sees that as part of its path.
func (s *blows) shift(slot int32) {
	if !s.bodies.IsAwake(slot) {
		return
	}
	c, row := s.bodies.At(slot)
	by := s.shifts[row]
	if by == (shift{}) {
		return
	}
	pose, travel := &c.Pose[row], &c.Travel[row]
	s.shifts[row], pose.Position = shift{}, pose.Position.Add(by.move)
	turnBy(c, row, by.turn)
	travel.Move, travel.Turn = travel.Move.Add(by.move), travel.Turn.Add(by.turn)
	s.graph.TravelRatio[row] = (travel.Move.Length() + float32(travel.Turn.Length()*pose.Reach)) * c.Mass[row].PerSafeMove
}
