package ir

import "slices"

// Program is a kernel in the order in which it runs.
//
// Constants and the loads of batch fields are not steps: a printer fetches
// them where they are used. A Store may come before the last use of the value
// that it overwrites, which the printer must then fetch first.
type Program struct {
	*Graph
	Setup []*Node // computed once a call, since they depend on no batch; loads of uniforms too
	Steps []Step  // run for every batch

	// Reads holds the nodes whose value reaches an output. It leaves out the
	// words that a Scatter only preserves.
	Reads map[*Node]bool
}

// Action is what a step does.
type Action uint8

// The actions, with the fields of Step that they use.
const (
	Compute      Action = iota // Node
	Store                      // Node to Place
	Gather                     // Words from Chunk; nil where not needed
	Scatter                    // Words to Chunk
	PrefetchRows               // the lines at Offsets in the rows of the next batch's Ref at Place
	PrefetchLine               // the line at Place, PrefetchLead batches on
)

// Step is one action of a program.
type Step struct {
	Action  Action
	Node    *Node
	Place   *Place
	Chunk   Chunk
	Words   [4]*Node
	Offsets []int
}

// Chunk is sixteen bytes of each of eight rows.
type Chunk struct {
	Row    *Row
	Offset int
}

// Loads returns the words that the chunk held before the iteration.
func (c Chunk) Loads() [4]*Node { return [4]*Node(c.Row.Words[c.Offset/WordSize:]) }

func chunkOf(p *Place) Chunk { return Chunk{p.Row, p.Offset &^ (ChunkSize - 1)} }

func isGathered(n *Node) bool { return n.Op == Load && n.Place.Row != nil }

// Schedule stays near the order in which the kernel was written, and gathers as late
// and stores as early as it can, so that values leave the registers soon.
func Schedule(g *Graph) *Program {
	outputs, nodes := simplify(g)
	s := scheduler{Program: &Program{Graph: g}, ready: map[*Node]bool{}, preserved: map[*Node]bool{}}
	_, s.Reads = reachable(outputs)
	s.planWrites(outputs)

	invariant := map[*Node]bool{}
	var varying []*Node
	for _, n := range nodes {
		switch {
		case n.Op == Load && !n.Place.Param.IsUniform():
			s.ready[n] = !isGathered(n)
		case slices.ContainsFunc(n.Args, func(a *Node) bool { return !invariant[a] }):
			varying = append(varying, n)
		default:
			invariant[n], s.ready[n] = true, true
			if n.Op != Const && n.Op != False {
				s.Setup = append(s.Setup, n)
			}
		}
	}
	s.writeReady()
	for _, n := range fillStalls(varying) {
		for _, a := range n.Args {
			s.gather(a)
		}
		s.Steps = append(s.Steps, Step{Action: Compute, Node: n})
		s.ready[n] = true
		s.writeReady()
	}
	for len(s.writes) > 0 { // copies out of rows that no arithmetic has gathered
		s.write(0)
		s.writeReady()
	}
	s.addPrefetches(nodes)
	return s.Program
}

type scheduler struct {
	*Program
	writes    []Step // the stores and scatters still to do
	ready     map[*Node]bool
	preserved map[*Node]bool
}

func (s *scheduler) planWrites(outputs []Output) {
	scatters := map[Chunk]int{}
	for _, o := range outputs {
		if o.Place.Row == nil {
			s.writes = append(s.writes, Step{Action: Store, Node: o.Value, Place: o.Place})
			continue
		}
		c := chunkOf(o.Place)
		if _, ok := scatters[c]; !ok {
			scatters[c] = len(s.writes)
			s.writes = append(s.writes, Step{Action: Scatter, Chunk: c, Words: c.Loads()})
		}
		s.writes[scatters[c]].Words[o.Place.Offset%ChunkSize/WordSize] = o.Value
	}
	for _, w := range s.writes {
		for i, n := range w.Words {
			if n != nil && n == w.Chunk.Loads()[i] {
				s.preserved[n] = true
			}
		}
	}
}

// gather loads the chunk that holds n, if n is a needed word of a row and not yet loaded.
func (s *scheduler) gather(n *Node) {
	if !isGathered(n) || s.ready[n] || !s.Reads[n] && !s.preserved[n] {
		return
	}
	step := Step{Action: Gather, Chunk: chunkOf(n.Place)}
	for i, word := range step.Chunk.Loads() {
		if s.Reads[word] || s.preserved[word] {
			step.Words[i], s.ready[word] = word, true
		}
	}
	s.Steps = append(s.Steps, step)
}

func (s *scheduler) writeReady() {
	for i := 0; i < len(s.writes); {
		if s.canWrite(s.writes[i]) {
			s.write(i)
		} else {
			i++
		}
	}
}

func (s *scheduler) canWrite(w Step) bool {
	if w.Action == Store {
		return s.ready[w.Node]
	}
	for i, n := range w.Words {
		if !s.ready[n] && n != w.Chunk.Loads()[i] {
			return false
		}
	}
	return true
}

func (s *scheduler) write(i int) {
	w := s.writes[i]
	s.writes = slices.Delete(s.writes, i, i+1)
	if w.Action == Store {
		s.gather(w.Node)
	} else {
		for j, old := range w.Chunk.Loads() {
			s.gather(old) // this is the last chance to see the old words
			s.gather(w.Words[j])
		}
	}
	s.Steps = append(s.Steps, w)
}
