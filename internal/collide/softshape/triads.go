package softshape

// Triad is up to three edges that are solved together. Edge i runs from end i to the next, and −1 is none.
type Triad struct{ Ends, Edges [3]int32 }

func (t *Triad) particles() []int32 {
	if t.Ends[2] < 0 {
		return t.Ends[:2]
	}
	return t.Ends[:]
}

func (m *Model) makeTriads() {
	triads := m.ropeTriads
	if m.Kind == Cloth {
		triads = m.clothTriads
	}
	m.Triads = colour(triads(), len(m.Rest), (*Triad).particles)
}

// ropeTriads takes the segments two by two.
func (m *Model) ropeTriads() []Triad {
	triads := make([]Triad, (len(m.Faces)+1)/2)
	for i := range triads {
		triads[i] = Triad{[3]int32{-1, -1, -1}, [3]int32{-1, -1, -1}}
	}
	for _, f := range m.Faces {
		t, i := &triads[f.Part/2], f.Part%2
		t.Ends[i], t.Ends[i+1], t.Edges[i] = f.Ends[0], f.Ends[1], f.Edges[0]
	}
	return triads
}

// clothTriads takes every other face, which in a regular mesh have all the edges between them.
func (m *Model) clothTriads() (triads []Triad) {
	odd, taken := m.chequer(), make([]bool, len(m.Edges))
	owned := make([][3]bool, len(m.Faces))
	for _, parity := range [...]bool{false, true} {
		for i, f := range m.Faces {
			for corner, edge := range f.Edges {
				if odd[i] == parity && !taken[edge] {
					taken[edge], owned[i][corner] = true, true
				}
			}
		}
	}
	for i, f := range m.Faces {
		t := Triad{f.Ends, f.Edges}
		for corner, owns := range owned[i] {
			if !owns {
				t.Edges[corner] = -1
			}
		}
		if owned[i] != [3]bool{} {
			triads = append(triads, t)
		}
	}
	return triads
}

// chequer returns whether each face is an odd number of edges away from the first of its piece.
func (m *Model) chequer() (odd []bool) {
	odd = make([]bool, len(m.Faces))
	seen := make([]bool, len(m.Faces))
	for first := range m.Faces {
		if seen[first] {
			continue
		}
		seen[first] = true
		for queue := []int32{int32(first)}; len(queue) > 0; queue = queue[1:] {
			for _, edge := range m.Faces[queue[0]].Edges {
				for _, next := range m.Edges[edge].Faces {
					if next >= 0 && !seen[next] {
						seen[next], odd[next], queue = true, !odd[queue[0]], append(queue, next)
					}
				}
			}
		}
	}
	return odd
}
