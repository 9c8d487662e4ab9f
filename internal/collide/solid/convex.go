package solid

import (
	"fmt"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
)

// NewSphere returns a ball about the origin.
func NewSphere(radius float32) (*Shape, error) {
	if err := checkSize("sphere: radius", radius); err != nil {
		return nil, err
	}
	return newConvex(Piece{Kind: Sphere, Radius: radius, Half: geom.V(radius, radius, radius)}), nil
}

// NewBox returns a box about the origin.
func NewBox(halfExtents geom.Vec3) (*Shape, error) {
	for axis, field := range [...]string{"box: halfExtents.X", "box: halfExtents.Y", "box: halfExtents.Z"} {
		if err := checkSize(field, halfExtents.At(axis)); err != nil {
			return nil, err
		}
	}
	return newConvex(Piece{Kind: Box, Half: halfExtents}), nil
}

// NewCapsule returns a capsule along Y. halfHeight is that of the straight part, and may be 0.
func NewCapsule(radius, halfHeight float32) (*Shape, error) {
	if err := checkSize("capsule: radius", radius); err != nil {
		return nil, err
	}
	if halfHeight < 0 || !inRange(geom.V(0, halfHeight, 0)) {
		return nil, fmt.Errorf("capsule: halfHeight is %v: it must be between 0 and %v", halfHeight, MaxCoordinate)
	}
	return newConvex(Piece{Kind: Capsule, Radius: radius, Half: geom.V(radius, geom.Abs(halfHeight), radius)}), nil
}

// NewCylinder returns a cylinder along Y.
func NewCylinder(radius, halfHeight float32) (*Shape, error) {
	if err := checkSize("cylinder: radius", radius); err != nil {
		return nil, err
	}
	if err := checkSize("cylinder: halfHeight", halfHeight); err != nil {
		return nil, err
	}
	return newConvex(Piece{Kind: Cylinder, Half: geom.V(radius, halfHeight, radius)}), nil
}

// NewHull returns the convex hull of a cloud of points.
func NewHull(points []geom.Vec3) (*Shape, error) {
	if len(points) > MaxHullPoints {
		return nil, fmt.Errorf("hull: points has %d entries: the limit is %d", len(points), MaxHullPoints)
	}
	if err := checkPoints("hull: point", points); err != nil {
		return nil, err
	}
	h, err := hull.Build(points)
	if err != nil {
		return nil, err
	}
	s := newConvex(Piece{Kind: Hull, Hull: h})
	if !(s.mass.Volume >= minVolume) {
		return nil, fmt.Errorf("hull: the points enclose a volume of %v: the least is %v", s.mass.Volume, minVolume)
	}
	s.points = slices.Clone(points)
	return s, nil
}

// NewReducedHull returns the hull of at most maxVertices of the points.
func NewReducedHull(points []geom.Vec3, maxVertices int) (*Shape, error) {
	if maxVertices < hull.MinVertices {
		return nil, fmt.Errorf("hull: maxVertices is %d: it must be at least %d", maxVertices, hull.MinVertices)
	}
	s, err := NewHull(points)
	if err != nil || len(s.piece.Hull.Vertices) <= maxVertices {
		return s, err
	}
	reduced, err := hull.Reduce(s.piece.Hull.Vertices, maxVertices, 0)
	if err != nil {
		return nil, err
	}
	return NewHull(reduced.Vertices)
}

// newConvex makes a shape of a piece's own geometry.
func newConvex(p Piece) *Shape {
	s := newLeaf(p.Kind)
	p.Basis, p.Part = identity(), -1
	s.setMass(p.moments())
	s.setPiece(&p)
	return s
}

// setPiece makes s the convex shape p. The mass must have been set.
func (s *Shape) setPiece(p *Piece) {
	s.convex, s.piece = true, *p
	s.piece.Center = s.mass.Center
	s.bounds = p.Bounds()
	s.reach = float32(p.farthestFrom(s.moments.center))
	s.innerRadius = float32(p.nearestSurfaceTo(s.moments.center))
	s.setExtent()
}

func identity() geom.Mat3 { return geom.Diagonal(geom.V(1, 1, 1)) }

// stretches returns the least and the greatest factor by which m changes a length.
func stretches(m vec64.Mat) (least, greatest float64) {
	longest := func(m vec64.Mat) float64 {
		values, _ := m.Transpose().Mul(m).Eigen()
		return math.Sqrt(values.Largest())
	}
	return 1 / longest(m.Inverse()), longest(m)
}

// farthestFrom returns the greatest distance of the piece from a point: exactly, but for a bound
// from above on a skewed round piece.
func (p *Piece) farthestFrom(point vec64.Vec) float64 {
	basis, offset, half := vec64.FromMat3(p.Basis), vec64.From(p.Position).Sub(point), vec64.From(p.Half)
	var farthest float64
	visit := func(v vec64.Vec) { farthest = max(farthest, basis.MulVec(v).Add(offset).Length()) }
	switch {
	case p.Kind == Hull:
		for _, v := range p.Hull.Vertices {
			visit(vec64.From(v))
		}
		return farthest
	case p.Kind == Box:
		for i := range 8 {
			visit(half.Mul(vec64.Vec{X: float64(i&1*2 - 1), Y: float64(i&2 - 1), Z: float64(i&4/2 - 1)}))
		}
		return farthest
	case p.IsTapered():
		return p.taperedReach(offset)
	case p.Kind == Cylinder && p.Placement != Skewed:
		axial := math.Abs(offset.Dot(basis.Y)) + half.Y
		return vec64.Vec{X: offset.Cross(basis.Y).Length() + half.X, Y: axial}.Length()
	case p.Kind == Sphere:
		half.Y = 0
	}
	visit(vec64.Vec{Y: half.Y})
	visit(vec64.Vec{Y: -half.Y})
	if p.Placement != Skewed {
		return farthest + half.X
	}
	if p.Kind == Cylinder {
		basis.Y = vec64.Vec{}
	}
	values, _ := basis.Transpose().Mul(basis).Eigen()
	return farthest + float64(half.X*math.Sqrt(values.Largest()))
}

// nearestSurfaceTo returns the distance from the piece's centroid to its surface.
func (p *Piece) nearestSurfaceTo(centroid vec64.Vec) float64 {
	basis, half := vec64.FromMat3(p.Basis), vec64.From(p.Half)
	inverse := basis.Inverse()
	normals := inverse.Transpose()
	least := 1.0
	if p.Placement == Skewed {
		least, _ = stretches(basis)
	}
	switch p.Kind {
	case Hull:
		local, nearest := inverse.MulVec(centroid.Sub(vec64.From(p.Position))), math.Inf(1)
		for face, plane := range p.Hull.Planes {
			n := vec64.From(plane.Normal)
			depth := n.Dot(vec64.From(p.Hull.Polygon(face)[0]).Sub(local))
			nearest = min(nearest, depth/normals.MulVec(n).Length())
		}
		return max(nearest, 0)
	case Box:
		return min(half.X/normals.X.Length(), half.Y/normals.Y.Length(), half.Z/normals.Z.Length())
	case Cylinder:
		return min(half.X*least, half.Y/normals.Y.Length())
	case Cone, TaperedCapsule:
		return p.taperedDepth() * least
	}
	return half.X * least
}
