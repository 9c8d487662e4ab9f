package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/ldl"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// memory is cut up among the assemblies.
type memory struct {
	members  []member
	joints   []joint
	linkages []linkage
	contacts []contact
	nodes    []node
	drives   []drive
	columns  []ldl.Column
	entries  []ldl.Entry

	// placeOf holds each edge's place in joints or contacts, from 1. It ends with the last one wanted.
	placeOf []int32
	// firstNode holds the number of each step's first node, in the assembly being added.
	firstNode []int32
}

// shape is how many nodes a constraint takes, and how many of their rows are drives.
type shape struct{ nodes, drives int32 }

// constraint is what a joint and a contact have in common.
type constraint struct {
	a, b   *member
	nodes  []node
	drives []drive
	step
	shape
	// firstNode is its place in its assembly's matrix.
	firstNode int32
}

// Takes reports whether the kernels are to leave an edge alone. They keep every contact, since
// they follow its geometry and report on it.
func (s *Set) Takes(edge int) bool {
	return edge < len(s.ofJoint) && edge < len(s.placeOf) && s.placeOf[edge] != 0 && s.joints[s.placeOf[edge]-1].kind != assistant{}
}

// Joints counts those of all the assemblies.
func (s *Set) Joints() int { return len(s.joints) }

// Lend tells where the kernels have prepared a contact.
func (s *Set) Lend(edge int32, batch *kernel.ContactBatch, lane int) {
	if int(edge) < len(s.placeOf) && s.placeOf[edge] != 0 {
		c := &s.contacts[s.placeOf[edge]-1]
		c.batch, c.lane = batch, lane
	}
}

func (s *Set) build(g *graph.Graph) {
	s.All, s.placeOf, s.linkages = s.All[:0], s.placeOf[:0], s.linkages[:0]
	s.members, s.joints, s.contacts, s.nodes, s.entries = s.members[:0], s.joints[:0], s.contacts[:0], s.nodes[:0], s.entries[:0]
	if len(s.built) == 0 {
		return
	}
	s.placeOf = buffer.Extend(buffer.Reserve(s.placeOf, cap(g.Edges)), int(s.built[len(s.built)-1])+1)
	s.walk.start(g, s.built)
	for tie := range s.built {
		for !s.crossed[tie] {
			// A heap of chains is too dense with its contacts, and each is then solved by itself.
			if s.from(g, tie); s.order(g, &s.walk) {
				s.add(g)
			} else if !s.withoutContacts(g) && s.hasLinkage(g) {
				s.uncouple(&s.walk)
				s.add(g)
				s.All[len(s.All)-1].loose = true
			}
		}
	}
	s.bind()
}

// kindFor returns the rows that a joint gets in its assembly's present mode.
func (s *Set) kindFor(edge int32, class graph.Class) kind {
	if s.candidates[s.ofJoint[edge]].mode == assisted && (class == graph.Ball || class == graph.Hinge || class == graph.Fixed) {
		return assistant{}
	}
	return kindOf(class)
}

// add takes on the assembly just walked and ordered.
func (s *Set) add(g *graph.Graph) {
	members, joints, contacts, nodes := len(s.members), len(s.joints), len(s.contacts), len(s.nodes)
	for _, v := range s.visits {
		s.members = append(s.members, member{slot: v.slot})
	}
	s.firstNode = append(s.firstNode[:0], 0)
	assists := false
	for j, step := range s.steps {
		e := &g.Edges[step.edge]
		for i, slot := range endsOf(e) {
			if step.ends[i] < 0 {
				step.ends[i] = int32(len(s.members) - members)
				s.members = append(s.members, member{slot: slot})
			}
		}
		c := constraint{step: step, firstNode: s.firstNode[j]}
		if e.Class.IsJoint() {
			kind := s.kindFor(step.edge, e.Class)
			c.shape, assists = kind.shape(&g.Joints[e.Row], linkageOf(g, e)), assists || kind == assistant{}
			s.joints = append(s.joints, joint{constraint: c, kind: kind})
			if s.placeOf[step.edge] = int32(len(s.joints)); e.Class.IsLinkage() {
				s.addLinkage(g, e, members)
			}
		} else {
			c.shape = contactShape(e.Class)
			s.contacts = append(s.contacts, contact{constraint: c})
			s.placeOf[step.edge] = int32(len(s.contacts))
		}
		s.firstNode = append(s.firstNode, c.firstNode+c.shape.nodes)
	}
	for j := range int32(len(s.steps)) {
		s.addNodes(j)
	}
	s.All = append(s.All, Assembly{
		graph: g, dynamic: len(s.visits), assists: assists,
		members: s.members[members:], joints: s.joints[joints:], contacts: s.contacts[contacts:], nodes: s.nodes[nodes:],
	})
}

// addNodes adds a step's columns. Each has a block for the step's later nodes, and for every node
// of the steps that it is coupled with.
func (s *Set) addNodes(j int32) {
	for n := s.firstNode[j]; n < s.firstNode[j+1]; n++ {
		from := len(s.entries)
		s.addEntries(n+1, s.firstNode[j+1])
		for _, other := range s.of(j) {
			s.addEntries(s.firstNode[other], s.firstNode[other+1])
		}
		s.nodes = append(s.nodes, node{entries: int32(len(s.entries) - from)})
	}
}

func (s *Set) addEntries(first, end int32) {
	for row := first; row < end; row++ {
		s.entries = append(s.entries, ldl.Entry{Row: row})
	}
}

// cut takes n elements off the front of a slice.
func cut[T any](from *[]T, n int) []T {
	front := (*from)[:n:n]
	*from = (*from)[n:]
	return front
}

// bind shares out the memory, now that it has stopped growing.
func (s *Set) bind() {
	room := 0
	for i := range s.joints {
		room += int(s.joints[i].shape.drives)
	}
	for i := range s.contacts {
		room += int(s.contacts[i].shape.drives)
	}
	s.columns, s.drives = buffer.Resize(s.columns, len(s.nodes)), buffer.Resize(s.drives, room)
	rest := s.memory
	for i := range s.All {
		a := &s.All[i]
		a.members, a.joints, a.contacts = cut(&rest.members, len(a.members)), cut(&rest.joints, len(a.joints)), cut(&rest.contacts, len(a.contacts))
		a.nodes, a.matrix, a.drives = cut(&rest.nodes, len(a.nodes)), cut(&rest.columns, len(a.nodes)), rest.drives
		for k := range a.joints {
			a.joints[k].bind(a, &rest.drives)
			if a.joints[k].kept = &a.kept; a.graph.Edges[a.joints[k].edge].Class.IsLinkage() {
				a.joints[k].bindLinkage(a, &cut(&rest.linkages, 1)[0])
			}
		}
		for k := range a.contacts {
			a.contacts[k].bind(a, &rest.drives)
		}
		a.drives = a.drives[:len(a.drives)-len(rest.drives)]
		for n := range a.nodes {
			a.matrix[n].Below = cut(&rest.entries, int(a.nodes[n].entries))
		}
	}
}

func (c *constraint) bind(a *Assembly, drives *[]drive) {
	c.a, c.b = &a.members[c.ends[0]], &a.members[c.ends[1]]
	c.nodes, c.drives = a.nodes[c.firstNode:][:c.shape.nodes], cut(drives, int(c.shape.drives))
	for n := range c.nodes {
		c.nodes[n].a, c.nodes[n].b = c.a, c.b
	}
}
