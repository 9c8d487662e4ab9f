package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Overlap reports whether s, at pose in the target's frame, shares a point with the target. Of the
// hit it sets only what names the first piece that it found. Triangles count from both sides.
func (w *Workspace) Overlap(target, s *solid.Shape, pose geom.Pose) (hit Hit, ok bool) {
	if !isFinite(pose) {
		return Hit{}, false
	}
	p := &w.pair
	w.eachMover(s, pose, func() bool {
		w.eachTarget(&w.search.near, target, p.moverBounds(0), geom.Vec3{}, 0, (*byGap)(w), func() float32 {
			if p.overlaps() {
				hit, ok = p.hit(0, &contact{}), true
				return solid.Stop
			}
			return 0
		})
		return !ok
	})
	return hit, ok
}

func (p *pair) overlaps() bool {
	if c, ok := p.nearTriangle(); ok {
		return c.gap <= 0
	}
	found, _ := gjk.Within(&p.a, &p.b, p.guessAxis(), p.searchLimit(0))
	return found.Distance <= p.radii()
}

// EachOverlap visits each pair of pieces that overlap. A hit's Distance is their gap, zero or less.
// Moving s along its Normal by that much parts the pair.
func (w *Workspace) EachOverlap(target, s *solid.Shape, pose geom.Pose, visit func(Hit)) {
	if !isFinite(pose) {
		return
	}
	p := &w.pair
	w.eachMover(s, pose, func() bool {
		w.eachTarget(&w.search.near, target, p.moverBounds(0), geom.Vec3{}, 0, (*byGap)(w), func() float32 {
			if c, ok := p.within(p.guessAxis(), 0); ok {
				p.keepSide(&c)
				p.preferFace(&c)
				p.hideSeam(&c)
				visit(p.hit(min(c.gap, 0), &c))
			}
			return 0
		})
		return true
	})
}

// hideSeam gives c a triangle's own normal if it points over an edge at which the surface goes on.
func (p *pair) hideSeam(c *contact) {
	t := p.target
	if t.Kind != solid.Triangle {
		return
	}
	side, active := t.Normal, t.ActiveEdges
	if p.height() < 0 {
		if side = side.Neg(); t.TwoSided {
			active = t.ActiveBack
		}
	}
	edge, most := 0, -never
	for i, next := range [3]int{1, 2, 0} {
		if lean := t.Corners[next].Sub(t.Corners[i]).Cross(t.Normal).Normalize().Dot(c.normal); lean > most {
			edge, most = i, lean
		}
	}
	if active>>edge&1 == 0 && c.normal != side {
		c.normal, c.gap = side, p.planeGap(side)
	}
}
