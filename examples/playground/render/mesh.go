package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

var across, up, along = geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)

// colour is red, green and blue from 0 to 1.
type colour = geom.Vec3

func rgb(hex uint32) colour {
	return geom.V(float32(hex>>16), float32(hex>>8&255), float32(hex&255)).Scale(1.0 / 255)
}

// face is a triangle of one colour, counter-clockwise from the front.
type face struct {
	corners [3]geom.Vec3
	colour  colour
}

type mesh []face

func at(x, y, z float32) geom.Pose {
	return geom.Pose{Position: geom.V(x, y, z), Rotation: geom.Identity()}
}

func turned(axis geom.Vec3, angle float32) geom.Pose {
	return geom.Pose{Rotation: geom.AxisAngle(axis, angle)}
}

// place adds a copy of a model, through the matrix that a shader would be given.
func (m *mesh) place(model mesh, pose geom.Pose) {
	matrix := mgl32.Mat4(components.Transform(pose).Matrix())
	for _, f := range model {
		for i, p := range f.corners {
			f.corners[i] = geom.V(matrix.Mul4x1(vec(p).Vec4(1)).Vec3().Elem())
		}
		*m = append(*m, f)
	}
}

func (m *mesh) triangle(paint colour, a, b, c geom.Vec3) {
	*m = append(*m, face{[3]geom.Vec3{a, b, c}, paint})
}

// sheet adds a triangle that shows from both sides.
func (m *mesh) sheet(paint colour, a, b, c geom.Vec3) {
	m.triangle(paint, a, b, c)
	m.triangle(paint, a, c, b)
}

func (m *mesh) quad(paint colour, a, b, c, d geom.Vec3) {
	m.triangle(paint, a, b, c)
	m.triangle(paint, a, c, d)
}

// sides visits each side of a box, as its middle and half of each of two edges, whose cross product points out.
func sides(half geom.Vec3, visit func(middle, u, v geom.Vec3)) {
	x, y, z := across.Mul(half), up.Mul(half), along.Mul(half)
	for _, s := range [...][3]geom.Vec3{{x, z.Neg(), y}, {x.Neg(), z, y}, {y, z, x}, {y.Neg(), x, z}, {z, x, y}, {z.Neg(), x.Neg(), y}} {
		visit(s[0], s[1], s[2])
	}
}

func (m *mesh) panel(paint colour, pose geom.Pose, middle, u, v geom.Vec3) {
	m.quad(paint, pose.Apply(middle.Sub(u).Sub(v)), pose.Apply(middle.Add(u).Sub(v)), pose.Apply(middle.Add(u).Add(v)), pose.Apply(middle.Sub(u).Add(v)))
}

func (m *mesh) box(paint colour, pose geom.Pose, x, y, z float32) {
	sides(geom.V(x, y, z), func(middle, u, v geom.Vec3) { m.panel(paint, pose, middle, u, v) })
}

// rod adds a closed prism between two points, with a radius at each.
func (m *mesh) rod(paint colour, a, b geom.Vec3, radiusA, radiusB float32, facets int) {
	axis := b.Sub(a).Normalize()
	out, turn := axis.Perpendicular().Normalize(), geom.AxisAngle(axis, 2*math.Pi/float32(facets))
	for range facets {
		next := turn.Rotate(out)
		p, q, r, s := a.AddScaled(out, radiusA), a.AddScaled(next, radiusA), b.AddScaled(next, radiusB), b.AddScaled(out, radiusB)
		m.quad(paint, p, q, r, s)
		if radiusA > 0.04 { // nobody sees the end of a rope
			m.triangle(paint, a, q, p)
			m.triangle(paint, b, s, r)
		}
		out = next
	}
}

// globe adds an ellipsoid in stripes of two colours.
func (m *mesh) globe(paints [2]colour, center, radii geom.Vec3, rings int) {
	point := func(ring, side int) geom.Vec3 {
		radius, height := geom.SinCos(math.Pi * float32(ring) / float32(rings))
		sin, cos := geom.SinCos(math.Pi * float32(side) / float32(rings))
		return center.Add(geom.V(radius*sin, height, radius*cos).Mul(radii))
	}
	for ring := range rings {
		for side := range 2 * rings {
			m.quad(paints[side/2%2], point(ring, side), point(ring+1, side), point(ring+1, side+1), point(ring, side+1))
		}
	}
}
