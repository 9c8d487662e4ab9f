package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// plane is a face of A that B grazes.
type plane struct {
	normal, point geom.Vec3
	gap           float32      // of B's lowest point above it
	piece         *solid.Piece // nil for one that several share
}

// planeSet holds the distinct planes that lie nearest under B. Those that it has no room for are
// the ones that B is farthest from sliding on.
type planeSet struct {
	planes [16]plane
	count  int
}

func (s *planeSet) all() []plane { return s.planes[:s.count] }

func (s *planeSet) add(p *plane, weld float32) {
	farthest := &s.planes[0]
	for i := range s.all() {
		q := &s.planes[i]
		if q.normal.Dot(p.normal) >= exactCos && geom.Abs(p.point.Sub(q.point).Dot(q.normal)) <= 0.5*weld {
			q.gap, q.piece = lesser(q.gap, p.gap), nil
			return
		}
		if q.gap > farthest.gap {
			farthest = q
		}
	}
	if s.count < len(s.planes) {
		s.planes[s.count] = *p
		s.count++
	} else if p.gap < farthest.gap {
		*farthest = *p
	}
}

// addFlat adds the plane on which a contact holds B, if it is flat.
func (s *planeSet) addFlat(c *contact, weld float32) {
	if p := &c.Points[0]; c.Flat {
		s.add(&plane{c.Normal, p.Position.AddScaled(c.Normal, -p.Separation), c.depth, c.piece}, weld)
	}
}

// grazeDepth returns how far under a plane B may be and still graze it.
func (w *Workspace) grazeDepth() float32 { return lesser(maxGraze, float32(grazeRatio*w.size)) }

// findPlanes notes the faces of a solid piece that b grazes.
func (w *Workspace) findPlanes(a, b *solid.Piece) {
	if a.Kind != solid.Hull && a.Kind != solid.Box && a.Kind != solid.Cylinder {
		return
	}
	// Only faces that b's centre is beyond need a closer look.
	center := b.Center.Sub(a.Position)
	if a.Placement == solid.Skewed {
		center = a.Basis.Inverse().MulVec(center)
	} else {
		center = basis.In(&a.Basis, center)
	}
	if a.Kind == solid.Hull {
		for i, face := range a.Hull.Planes {
			if center.Dot(face.Normal) > face.Offset {
				w.tryPlane(a, a.NormalToRoot(face.Normal), a.ToRoot(a.Hull.Polygon(i)[0]), b)
			}
		}
		return
	}
	for _, along := range [3]geom.Vec3{{Y: 1}, {X: 1}, {Z: 1}} {
		if height := center.Dot(along); geom.Abs(height) > a.Half.Dot(along) && (a.Kind == solid.Box || along.Y == 1) {
			normal := along.Scale(sign(height))
			w.tryPlane(a, a.NormalToRoot(normal), a.ToRoot(normal.Mul(a.Half)), b)
		}
	}
}

// tryPlane notes a face of a if b grazes it.
func (w *Workspace) tryPlane(a *solid.Piece, normal, point geom.Vec3, b *solid.Piece) {
	if b.Center.Sub(point).Dot(normal) > 0 {
		w.tryGap(&plane{normal, point, b.CoreSupport(normal.Neg()).Sub(point).Dot(normal) - b.Radius, a})
	}
}

// tryGap notes a plane if B grazes it. However deep B has sunk into another piece with the same
// normal, it may have sunk as deep into this one.
func (w *Workspace) tryGap(p *plane) {
	depth := w.grazeDepth()
	grazes := p.gap > -depth
	w.comparisons += w.floors.count
	for i := 0; i < w.floors.count && !grazes; i++ {
		floor := &w.floors.planes[i]
		grazes = p.gap > floor.gap-depth && floor.piece != p.piece && floor.normal.Dot(p.normal) >= snapCos
	}
	if grazes {
		w.grazed = append(w.grazed, *p)
	}
}

// covers reports whether all of a piece is beneath p.
func (w *Workspace) covers(p *plane, piece *solid.Piece) bool {
	w.comparisons++
	return p.piece == piece || piece.Support(p.normal).Sub(p.point).Dot(p.normal) <= w.weld
}

func (w *Workspace) anyCovers(planes []plane, piece *solid.Piece) bool {
	for i := range planes {
		if w.covers(&planes[i], piece) {
			return true
		}
	}
	return false
}

// isOnBend reports whether a normal lies between those of two grazed planes that meet at a gentle
// angle. It then tilts no more than the surface itself.
func (w *Workspace) isOnBend(normal geom.Vec3) bool {
	planes := w.planes.all()
	for i := range planes {
		p := planes[i].normal
		for j := range i {
			q := planes[j].normal
			if bend := p.Dot(q); bend >= cornerCos && normal.Dot(p) > bend && normal.Dot(q) > bend {
				return true
			}
		}
	}
	return false
}
