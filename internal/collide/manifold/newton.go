package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// The gap along a unit vector n is n·w, where w leads from one piece's farthest point to the other's. At the
// best n, w is parallel to it. Each piece offers a segment of such points: an edge, or the line between the
// farthest points of its two ends. As n turns by δ, w changes by −Hδ, where H sums the pieces' radii of
// curvature. So a Newton step is δ = H⁻¹w⊥, at the places s and r on the segments that minimise
//
//	n·w + ½·w⊥ᵀH⁻¹w⊥

const (
	mostNewtonSteps = 8
	// H is measured by turning n through probeTurn, and a step is at most mostTurn, in rad.
	probeTurn, mostTurn = 0.01, 0.5
)

// across is a vector in the plane square to n, and symmetric a matrix such as H.
type (
	across    struct{ u, v float32 }
	symmetric struct{ uu, uv, vv float32 }
)

func (a across) dot(b across) float32 { return float32(a.u*b.u) + float32(a.v*b.v) }

func (a across) addScaled(b across, s float32) across {
	return across{a.u + float32(b.u*s), a.v + float32(b.v*s)}
}

func (h symmetric) times(a across) across {
	return across{across{h.uu, h.uv}.dot(a), across{h.uv, h.vv}.dot(a)}
}

func (h symmetric) inverse() symmetric {
	scale := 1 / (float32(h.uu*h.vv) - float32(h.uv*h.uv))
	return symmetric{h.vv * scale, -h.uv * scale, h.uu * scale}
}

// tangents are two unit vectors square to n and to each other.
type tangents struct{ u, v geom.Vec3 }

func (p *tangents) of(w geom.Vec3) across { return across{p.u.Dot(w), p.v.Dot(w)} }

// ridge returns the segment that a curved piece offers along dir, and adds to h its curvature at the place s.
func (p *tangents) ridge(piece *solid.Piece, dir geom.Vec3, s float32, h *symmetric) segment {
	bottom, top := piece.Ends(dir)
	at := bottom.Lerp(top, s)
	slope := func(tangent geom.Vec3) across {
		bottom, top := piece.Ends(dir.AddScaled(tangent, probeTurn))
		return p.of(bottom.Lerp(top, s).Sub(at).Scale(1 / probeTurn))
	}
	u, v := slope(p.u), slope(p.v)
	h.uu, h.uv, h.vv = h.uu+u.u, h.uv+float32(0.5*(u.v+v.u)), h.vv+v.v
	return segment{bottom, top.Sub(bottom)}
}

// descend takes Newton steps from the trial's guess, and reports whether they have settled. edge is what the
// other piece offers, unless that is curved.
func (w *Workspace) descend(t *trial, edge *segment, x *axis) bool {
	n, other, radius := t.guess, *edge, t.other.Radius
	s, r := float32(0.5), float32(0.5)
	for range mostNewtonSteps {
		u := n.Perpendicular()
		plane, least := tangents{u, n.Cross(u)}, radius+float32(flatRatio*w.size)
		h := symmetric{uu: least, vv: least}
		own := plane.ridge(t.c, n, s, &h)
		if isCurved(t.other) {
			other = plane.ridge(t.other, n.Neg(), r, &h)
		}

		k, start := h.inverse(), other.from.Sub(own.from)
		a, b, side := plane.of(own.along.Neg()), plane.of(other.along), plane.of(start)
		ka, kb := k.times(a), k.times(b)
		s, r = leastInSquare(symmetric{ka.dot(a), ka.dot(b), kb.dot(b)}, across{ka.dot(side) - n.Dot(own.along), kb.dot(side) + n.Dot(other.along)})
		side = side.addScaled(a, s).addScaled(b, r)
		turn := k.times(side)
		n = n.AddScaled(plane.u.Scale(turn.u).AddScaled(plane.v, turn.v), lesser(1, mostTurn/geom.Sqrt(turn.dot(turn)))).Normalize()
		if !(n.LengthSq() > 0.5) { // an overflow
			return false
		}

		x.normal, x.point = n, other.from.AddScaled(other.along, r)
		x.gap = x.point.Sub(own.from.AddScaled(own.along, s)).Dot(n) - radius
		if turn.dot(turn) < settledRatio*settledRatio && side.dot(side) < w.weld*w.weld {
			return true
		}
		if x.gap >= w.margin {
			if x.gap = gapAlong(t.c, t.other, n); x.gap >= w.margin {
				return true
			}
		}
	}
	return false
}

// leastInSquare returns the x in [0, 1]² that minimises g·x + ½xᵀHx, as nearestPair does for two segments.
func leastInSquare(h symmetric, g across) (s, t float32) {
	const tiny = 1e-20
	along := func(slope, bend float32) float32 { return clamp(-slope/greater(bend, tiny), 0, 1) }
	s = along(float32(g.u*h.vv)-float32(g.v*h.uv), float32(h.uu*h.vv)-float32(h.uv*h.uv))
	t = along(g.v+float32(s*h.uv), h.vv)
	return along(g.u+float32(t*h.uv), h.uu), t
}
