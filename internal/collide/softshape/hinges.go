package softshape

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Hinge resists bending. The vector Σ Weights·x is zero while its particles lie flat, or straight, and its
// length is about the angle between the two sides (Bergou and others, 2006).
type Hinge struct {
	// Ends has only three on a rope, whose fourth is −1.
	Ends    [4]int32
	Weights [4]float32
	// Rest is the vector's length at rest. Compliance is in 1/(N·m).
	Rest, Compliance float32
	Faces            [2]int32
}

// unfolded is the two faces of an edge, laid flat. The edge runs along x from 0 to length.
type unfolded struct {
	length        float64
	along, height [2]float64
}

func (m *Model) unfold(e *Edge) (u unfolded) {
	axis := between(m.Rest, e.Ends[0], e.Ends[1])
	u.length = axis.Length()
	for i, tip := range e.Tips {
		to := between(m.Rest, e.Ends[0], tip)
		u.along[i], u.height[i] = to.Dot(axis)/u.length, to.Cross(axis).Length()/u.length
	}
	return u
}

func (u unfolded) across() float32 {
	shift, height := u.along[1]-u.along[0], u.height[0]+u.height[1]
	if crossing := u.along[0] + float64(shift*u.height[0]/height); crossing < 0 || crossing > u.length {
		return 0
	}
	return float32(math.Sqrt(float64(shift*shift) + float64(height*height)))
}

func (m *Model) makeHinges() {
	var hinges []Hinge
	var sum float64
	add := func(h Hinge, weights [4]float64, stiffness float64) {
		var bend vec64.Vec
		for i, p := range h.Particles() {
			h.Weights[i], bend = float32(weights[i]), bend.AddScaled(between(m.Rest, h.Ends[0], p), weights[i])
			sum += stiffness * weights[i] * weights[i] / float64(m.Shares[p])
		}
		const straight = 1e-4 // rad; what is less comes from rounding
		if h.Compliance = float32(min(1/stiffness, MaxStiffness)); bend.Length() > straight {
			h.Rest = float32(bend.Length())
		}
		hinges = append(hinges, h)
	}
	if m.Kind == Rope {
		m.eachRopeHinge(add)
	} else {
		m.eachClothHinge(add)
	}
	m.stiffen(sum, len(hinges))
	m.Hinges = colour(hinges, len(m.Rest), (*Hinge).Particles)
}

// Particles returns the ends that it has.
func (h *Hinge) Particles() []int32 {
	if h.Ends[3] < 0 {
		return h.Ends[:3]
	}
	return h.Ends[:]
}

// eachRopeHinge: the energy is ½·EI·θ²/l, for the mean length l of two segments.
func (m *Model) eachRopeHinge(visit func(Hinge, [4]float64, float64)) {
	leaving := make([]int32, len(m.Rest)) // faces, from 1
	for i, f := range m.Faces {
		leaving[f.Ends[0]] = int32(i + 1)
	}
	for i, f := range m.Faces {
		if next := leaving[f.Ends[1]] - 1; next >= 0 {
			h := Hinge{Ends: [4]int32{f.Ends[0], f.Ends[1], m.Faces[next].Ends[1], -1}, Faces: [2]int32{int32(i), next}}
			a, b := between(m.Rest, h.Ends[0], h.Ends[1]).Length(), between(m.Rest, h.Ends[1], h.Ends[2]).Length()
			visit(h, [4]float64{1 / a, -1/a - 1/b, 1 / b}, 2*float64(m.Bend)/(a+b))
		}
	}
}

// eachClothHinge: the energy is ½·B·θ²·L²/A, for an edge of length L with the area A beside it.
func (m *Model) eachClothHinge(visit func(Hinge, [4]float64, float64)) {
	for i := range m.Edges {
		e := &m.Edges[i]
		if e.Faces[1] < 0 {
			continue
		}
		u := m.unfold(e)
		a, b := 1/u.height[0], 1/u.height[1]
		far := (float64(a*u.along[0]) + float64(b*u.along[1])) / u.length
		h := Hinge{Ends: [4]int32{e.Ends[0], e.Ends[1], e.Tips[0], e.Tips[1]}, Faces: e.Faces}
		visit(h, [4]float64{far - a - b, -far, a, b}, 2*float64(m.Bend)*u.length/(u.height[0]+u.height[1]))
	}
}
