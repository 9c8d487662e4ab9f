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
	w.planes = w.planes[:0]
	w.findPlanes(a, b, nil)
	if len(w.planes) == 0 || len(w.planes) == 1 && w.planes[0].normal.Dot(m.Normal) >= exactCos {
		return
	}
	w.contacts = append(w.contacts[:0], contact{Manifold: *m, piece: a, depth: m.least()})
	w.smooth(w.contacts, b, previous)
	*m = w.contacts[0].Manifold
}

// smoothPieces applies the rules to the contacts between w.piecesA and b.
func (w *Workspace) smoothPieces(contacts []contact, b *solid.Piece, previous []geom.Vec3) {
	w.planes = w.planes[:0]
	for i := range w.piecesA {
		// A triangle that is not touched may still bury another.
		if a := &w.piecesA[i]; a.Kind == solid.Triangle && mayOverrule(a.Normal, contacts) {
			w.tryPlane(a, a.Normal, a.Corners[0], b, contacts)
		}
	}
	for i := range contacts {
		w.findPlanes(contacts[i].piece, b, contacts)
	}
	if len(w.planes) > 0 {
		w.smooth(contacts, b, previous)
	}
}

// mayOverrule reports whether a plane could change any contact. One with a triangle's own face
// yields only to a plane around a corner.
func mayOverrule(normal geom.Vec3, contacts []contact) bool {
	for i := range contacts {
		if c := &contacts[i]; !c.isOnTriangle() || c.Normal.Dot(normal) < cornerCos {
			return true
		}
	}
	return false
}

func (c *contact) isOnTriangle() bool {
	return c.piece.Kind == solid.Triangle && c.Normal == c.piece.Normal
}

// smooth corrects contacts by w.planes, and empties those that must go.
func (w *Workspace) smooth(contacts []contact, b *solid.Piece, previous []geom.Vec3) {
	for i := range contacts {
		w.level(&contacts[i], b, previous)
	}
	for i := range contacts {
		if c := &contacts[i]; w.isBuried(c, previous) {
			c.Count = 0
		}
	}
	for i := range contacts {
		if c := &contacts[i]; c.tilted && !w.restsOnEdge(c, contacts, previous) {
			c.Count = 0
		}
	}
}

// level turns a contact into one with a grazed face of its piece: the one most like the contact,
// unless B was held by another, around a corner from that.
func (w *Workspace) level(c *contact, b *solid.Piece, previous []geom.Vec3) {
	var best, held *plane
	for i := range w.planes {
		if p := &w.planes[i]; p.piece == c.piece {
			if best == nil || p.normal.Dot(c.Normal) > best.normal.Dot(c.Normal) {
				best = p
			}
			if continues(previous, p.normal, snapCos) {
				held = p
			}
		}
	}
	if held != nil && held.normal.Dot(best.normal) < cornerCos {
		best = held
	}
	if best == nil {
		// A triangle has one face; the others of the solid that it bounds are other pieces.
		if c.piece.Kind == solid.Triangle && !c.isOnTriangle() {
			for i := 0; i < len(w.planes) && !c.tilted; i++ {
				c.tilted = w.covers(&w.planes[i], c.piece)
			}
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
func (w *Workspace) isBuried(c *contact, previous []geom.Vec3) bool {
	tolerance, known := w.grazeDepth(), continues(previous, c.Normal, previousCos)
	for i := range w.planes {
		p := &w.planes[i]
		if p.normal.Dot(c.Normal) >= cornerCos {
			continue
		}
		shallower := c.depth < lesser(p.gap, 0)-tolerance
		likelier := !known && (p.gap > -tolerance || continues(previous, p.normal, previousCos))
		if (shallower || likelier) && w.covers(p, c.piece) {
			return true
		}
	}
	return false
}

// restsOnEdge reports whether a tilted contact is real. It must touch and go on from the last call,
// or be on a bend; and no flat contact may hold B on a plane that covers its piece.
func (w *Workspace) restsOnEdge(c *contact, contacts []contact, previous []geom.Vec3) bool {
	if (c.depth > w.weld || !continues(previous, c.Normal, previousCos)) && !w.isOnBend(c.Normal) {
		return false
	}
	for i := range contacts {
		flat := &contacts[i]
		if flat.Count == 0 || flat.tilted || !flat.Flat {
			continue
		}
		p := flat.Points[0]
		if w.covers(&plane{normal: flat.Normal, point: p.Position.AddScaled(flat.Normal, -p.Separation)}, c.piece) {
			return false
		}
	}
	return true
}
