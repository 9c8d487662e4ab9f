package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// plane is a face of A that B grazes.
type plane struct {
	normal, point geom.Vec3
	gap           float32 // of B's lowest point above it
	piece         *solid.Piece
}

// grazeDepth returns how far under a plane B may be and still graze it.
func (w *Workspace) grazeDepth() float32 { return lesser(maxGraze, float32(grazeRatio*w.size)) }

// findPlanes notes the faces of a solid piece that b grazes.
func (w *Workspace) findPlanes(a, b *solid.Piece, contacts []contact) {
	if a.Kind != solid.Hull && a.Kind != solid.Box && a.Kind != solid.Cylinder {
		return
	}
	// Only faces that b's centre is beyond need a closer look.
	center := b.Center.Sub(a.Position)
	if a.Placement == solid.Skewed {
		center = a.Basis.Inverse().MulVec(center)
	} else {
		center = toInner(&a.Basis, center)
	}
	if a.Kind == solid.Hull {
		for i, face := range a.Hull.Planes {
			if center.Dot(face.Normal) > face.Offset {
				w.tryPlane(a, a.NormalToRoot(face.Normal), a.ToRoot(a.Hull.Polygon(i)[0]), b, contacts)
			}
		}
		return
	}
	for _, along := range [3]geom.Vec3{{Y: 1}, {X: 1}, {Z: 1}} {
		if height := center.Dot(along); geom.Abs(height) > a.Half.Dot(along) && (a.Kind == solid.Box || along.Y == 1) {
			normal := along.Scale(sign(height))
			w.tryPlane(a, a.NormalToRoot(normal), a.ToRoot(normal.Mul(a.Half)), b, contacts)
		}
	}
}

// tryPlane notes a face of a if b grazes it. However deep b has sunk into another piece with the
// same normal, it may have sunk as deep into this one.
func (w *Workspace) tryPlane(a *solid.Piece, normal, point geom.Vec3, b *solid.Piece, contacts []contact) {
	if b.Center.Sub(point).Dot(normal) <= 0 {
		return
	}
	gap := b.CoreSupport(normal.Neg()).Sub(point).Dot(normal) - b.Radius
	grazes := gap > -w.grazeDepth()
	for i := 0; i < len(contacts) && !grazes; i++ {
		c := &contacts[i]
		grazes = c.piece != a && c.Flat && c.Normal.Dot(normal) >= snapCos && gap > c.depth-w.grazeDepth()
	}
	if grazes {
		w.planes = append(w.planes, plane{normal, point, gap, a})
	}
}

// covers reports whether all of a piece is beneath p.
func (w *Workspace) covers(p *plane, piece *solid.Piece) bool {
	return p.piece == piece || piece.Support(p.normal).Sub(p.point).Dot(p.normal) <= w.weld
}

// isOnBend reports whether a normal lies between those of two grazed planes that meet at a gentle
// angle. It then tilts no more than the surface itself.
func (w *Workspace) isOnBend(normal geom.Vec3) bool {
	for i := range w.planes {
		p := w.planes[i].normal
		for j := range i {
			q := w.planes[j].normal
			if bend := p.Dot(q); bend >= cornerCos && normal.Dot(p) > bend && normal.Dot(q) > bend {
				return true
			}
		}
	}
	return false
}
