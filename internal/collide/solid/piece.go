package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
)

// Placement says what sort of map takes a piece's own geometry to the root shape's frame.
type Placement uint8

// The placements, from the cheapest.
const (
	AtOrigin Placement = iota // Basis is the identity and Position is zero; true of every triangle
	Rigid                     // Basis is a rotation
	Skewed                    // Basis is any invertible matrix: an ellipsoid, a sheared box, a scaled or mirrored hull
)

// Piece is one convex leaf in the root shape's frame: the points Position + Basis·x, for x in the
// piece's own geometry. Its methods take and give vectors in the root's frame.
type Piece struct {
	Kind      Kind
	Placement Placement

	// Radius is the rounding about the core: that of a sphere or a capsule, unless it is Skewed; else 0.
	Radius float32
	// Half is a box's half extents, (r, r, r) for a sphere, and (r, halfHeight, r) for a capsule,
	// a cylinder or a cone, whose axis is Basis.Y. A tapered capsule's Z is the radius of its top.
	Half geom.Vec3
	// Scale is set for a Skewed hull whose Basis is a rotation times Scale. It has most of the short cuts of a Rigid one.
	Scale float32
	Hull  *hull.Hull

	Basis    geom.Mat3
	Position geom.Vec3
	Center   geom.Vec3 // the centroid, in the root's frame

	Part     int32 // the triangle or the top-level child; −1 for a convex shape
	Material int32 // 0 for the body's own
	Leaf     int64 // see AppendPath

	// A triangle's corners, in the root's frame and counter-clockwise about its unit Normal.
	Corners [3]geom.Vec3
	Normal  geom.Vec3
	// Bit i of ActiveEdges is set if the edge from corner i to the next is a boundary or, seen from
	// the front, a convex crease. ActiveBack says the same from behind, and is 0 unless TwoSided.
	ActiveEdges, ActiveBack uint8
	TwoSided                bool
}

// ToRoot takes a point of the piece's own geometry, such as a hull vertex, to the root's frame.
func (p *Piece) ToRoot(point geom.Vec3) geom.Vec3 {
	if p.Placement == AtOrigin {
		return point
	}
	return basis.Out(&p.Basis, point).Add(p.Position)
}

// LocalDirection returns Basisᵀ·dir: the direction in which to search the piece's own geometry.
func (p *Piece) LocalDirection(dir geom.Vec3) geom.Vec3 {
	if p.Placement == AtOrigin {
		return dir
	}
	return basis.In(&p.Basis, dir)
}

// NormalToRoot takes a unit outward normal of the piece's own geometry to the root's frame.
func (p *Piece) NormalToRoot(normal geom.Vec3) geom.Vec3 {
	switch p.Placement {
	case AtOrigin:
		return normal
	case Rigid:
		return basis.Out(&p.Basis, normal)
	}
	if p.Scale > 0 {
		return basis.Out(&p.Basis, normal).Normalize()
	}
	return p.Basis.Inverse().Transpose().MulVec(normal).Normalize()
}

// Segment returns the ends of the axis of a capsule or a cylinder.
func (p *Piece) Segment() (bottom, top geom.Vec3) {
	return p.Position.AddScaled(p.Basis.Y, -p.Half.Y), p.Position.AddScaled(p.Basis.Y, p.Half.Y)
}

// Support returns a point of the piece that lies farthest along dir, which may have any length.
func (p *Piece) Support(dir geom.Vec3) geom.Vec3 {
	if p.Radius == 0 {
		return p.CoreSupport(dir)
	}
	return p.CoreSupport(dir).AddScaled(direction(dir), p.Radius)
}

