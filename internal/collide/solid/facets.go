package solid

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
)

// Polygons is a list of polygons.
type Polygons struct {
	Corners []geom.Vec3
	// Ends holds where each polygon's corners end.
	Ends []int32
}

// At returns a polygon's corners.
func (l *Polygons) At(i int) []geom.Vec3 {
	if i == 0 {
		return l.Corners[:l.Ends[0]]
	}
	return l.Corners[l.Ends[i-1]:l.Ends[i]]
}

// Add appends a polygon, whose first corners may have been appended already.
func (l *Polygons) Add(corners ...geom.Vec3) {
	l.Corners = append(l.Corners, corners...)
	l.Ends = append(l.Ends, int32(len(l.Corners)))
}

// Truncate keeps the first n polygons.
func (l *Polygons) Truncate(n int) {
	if l.Ends = l.Ends[:n]; n == 0 {
		l.Corners = l.Corners[:0]
	} else {
		l.Corners = l.Corners[:l.Ends[n-1]]
	}
}

// IsRound reports whether the piece is a solid of revolution about its own Y axis.
func (p *Piece) IsRound() bool { return p.Kind != Box && p.Kind != Hull && p.Kind != Triangle }

// Volume returns that of a solid piece. For a hull it visits every face.
func (p *Piece) Volume() float64 {
	return float64(p.moments().volume * math.Abs(vec64.FromMat3(p.Basis).Determinant()))
}

// AppendFacets appends the faces of a solid piece, counter-clockwise from outside. A round piece gets
// facets that keep the area of its cross sections and are symmetric about the direction up, so that
// a cut across up does not depend on how the piece has turned about its axis.
func (p *Piece) AppendFacets(dst *Polygons, up geom.Vec3) {
	first, firstCorner := len(dst.Ends), len(dst.Corners)
	basis := p.Basis
	switch local := direction(p.LocalDirection(up)); p.Kind {
	case Hull:
		for face := range p.Hull.Faces {
			dst.Add(p.Hull.Polygon(face)...)
		}
	case Box:
		for _, face := range [...][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
			dst.Add(p.corner(face[0]), p.corner(face[1]), p.corner(face[2]), p.corner(face[3]))
		}
	default:
		// A polygon of n sides has the area of a circle if its radius is √(θ/sin θ) times as long, θ = 2π/n.
		const widening = 1.0130017
		x, y := cmp.Or(direction(geom.V(local.X, 0, local.Z)), geom.V(1, 0, 0)), geom.V(0, 1, 0)
		if p.Kind == Sphere {
			x, y = local.Perpendicular(), local
		}
		basis = basis.Mul(geom.Mat3{X: x.Scale(widening), Y: y, Z: x.Cross(y).Scale(widening)})
		p.revolve(dst)
	}
	for i, v := range dst.Corners[firstCorner:] {
		dst.Corners[firstCorner+i] = p.Position.AddScaled(basis.X, v.X).AddScaled(basis.Y, v.Y).AddScaled(basis.Z, v.Z)
	}
	for i := first; i < len(dst.Ends) && p.Placement == Skewed && basis.Determinant() < 0; i++ {
		slices.Reverse(dst.At(i))
	}
}

// corner returns a corner of a box's own geometry: bits 0 to 2 are set on the positive side of X to Z.
func (p *Piece) corner(i int) geom.Vec3 {
	return p.Half.Mul(geom.V(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1)))
}

// AppendPlanes appends planes that bound a solid piece, with their offsets counted from a point. A
// curved side is stood in for by the piece's box, and the tangent plane that faces the point.
func (p *Piece) AppendPlanes(dst []hull.Plane, from geom.Vec3) []hull.Plane {
	inverse := vec64.FromMat3(p.Basis).Inverse()
	local, normals := inverse.MulVec(vec64.From(from).Sub(vec64.From(p.Position))), inverse.Transpose()
	add := func(normal geom.Vec3, offset float32) {
		n := normals.MulVec(vec64.From(normal))
		depth := (float64(offset) - vec64.From(normal).Dot(local)) / n.Length()
		dst = append(dst, hull.Plane{Normal: n.Normalize().Round(), Offset: float32(depth)})
	}
	if p.Kind == Hull {
		for _, plane := range p.Hull.Planes {
			add(plane.Normal, plane.Offset)
		}
		return dst
	}
	own := *p
	own.Placement, own.Basis, own.Position = Skewed, identity(), geom.Vec3{}
	own.Radius = 0
	touch := func(normal geom.Vec3) { add(normal, own.Support(normal).Dot(normal)) }
	for _, axis := range [...]geom.Vec3{{Y: 1}, {Y: -1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		touch(axis)
	}
	if normal := p.sideFacing(local.Round()); normal != (geom.Vec3{}) {
		touch(normal)
	}
	return dst
}

// sideFacing returns the normal of a round piece's curved surface where that is nearest to a point, or
// else zero. Both are in the piece's own geometry.
func (p *Piece) sideFacing(point geom.Vec3) geom.Vec3 {
	switch p.Kind {
	case Box:
		return geom.Vec3{}
	case Cylinder:
		point.Y = 0
	case Capsule:
		point.Y -= max(-p.Half.Y, min(point.Y, p.Half.Y))
	case Cone, TaperedCapsule:
		// The side's normal through the point meets the axis at y. Beyond a ball's centre, the ball is nearest.
		side, radial := p.side(), geom.V(point.X, 0, point.Z)
		y := point.Y - float32(float64(radial.Length())*side.sin/side.cos)
		if p.Kind == TaperedCapsule {
			y = max(-p.Half.Y, min(y, p.Half.Y))
		}
		point.Y -= y
	}
	return direction(point)
}
