package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

const (
	drawnSides = 16 // around a round shape
	drawnRings = 4  // from its equator to a pole
)

// AppendTriangles appends the surface for drawing, counter-clockwise from outside.
func (s *Shape) AppendTriangles(dst [][3]geom.Vec3) [][3]geom.Vec3 {
	switch s.kind {
	case Soft:
		return s.appendForm(dst)
	case Mesh:
		for _, t := range s.mesh.triangles {
			dst = append(dst, s.mesh.positions(t.corners))
		}
	case Heightfield:
		for cell := range s.field.rows * s.field.columns {
			x, z := cell%s.field.columns, cell/s.field.columns
			dst = append(dst, s.field.corners(x, z, 0), s.field.corners(x, z, 1))
		}
	case Hull:
		for face := range s.piece.Hull.Faces {
			dst = appendFan(dst, s.piece.Hull.Polygon(face))
		}
	case Box:
		var face Face
		for _, dir := range [...]geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			s.piece.Face(dir, &face)
			dst = appendFan(dst, face.Points[:face.Count])
		}
	case Plane:
		dst = appendPlane(dst)
	case Sphere, Capsule, Cylinder, Cone, TaperedCapsule:
		var facets Polygons
		s.piece.revolve(&facets)
		for i := range facets.Ends {
			dst = appendFan(dst, facets.At(i))
		}
	default:
		for i := range s.children {
			dst = s.children[i].appendTriangles(dst)
		}
	}
	return dst
}

func (c *child) appendTriangles(dst [][3]geom.Vec3) [][3]geom.Vec3 {
	start, mirrored := len(dst), c.frame.basis.Determinant() < 0
	dst = c.Shape.AppendTriangles(dst)
	for i, t := range dst[start:] {
		if mirrored {
			t[1], t[2] = t[2], t[1]
		}
		dst[start+i] = [3]geom.Vec3{c.frame.apply(t[0]), c.frame.apply(t[1]), c.frame.apply(t[2])}
	}
	return dst
}

func appendFan(dst [][3]geom.Vec3, polygon []geom.Vec3) [][3]geom.Vec3 {
	for i := 2; i < len(polygon); i++ {
		dst = append(dst, [3]geom.Vec3{polygon[0], polygon[i-1], polygon[i]})
	}
	return dst
}

// spoke returns the cosine and the sine of a number of sixteenths of a turn.
func spoke(i int) (cos, sin float32) {
	const a, b, c = 0.38268343, math.Sqrt2 / 2, 0.9238795
	sines := [drawnSides]float32{0, a, b, c, 1, c, b, a, 0, -a, -b, -c, -1, -c, -b, -a}
	return sines[(i+drawnRings)%drawnSides], sines[i%drawnSides]
}

// appendOutline appends a round piece's profile in the XY plane, from the bottom pole to the top.
func (p *Piece) appendOutline(dst []geom.Vec3) []geom.Vec3 {
	if p.IsTapered() {
		return p.appendTaperedOutline(dst)
	}
	radius, height := p.Half.X, p.Half.Y
	if p.Kind == Cylinder {
		return append(dst, geom.V(0, -height, 0), geom.V(radius, -height, 0), geom.V(radius, height, 0), geom.V(0, height, 0))
	}
	if p.Kind == Sphere {
		height = 0
	}
	for ring := range 2*drawnRings + 2 {
		upper := ring / (drawnRings + 1)
		cos, sin := spoke(ring - upper)
		dst = append(dst, geom.V(0, withSign(height, float32(upper)-0.5), 0).AddScaled(geom.V(sin, -cos, 0), radius))
	}
	return dst
}

// revolve appends the facets of a round piece's own geometry, by turning its outline about Y.
func (p *Piece) revolve(dst *Polygons) {
	turn := func(v geom.Vec3, side int) geom.Vec3 {
		cos, sin := spoke(side)
		return geom.V(v.X*cos, v.Y, v.X*sin)
	}
	outline := p.appendOutline(make([]geom.Vec3, 0, 2*drawnRings+4))
	for i, high := range outline[1:] {
		low := outline[i]
		for side := 0; side < drawnSides && low != high; side++ {
			if dst.Corners = append(dst.Corners, turn(low, side), turn(high, side)); high.X > 0 {
				dst.Corners = append(dst.Corners, turn(high, side+1))
			}
			if low.X > 0 {
				dst.Corners = append(dst.Corners, turn(low, side+1))
			}
			dst.Add()
		}
	}
}
