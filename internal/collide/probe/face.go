package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// height returns how far the mover's centroid lies in front of a triangle's plane.
func (p *pair) height() float64 {
	corners := &p.target.Corners
	first := vec64.From(corners[0])
	area := vec64.From(corners[1]).Sub(first).Cross(vec64.From(corners[2]).Sub(first))
	return area.Normalize().Dot(p.center.Sub(first))
}

// isBehind reports whether the target is a one-sided triangle that lets the mover pass.
func (p *pair) isBehind() bool {
	return p.target.Kind == solid.Triangle && !p.target.TwoSided && p.height() < 0
}

// keepSide turns round a contact that would push the mover's centroid through a triangle.
func (p *pair) keepSide(c *contact) {
	const oppositeCos = -0.99
	if p.target.Kind != solid.Triangle || c.gap > -p.b.Radius {
		return
	}
	side := p.target.Normal
	if p.height() < 0 {
		side = side.Neg()
	}
	if side.Dot(c.normal) < oppositeCos {
		c.normal, c.gap = side, p.gapAlong(side)
	}
}

// preferFace gives c the normal of the target's face, and reports so, if that parts the pair as
// well as its own does. A face's normal is exact, and is the only right one at a seam.
func (p *pair) preferFace(c *contact) bool {
	if p.a.Face(c.normal, &p.face); p.face.Count < 3 {
		return false
	}
	const sameSq = 1e-11 // of the difference of two normals that only rounding tells apart
	if p.face.Normal.Sub(c.normal).LengthSq() > sameSq && p.gapAlong(p.face.Normal) < p.gapAlong(c.normal)-p.noise(c.normal) {
		return false
	}
	c.normal = p.face.Normal
	return true
}

// noise returns the rounding error of the mover's extent against a normal.
func (p *pair) noise(normal geom.Vec3) float32 {
	return float32(10 * rounding * p.b.Piece.Support(normal.Neg()).Length())
}

// settle chooses the normal of a pair that starts in touch or in overlap. A corner that is sunk
// next to a seam leaves each piece soonest on a slant, over its edge, so no piece would tell of the
// floor. The face that the mover's lowest point has come through does.
func (p *pair) settle(c *contact) {
	const maxDeeper = 8 // a face this many times deeper than the best way out is not the way in
	if p.keepSide(c); p.preferFace(c) || c.gap >= 0 {
		return
	}
	toMover := p.b.Center.Sub(c.point.Sub(p.origin))
	for _, guess := range [...]geom.Vec3{c.normal, p.guessAxis(), toMover} {
		if p.a.Face(guess, &p.face); p.face.Count < 3 {
			continue
		}
		normal := p.face.Normal
		gap := p.gapAlong(normal)
		if gap < float32(maxDeeper*c.gap)-touchDistance {
			continue
		}
		p.foot.Piece = dot
		p.foot.Placement, p.foot.Position = solid.Rigid, p.b.Piece.Support(normal.Neg()).AddScaled(normal, -gap)
		if _, onFace := gjk.Within(&p.a, &p.foot, normal, p.noise(normal)); onFace {
			c.normal, c.gap = normal, gap
			return
		}
	}
}

// planeGap returns the mover's gap over a triangle's plane, on the side of the given normal. Unlike
// gapAlong it is exact however large the triangle is.
func (p *pair) planeGap(normal geom.Vec3) float32 {
	height := float32(p.height())
	if normal.Dot(p.target.Normal) < 0 {
		height = -height
	}
	return height + p.b.Piece.Support(normal.Neg()).Sub(p.b.Center).Dot(normal)
}
