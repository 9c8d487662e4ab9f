package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
)

// frame is the map x → basis·x + position, from a child's frame to an outer one.
type frame struct {
	basis     geom.Mat3
	position  geom.Vec3
	placement Placement
}

func (f *frame) apply(point geom.Vec3) geom.Vec3 {
	if f.placement == AtOrigin {
		return point
	}
	return basis.Out(&f.basis, point).Add(f.position)
}

// then returns the map that applies f and then outer.
func (f *frame) then(outer *frame) frame {
	if outer.placement == AtOrigin {
		return *f
	}
	return frame{outer.basis.Mul(f.basis), outer.apply(f.position), max(f.placement, outer.placement)}
}

// moveTo takes a piece other than a triangle to an outer frame.
func (p *Piece) moveTo(f *frame) {
	if f.placement == AtOrigin {
		return
	}
	basis.SetProduct(&p.Basis, &f.basis, &p.Basis)
	p.Position, p.Center = f.apply(p.Position), f.apply(p.Center)
	p.Placement = max(p.Placement, f.placement)
	if f.placement == Skewed {
		p.Radius, p.Scale = 0, 0
		p.straighten()
	}
}

// straighten turns a skewed piece into a rigid one of another size, if that is the same solid.
func (p *Piece) straighten() {
	const tolerance = 1e-6 // a few float32 roundings
	x, y, z := p.Basis.X.Length(), p.Basis.Y.Length(), p.Basis.Z.Length()
	over := func(v geom.Vec3, length float32) geom.Vec3 { return geom.V(v.X/length, v.Y/length, v.Z/length) }
	axes := geom.Mat3{X: over(p.Basis.X, x), Y: over(p.Basis.Y, y), Z: over(p.Basis.Z, z)}
	square := func(a, b geom.Vec3) bool { return geom.Abs(a.Dot(b)) <= tolerance }
	same := func(a, b float32) bool { return geom.Abs(a-b) <= tolerance*a }
	if !square(axes.X, axes.Y) || !square(axes.Y, axes.Z) || !square(axes.Z, axes.X) {
		return
	}
	switch p.Kind {
	case Hull:
		if !same(x, y) || !same(x, z) || axes.Determinant() < 0 {
			return
		}
		if !same(x, 1) {
			p.Scale = x
			return
		}
	case Box:
		p.Half = p.Half.Mul(geom.V(x, y, z))
	case Cylinder, Cone:
		if !same(x, z) {
			return
		}
		p.Half = p.Half.Mul(geom.V(x, y, x))
	default:
		if !same(x, y) || !same(x, z) {
			return
		}
		if p.Half = p.Half.Scale(x); p.Kind != TaperedCapsule {
			p.Radius = p.Half.X
		}
	}
	if p.Kind != Hull {
		// A primitive is its own mirror image, so its axes may be reversed, but for that of a taper.
		if axes.X.X < 0 {
			axes.X = axes.X.Neg()
		}
		if axes.Y.Y < 0 && !p.IsTapered() {
			axes.Y = axes.Y.Neg()
		}
		if axes.Determinant() < 0 {
			axes.Z = axes.Z.Neg()
		}
	}
	p.Basis, p.Placement = axes, rigidPlacement(axes, p.Position)
}

func rigidPlacement(rotation geom.Mat3, position geom.Vec3) Placement {
	if rotation == identity() && position == (geom.Vec3{}) {
		return AtOrigin
	}
	return Rigid
}
