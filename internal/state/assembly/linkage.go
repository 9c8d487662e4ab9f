package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// linkage is what a joint without kernels has beyond the others.
type linkage struct {
	*graph.Linkage
	// sides are the two pairs of bodies of a gear or a pulley. The joint's node acts on the second,
	// and the node's twin on the first.
	sides [2]joint
	twin  node
	// sideEnds are those bodies' places among the members.
	sideEnds [2][2]int32
	// coordinates are those of a generic joint's axes, or of the sides.
	coordinates [6]float64
}

// linkageOf returns the linkage of a joint's edge, or nil.
func linkageOf(g *graph.Graph, e *graph.Edge) *graph.Linkage {
	if !e.Class.IsLinkage() {
		return nil
	}
	return g.Linkages.Find(e.Row)
}

// sidesOf returns the slots of the two pairs of bodies that an edge acts on, if it has two.
func sidesOf(g *graph.Graph, e *graph.Edge) (sides [2][2]int32, ok bool) {
	switch e.Class {
	case graph.Gear:
		m := &linkageOf(g, e).Meshed
		return [2][2]int32{endsOf(&m[0].Edge), endsOf(&m[1].Edge)}, true
	case graph.Pulley:
		return [2][2]int32{{body.World, e.A}, {body.World, e.B}}, true
	}
	return sides, false
}

// addLinkage makes room for that of a joint in the assembly just walked, whose members start at first.
func (s *Set) addLinkage(g *graph.Graph, e *graph.Edge, first int) {
	s.linkages = append(s.linkages, linkage{})
	sides, ok := sidesOf(g, e)
	for i := 0; ok && i < 4; i++ {
		slot := sides[i/2][i%2]
		at := s.visitAt(g, slot)
		if at < 0 {
			if _, awake := awakeRow(g, slot); awake {
				slot = body.World // a character that visits by itself is another assembly's to read
			}
			at, s.members = int32(len(s.members)-first), append(s.members, member{slot: slot})
		}
		s.linkages[len(s.linkages)-1].sideEnds[i/2][i%2] = at
	}
}

// bindLinkage gives a joint its linkage, and its node the twin.
func (j *joint) bindLinkage(a *Assembly, l *linkage) {
	j.linkage = l
	if _, ok := sidesOf(a.graph, &a.graph.Edges[j.edge]); !ok {
		return
	}
	for i, ends := range l.sideEnds {
		l.sides[i].a, l.sides[i].b = &a.members[ends[0]], &a.members[ends[1]]
	}
	l.twin.a, l.twin.b = l.sides[0].a, l.sides[0].b
	for i := range j.nodes {
		j.nodes[i].a, j.nodes[i].b, j.nodes[i].twin = l.sides[1].a, l.sides[1].b, &l.twin
	}
}

// load starts a step.
func (l *linkage) load(g *graph.Graph, e *graph.Edge) {
	switch l.Linkage = linkageOf(g, e); e.Class {
	case graph.Generic:
		for i := range l.Axes {
			l.coordinates[i] = float64(l.Axes[i].Coordinate)
		}
	case graph.Gear:
		for i := range l.sides {
			l.sides[i].attach(&g.Joints[l.Meshed[i].Row], true)
		}
	}
}
