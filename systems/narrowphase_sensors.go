package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// sense finds whether a sensor's pair overlaps. One that is clearly apart keeps the budget that the
// sieve gave it, and one that is well inside gets its depth, so only those near the boundary are searched.
func (s *narrowPhase) sense(w *collider, c *stalePair, apart bool) {
	overlaps := false
	if !apart {
		if depth := c.leastDepth() - sim.Slop; depth > 0 {
			overlaps, c.cached.Budget = true, depth
		} else {
			_, overlaps = w.probe.Overlap(c.shapeA, c.shapeB, c.shapePose())
			c.cached.Budget = 0
		}
	}
	if c.entry.Change = pair.Same; overlaps != s.pairs.All[c.entry.Pair].Touching {
		c.entry.Change = pair.Dirty
	}
}

// leastDepth returns how far the greatest ball about B's centroid reaches into A, in m: less than 0
// if it is outside. It can tell only for a plain A and a convex B, and otherwise returns 0.
func (c *stalePair) leastDepth() float32 {
	if plain := c.shapeA.Plain() != solid.Compound; !plain || !c.shapeB.IsConvex() {
		return 0
	}
	a := c.shapeA.Extent()
	beyond := c.shapePose().Apply(c.shapeB.Piece().Center).Abs().Sub(a.Half)
	return c.shapeB.InnerRadius() + a.Rounding - beyond.Max(geom.Vec3{}).Length() - min(max(beyond.X, beyond.Y, beyond.Z), 0)
}
