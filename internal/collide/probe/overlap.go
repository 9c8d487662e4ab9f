package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/gjk"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Overlap reports whether s, at pose in the target's frame, shares a point with the target, and
// names one part that it meets. Triangles count from both sides.
func (w *Workspace) Overlap(target, s *solid.Shape, pose geom.Pose) (part int32, ok bool) {
	if !isFinite(pose) {
		return 0, false
	}
	p, movers := &w.pair, w.piecesOf(s)
	for i := range movers {
		p.poseMover(&movers[i], pose)
		w.gather(target, p.moverBounds(0), geom.Vec3{})
		for k := range w.targets {
			p.setTarget(&w.targets[k])
			if found, _ := gjk.Within(&p.a, &p.b, p.guessAxis(), p.searchLimit(0)); found.Distance <= p.radii() {
				return p.target.Part, true
			}
		}
	}
	return 0, false
}
