package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Envelope is a rounded box that holds a convex shape, or one child of another. It is all that a
// sweep needs to know to pass a child over.
type Envelope struct {
	kernel.RoundedBox
	// Radius is that of a ball about the box's centre that holds the child, and Inner is the child's InnerRadius.
	Radius, Inner float32
	// Exact is set if the child is that very box, ball or capsule.
	Exact bool
}

// Envelopes returns one for each child, in no stated order, or one for a convex shape. A shape
// without mass has none. The caller must not write to them.
func (s *Shape) Envelopes() []Envelope { return s.envelopes }

// AppendEnveloped appends the pieces within one of the Envelopes, without their Part and Leaf.
func (s *Shape) AppendEnveloped(dst []Piece, envelope int) []Piece {
	if s.convex {
		return append(dst, s.piece)
	}
	c, first := &s.children[envelope], len(dst)
	for i := range c.Shape.envelopes {
		dst = c.Shape.AppendEnveloped(dst, i)
	}
	for i := first; i < len(dst); i++ {
		dst[i].moveTo(&c.frame)
	}
	return dst
}

// setEnvelopes finishes a shape whose extent is set.
func (s *Shape) setEnvelopes() {
	switch {
	case s.convex:
		s.envelopes = []Envelope{s.envelop(&s.piece, s.innerRadius)}
	case s.massive:
		s.envelopes = make([]Envelope, len(s.children))
		for i := range s.children {
			c := &s.children[i]
			p, inner := c.Shape.piece, c.Shape.innerRadius
			if !c.Shape.convex {
				p = boxPiece(c.Shape.bounds)
			}
			if p.moveTo(&c.frame); s.kind != Compound {
				inner = s.innerRadius
			}
			s.envelopes[i] = s.envelop(&p, inner)
			s.envelopes[i].Exact = s.envelopes[i].Exact && c.Shape.convex
		}
	}
}

func boxPiece(box geom.AABB) Piece {
	return Piece{Kind: Box, Placement: Rigid, Half: box.HalfExtents(), Basis: identity(), Position: box.Center()}
}

// SetBox describes a rounded box that holds the piece. It leaves the frame's other fields.
func (p *Piece) SetBox(f *kernel.PieceFrame) {
	f.Axes[0], f.Axes[1], f.Axes[2], f.Offset, f.Half, f.Rounding = p.Basis.X, p.Basis.Y, p.Basis.Z, p.Position, p.Half, p.Radius
	switch {
	case p.Placement == Skewed:
		box := p.Bounds()
		f.Axes, f.Offset, f.Half = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}, box.Center(), box.HalfExtents()
	case p.Kind == Hull || p.Kind == TaperedCapsule:
		own := identity()
		box := p.boundsUnder(&own, geom.Vec3{})
		f.Offset, f.Half = p.ToRoot(box.Center()), box.HalfExtents()
	case p.Kind == Capsule:
		f.Half = geom.V(0, p.Half.Y, 0)
	case p.Kind == Sphere:
		f.Half = geom.Vec3{}
	}
}

func (s *Shape) envelop(p *Piece, inner float32) Envelope {
	e := Envelope{Inner: inner, Exact: p.Placement != Skewed && p.Kind <= Capsule}
	var box kernel.PieceFrame
	p.SetBox(&box)
	axes, center := geom.Mat3{X: box.Axes[0], Y: box.Axes[1], Z: box.Axes[2]}, box.Offset
	e.Center, e.Half, e.Rounding, e.Rotation = center.Sub(s.center), box.Half, p.Radius, rotationOf(&axes)
	e.Radius = float32(p.farthestFrom(vec64.From(center)))
	core := Piece{Kind: Box, Half: e.Half, Basis: axes, Position: e.Center}
	e.Reach = float32(core.farthestFrom(vec64.Vec{}))
	return e
}

// rotationOf returns the quaternion of a rotation matrix. Each row below is a multiple of it, and
// that with the greatest diagonal is the most precise (Shepperd, 1978).
func rotationOf(m *geom.Mat3) geom.Quat {
	x, y, z := m.X.X, m.Y.Y, m.Z.Z
	xy, yz, zx, wx, wy, wz := m.X.Y+m.Y.X, m.Y.Z+m.Z.Y, m.Z.X+m.X.Z, m.Y.Z-m.Z.Y, m.Z.X-m.X.Z, m.X.Y-m.Y.X
	q := geom.Quat{X: wx, Y: wy, Z: wz, W: 1 + x + y + z}
	switch max(x, y, z, x+y+z) {
	case x + y + z:
	case x:
		q = geom.Quat{X: 1 + x - y - z, Y: xy, Z: zx, W: wx}
	case y:
		q = geom.Quat{X: xy, Y: 1 - x + y - z, Z: yz, W: wy}
	default:
		q = geom.Quat{X: zx, Y: yz, Z: 1 - x - y + z, W: wz}
	}
	return q.Normalize()
}
