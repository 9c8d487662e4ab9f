package probe

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Most of the pieces on a mover's path are passed, or slid over, and one plane shows it. A point's
// height above a plane falls short of its chord by at most an eighth of its acceleration, so the
// mover's two ends bound its whole way. Triangles get their planes from the separating axis
// theorem, eight at a time.

// sieve is the memory of sift.
type sieve struct {
	// end is the mover at the end of its path, about the pair's origin.
	end solid.Piece
	// stray is how far its points may leave their chords, and graze how far it may sink without an impact.
	stray, graze float32
	// open numbers the gathered pieces that the mover may strike, and near those that it may start on.
	open, near []int32

	frames    [2]kernel.PieceFrame
	triangles [kernel.Width]kernel.Triangle
}

// sift sets w.open and w.near. The pair holds the mover at time 0.
func (w *Workspace) sift() {
	p, m := &w.pair, &w.motion
	if w.open, w.near = w.open[:0], w.near[:0]; len(w.targets) == 0 {
		return
	}
	end := m.at(w.first.t)
	p.place(&w.end, m.piece, end.center, &end.rotation)
	speed := m.orbit + float32(m.angleB*m.reach)
	w.stray = bulge(float32(m.angleB*speed)+m.driftOf(m.arm.Length()+m.reach, speed), w.first.t)
	w.graze = float32(0.5 * min(grazeDepth, sinkShare*m.inner))

	for i := range w.targets {
		p.setTarget(&w.targets[i])
		axis := p.guessAxis()
		gap := p.gapAlong(axis)
		if gap <= contactMargin {
			w.near = append(w.near, int32(i))
		}
		if !w.isClearAlong(axis, gap) {
			w.open = append(w.open, int32(i))
		}
	}
	if len(w.open) > 0 && w.targets[w.open[0]].Kind == solid.Triangle {
		p.b.SetBox(&w.frames[0])
		w.end.SetBox(&w.frames[1])
		w.open = w.keepTriangles(w.open, 0, w.mayBeStruck)
		w.open = w.keepTriangles(w.open, 1, w.mayBeStruck)
		if len(w.open) > 0 {
			w.near = w.keepTriangles(w.near, 0, mayBeNear)
		}
	}
}

// isClearAlong reports whether the mover, which starts at a gap along a unit axis, keeps off the pair's target.
func (w *Workspace) isClearAlong(axis geom.Vec3, gap float32) bool {
	p, least := &w.pair, -w.graze
	if gap > contactMargin {
		least = 2 * clearance // no impact may end within a graze of it
	}
	if !(gap > least) {
		return false
	}
	if safe, _ := w.safeTime(axis, gap-least, w.motion.start.velocity); safe >= w.first.t {
		return true
	}
	return min(gap, p.gapOf(&w.end, axis))-w.stray > least
}

func (w *Workspace) mayBeStruck(triangle *solid.Piece, axis geom.Vec3, _ float32) bool {
	w.pair.setTarget(triangle)
	return !w.isClearAlong(axis, w.pair.gapAlong(axis))
}

func mayBeNear(_ *solid.Piece, _ geom.Vec3, gap float32) bool {
	return !(gap > contactMargin+touchDistance)
}

// keepTriangles thins the triangles of a list, in place. It asks keep about each, with its best axis
// and gap to the box about the mover at one end of the path.
func (w *Workspace) keepTriangles(list []int32, end int, keep func(triangle *solid.Piece, axis geom.Vec3, gap float32) bool) []int32 {
	var rows kernel.TriangleRows
	var gaps kernel.BoxGaps
	kept, frame := list[:0], &w.frames[end]
	frame.Origin = w.pair.origin
	for batch := range slices.Chunk(list, kernel.Width) {
		for lane, i := range batch {
			w.triangles[lane].Corners, w.triangles[lane].Normal = w.targets[i].Corners, w.targets[i].Normal
		}
		for lane := range rows.Triangle {
			rows.Triangle[lane] = &w.triangles[min(lane, len(batch)-1)]
		}
		kernel.TrianglesToBox(&rows, frame, &gaps)
		for lane, i := range batch {
			if t := &w.targets[i]; t.Kind != solid.Triangle || keep(t, gaps.Axis.At(lane), gaps.Gap[lane]) {
				kept = append(kept, i)
			}
		}
	}
	return kept
}
