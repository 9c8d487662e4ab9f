// Package softshape builds the immutable part of a rope, a cloth or a solid: its particles, and its
// constraints in colours. Package soft simulates it.
//
//   - model.go, check.go: the definition, its limits, and what is made from it
//   - particles.go: welding, order and masses
//   - edges.go, triads.go, hinges.go, tetrahedra.go, colour.go: the constraints
//   - form.go: a model as it is bent now, for queries and drawing
package softshape

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
)

// Kind says what a model is made of.
type Kind uint8

// The kinds.
const (
	Rope Kind = iota
	Cloth
	Solid
)

func (k Kind) String() string { return [...]string{"rope", "cloth", "soft solid"}[k] }

// Def is the plain data that a model is made from. Package shape describes the fields.
type Def struct {
	Kind       Kind
	Vertices   []geom.Vec3
	Triangles  [][3]int32
	Tetrahedra [][4]int32

	Radius, Stretch, Shear, Bend, Pressure, Young, Poisson, Tear float32
	SelfCollision                                                bool
}

// Clone returns a copy with slices of its own.
func (d Def) Clone() Def {
	d.Vertices, d.Triangles, d.Tetrahedra = slices.Clone(d.Vertices), slices.Clone(d.Triangles), slices.Clone(d.Tetrahedra)
	return d
}

// Model is never written once it is built. A particle is a vertex after welding.
type Model struct {
	Def
	// ParticleOf holds −1 for a vertex that nothing uses. VertexOf holds each particle's first vertex.
	ParticleOf, VertexOf []int32
	// Rest holds the particles' places. Those that are near in space are near in the list.
	Rest []geom.Vec3
	// Shares of the mass add up to 1. Areas are what the air meets, in m².
	Shares, Areas []float32

	// Faces are in the order of their lowest particles.
	Faces      []Face
	Edges      []Edge
	Triads     Coloured[Triad]
	Hinges     Coloured[Hinge]
	Tetrahedra Coloured[Tetrahedron]

	Center geom.Vec3
	// Volume gives the mass. Enclosed is that inside a closed surface, and negative if it faces inwards.
	Volume, Enclosed float32
	// Cell is the mean length of an edge and Longest the greatest. Span is the size of the whole.
	Cell, Longest, Span float32
	// Rigidity is the constraints' mean ω² at a mass of 1 kg, for the stiffest class that has a stiffness.
	Rigidity float32
}

// Face is a triangle of the surface, or a rope's segment, whose second end is repeated.
type Face struct {
	Ends [3]int32
	// Part is its index among the triangles or the segments that the game knows.
	Part int32
	// Edges is not set for a solid.
	Edges [3]int32
	// Twin is set if an earlier triangle has the same ends, as in a mesh with a back. It adds no mass, stiffness or normal.
	Twin bool
}

const defaultRadius = 0.01

// New checks a definition and builds its model.
func New(def Def) (*Model, error) {
	if err := def.check(); err != nil {
		return nil, err
	}
	m := &Model{Def: def.Clone()}
	m.Radius = cmp.Or(m.Radius, defaultRadius)
	m.makeParticles()
	if err := m.makeElements(); err != nil {
		return nil, def.blame(err)
	}
	return m, nil
}

func (m *Model) makeElements() error {
	if err := m.checkValence(); err != nil {
		return err
	}
	m.makeFaces()
	m.weigh()
	if m.Kind == Solid {
		m.makeTetrahedra()
	} else {
		m.makeEdges()
	}
	m.measure()
	if m.Pressure > 0 {
		return m.checkClosed()
	}
	return nil
}

// IsTaut reports whether nothing in it is meant to stretch, so that tethers may hold it.
func (m *Model) IsTaut() bool {
	return m.Kind != Solid && m.Stretch == 0 && m.Shear == 0 && m.Tear == 0
}

func (m *Model) makeFaces() {
	switch m.Kind {
	case Rope:
		for i := range len(m.Vertices) - 1 {
			m.Faces = append(m.Faces, Face{Ends: m.particles3([3]int32{int32(i), int32(i + 1), int32(i + 1)})})
		}
	case Cloth:
		seen := make(map[[3]int32]bool, len(m.Triangles))
		for _, t := range m.Triangles {
			ends := m.particles3(t)
			m.Faces = append(m.Faces, Face{Ends: ends, Twin: seen[sorted(ends)]})
			seen[sorted(ends)] = true
		}
	case Solid:
		m.findSurface()
	}
	for i := range m.Faces {
		m.Faces[i].Part = int32(i)
	}
	slices.SortStableFunc(m.Faces, func(a, b Face) int { return cmp.Compare(a.Lowest(), b.Lowest()) })
}

// Lowest returns the least of its particles.
func (f *Face) Lowest() int32 { return min(f.Ends[0], f.Ends[1], f.Ends[2]) }

func (m *Model) particles3(t [3]int32) [3]int32 {
	return [3]int32{m.ParticleOf[t[0]], m.ParticleOf[t[1]], m.ParticleOf[t[2]]}
}

func (m *Model) measure() {
	var sum, enclosed float64
	for _, f := range m.Faces {
		a, b, c := m.Rest[f.Ends[0]].Sub(m.Center), m.Rest[f.Ends[1]].Sub(m.Center), m.Rest[f.Ends[2]].Sub(m.Center)
		ab, bc, ca := b.Sub(a).Length(), c.Sub(b).Length(), a.Sub(c).Length()
		if m.Longest = max(m.Longest, ab, bc, ca); m.Kind == Rope {
			bc = ab
		}
		sum, enclosed = sum+float64(ab+bc+ca), enclosed+float64(a.Dot(b.Cross(c)))
	}
	m.Cell, m.Enclosed = float32(sum/float64(3*len(m.Faces))), float32(enclosed/6)
	if m.Span = float32(2 * pointset.Bounds(m.Rest).HalfExtents().Length()); m.Kind == Rope {
		m.Span = float32(sum / 3)
	}
}
