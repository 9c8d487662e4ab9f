package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Where pieces lie flush, the edges and side faces between them are buried, but a body that sinks a
// little, or has a speculative contact, still finds them. The solver would treat each as a wall.
//
// Such a body grazes the surface: it lies wholly above the plane of a face, or under it by less
// than a tolerance. Whatever is beneath that plane can then overlap the body by no more than the
// tolerance, so contacts with it may be changed or dropped at no greater cost:
//
//   - A contact with a piece whose own face is grazed becomes a contact with that face, or is
//     dropped if none of the body is over the face.
//   - A body that grazes two faces of a corner is just beyond their edge. Either could be the buried
//     one, so neither pushes.
//   - A contact that continues one of the last call is spared, so that a body can rest on a real edge.
//
// A contact is checked against a bounded set of planes, so the cost is linear in the contacts.
//
// Dropping every normal that is not a face's was rejected: it breaks ledges and crossed beams.

// continues reports whether normal is near one of previous.
func continues(previous []geom.Vec3, normal geom.Vec3, cos float32) bool {
	for _, p := range previous {
		if p.Dot(normal) >= cos {
			return true
		}
	}
	return false
}

// smoothConvex applies the rules to the one manifold of a convex pair, and may empty it.
func (w *Workspace) smoothConvex(a, b *solid.Piece, previous []geom.Vec3, m *Manifold) {
	if a.Radius > 0 || m.Flat && continues(previous, m.Normal, exactCos) {
		return
	}
	w.grazed, w.planes.count, w.floors.count = w.grazed[:0], 0, 0
	w.findPlanes(a, b)
	if len(w.grazed) == 0 || len(w.grazed) == 1 && w.grazed[0].normal.Dot(m.Normal) >= exactCos {
		return
	}
	w.contacts = append(w.contacts[:0], contact{Manifold: *m, piece: a, depth: m.least(), to: int32(len(w.grazed))})
	w.smooth(w.contacts, b, previous)
	*m = w.contacts[0].Manifold
}

// smoothPieces applies the rules to the contacts between w.pieces and b, which are in the same order.
func (w *Workspace) smoothPieces(contacts []contact, b *solid.Piece, previous []geom.Vec3) {
	if w.isSmooth(contacts) {
		return
	}
	w.grazed, w.planes.count, w.floors.count = w.grazed[:0], 0, 0
	for i := range contacts {
		w.floors.addFlat(&contacts[i], w.weld)
	}
	rest, solids := contacts, len(w.pieces)-len(w.near)
	for i := range w.pieces {
		a, from := &w.pieces[i], len(w.grazed)
		touched := len(rest) > 0 && rest[0].piece == a
		if a.Kind == solid.Triangle {
			// A triangle that is not touched may still bury another.
			if near := &w.near[i-solids]; !near.hasAxis {
				w.tryPlane(a, a.Normal, a.Corners[0], b)
			} else if b.Center.Sub(a.Corners[0]).Dot(a.Normal) > 0 {
				w.tryGap(&plane{a.Normal, a.Corners[0], near.height, a})
			}
		} else if touched {
			w.findPlanes(a, b)
		}
		if touched {
			rest[0].from, rest[0].to, rest = int32(from), int32(len(w.grazed)), rest[1:]
		}
	}
	if len(w.grazed) > 0 {
		w.smooth(contacts, b, previous)
	}
}

// isSmooth reports whether no plane could change a contact. One with a triangle's own face yields
// only to a plane around a corner, and two faces within 15° of a third make no corner.
func (w *Workspace) isSmooth(contacts []contact) bool {
	w.comparisons += len(w.pieces)
	for i := range contacts {
		if !contacts[i].isOnTriangle() {
			return false
		}
	}
	for i := range w.pieces {
		if a := &w.pieces[i]; a.Kind == solid.Triangle && a.Normal.Dot(contacts[0].Normal) < clearCos {
			return false
		}
	}
	return true
}

func (c *contact) isOnTriangle() bool {
	return c.piece.Kind == solid.Triangle && c.Normal == c.piece.Normal
}

// smooth corrects contacts by w.grazed, and empties those that must go.
func (w *Workspace) smooth(contacts []contact, b *solid.Piece, previous []geom.Vec3) {
	for i := range w.grazed {
		w.planes.add(&w.grazed[i], w.weld)
	}
	for i := range contacts {
		w.level(&contacts[i], b, previous)
	}
	w.floors.count = 0
	for i := range contacts {
		if c := &contacts[i]; w.isBuried(c, w.grazed[c.from:c.to], previous) || w.isBuried(c, w.planes.all(), previous) {
			c.Count = 0
		} else if !c.tilted {
			w.floors.addFlat(c, w.weld)
		}
	}
	for i := range contacts {
		if c := &contacts[i]; c.tilted && !w.restsOnEdge(c, previous) {
			c.Count = 0
		}
	}
}

// level turns a contact into one with a grazed face of its piece: the one most like the contact,
// unless B was held by another, around a corner from that.
func (w *Workspace) level(c *contact, b *solid.Piece, previous []geom.Vec3) {
	var best, held *plane
	for i := c.from; i < c.to; i++ {
		p := &w.grazed[i]
		if best == nil || p.normal.Dot(c.Normal) > best.normal.Dot(c.Normal) {
			best = p
		}
		if c.to-c.from > 1 && continues(previous, p.normal, snapCos) {
			held = p
		}
	}
	if held != nil && held.normal.Dot(best.normal) < cornerCos {
		best = held
	}
	if best == nil {
		// A triangle has one face; the others of the solid that it bounds are other pieces.
		if c.piece.Kind == solid.Triangle && !c.isOnTriangle() {
			c.tilted = w.anyCovers(w.planes.all(), c.piece)
		}
		return
	}
	if best.normal.Dot(c.Normal) >= exactCos {
		return
	}
	c.piece.Face(best.normal, &w.faceA)
	level := c.Manifold
	level.keep(w.onFace(&w.faceA, b, &level), w.weld)
	switch {
	case level.Count > 0:
		c.Manifold, c.depth = level, level.least()
	case best.normal.Dot(c.Normal) >= snapCos:
		// B is over a crack too narrow to feel.
		c.translate(c.Normal.Sub(best.normal).Scale(c.RadiusB))
		c.Normal, c.Flat = best.normal, true
	default:
		c.tilted = true
	}
}

// isBuried reports whether a contact's piece lies beneath a grazed plane that has the better claim.
func (w *Workspace) isBuried(c *contact, planes []plane, previous []geom.Vec3) bool {
	tolerance := w.grazeDepth()
	w.comparisons += len(planes) + len(previous)
	for i := range planes {
		p := &planes[i]
		if p.normal.Dot(c.Normal) >= cornerCos || !w.covers(p, c.piece) {
			continue
		}
		shallower := c.depth < lesser(p.gap, 0)-tolerance
		if shallower || !continues(previous, c.Normal, previousCos) && (p.gap > -tolerance || continues(previous, p.normal, previousCos)) {
			return true
		}
	}
	return false
}

// restsOnEdge reports whether a tilted contact is real. It must touch and go on from the last call,
// or be on a bend; and no flat contact may hold B on a plane that covers its piece.
func (w *Workspace) restsOnEdge(c *contact, previous []geom.Vec3) bool {
	if (c.depth > w.weld || !continues(previous, c.Normal, previousCos)) && !w.isOnBend(c.Normal) {
		return false
	}
	return !w.anyCovers(w.floors.all(), c.piece)
}
