package probe

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Lengths, in metres.
const (
	touchDistance = 0.001 // shapes this near are in touch, and surfaces this level are flush
	contactMargin = 0.02  // a pair this near has a contact in the solver
	clearance     = 0.002 // a sweep stops this far short of an impact
	grazeDepth    = 0.005 // an overlap this shallow is left to the solver
)

// rounding is the share of a coordinate by which a few float32 operations may move it.
const rounding = 2e-7

// Hit is a place on the target.
type Hit struct {
	Distance       float32
	Point          geom.Vec3
	Normal         geom.Vec3 // unit, out of the target
	Part, Material int32
	Leaf           int64 // see solid.Shape.AppendPath
}

// Workspace is the memory of a query. Its zero value is ready, it serves one goroutine at a time,
// and no result depends on its earlier use.
type Workspace struct {
	pair            pair
	movers, targets []solid.Piece
	rests           []rest
	search          search
	start           start

	motion motion
	sieve
	first  encounter   // the earliest impact so far
	grazes []encounter // pairs that came near without an impact
	// fast numbers the children of b that may strike, and spared those that StopOthers passes over.
	fast, spared []int

	// Followed counts the pieces that sweeps have followed.
	Followed int
}

// Reserve makes the room that all but the busiest queries need, so that a rare one does not allocate.
func (w *Workspace) Reserve() {
	const pieces = 32
	w.movers, w.targets = slices.Grow(w.movers, pieces), slices.Grow(w.targets, pieces)
	w.rests, w.grazes = slices.Grow(w.rests, maxRests+1), slices.Grow(w.grazes, pieces)
	w.open, w.near = slices.Grow(w.open, pieces), slices.Grow(w.near, pieces)
	w.fast, w.spared = slices.Grow(w.fast, pieces), slices.Grow(w.spared, pieces)
}

// piecesOf returns all the pieces of a solid shape.
func (w *Workspace) piecesOf(s *solid.Shape) []solid.Piece {
	if s.IsConvex() {
		w.movers = append(w.movers[:0], *s.Piece())
	} else {
		w.movers = s.AppendPieces(w.movers[:0], s.LocalBounds().Expand(contactMargin))
	}
	return w.movers
}

// gather finds the target's pieces that box meets as it moves.
func (w *Workspace) gather(target *solid.Shape, box geom.AABB, move geom.Vec3) {
	w.targets = w.targets[:0]
	if move.IsFinite() {
		w.targets = target.AppendSweptPieces(w.targets, box, move)
	}
}

// boxAround returns a box that no rounding has made too small.
func boxAround(center vec64.Vec, half geom.Vec3) geom.AABB {
	c := center.Round()
	half = half.AddScaled(c.Abs().Add(half), 2*rounding)
	return geom.AABB{Min: c.Sub(half), Max: c.Add(half)}
}

func splat(x float32) geom.Vec3 { return geom.V(x, x, x) }

func isFinite(p geom.Pose) bool { return p.Position.IsFinite() && p.Rotation.IsFinite() }
