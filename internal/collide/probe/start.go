package probe

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

const (
	// maxRests is how many of the deepest planes a search for a mover's start keeps.
	maxRests = 32
	// patience is how many boxes and pieces a search looks at before it takes a mover that holds
	// whole subtrees to be buried. What lies inside it then says nothing new.
	patience = 512
)

// start is what a cast knows of its mover, beyond the rests.
type start struct {
	target *solid.Shape
	dir    geom.Vec3
	// hasRests is set once they have been searched for. A cast that passes every piece needs none.
	hasRests bool
	// swallowed is set once a box was found inside the mover.
	swallowed bool
	// tires is the work at which the current search has used up its patience.
	tires int
	// hasHit is set once the search's limit is that of a hit.
	hasHit bool
}

func (w *Workspace) isBuried() bool { return w.start.swallowed && w.search.work > w.start.tires }

// needRests makes sure of the rests, and leaves the pair as it was.
func (w *Workspace) needRests() {
	if piece := w.pair.target; !w.start.hasRests {
		w.searchRests()
		w.pair.setTarget(piece)
	}
}

// searchRests is findRests for the pieces of the start's target, in bounded memory.
func (w *Workspace) searchRests() {
	s, box := &w.start, w.pair.moverBounds(touchDistance)
	w.rests, s.hasRests, s.tires = w.rests[:0], true, w.search.work+patience
	w.eachTarget(&w.search.near, s.target, box, geom.Vec3{}, touchDistance, (*byDepth)(w), func() float32 {
		if w.addRest(touchDistance, s.dir); w.isBuried() {
			return solid.Stop
		}
		if len(w.rests) <= maxRests {
			return touchDistance
		}
		w.rests = w.rests[:maxRests]
		return w.rests[maxRests-1].gap
	})
	s.tires = w.search.work + patience
}

// byDepth is byGap without the boxes that can add no rest.
type byDepth Workspace

// Rank implements solid.Guide.
func (g *byDepth) Rank(box *solid.Piece) float32 {
	w := (*Workspace)(g)
	if w.meet(box); w.liesUnderRest() {
		return never
	}
	gap := w.pair.leastGap(w.search.near.limit)
	w.start.swallowed = w.start.swallowed || gap < 0 && w.pair.swallows()
	return gap
}

// liesUnderRest reports whether the pair's target rises nowhere above one of the rests.
func (w *Workspace) liesUnderRest() bool {
	_, under := w.flush(math.MaxFloat32)
	return under
}

// EachPlane visits the planes of the deepest pieces that s overlaps, at pose in the target's frame.
// Unlike a manifold it takes bounded memory under any number of pieces, but may feel a seam.
func (w *Workspace) EachPlane(target, s *solid.Shape, pose geom.Pose, visit func(normal geom.Vec3, depth float32)) {
	w.eachMover(s, pose, func() bool {
		w.start = start{target: target}
		w.searchRests()
		for _, r := range w.rests {
			visit(r.normal, -r.gap)
		}
		return true
	})
}
