package solid

import (
	"cmp"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// A cone and a tapered capsule are each the hull of two ends on the Y axis: a disc and a point, or two
// balls. Their side is a frustum. They have no rounding, so they collide by their supports alone.

// NewCone returns a cone along Y, with its apex at the top.
func NewCone(radius, halfHeight float32) (*Shape, error) {
	if err := cmp.Or(checkSize("cone: radius", radius), checkSize("cone: halfHeight", halfHeight)); err != nil {
		return nil, err
	}
	return newConvex(Piece{Kind: Cone, Half: geom.V(radius, halfHeight, radius)}), nil
}

// NewTaperedCapsule returns the hull of two balls whose centres are halfHeight below and above the origin.
func NewTaperedCapsule(bottomRadius, topRadius, halfHeight float32) (*Shape, error) {
	err := cmp.Or(
		checkSize("tapered capsule: bottomRadius", bottomRadius), checkSize("tapered capsule: topRadius", topRadius),
		checkSize("tapered capsule: halfHeight", halfHeight),
	)
	switch least := geom.Abs(topRadius-bottomRadius) / 2; {
	case err != nil:
		return nil, err
	case least == 0:
		return NewCapsule(topRadius, halfHeight)
	case halfHeight <= least:
		return nil, fmt.Errorf("tapered capsule: halfHeight is %v: it must exceed %v, or one ball holds the other", halfHeight, least)
	}
	return newConvex(Piece{Kind: TaperedCapsule, Half: geom.V(bottomRadius, halfHeight, topRadius)}), nil
}

// IsTapered reports whether the piece is a cone or a tapered capsule.
func (p *Piece) IsTapered() bool { return p.Kind == Cone || p.Kind == TaperedCapsule }

// frustum is the points between two heights with cos·√(x² + z²) + sin·y ≤ offset.
type frustum struct{ cos, sin, offset, bottom, top float64 }

func (f *frustum) radiusAt(y float64) float64 { return (f.offset - float64(f.sin*y)) / f.cos }

func (p *Piece) side() frustum {
	half := vec64.From(p.Half)
	if p.Kind == Cone {
		normal := vec64.Vec{X: 2 * half.Y, Y: half.X}.Normalize()
		return frustum{normal.X, normal.Y, float64(normal.Y * half.Y), -half.Y, half.Y}
	}
	sin := (half.X - half.Z) / (2 * half.Y)
	cos := math.Sqrt(max(1-float64(sin*sin), 1e-15))
	return frustum{cos, sin, float64((half.X + half.Z) / 2), float64(half.X*sin) - half.Y, float64(half.Z*sin) + half.Y}
}

// ends returns the point of each end that lies farthest along dir, all in the piece's own geometry.
func (p *Piece) ends(dir geom.Vec3) (bottom, top geom.Vec3) {
	if p.Kind == Cone {
		bottom = direction(geom.V(dir.X, 0, dir.Z)).Scale(p.Half.X)
	} else {
		dir = direction(dir)
		bottom, top = dir.Scale(p.Half.X), dir.Scale(p.Half.Z)
	}
	bottom.Y, top.Y = bottom.Y-p.Half.Y, top.Y+p.Half.Y
	return bottom, top
}

func (p *Piece) taperedSupport(dir geom.Vec3) geom.Vec3 {
	bottom, top := p.ends(dir)
	if top.Sub(bottom).Dot(dir) > 0 {
		return top
	}
	return bottom
}

func (p *Piece) taperedFace(local geom.Vec3, out *Face) {
	if p.Kind == Cone {
		side, radial := p.side(), cmp.Or(direction(geom.V(local.X, 0, local.Z)), geom.V(1, 0, 0))
		normal := radial.Scale(float32(side.cos)).Add(geom.V(0, float32(side.sin), 0))
		if down := geom.V(0, -1, 0); p.alignment(down, local) >= p.alignment(normal, local) {
			out.setCap(down, radial.Scale(p.Half.X), p.Half.Y)
			return
		}
		local = radial
	}
	out.Count = 2
	out.Points[0], out.Points[1] = p.ends(local)
}

// taperedBounds is boundsUnder.
func (p *Piece) taperedBounds(m *geom.Mat3, position geom.Vec3) geom.AABB {
	sq, top := m.X.Mul(m.X).Add(m.Z.Mul(m.Z)), float32(0)
	if p.Kind == TaperedCapsule {
		sq, top = sq.Add(m.Y.Mul(m.Y)), p.Half.Z
	}
	round := geom.V(geom.Sqrt(sq.X), geom.Sqrt(sq.Y), geom.Sqrt(sq.Z))
	return around(position.AddScaled(m.Y, -p.Half.Y), round.Scale(p.Half.X)).Union(around(position.AddScaled(m.Y, p.Half.Y), round.Scale(top)))
}

// taperedReach is farthestFrom, given the piece's origin as seen from the point.
func (p *Piece) taperedReach(offset vec64.Vec) float64 {
	basis, half, stretch := vec64.FromMat3(p.Basis), vec64.From(p.Half), 1.0
	bottom, top := offset.AddScaled(basis.Y, -half.Y), offset.AddScaled(basis.Y, half.Y)
	switch {
	case p.Placement == Skewed:
		_, stretch = stretches(basis)
	case p.Kind == Cone:
		return max(vec64.Vec{X: bottom.Cross(basis.Y).Length() + half.X, Y: bottom.Dot(basis.Y)}.Length(), top.Length())
	}
	if p.Kind == Cone {
		half.Z = 0
	}
	return max(bottom.Length()+float64(stretch*half.X), top.Length()+float64(stretch*half.Z))
}

// taperedDepth returns how far the centroid is from the surface, in the piece's own geometry.
func (p *Piece) taperedDepth() float64 {
	side, y := p.side(), p.taperedMoments().center.Y
	depth := side.offset - float64(side.sin*y)
	if p.Kind == Cone {
		return min(depth, y-side.bottom)
	}
	return depth
}

// taperedMoments integrates over discs. A disc's area is quadratic in its height, so three Gauss
// points are exact for each of the side and the two caps.
func (p *Piece) taperedMoments() moments {
	half, side := vec64.From(p.Half), p.side()
	var volume, first, axial, radial float64
	add := func(from, to float64, radiusSq func(y float64) float64) {
		const node = 0.7745966692414834 // √(3/5)
		for _, gauss := range [...][2]float64{{-node, 5.0 / 18}, {0, 8.0 / 18}, {node, 5.0 / 18}} {
			y := float64((from + to + float64(gauss[0]*(to-from))) / 2)
			disc := float64(math.Pi * radiusSq(y) * gauss[1] * (to - from))
			volume, first, axial, radial = volume+disc, first+float64(disc*y), axial+float64(disc*y*y), radial+float64(disc*radiusSq(y)/4)
		}
	}
	add(side.bottom, side.top, func(y float64) float64 { return side.radiusAt(y) * side.radiusAt(y) })
	if p.Kind == TaperedCapsule {
		add(-half.Y-half.X, side.bottom, func(y float64) float64 { return (half.X - (y + half.Y)) * (half.X + (y + half.Y)) })
		add(side.top, half.Y+half.Z, func(y float64) float64 { return (half.Z - (y - half.Y)) * (half.Z + (y - half.Y)) })
	}
	y := first / volume
	return moments{volume, vec64.Vec{Y: y}, vec64.Diagonal(vec64.Vec{X: radial / volume, Y: axial/volume - float64(y*y), Z: radial / volume})}
}

// taperedChord returns the part of a line that is inside. Only its start is right for a capsule.
func (p *Piece) taperedChord(r ray) chord {
	side, half := p.side(), vec64.From(p.Half)
	c := chord{enter: math.Inf(-1), exit: math.Inf(1)}
	c.clipPlane(r, vec64.Vec{Y: 1}, side.top)
	c.clipPlane(r, vec64.Vec{Y: -1}, -side.bottom)
	if c.clipSide(r, &side); p.Kind == Cone {
		return c
	}
	for _, end := range [...]struct{ y, radius float64 }{{-half.Y, half.X}, {half.Y, half.Z}} {
		ball := chord{enter: math.Inf(-1), exit: math.Inf(1)}
		ball.clipBall(ray{r.origin.Sub(vec64.Vec{Y: end.y}), r.dir}, end.radius)
		if ball.enter <= ball.exit && (ball.enter <= c.enter || c.enter > c.exit) {
			c = ball
		}
	}
	return c
}

// clipSide narrows a chord, which lies between a frustum's heights, to where x² + z² ≤ radius(y)². Like
// clipBall, it measures from the line's closest point.
func (c *chord) clipSide(r ray, f *frustum) {
	middle := -r.origin.Dot(r.dir) / r.dir.Dot(r.dir)
	at, dir := r.at(middle), r.dir
	radius, widening := f.radiusAt(at.Y), -f.sin*dir.Y/f.cos
	at.Y, dir.Y = 0, 0
	// The roots of a·t² + 2b·t + k. A line along the side counts as just steeper.
	a := cmp.Or(dir.Dot(dir)-float64(widening*widening), -1e-30)
	b, k := at.Dot(dir)-float64(radius*widening), at.Dot(at)-float64(radius*radius)
	discriminant := float64(b*b) - float64(a*k)
	if discriminant < 0 && a > 0 {
		c.clear()
		return
	}
	q := -b - math.Copysign(math.Sqrt(max(discriminant, 0)), b)
	one, other := q/a, q/a
	if discriminant > 0 {
		other = k / q
	}
	enter, exit := min(one, other), max(one, other)
	switch {
	case a > 0:
	case widening > 0: // it is steeper than the side, and the nearer root is on the cone's mirror image
		enter, exit = exit, math.Inf(1)
	default:
		enter, exit = math.Inf(-1), enter
	}
	if c.exit = min(c.exit, middle+exit); middle+enter > c.enter {
		c.enter, c.normal = middle+enter, vec64.Vec{Y: f.sin}
		if radial := at.AddScaled(dir, enter); radial != (vec64.Vec{}) {
			c.normal = c.normal.AddScaled(radial.Normalize(), f.cos)
		}
	}
}

// appendTaperedOutline is appendOutline.
func (p *Piece) appendTaperedOutline(dst []geom.Vec3) []geom.Vec3 {
	if p.Kind == Cone {
		return append(dst, geom.V(0, -p.Half.Y, 0), geom.V(p.Half.X, -p.Half.Y, 0), geom.V(0, p.Half.Y, 0))
	}
	side := p.side()
	for ring := range 2*drawnRings + 1 {
		cos, sin := spoke(ring)
		if before, _ := spoke(max(ring-1, 0)); float64(-before) < side.sin && side.sin <= float64(-cos) {
			bottom, top := p.ends(geom.V(float32(side.cos), float32(side.sin), 0))
			if dst = append(dst, bottom, top); side.sin == float64(-cos) {
				continue
			}
		}
		dst = append(dst, p.taperedSupport(geom.V(sin, -cos, 0)))
	}
	return dst
}
