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
