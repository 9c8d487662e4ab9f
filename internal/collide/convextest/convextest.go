// Package convextest holds the shapes and the brute-force oracle that the tests of gjk and epa share.
package convextest

import (
	"math"
	"math/rand/v2"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Cloud is the convex hull of its points.
type Cloud struct{ Points []geom.Vec3 }

// Support returns the point farthest along dir.
func (c *Cloud) Support(dir geom.Vec3) geom.Vec3 {
	best, height := c.Points[0], math.Inf(-1)
	for _, p := range c.Points {
		if h := vec64.From(p).Dot(vec64.From(dir)); h > height {
			best, height = p, h
		}
	}
	return best
}

// Moved returns a translated copy.
func (c *Cloud) Moved(offset geom.Vec3) *Cloud {
	moved := &Cloud{}
	for _, p := range c.Points {
		moved.Points = append(moved.Points, p.Add(offset))
	}
	return moved
}

// Ball is a sphere.
type Ball struct {
	Center geom.Vec3
	Radius float32
}

// Support returns the point farthest along the unit vector dir.
func (b *Ball) Support(dir geom.Vec3) geom.Vec3 { return b.Center.AddScaled(dir, b.Radius) }

// Box returns the corners of a box along the axes.
func Box(center, half geom.Vec3) *Cloud {
	c := &Cloud{}
	for i := range 8 {
		sign := geom.V(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1))
		c.Points = append(c.Points, center.Add(half.Mul(sign)))
	}
	return c
}

// Vec returns a vector of three normal deviates.
func Vec(r *rand.Rand) geom.Vec3 {
	return geom.V(float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64()))
}

// Random returns one to six points. On a lattice they often coincide, align or share a plane.
func Random(r *rand.Rand, lattice bool) *Cloud {
	c := &Cloud{}
	for range 1 + r.IntN(6) {
		p := Vec(r)
		if lattice {
			p = geom.V(float32(r.IntN(3)-1), float32(r.IntN(3)-1), float32(r.IntN(3)-1))
		}
		c.Points = append(c.Points, p)
	}
	return c
}

// Gap returns how far b lies beyond a along axis.
func Gap(a, b *Cloud, axis vec64.Vec) float64 {
	axis = axis.Unit()
	top, bottom := math.Inf(-1), math.Inf(1)
	for _, p := range a.Points {
		top = max(top, vec64.From(p).Dot(axis))
	}
	for _, p := range b.Points {
		bottom = min(bottom, vec64.From(p).Dot(axis))
	}
	return bottom - top
}

// Separation returns the distance, or minus the depth, as the widest gap along every axis that a
// pair of vertices, edges or faces could define.
func Separation(a, b *Cloud) float64 {
	best := math.Inf(-1)
	try := func(axis vec64.Vec) { best = max(best, Gap(a, b, axis), Gap(a, b, axis.Scale(-1))) }
	var edges []vec64.Vec
	for _, c := range []*Cloud{a, b} {
		for i, p := range c.Points {
			for _, q := range c.Points[:i] {
				edges = append(edges, vec64.From(p).Sub(vec64.From(q)))
			}
		}
	}
	for i, e := range edges {
		try(e.Cross(vec64.Vec{X: 1, Y: math.E, Z: math.Pi}))
		for _, f := range edges[:i] {
			try(e.Cross(f))
		}
	}
	for _, p := range a.Points {
		for _, q := range b.Points {
			d := vec64.From(q).Sub(vec64.From(p))
			try(d)
			for _, e := range edges {
				try(e.Cross(d).Cross(e))
			}
		}
	}
	return best
}
