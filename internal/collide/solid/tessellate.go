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
	case Sphere, Capsule, Cylinder:
		dst = appendRevolved(dst, s.piece.outline())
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

// outline returns a round piece's profile in the XY plane, from the bottom pole to the top.
func (p *Piece) outline() []geom.Vec3 {
	radius, height := p.Half.X, p.Half.Y
	if p.Kind == Cylinder {
		return []geom.Vec3{{Y: -height}, {X: radius, Y: -height}, {X: radius, Y: height}, {Y: height}}
	}
	if p.Kind == Sphere {
		height = 0
	}
	points := make([]geom.Vec3, 2*drawnRings+2)
	for ring := range drawnRings + 1 {
		sin, cos := geom.SinCos(float32(ring) * (math.Pi / 2 / drawnRings))
		v := geom.V(0, height, 0).AddScaled(geom.V(sin, max(cos, 0), 0), radius) // the equator's cosine rounds below zero
		points[ring], points[len(points)-1-ring] = geom.V(v.X, -v.Y, 0), v
	}
	return points
}

// appendRevolved turns an outline about Y.
func appendRevolved(dst [][3]geom.Vec3, outline []geom.Vec3) [][3]geom.Vec3 {
	turn := func(v geom.Vec3, side int) geom.Vec3 {
		sin, cos := geom.SinCos(float32(side%drawnSides) * (2 * math.Pi / drawnSides))
		return geom.V(v.X*cos, v.Y, v.X*sin)
	}
	for i, high := range outline[1:] {
		low := outline[i]
		for side := 0; side < drawnSides && low != high; side++ {
			if low.X > 0 {
				dst = append(dst, [3]geom.Vec3{turn(low, side), turn(high, side), turn(low, side+1)})
			}
			if high.X > 0 {
				dst = append(dst, [3]geom.Vec3{turn(low, side+1), turn(high, side), turn(high, side+1)})
			}
		}
	}
	return dst
}