// CoreSupport is Support without the rounding Radius.
func (p *Piece) CoreSupport(dir geom.Vec3) geom.Vec3 {
	if p.Placement != AtOrigin {
		dir = geom.V(p.Basis.X.Dot(dir), p.Basis.Y.Dot(dir), p.Basis.Z.Dot(dir))
	}
	var v geom.Vec3
	switch p.Kind {
	case Hull:
		v = p.Hull.Vertices[p.Hull.Support(dir)]
	case Box:
		v = geom.V(withSign(p.Half.X, dir.X), withSign(p.Half.Y, dir.Y), withSign(p.Half.Z, dir.Z))
	case Triangle:
		a, b, c := p.Corners[0].Dot(dir), p.Corners[1].Dot(dir), p.Corners[2].Dot(dir)
		switch {
		case a >= b && a >= c:
			return p.Corners[0]
		case b >= c:
			return p.Corners[1]
		}
		return p.Corners[2]
	case Cylinder:
		v = direction(geom.V(dir.X, 0, dir.Z)).Scale(p.Half.X)
		v.Y = withSign(p.Half.Y, dir.Y)
	case Cone, TaperedCapsule:
		v = p.taperedSupport(dir)
	default:
		if p.Placement == Skewed {
			v = direction(dir).Scale(p.Half.X)
		}
		if p.Kind == Capsule {
			v.Y += withSign(p.Half.Y, dir.Y)
		}
	}
	if p.Placement == AtOrigin {
		return v
	}
	return p.Position.AddScaled(p.Basis.X, v.X).AddScaled(p.Basis.Y, v.Y).AddScaled(p.Basis.Z, v.Z)
}

// Ends returns the point of each end of a curved piece that lies farthest along dir. The farther of the
// two is its support, but unlike that, each moves smoothly with a dir off the axis. An ellipsoid's are the same.
func (p *Piece) Ends(dir geom.Vec3) (bottom, top geom.Vec3) {
	switch dir = p.LocalDirection(dir); {
	case p.IsTapered():
		bottom, top = p.ends(dir)
		return p.ToRoot(bottom), p.ToRoot(top)
	case p.Kind == Cylinder:
		dir.Y = 0
	}
	middle := p.ToRoot(direction(dir).Scale(p.Half.X))
	if p.Kind == Sphere {
		return middle, middle
	}
	return middle.AddScaled(p.Basis.Y, -p.Half.Y), middle.AddScaled(p.Basis.Y, p.Half.Y)
}

// withSign gives the non-negative size the sign of x, without a branch.
func withSign(size, x float32) float32 {
	return math.Float32frombits(math.Float32bits(size) | math.Float32bits(x)&(1<<31))
}

// direction returns v at unit length however long or short it is; zero stays zero.
func direction(v geom.Vec3) geom.Vec3 {
	x, y, z := float64(v.X), float64(v.Y), float64(v.Z)
	lengthSq := float64(x*x) + float64(y*y) + float64(z*z)
	if lengthSq == 0 {
		return geom.Vec3{}
	}
	scale := 1 / math.Sqrt(lengthSq)
	return geom.V(float32(x*scale), float32(y*scale), float32(z*scale))
}

// Bounds returns the piece's tight bounds in the root's frame.
func (p *Piece) Bounds() geom.AABB {
	if p.Kind == Triangle {
		return triangleBounds(&p.Corners)
	}
	return p.boundsUnder(&p.Basis, p.Position)
}

func triangleBounds(c *[3]geom.Vec3) geom.AABB {
	return geom.AABB{Min: c[0].Min(c[1]).Min(c[2]), Max: c[0].Max(c[1]).Max(c[2])}
}

// boundsUnder returns the tight bounds of the piece's own geometry under another placement.
func (p *Piece) boundsUnder(m *geom.Mat3, position geom.Vec3) geom.AABB {
	switch p.Kind {
	case Box:
		return around(position, boxExtent(m, p.Half))
	case Hull:
		return p.Hull.Bounds(m).Translate(position)
	case Cone, TaperedCapsule:
		return p.taperedBounds(m, position)
	}
	// A ball or a disc reaches along each axis by its radius times the length of that row of m.
	round := geom.V(1, 1, 1)
	if p.Radius == 0 {
		sq := m.X.Mul(m.X).Add(m.Z.Mul(m.Z))
		if p.Kind != Cylinder {
			sq = sq.Add(m.Y.Mul(m.Y))
		}
		round = geom.V(geom.Sqrt(sq.X), geom.Sqrt(sq.Y), geom.Sqrt(sq.Z))
	}
	half := round.Scale(p.Half.X)
	if p.Kind != Sphere {
		half = half.AddScaled(m.Y.Abs(), p.Half.Y)
	}
	return around(position, half)
}
