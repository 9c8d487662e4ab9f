package softshape

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// sheetThickness gives a cloth's volume, in m: 250 g/m² at the default density.
const sheetThickness = 0.00025

func (m *Model) eachCorner(visit func(vertex int32)) {
	for i := 0; m.Kind == Rope && i < len(m.Vertices); i++ {
		visit(int32(i))
	}
	for _, t := range m.Triangles {
		for _, corner := range t {
			visit(corner)
		}
	}
	for _, t := range m.Def.Tetrahedra {
		for _, corner := range t {
			visit(corner)
		}
	}
}

func (m *Model) makeParticles() {
	first := pointset.FirstAtPosition(m.Vertices)
	for i := range first {
		// A rope may cross itself. Only its ends are joined, into a loop.
		if m.Kind == Rope && (i < len(first)-1 || first[i] != 0 || i < 3) {
			first[i] = int32(i)
		}
	}
	used := make([]bool, len(first))
	m.eachCorner(func(vertex int32) { used[first[vertex]] = true })
	for vertex, isUsed := range used {
		if isUsed {
			m.VertexOf = append(m.VertexOf, int32(vertex))
		}
	}
	if m.Kind != Rope {
		m.sortInSpace(m.VertexOf)
	}
	m.ParticleOf = slices.Repeat([]int32{-1}, len(first))
	for particle, vertex := range m.VertexOf {
		m.ParticleOf[vertex], m.Rest = int32(particle), append(m.Rest, m.Vertices[vertex])
	}
	for vertex := range first {
		m.ParticleOf[vertex] = m.ParticleOf[first[vertex]]
	}
}

// sortInSpace splits across the longest axis at a power of two, so that every aligned run is compact.
func (m *Model) sortInSpace(vertices []int32) {
	if len(vertices) <= 4 {
		return
	}
	box := geom.AABB{Min: m.Vertices[vertices[0]], Max: m.Vertices[vertices[0]]}
	for _, v := range vertices {
		pointset.Include(&box, m.Vertices[v])
	}
	size, axis := box.HalfExtents(), 0
	for other := range 3 {
		if size.At(other) > size.At(axis) {
			axis = other
		}
	}
	slices.SortFunc(vertices, func(a, b int32) int {
		return cmp.Or(cmp.Compare(m.Vertices[a].At(axis), m.Vertices[b].At(axis)), cmp.Compare(a, b))
	})
	half := 1 << (bits.Len(uint(len(vertices)-1)) - 1)
	m.sortInSpace(vertices[:half])
	m.sortInSpace(vertices[half:])
}

// weigh spreads the mass by length, area or volume.
func (m *Model) weigh() {
	volumes, radius := make([]float64, len(m.Rest)), float64(m.Radius)
	m.Areas = make([]float32, len(m.Rest))
	spread := func(ends []int32, volume, area float64) {
		for _, p := range ends {
			volumes[p] += float64(volume / float64(len(ends)))
			m.Areas[p] += float32(area / float64(len(ends)))
		}
	}
	for _, f := range m.Faces {
		if f.Twin {
			continue
		}
		switch length, area := between(m.Rest, f.Ends[0], f.Ends[1]).Length(), area(m.Rest, f.Ends); m.Kind {
		case Rope:
			spread(f.Ends[:2], math.Pi*radius*radius*length, 2*radius*length)
		case Cloth:
			spread(f.Ends[:], sheetThickness*area, area)
		case Solid:
			spread(f.Ends[:], 0, area)
		}
	}
	for _, t := range m.Def.Tetrahedra {
		ends := m.particles4(t)
		spread(ends[:], SignedVolume(m.Rest, ends), 0)
	}
	var total, lifted float64
	for _, v := range volumes {
		total += v
	}
	// A particle among slivers would be too light to pass a load on.
	const lightest = 1.0 / 32
	for p := range volumes {
		volumes[p] = max(volumes[p], lightest*total/float64(len(volumes)))
		lifted += volumes[p]
	}
	var center vec64.Vec
	for p, v := range volumes {
		m.Shares, center = append(m.Shares, float32(v/lifted)), center.AddScaled(vec64.From(m.Rest[p]), v/lifted)
	}
	m.Center, m.Volume = center.Round(), float32(total)
}

// stiffen takes note of a class of constraints, given the sum of their ω².
func (m *Model) stiffen(sum float64, count int) {
	if count > 0 {
		m.Rigidity = max(m.Rigidity, float32(min(sum/float64(count), math.MaxFloat32)))
	}
}
