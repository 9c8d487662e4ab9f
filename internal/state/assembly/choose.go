package assembly

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// mode is how an assembly is solved in a step.
type mode uint8

const (
	// inLanes leaves it to the kernels.
	inLanes mode = iota
	// assisted leaves it to them too, and holds its anchors together with rows of its own. That
	// sees a ragdoll through a hard landing at a tenth of the cost.
	assisted
	// whole takes all its rows.
	whole
)

// Set holds the assemblies that are solved directly. The zero value is empty.
type Set struct {
	All []Assembly
	// wanted holds the edges that this step asks for, and built those that All was built from.
	wanted, built []int32
	// fast runs parallel to the awake bodies' rows.
	fast []bool

	survey
	walk
	pattern
	memory
}

// Choose decides what this step solves directly, and reports whether All has been built anew.
func (s *Set) Choose(g *graph.Graph) bool {
	changed := g.Rejoined
	if g.Rejoined {
		s.takeSurvey(g)
		g.Rejoined = false
	}
	if s.wanted = s.wanted[:0]; len(s.candidates) > 1 {
		if look := g.Steps%wedgePeriod == 0; s.doubtful > 0 && (look || changed) {
			s.findWedged(g, look)
		}
		s.calm(g)
		changed = s.setModes(g) || changed
		s.want(g)
	}
	// Contacts are renumbered whenever the graph changes.
	if !changed && (!g.Dirty || len(s.contacts) == 0) && slices.Equal(s.wanted, s.built) {
		return false
	}
	s.wanted, s.built = s.built, s.wanted
	s.build(g)
	return true
}

// candidateOf returns a body's candidate.
func (s *Set) candidateOf(slot int32) *candidate {
	if uint(slot) < uint(len(s.ofBody)) {
		return &s.candidates[s.ofBody[slot]]
	}
	return &s.candidates[0]
}

// setModes judges the doubtful candidates, and reports whether any has changed its mode.
func (s *Set) setModes(g *graph.Graph) (changed bool) {
	if s.doubtful == 0 {
		return false
	}
	for i := range s.candidates {
		if c := &s.candidates[i]; c.doubtful {
			c.was, c.mode = c.mode, inLanes
		}
	}
	s.findFast(g)
	for edge, owner := range s.ofJoint {
		if c, e := &s.candidates[owner], &g.Edges[edge]; c.doubtful {
			c.mode = max(c.mode, c.modeFor(g, e, s.mobilities[edge], s.isFast(g, e)))
		}
	}
	for edge := len(s.ofJoint); edge < len(g.Edges); edge++ {
		e := &g.Edges[edge]
		if a, b := s.candidateOf(e.A), s.candidateOf(e.B); (a.mayAssist() || b.mayAssist()) && s.isFast(g, e) && approachOf(g, e) > hardBlow {
			a.assist()
			b.assist()
		}
	}
	for i := range s.candidates {
		c := &s.candidates[i]
		changed = changed || c.doubtful && c.mode != c.was
	}
	return changed
}

func (c *candidate) mayAssist() bool { return c.doubtful && !c.single && c.mode == inLanes }

func (c *candidate) assist() {
	if c.mayAssist() {
		c.mode = assisted
	}
}

// findFast marks the bodies that could be half of a hard blow, so that most edges need no closer look.
func (s *Set) findFast(g *graph.Graph) {
	awake := &g.Bodies.Of[body.Awake]
	least := hardBlow / 2 * g.Tuning.PerSubstep
	s.fast = buffer.Resize(s.fast, len(awake.Velocity))
	for row := range s.fast {
		v := &awake.Velocity[row]
		s.fast[row] = v.Linear.LengthSq() > least*least || v.Angular.LengthSq() > topSpin*topSpin
	}
}

func (s *Set) isFast(g *graph.Graph, e *graph.Edge) bool {
	for _, slot := range endsOf(e) {
		if slot == body.World {
			continue
		}
		if at := &g.Bodies.Slots[slot]; at.Kind == body.Awake && s.fast[at.Row] || at.Kind == body.Kinematic && at.Moving {
			return true
		}
	}
	return false
}

// want lists the joints of the candidates that are not left to the kernels, and their hard contacts.
func (s *Set) want(g *graph.Graph) {
	for edge, owner := range s.ofJoint {
		if s.candidates[owner].mode != inLanes {
			s.wanted = append(s.wanted, int32(edge))
		}
	}
	if len(s.wanted) == 0 {
		return
	}
	for edge := len(s.ofJoint); edge < len(g.Edges); edge++ {
		e := &g.Edges[edge]
		a, b := s.candidateOf(e.A).mode, s.candidateOf(e.B).mode
		if max(a, b) == inLanes {
			continue
		}
		limit, pinched := float32(hardContact), false
		if max(a, b) == assisted {
			// A limb that is caught between two others must be able to squeeze out. Rigid rows would
			// keep up the very load that they were chosen for.
			limit, pinched = crushingContact, s.candidateOf(e.A).doubtful && s.candidateOf(e.B).doubtful
		}
		if !pinched && sinks(g, e, a != inLanes, b != inLanes, limit) || approachOf(g, e) > limit {
			s.wanted = append(s.wanted, int32(edge))
		}
	}
}
