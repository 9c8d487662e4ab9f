package softshape

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Tetrahedron is an element of a solid. Its corners enclose a positive volume.
type Tetrahedron struct {
	Ends [4]int32
	// Gradients are those of the shape functions of corners 1 to 3: F = Σ (xᵢ − x₀) ⊗ Gᵢ.
	Gradients [3]geom.Vec3
	Volume    float32
}

// Lame returns μ and λ, in Pa.
func (m *Model) Lame() (mu, lambda float32) {
	mu = m.Young / float32(2*(1+m.Poisson))
	return mu, 2 * mu * m.Poisson / (1 - float32(2*m.Poisson))
}

func (m *Model) particles4(t [4]int32) [4]int32 {
	for i, vertex := range t {
		t[i] = m.ParticleOf[vertex]
	}
	if SignedVolume(m.Rest, t) < 0 {
		t[0], t[1] = t[1], t[0]
	}
	return t
}

func sorted(t [3]int32) [3]int32 {
	slices.Sort(t[:])
	return t
}

// Surface returns the triangles that only one tetrahedron has, facing outwards. The volumes must be positive.
func Surface(tetrahedra [][4]int32) (surface [][3]int32) {
	owners := make(map[[3]int32]int8, 2*len(tetrahedra))
	for _, t := range tetrahedra {
		for _, f := range [...][3]int32{{t[0], t[2], t[1]}, {t[0], t[1], t[3]}, {t[1], t[2], t[3]}, {t[0], t[3], t[2]}} {
			if owners[sorted(f)]++; owners[sorted(f)] == 1 {
				surface = append(surface, f)
			}
		}
	}
	outer := slices.DeleteFunc(slices.Clone(surface), func(f [3]int32) bool { return owners[sorted(f)] > 1 })
	if len(outer) == 0 { // every tetrahedron is given twice
		return surface
	}
	return outer
}

func (m *Model) findSurface() {
	var all [][4]int32
	for _, t := range m.Def.Tetrahedra {
		all = append(all, m.particles4(t))
	}
	for _, f := range Surface(all) {
		m.Faces = append(m.Faces, Face{Ends: f})
	}
}

func (m *Model) makeTetrahedra() {
	var all []Tetrahedron
	var sum float64
	mu, lambda := m.Lame()
	for _, given := range m.Def.Tetrahedra {
		t := Tetrahedron{Ends: m.particles4(given)}
		volume := SignedVolume(m.Rest, t.Ends)
		var first vec64.Vec
		var weight float64
		for i := range 3 {
			g := between(m.Rest, t.Ends[0], t.Ends[1+(i+1)%3]).Cross(between(m.Rest, t.Ends[0], t.Ends[1+(i+2)%3])).Scale(1 / (6 * volume))
			t.Gradients[i], first = g.Round(), first.Sub(g)
			weight += g.Dot(g) / float64(m.Shares[t.Ends[1+i]])
		}
		weight += first.Dot(first) / float64(m.Shares[t.Ends[0]])
		t.Volume, sum = float32(volume), sum+float64(float64(lambda+float32(2*mu))*volume*weight)
		all = append(all, t)
	}
	m.stiffen(sum, len(all))
	slices.SortStableFunc(all, func(a, b Tetrahedron) int { return int(slices.Min(a.Ends[:]) - slices.Min(b.Ends[:])) })
	m.Tetrahedra = colour(all, len(m.Rest), func(t *Tetrahedron) []int32 { return t.Ends[:] })
}
