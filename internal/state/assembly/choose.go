package assembly

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// A contact's strain is about how far it would sink if left to the kernels, in m. From hardContact
// it joins its assembly's matrix, and from crushingContact it makes a doubtful assembly direct.
const hardContact, crushingContact = 0.004, 0.02

// A doubtful assembly is direct while a joint would open by this share of its size.
const wideGap = 0.004

// Set holds the assemblies that are solved directly. The zero value is empty.
type Set struct {
	All []Assembly
	// wanted holds the edges that this step asks for, and built those that All was built from.
	wanted, built []int32
	// strained holds the hard contacts on candidates.
	strained []int32

	survey
	walk
	pattern
	memory
}

// Choose decides what this step solves directly, and reports whether All has been built anew.
func (s *Set) Choose(g *graph.Graph) bool {
	rejoined := g.Rejoined
	if rejoined {
		s.takeSurvey(g)
		g.Rejoined = false
	}
	if s.wanted = s.wanted[:0]; len(s.candidates) > 1 {
		s.want(g)
	}
	// Contacts are renumbered whenever the graph changes.
	if !rejoined && !(g.Dirty && s.hasContacts()) && slices.Equal(s.wanted, s.built) {
		return false
	}
	s.wanted, s.built = s.built, s.wanted
	s.build(g)
	return true
}

func (s *Set) hasContacts() bool {
	return len(s.built) > 0 && int(s.built[len(s.built)-1]) >= len(s.ofJoint)
}

// candidateOf returns the number of a body's candidate, or 0.
func (s *Set) candidateOf(slot int32) int32 {
	if uint(slot) < uint(len(s.ofBody)) {
		return s.ofBody[slot]
	}
	return 0
}

func (s *Set) want(g *graph.Graph) {
	for i := range s.candidates {
		s.candidates[i].direct = s.candidates[i].always
	}
	s.findStrainedContacts(g)
	if s.doubtful > 0 {
		for edge, owner := range s.ofJoint {
			if c := &s.candidates[owner]; owner != 0 && !c.direct {
				c.direct = c.strains(g, &g.Edges[edge])
			}
		}
	}
	for edge, owner := range s.ofJoint {
		if s.candidates[owner].direct {
			s.wanted = append(s.wanted, int32(edge))
		}
	}
	for _, edge := range s.strained {
		if e := &g.Edges[edge]; s.candidates[s.candidateOf(e.A)].direct || s.candidates[s.candidateOf(e.B)].direct {
			s.wanted = append(s.wanted, edge)
		}
	}
}

func (s *Set) findStrainedContacts(g *graph.Graph) {
	s.strained = s.strained[:0]
	for edge := len(s.ofJoint); edge < len(g.Edges); edge++ {
		e := &g.Edges[edge]
		a, b := s.candidateOf(e.A), s.candidateOf(e.B)
		if a|b == 0 {
			continue
		}
		strain := contactStrain(g, e, a != 0, b != 0)
		if strain > hardContact {
			s.strained = append(s.strained, int32(edge))
		}
		if strain > crushingContact {
			s.candidates[a].direct, s.candidates[b].direct = true, true
		}
	}
	s.candidates[0].direct = false
}

// mover is a body at the start of a step.
type mover struct {
	position, linear, angular geom.Vec3
	rotation                  geom.Quat
	inverseMass               float32
}

func (m *mover) set(g *graph.Graph, slot int32) {
	if *m = (mover{rotation: geom.Identity()}); slot == body.World {
		return
	}
	c, row := g.Bodies.At(slot)
	m.position, m.rotation = c.Pose[row].Position, c.Pose[row].Rotation
	if g.Bodies.Slots[slot].Kind != body.Static {
		m.linear, m.angular, m.inverseMass = c.Velocity[row].Linear, c.Velocity[row].Angular, largest(c.Mass[row].InverseMass)
	}
}

func (m *mover) velocityAt(arm geom.Vec3) geom.Vec3 { return m.linear.Add(m.angular.Cross(arm)) }

// contactStrain is the most that a contact's approach or its load would move its bodies in a
// substep. The load on a jointed body may soon be the other's weight.
func contactStrain(g *graph.Graph, e *graph.Edge, jointedA, jointedB bool) float32 {
	var a, b mover
	a.set(g, e.A)
	b.set(g, e.B)
	m := &g.Manifolds[e.Row]
	normal, offset := a.rotation.Rotate(m.Normal), b.position.Sub(a.position)
	var load, approach float32
	for i := range m.Count {
		arm := b.rotation.Rotate(m.Points[i].Anchor)
		load, approach = load+m.Lambda[i], max(approach, a.velocityAt(arm.Add(offset)).Sub(b.velocityAt(arm)).Dot(normal))
	}
	if lighterA := a.inverseMass > b.inverseMass; a.inverseMass > 0 && b.inverseMass > 0 && (lighterA && jointedA || !lighterA && jointedB) {
		load = max(load, g.Tuning.Gravity.Length()/min(a.inverseMass, b.inverseMass))
	}
	return max(load*(a.inverseMass+b.inverseMass), approach*g.Tuning.Substep)
}

// strains reports whether the kernels would fail one of the candidate's joints in this step.
func (c *candidate) strains(g *graph.Graph, e *graph.Edge) bool {
	var a, b mover
	a.set(g, e.A)
	b.set(g, e.B)
	if c.spins(g, e.Class, e.A, &a) || c.spins(g, e.Class, e.B, &b) {
		return true
	}
	if c.single {
		return false
	}
	row, t := &g.Joints[e.Row], &g.Tuning
	limit := float32(wideGap * c.size)
	if row.Force.Scale((a.inverseMass+b.inverseMass)/t.Substeps).LengthSq() > limit*limit {
		return true
	}
	if c.grounded || e.Class == graph.Slider || e.Class == graph.Distance {
		return false
	}
	armA, armB := a.rotation.Rotate(row.AnchorA), b.rotation.Rotate(row.AnchorB)
	gap := b.position.Sub(a.position).Add(armB.Sub(armA))
	return gap.AddScaled(b.velocityAt(armB).Sub(a.velocityAt(armA)), t.Substep).LengthSq() > limit*limit
}

// spins reports whether a body turns so that its inertia must follow it in every substep: if it is
// a top, or a rotor out of balance.
func (c *candidate) spins(g *graph.Graph, class graph.Class, slot int32, m *mover) bool {
	// Limbs and wheels often turn fast, and it is seldom what holds them up.
	const fixedSpin, looseSpin, askew = 3, 30, 0.01 // rad/s, rad/s, rad
	square := m.angular.LengthSq()
	if square < fixedSpin*fixedSpin || !c.grounded && square < looseSpin*looseSpin || m.inverseMass == 0 {
		return false
	}
	columns, row := g.Bodies.At(slot)
	mass := &columns.Mass[row]
	if class == graph.Pivot || class == graph.Ball {
		return mass.Euler.Length() > askew
	}
	w := mass.Axes.Unrotate(m.rotation.Unrotate(m.angular))
	return c.grounded && mass.Euler.Mul(geom.V(w.Y*w.Z, w.Z*w.X, w.X*w.Y)).Length() > askew*square
}
