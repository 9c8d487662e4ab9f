package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// contact is the manifold of one pair of pieces.
type contact struct {
	Manifold
	piece  *solid.Piece // of A
	depth  float32      // the least separation
	tilted bool         // B grazes a face of the piece, but is not over it
	merged bool
}

// collidePieces is Collide for a pair with a mesh, a heightfield or a compound. It works about B's
// position, since a level's triangles may lie far from its origin.
func (w *Workspace) collidePieces(in *Input, out *Result) {
	reach := in.Margin + float32(lookRatio*in.B.InnerRadius())
	w.contacts = w.contacts[:0]
	gap := reach
	if in.B.IsConvex() {
		gap = w.collidePiece(in, in.B.Piece(), reach)
	} else {
		w.piecesB = in.B.AppendPieces(w.piecesB[:0], in.A.Bounds(in.Pose.Inverse()).Expand(reach))
		for i := range w.piecesB {
			gap = lesser(gap, w.collidePiece(in, &w.piecesB[i], reach))
		}
	}
	w.merge(out)
	for i := range out.Count {
		out.Manifolds[i].translate(in.Pose.Position)
	}
	if out.Gap = greater(0, gap); gap < in.Margin {
		out.Gap = 0
	}
}

// collidePiece appends the contacts of one piece of B, and returns a bound on its distance from A.
func (w *Workspace) collidePiece(in *Input, piece *solid.Piece, reach float32) float32 {
	b := &w.b
	place(b, piece, in.Pose.Rotation, geom.Vec3{})
	bounds := b.Bounds()
	if w.piecesA = in.A.AppendPieces(w.piecesA[:0], bounds.Expand(reach).Translate(in.Pose.Position)); len(w.piecesA) == 0 {
		// A wider gap spares the next few steps this search.
		for range widenings {
			if in.A.MayMeet(bounds.Expand(float32(widening * reach)).Translate(in.Pose.Position)) {
				break
			}
			reach *= widening
		}
		return reach
	}
	first, gap := len(w.contacts), reach
	var m Manifold
	for i := range w.piecesA {
		a := &w.piecesA[i]
		shift(a, in.Pose.Position.Neg())
		if a.Kind == solid.Triangle {
			gap = lesser(gap, w.collideTriangle(a, b, &m))
		} else {
			gap = lesser(gap, w.collidePair(a, b, &Cache{}, &m))
		}
		if m.Count > 0 {
			m.label(a, b)
			w.contacts = append(w.contacts, contact{Manifold: m, piece: a, depth: m.least()})
		}
	}
	if len(w.contacts) > first && (in.Seams || !in.A.IsConvex()) {
		w.smoothPieces(w.contacts[first:], b, in.Previous)
	}
	return gap
}
