package probe

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// never is the rank of a box that holds nothing of interest.
const never float32 = math.MaxFloat32

// search streams the pieces of a query, so that it can stop early and needs no list.
type search struct {
	movers solid.Search
	// near searches about the mover, and may interrupt ahead, which searches along its way.
	near, ahead stream
	// work counts the boxes and pieces that the current query has been handed.
	work int
}

type stream struct {
	solid.Search
	limit float32 // the rank beyond which it has no interest
}

// eachMover places the pieces of a solid shape that stands at pose, until visit returns false.
func (w *Workspace) eachMover(s *solid.Shape, pose geom.Pose, visit func() bool) {
	if w.search.work = 0; s.IsConvex() {
		w.pair.poseMover(s.Piece(), pose)
		visit()
		return
	}
	w.search.movers.Each(s, s.LocalBounds().Expand(contactMargin), geom.Vec3{}, 0, func(mover *solid.Piece) float32 {
		if w.pair.poseMover(mover, pose); !visit() {
			return solid.Stop
		}
		return 0
	})
}

// eachTarget pairs the mover with each piece on the path of box, as solid.Search.Each finds them.
// visit returns the limit that still matters.
func (w *Workspace) eachTarget(
	q *stream, target *solid.Shape, box geom.AABB, dir geom.Vec3, limit float32, guide solid.Guide, visit func() float32,
) {
	q.Guide, q.limit = guide, limit
	q.Each(target, box, dir, limit, func(piece *solid.Piece) float32 {
		w.meet(piece)
		limit := visit()
		q.limit = min(q.limit, limit)
		return limit
	})
}

func (w *Workspace) meet(piece *solid.Piece) {
	w.search.work++
	w.pair.setTarget(piece)
}

// IsCrowded reports whether more than the given number of the target's pieces lie about a box.
func (w *Workspace) IsCrowded(target *solid.Shape, box geom.AABB, most int) bool {
	w.search.near.Guide = nil
	w.search.near.Each(target, box, geom.Vec3{}, 0, func(*solid.Piece) float32 {
		if most--; most < 0 {
			return solid.Stop
		}
		return 0
	})
	return most < 0
}

// byGap guides a search by the gap between a box and the mover.
type byGap Workspace

// Rank implements solid.Guide.
func (g *byGap) Rank(box *solid.Piece) float32 {
	(*Workspace)(g).meet(box)
	return g.pair.leastGap(g.search.near.limit)
}

// leastGap returns a bound from below on the gap of anything inside the target, which is a box.
// The bound is tight if the cores are apart, and the gap within limit.
func (p *pair) leastGap(limit float32) float32 {
	axis := p.guessAxis()
	gap := p.gapAlong(axis)
	if exact := p.b.Kind == solid.Sphere && max(p.a.Placement, p.b.Placement) != solid.Skewed; !exact && gap <= limit {
		found, _ := gjk.Within(&p.a, &p.b, axis, p.searchLimit(max(limit, 0)))
		gap = max(gap, p.gapAlong(found.Normal))
	}
	return gap - p.boxNoise()
}

// boxNoise returns the rounding error of a gap to the target, which is a box.
func (p *pair) boxNoise() float32 {
	far := p.a.Center.Abs().Add(p.a.Half)
	return float32(10*rounding*(far.X+far.Y+far.Z)) + 1e-6
}

// swallows reports whether the target, which is a box, lies wholly inside the mover.
func (p *pair) swallows() bool {
	p.foot.Piece = dot
	p.foot.Placement = solid.Rigid
	for corner := range 8 {
		signs := geom.V(float32(corner&1*2-1), float32(corner&2-1), float32(corner&4/2-1))
		p.foot.Position = p.a.ToRoot(p.a.Half.Mul(signs))
		if _, inside := gjk.Within(&p.foot, &p.b, p.b.Center.Sub(p.foot.Position), p.b.Radius); !inside {
			return false
		}
	}
	return true
}
