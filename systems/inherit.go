package systems

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// inherit gives a manifold the multipliers of the old one that faces most like it, which it empties,
// and reports whether there was one.
func inherit(m *kernel.Manifold, old []kernel.Manifold, size float32) bool {
	const leastAlignment = 0.9 // the cosine of 26°
	best, alignment := -1, float32(leastAlignment)
	for i := range old {
		if a := old[i].Normal.Dot(m.Normal); a > alignment && old[i].Count > 0 {
			best, alignment = i, a
		}
	}
	if best < 0 {
		return false
	}
	from := &old[best]
	m.Tangent, m.Twist, m.Roll = from.Tangent, from.Twist, from.Roll
	handLoad(m, from, size)
	return true
}

// handLoad empties a manifold. Each of its points hands its load to the nearest of m's, if one is within size.
func handLoad(m, from *kernel.Manifold, size float32) {
	for i, point := range from.Points[:from.Count] {
		nearest, distance := -1, float32(size*size)
		for j := range m.Points[:m.Count] {
			if d := m.Points[j].Anchor.Sub(point.Anchor).LengthSq(); d < distance {
				nearest, distance = j, d
			}
		}
		if nearest >= 0 {
			m.Lambda[nearest] += from.Lambda[i]
		}
	}
	from.Count = 0
}

// inheritAll is inherit for the manifolds of one child with shape a. Both lists are in the order of
// compareSurfaces. A manifold follows one on its own surface, or else one that is left over, as
// when a body slides from one tile to the next.
func (w *compositeMemory) inheritAll(built, old []kernel.Manifold, a *solid.Shape, size float32) {
	if len(old) == 0 || len(built) == 1 && len(old) == 1 {
		inherit(&built[0], old, size)
		return
	}
	w.orphans = w.orphans[:0]
	first, end := 0, 0
	for i := range built {
		m := &built[i]
		if i == 0 || compareSurfaces(a, &built[i-1], m) != 0 {
			for first = end; first < len(old) && compareSurfaces(a, &old[first], m) < 0; {
				first++
			}
			for end = first; end < len(old) && compareSurfaces(a, &old[end], m) == 0; {
				end++
			}
		}
		if !inherit(m, old[first:end], size) {
			w.orphans = append(w.orphans, int32(i))
		}
	}
	const window = 8 // keeps the cost linear
	for _, i := range w.orphans {
		for len(old) > 0 && old[0].Count == 0 {
			old = old[1:]
		}
		inherit(&built[i], old[:min(len(old), window)], size)
	}
}

// compareSurfaces orders manifolds by the convex leaf or the mesh of a that they are on, and then by material.
func compareSurfaces(a *solid.Shape, m, n *kernel.Manifold) int {
	return cmp.Or(cmp.Compare(a.Surface(kernel.JoinLeaf(m.LeafA)), a.Surface(kernel.JoinLeaf(n.LeafA))), cmp.Compare(m.MaterialA, n.MaterialA))
}
