package softshape

import (
	"cmp"
	"math"
	"slices"
)

// Edge keeps two particles at a distance.
type Edge struct {
	Ends   [2]int32
	Length float32
	// Compliance is in m/N.
	Compliance float32
	// Faces holds the first two that border on it, or −1.
	Faces [2]int32
	// Tips are those faces' other corners, and Across is their distance when the two lie flat. It is 0 if
	// the way between them leaves the faces.
	Tips   [2]int32
	Across float32
}

// side is an edge of one face.
type side struct {
	ends         [2]int32
	face, corner int32
}

func (m *Model) sides() (sides []side) {
	for i, f := range m.Faces {
		for corner, a := range f.Ends {
			if b := f.Ends[(corner+1)%3]; m.Kind != Rope || corner == 0 {
				sides = append(sides, side{[2]int32{min(a, b), max(a, b)}, int32(i), int32(corner)})
			}
		}
	}
	slices.SortStableFunc(sides, func(a, b side) int { return slices.Compare(a.ends[:], b.ends[:]) })
	return sides
}

func (m *Model) makeEdges() {
	var edges []Edge
	for _, s := range m.sides() {
		if len(edges) == 0 || edges[len(edges)-1].Ends != s.ends {
			edges = append(edges, Edge{Ends: s.ends, Length: m.Rest[s.ends[1]].Sub(m.Rest[s.ends[0]]).Length(), Faces: [2]int32{-1, -1}})
		}
		e, f := &edges[len(edges)-1], &m.Faces[s.face]
		if free := slices.Index(e.Faces[:], -1); free >= 0 && !f.Twin {
			e.Faces[free], e.Tips[free] = s.face, f.Ends[(s.corner+2)%3]
		}
		if f.Edges[s.corner] = int32(len(edges) - 1); m.Kind == Rope {
			f.Edges[1], f.Edges[2] = f.Edges[0], f.Edges[0]
		}
	}
	var sum float64
	var elastic int
	for i := range edges {
		e := &edges[i]
		if stiffness := m.stiffnessOf(e); stiffness > 0 {
			e.Compliance = float32(min(1/stiffness, MaxStiffness))
			sum, elastic = sum+float64(stiffness*float64(1/m.Shares[e.Ends[0]]+1/m.Shares[e.Ends[1]])), elastic+1
		}
		if e.Faces[1] >= 0 {
			e.Across = m.unfold(e).across()
		}
	}
	m.stiffen(sum, elastic)
	m.Edges = edges
	m.makeTriads()
	if m.Bend > 0 {
		m.makeHinges()
	}
}

// stiffnessOf returns an edge's in N/m, or 0 if it is not to stretch. That of a cloth is Y·A/L² for the
// area A beside it, so a sheet is as stiff at any resolution (Van Gelder, 1998).
func (m *Model) stiffnessOf(e *Edge) float64 {
	length := float64(e.Length)
	if m.Kind == Rope {
		return float64(m.Stretch) / length
	}
	var beside float64
	diagonal := e.Faces[1] >= 0
	for i, face := range e.Faces {
		if face >= 0 {
			beside += area(m.Rest, m.Faces[face].Ends)
			a, b := between(m.Rest, e.Tips[i], e.Ends[0]), between(m.Rest, e.Tips[i], e.Ends[1])
			const nearlyRight = 0.25 // the cosine of 75°
			diagonal = diagonal && math.Abs(a.Dot(b)) < nearlyRight*a.Length()*b.Length()
		}
	}
	if diagonal {
		// One diagonal a square gives the shear modulus k/2.
		return cmp.Or(4*float64(m.Shear), float64(m.Stretch)) * beside / (length * length)
	}
	return float64(m.Stretch) * beside / (length * length)
}
