package assembly

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// A figure can come to lie with its weight on the limit of a slender limb. The kernels' passes then
// lag behind the load like a spring without damping, and it rocks for ever. One that has stayed awake
// like that has its slow motion damped. Each joint's row counts the looks that have found it so.
const (
	// wedgePeriod is the number of steps from one look to the next.
	wedgePeriod = 16
	// wedgedLooks make a joint wedged. The count runs on to twice that, so that a look or two at a
	// lighter load do not end the damping.
	wedgedLooks = 8
	// wedgeTurn is how far a limit's load would turn one of its bodies in a substep, in rad.
	wedgeTurn = 0.01
	// A figure is rocking if no part exceeds these, in m/s and rad/s. It then decays at a rate, in 1/s.
	rockingSpeed, rockingSpin, rockingDecay = 0.15, 0.6, 12
)

// findWedged marks the candidates that have a wedged joint. With look set it counts first.
func (s *Set) findWedged(g *graph.Graph, look bool) {
	s.anyWedged = false
	for i := range s.candidates {
		s.candidates[i].wedged = false
	}
	for edge, owner := range s.ofJoint {
		c, e := &s.candidates[owner], &g.Edges[edge]
		if !c.doubtful || c.single || e.Class != graph.Ball && e.Class != graph.Hinge {
			continue
		}
		row := &g.Joints[e.Row]
		if look {
			load := geom.Abs(row.Free.Limit) + row.Free.SwingLimit
			if load*max(inverseInertiaOf(g, e.A), inverseInertiaOf(g, e.B)) > wedgeTurn {
				row.Wedged = min(row.Wedged+1, 2*wedgedLooks)
			} else {
				row.Wedged = max(row.Wedged-1, 0)
			}
		}
		if row.Wedged >= wedgedLooks {
			c.wedged, s.anyWedged = true, true
		}
	}
}

// calm damps the wedged figures that are rocking.
func (s *Set) calm(g *graph.Graph) {
	if !s.anyWedged {
		return
	}
	for i := range s.candidates {
		s.candidates[i].rocking = s.candidates[i].wedged
	}
	awake := &g.Bodies.Of[body.Awake]
	for row, identity := range awake.Identity {
		if c, v := s.candidateOf(identity.Slot), &awake.Velocity[row]; c.rocking {
			c.rocking = v.Linear.LengthSq() < rockingSpeed*rockingSpeed && v.Angular.LengthSq() < rockingSpin*rockingSpin
		}
	}
	kept := 1 / (1 + float32(rockingDecay*g.Tuning.Step))
	for row, identity := range awake.Identity {
		if v := &awake.Velocity[row]; s.candidateOf(identity.Slot).rocking {
			v.Linear, v.Angular = v.Linear.Scale(kept), v.Angular.Scale(kept)
		}
	}
}

func inverseInertiaOf(g *graph.Graph, slot int32) float32 {
	if row, ok := awakeRow(g, slot); ok {
		return largest(g.Bodies.Of[body.Awake].Mass[row].InverseInertia)
	}
	return 0
}
