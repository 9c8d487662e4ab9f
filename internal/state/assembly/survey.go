package assembly

import (
	"sort"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// heavy is the ratio of the mass that a joint carries to the mass that it feels, from which passes
// over single joints fail. A ragdoll's spine reaches 11.
// Between masses that differ by more than uneven, they fail whenever the light ones are flung about.
const heavy, uneven = 16, 100

// survey is what the joints and the masses alone say of each assembly.
type survey struct {
	// candidates[0] stands for all that is too dense to factor, and for bodies without joints.
	candidates []candidate
	// ofJoint runs parallel to the joints among the graph's edges, and ofBody to the bodies' slots.
	ofJoint, ofBody []int32
	// mobilities holds the sum of the inverse masses of each joint's bodies.
	mobilities []float32
	// doubtful counts the candidates that are so.
	doubtful int
	// anyWedged is set if one of them is wedged.
	anyWedged bool
}

// candidate is an assembly that can be solved directly.
type candidate struct {
	// mode is whole for ever, unless it is doubtful, and so judged in each step.
	mode, was       mode
	doubtful        bool
	wedged, rocking bool
	// single is set if it has one joint, which the kernels solve exactly.
	grounded, single bool
	// size is the length of the longest way through its joints, in m.
	size float32
}

func (s *Set) takeSurvey(g *graph.Graph) {
	joints := sort.Search(len(g.Edges), func(i int) bool { return !g.Edges[i].Class.IsJoint() })
	s.candidates, s.doubtful, s.anyWedged = s.candidates[:0], 0, false
	if s.ofJoint = buffer.Extend(s.ofJoint[:0], joints); joints == 0 {
		return
	}
	s.ofBody, s.wanted = buffer.Extend(s.ofBody[:0], len(g.Bodies.Slots)), buffer.Resize(s.wanted, joints)
	s.candidates, s.mobilities = append(s.candidates, candidate{}), buffer.Resize(s.mobilities, joints)
	for edge := range s.wanted {
		s.wanted[edge] = int32(edge)
	}
	s.walk.start(g, s.wanted)
	for edge := range joints {
		if !s.crossed[edge] {
			s.from(g, edge)
			s.judge(g)
		}
	}
}

// judge makes a candidate of the assembly just walked, unless it is too dense.
func (s *Set) judge(g *graph.Graph) {
	// No tree of so few joints is anything but cheap.
	const few = 12
	linked := s.hasLinkage(g)
	if s.cheap = true; !linked && len(s.steps) > few && !s.order(g, &s.walk) {
		return
	}
	c := candidate{grounded: s.grounded, single: len(s.steps) == 1, size: s.size(g)}
	switch {
	case linked:
	case c.single:
		c.doubtful = true
	case !s.cheap:
		c.doubtful = s.massRatio(g) <= heavy
	default:
		c.doubtful = !s.grounded && !s.looped && s.massRatio(g) <= uneven && !s.overloaded(g)
	}
	if c.mode = whole; c.doubtful {
		s.doubtful++
	}
	for _, step := range s.steps {
		e := &g.Edges[step.edge]
		s.ofJoint[step.edge], s.mobilities[step.edge] = int32(len(s.candidates)), inverseMassOf(g, e.A)+inverseMassOf(g, e.B)
	}
	for _, v := range s.visits {
		s.ofBody[v.slot] = int32(len(s.candidates))
	}
	s.candidates = append(s.candidates, c)
}

// anchors returns those of the joint through which a body was reached: on its parent, and on itself.
func (v *visit) anchors(g *graph.Graph) (onParent, own geom.Vec3) {
	e := &g.Edges[v.edge]
	if e.A == v.slot {
		return g.Joints[e.Row].AnchorB, g.Joints[e.Row].AnchorA
	}
	return g.Joints[e.Row].AnchorA, g.Joints[e.Row].AnchorB
}

func (w *walk) size(g *graph.Graph) (size float32) {
	extents := g.Bodies.Of[body.Awake].Extent
	for i := range w.visits {
		v := &w.visits[i]
		if i > 0 {
			onParent, own := v.anchors(g)
			v.depth = w.visits[v.parent].depth + onParent.Length() + own.Length()
		}
		size = max(size, extents[w.visits[0].row].Radius+v.depth+extents[v.row].Radius)
	}
	return size
}

func (w *walk) massRatio(g *graph.Graph) float32 {
	masses := g.Bodies.Of[body.Awake].Mass
	least := largest(masses[w.visits[0].row].InverseMass)
	most := least
	for _, v := range w.visits {
		inverse := largest(masses[v.row].InverseMass)
		least, most = min(least, inverse), max(most, inverse)
	}
	return most / least
}

// overloaded reports whether a joint of a loose tree has much more mass on both its sides than it feels.
func (w *walk) overloaded(g *graph.Graph) bool {
	masses := g.Bodies.Of[body.Awake].Mass
	for i := len(w.visits) - 1; i >= 0; i-- {
		v := &w.visits[i]
		inverse := largest(masses[v.row].InverseMass)
		if inverse == 0 {
			return true // its locks ground it
		}
		if v.carried += 1 / inverse; i > 0 {
			w.visits[v.parent].carried += v.carried
		}
	}
	for _, v := range w.visits[1:] {
		onParent, own := v.anchors(g)
		carried := min(v.carried, w.visits[0].carried-v.carried)
		if carried*(mobility(&masses[w.visits[v.parent].row], onParent)+mobility(&masses[v.row], own)) > heavy {
			return true
		}
	}
	return false
}

func largest(v geom.Vec3) float32 { return max(v.X, v.Y, v.Z) }

// mobility is about the greatest inverse mass that a force at the anchor can meet.
func mobility(m *kernel.Mass, anchor geom.Vec3) float32 {
	r := m.Axes.Unrotate(anchor)
	r = r.Mul(r)
	return largest(m.InverseMass) + largest(m.InverseInertia.Mul(geom.V(r.Y+r.Z, r.Z+r.X, r.X+r.Y)))
}

// Outline is what the survey and the matrices take from a joint's row. While it stays the same, so can they.
type Outline struct {
	anchorA, anchorB geom.Vec3
	shape
}

// OutlineOf returns a joint's.
func OutlineOf(class graph.Class, row *kernel.Joint, l *graph.Linkage) Outline {
	return Outline{row.AnchorA, row.AnchorB, kindOf(class).shape(row, l)}
}
