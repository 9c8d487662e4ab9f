package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// MaxFacePoints is the most corners that a Face holds. A larger polygon is thinned evenly.
const MaxFacePoints = 32

// Face is the flat part of a piece's core that looks most nearly along some direction, in the
// root's frame: a polygon, a segment or a point.
type Face struct {
	Count  int
	Normal geom.Vec3 // of a polygon: unit and outwards; zero for a segment or a point
	// Index names the face: a hull's face, 2·axis (+1 on the negative side) for a box, and for a
	// cylinder's caps or a triangle's sides 0 (top, front) or 1. It is −1 for a segment or a point.
	Index  int
	Points [MaxFacePoints]geom.Vec3 // counter-clockwise about Normal
}

// Face finds the supporting face for dir, which may have any length. A sphere gives a point, a
// capsule its whole segment, and a triangle whichever of its sides looks along dir. A cylinder
// gives a line of its side or, within 45° of its axis, an octagon in its cap with one corner at
// the rim's farthest point. A cone gives the nearer of those two, and a tapered capsule a segment
// between the farthest points of its balls.
func (p *Piece) Face(dir geom.Vec3, out *Face) {
	local := p.LocalDirection(dir)
	out.Normal, out.Index = geom.Vec3{}, -1
	switch p.Kind {
	case Triangle:
		out.Count, out.Normal, out.Index = 3, p.Normal, 0
		*(*[3]geom.Vec3)(out.Points[:]) = p.Corners
		if p.Normal.Dot(dir) < 0 {
			out.Normal, out.Index = p.Normal.Neg(), 1
			out.Points[1], out.Points[2] = p.Corners[2], p.Corners[1]
		}
		return
	case Sphere:
		out.Count, out.Points[0] = 1, p.CoreSupport(dir)
		return
	case Capsule:
		var offset geom.Vec3
		if p.Placement == Skewed {
			offset = direction(local).Scale(p.Half.X)
		}
		out.setSegment(offset, p.Half.Y)
	case Cylinder:
		p.cylinderFace(local, out)
	case Cone, TaperedCapsule:
		p.taperedFace(local, out)
	case Box:
		p.boxFace(local, out)
	default:
		p.hullFace(dir, local, out)
	}
	if p.Placement != AtOrigin {
		p.faceToRoot(out)
	}
}

func (f *Face) setSegment(middle geom.Vec3, halfHeight float32) {
	f.Count = 2
	f.Points[0] = geom.V(middle.X, middle.Y-halfHeight, middle.Z)
	f.Points[1] = geom.V(middle.X, middle.Y+halfHeight, middle.Z)
}

func (p *Piece) faceToRoot(f *Face) {
	points := f.Points[:f.Count]
	for i, v := range points {
		points[i] = p.Position.AddScaled(p.Basis.X, v.X).AddScaled(p.Basis.Y, v.Y).AddScaled(p.Basis.Z, v.Z)
	}
	if f.Count < 3 {
		return
	}
	f.Normal = p.NormalToRoot(f.Normal)
	if p.Placement == Skewed && p.Basis.Determinant() < 0 {
		for i, j := 0, len(points)-1; i < j; i, j = i+1, j-1 {
			points[i], points[j] = points[j], points[i]
		}
	}
}

// alignment returns, up to a common factor, the cosine in the root's frame between a direction and
// the image of the given normal. local is the direction's LocalDirection.
func (p *Piece) alignment(normal, local geom.Vec3) float32 {
	if p.Placement != Skewed {
		return normal.Dot(local)
	}
	return p.Basis.Inverse().MulVec(p.NormalToRoot(normal)).Dot(local)
}

func (p *Piece) boxFace(local geom.Vec3, out *Face) {
	if p.Placement == Skewed {
		local = geom.V(p.alignment(geom.V(1, 0, 0), local), p.alignment(geom.V(0, 1, 0), local),
			p.alignment(geom.V(0, 0, 1), local))
	}
	size, h := local.Abs(), p.Half
	var middle, u, v geom.Vec3
	switch {
	case size.X >= size.Y && size.X >= size.Z:
		out.Index, out.Normal.X = 0, withSign(1, local.X)
		middle.X, u.Y, v.Z = withSign(h.X, local.X), h.Y, withSign(h.Z, local.X)
	case size.Y >= size.Z:
		out.Index, out.Normal.Y = 2, withSign(1, local.Y)
		middle.Y, u.Z, v.X = withSign(h.Y, local.Y), h.Z, withSign(h.X, local.Y)
	default:
		out.Index, out.Normal.Z = 4, withSign(1, local.Z)
		middle.Z, u.X, v.Y = withSign(h.Z, local.Z), h.X, withSign(h.Y, local.Z)
	}
	out.Index += int(math.Float32bits(out.Normal.X+out.Normal.Y+out.Normal.Z) >> 31)
	out.Count = 4
	out.Points[0], out.Points[1] = middle.Add(u).Add(v), middle.Sub(u).Add(v)
	out.Points[2], out.Points[3] = middle.Sub(u).Sub(v), middle.Add(u).Sub(v)
}

func (p *Piece) cylinderFace(local geom.Vec3, out *Face) {
	radial, axial := direction(geom.V(local.X, 0, local.Z)), geom.V(0, withSign(1, local.Y), 0)
	if radial == (geom.Vec3{}) {
		radial = geom.V(1, 0, 0)
	}
	u := radial.Scale(p.Half.X)
	if p.alignment(radial, local) > p.alignment(axial, local) {
		out.setSegment(u, p.Half.Y)
		return
	}
	out.setCap(axial, u, p.Half.Y)
}

// setCap makes f an octagon about the unit vector axial, with one corner at the spoke u.
func (f *Face) setCap(axial, u geom.Vec3, halfHeight float32) {
	const diagonal = math.Sqrt2 / 2
	f.Count, f.Normal, f.Index = 8, axial, int(math.Float32bits(axial.Y)>>31)
	middle, v := axial.Scale(halfHeight), axial.Cross(u)
	for i, spoke := range [4]geom.Vec3{u, u.Add(v).Scale(diagonal), v, v.Sub(u).Scale(diagonal)} {
		f.Points[i], f.Points[i+4] = middle.Add(spoke), middle.Sub(spoke)
	}
}

func (p *Piece) hullFace(dir, local geom.Vec3, out *Face) {
	if p.Placement == Skewed && p.Scale == 0 {
		normals, nearest := p.Basis.Inverse().Transpose(), float32(-math.MaxFloat32)
		out.Index = 0
		for i := range p.Hull.Planes {
			if d := normals.MulVec(p.Hull.Planes[i].Normal).Normalize().Dot(dir); d > nearest {
				out.Index, nearest = i, d
			}
		}
	} else {
		out.Index = p.Hull.BestFace(local)
	}
	out.Normal = p.Hull.Planes[out.Index].Normal
	polygon := p.Hull.Polygon(out.Index)
	if len(polygon) <= MaxFacePoints {
		out.Count = copy(out.Points[:], polygon)
		return
	}
	// Thinning starts at the farthest corner, which a contact can least afford to lose.
	start := 0
	for i, v := range polygon {
		if v.Dot(local) > polygon[start].Dot(local) {
			start = i
		}
	}
	out.Count = MaxFacePoints
	for i := range out.Points {
		out.Points[i] = polygon[(start+i*len(polygon)/MaxFacePoints)%len(polygon)]
	}
}
