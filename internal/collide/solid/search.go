package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// Stop is what a visitor returns to end a search.
const Stop = bvh.Stop

// guideShare is the largest size of a subtree that a Guide is asked about, over that of the box.
const guideShare = 0.25

// Visitor is handed a piece, which is its own until it returns. It returns the limit that still
// matters, or Stop.
type Visitor func(*Piece) float32

// Guide steers a search whose box is far larger than the pieces. Such a box is a poor stand-in for
// the shape inside it: it may hold a million triangles that the shape misses.
type Guide interface {
	// Rank is handed a box that holds many pieces, and returns a bound from below on their rank:
	// whatever the search's limit counts. They are skipped if that exceeds the limit, and the box
	// with the least rank is searched first.
	Rank(box *Piece) float32
}

// Search is the memory of a search for pieces. Its zero value is ready.
type Search struct {
	Guide Guide // may be nil
	piece [1]Piece
}

// Each visits the pieces whose bounds box meets as it is displaced by t·dir, for t from 0 to limit,
// roughly from near to far. It skips those beyond the limit that the visitor last returned. Under a
// rotated child or decorator it may leave out a piece whose bounds the box meets, but never one that
// the box itself touches. dir must be finite; if it is zero, any two pieces come in a fixed order.
func (q *Search) Each(s *Shape, box geom.AABB, dir geom.Vec3, limit float32, visit Visitor) {
	g := gatherer{pieces: q.piece[:0], guide: q.Guide}
	g.search(s, &box, dir, limit, visit)
}

// AppendPieces appends the pieces that Search.Each visits for a still box.
func (s *Shape) AppendPieces(dst []Piece, box geom.AABB) []Piece {
	return s.AppendSweptPieces(dst, box, geom.Vec3{})
}

// AppendSweptPieces appends the pieces that Search.Each visits for a box that moves by move.
func (s *Shape) AppendSweptPieces(dst []Piece, box geom.AABB, move geom.Vec3) []Piece {
	g := gatherer{pieces: dst}
	g.search(s, &box, move, 1, nil)
	return g.pieces
}

// MayMeet reports whether the bounds of any leaf may meet box. It errs only towards true.
func (s *Shape) MayMeet(box geom.AABB) bool {
	if meets := s.bounds.Overlaps(box); !meets || s.convex || s.kind == Soft {
		return meets
	}
	var path bvh.Path
	path.Start(&box, geom.Vec3{}, 0)
	s.tree.Walk(&path, func(int) float32 { return Stop })
	return path.Limit() == Stop
}

// EachNear is Each for a box that stands still. The visitor may read only what tells one triangle of a
// mesh from another, which spares filling in the rest: the kind, corners, normal, edges, sides and labels.
func (q *Search) EachNear(s *Shape, box geom.AABB, visit Visitor) {
	if s.kind != Mesh {
		q.Each(s, box, geom.Vec3{}, 0, visit)
		return
	}
	var path bvh.Path
	path.Start(&box, geom.Vec3{}, 0)
	m, p := s.mesh, &q.piece[0]
	p.Kind, p.TwoSided = Triangle, m.twoSided
	s.tree.Walk(&path, func(i int) float32 {
		t := &m.triangles[i]
		if t.sliver {
			return 0
		}
		p.Corners[0], p.Corners[1], p.Corners[2] = m.vertices[t.corners[0]], m.vertices[t.corners[1]], m.vertices[t.corners[2]]
		p.Normal, p.ActiveEdges, p.ActiveBack = t.normal, t.activeFront, t.activeBack
		p.Part, p.Leaf, p.Material = t.part, int64(t.part), materialOf(m.materials, t.part)
		return visit(p)
	})
}
