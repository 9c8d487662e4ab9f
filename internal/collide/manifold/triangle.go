package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// collideTriangle is collidePair for a triangle, which it may turn over to face b.
func (w *Workspace) collideTriangle(a, b *solid.Piece, m *Manifold) float32 {
	m.Count = 0
	behind := b.Center.Sub(a.Corners[0]).Dot(a.Normal) < 0
	if behind {
		turnOver(a)
	}
	x := axis{normal: a.Normal, point: b.CoreSupport(a.Normal.Neg())}
	height := x.point.Sub(a.Corners[0]).Dot(a.Normal)
	x.gap = height - b.Radius
	if behind && !a.TwoSided {
		turnOver(a)
		return x.gap
	}
	if x.gap >= w.margin {
		return x.gap
	}

	// The face is the answer if b's lowest point is over it, and no active edge is an easier way out.
	over := true
	for i := range a.Corners {
		corner := a.Corners[i]
		outward := a.Corners[next3[i]].Sub(corner).Cross(a.Normal)
		if beyond := x.point.Sub(corner).Dot(outward); beyond > 0 {
			if gap := b.CoreSupport(outward.Neg()).Sub(corner).Dot(outward)/outward.Length() - b.Radius; gap >= w.margin {
				return gap
			}
			over = false
		} else if height < 0 && a.ActiveEdges>>i&1 != 0 && beyond > height*outward.Length() {
			over = false
		}
	}
	switch {
	case over && isBall(b):
		return w.setPoint(m, b, &x, true)
	case over:
	case isBall(b):
		x.rimToBall(a, b)
	case b.Kind == solid.Capsule && b.Radius > 0 && x.rimToCapsule(a, b):
	case isBox(b):
		if x.triangleToBox(a, b, w.margin); x.gap < w.margin {
			w.search(a, b, &Cache{Axis: x.normal}, &x)
		}
	default:
		// Around a triangle's knife edges, a local search is only safe while it is shallow.
		cache := Cache{Axis: a.Normal}
		if w.search(a, b, &cache, &x); cachedCorners(&cache) > 0 && x.gap+b.Radius < -2*w.weld && a.ActiveEdges != 0 {
			w.searchGeneral(a, b, x.normal, &x)
		}
	}
	if !(x.gap < w.margin) {
		return x.gap
	}

	align := x.normal.Dot(a.Normal)
	if geom.Abs(align) < snapCos && isActive(a, x.normal) {
		w.patch(a, b, &x, m)
		return x.gap
	}
	// The surface goes on smoothly here, so only the face can push.
	a.Face(a.Normal, &w.faceA)
	if points := w.onFace(&w.faceA, b, m); align >= snapCos || len(points) == 0 && align >= creaseCos {
		w.finish(points, b, &x, m)
	} else {
		m.keep(points, w.weld)
	}
	if m.Count > 0 && x.gap > 0 && m.least() < -w.weld {
		m.Count = 0 // b passes behind the triangle without touching it
	}
	return x.gap
}

// turnOver swaps a triangle's front and back.
func turnOver(t *solid.Piece) {
	// Swapping two corners reverses the order of the edges.
	reverse := func(edges uint8) uint8 { return edges&1<<2 | edges&2 | edges>>2&1 }
	t.Normal, t.Corners[1], t.Corners[2] = t.Normal.Neg(), t.Corners[2], t.Corners[1]
	t.ActiveEdges, t.ActiveBack = reverse(t.ActiveBack), reverse(t.ActiveEdges)
}

// isActive reports whether the triangle's farthest feature along normal is an active edge, or the
// end of one.
func isActive(t *solid.Piece, normal geom.Vec3) bool {
	if t.ActiveEdges == 0 {
		return false
	}
	sideways := normal.AddScaled(t.Normal, -normal.Dot(t.Normal)).Normalize()
	top, _ := largest(geom.V(t.Corners[0].Dot(sideways), t.Corners[1].Dot(sideways), t.Corners[2].Dot(sideways)))
	after := next3[top]
	before := next3[after]
	level := func(other uint8) bool {
		edge := t.Corners[top].Sub(t.Corners[other])
		return edge.Dot(sideways) <= 0.01*edge.Length()
	}
	switch {
	case level(after):
		return t.ActiveEdges>>top&1 != 0
	case level(before):
		return t.ActiveEdges>>before&1 != 0
	}
	return t.ActiveEdges&(1<<top|1<<before) != 0
}

// triangleToBox improves x, the axis of the triangle's face, by the twelve others of the separating
// axis theorem: the box's faces and each pair of edges. It stops once the gap reaches margin, and
// leaves x.point alone.
func (x *axis) triangleToBox(t, box *solid.Piece, margin float32) {
	p := toInner(&box.Basis, t.Corners[0].Sub(box.Position))
	q := toInner(&box.Basis, t.Corners[1].Sub(box.Position))
	r := toInner(&box.Basis, t.Corners[2].Sub(box.Position))
	h, gap := box.Half, x.gap
	var best geom.Vec3
	// Along dir, the triangle spans the three heights and the box ±reach.
	try := func(dir geom.Vec3, a, b, c, reach, length float32) {
		low, high := lesser(a, lesser(b, c)), greater(a, greater(b, c))
		if scaled := greater(low, -high) - reach; scaled > gap*length && length > 1e-6 {
			gap, best = scaled/length, dir.Scale(-sign(low+high))
		}
	}
	try(geom.V(1, 0, 0), p.X, q.X, r.X, h.X, 1)
	try(geom.V(0, 1, 0), p.Y, q.Y, r.Y, h.Y, 1)
	try(geom.V(0, 0, 1), p.Z, q.Z, r.Z, h.Z, 1)
	for i := 0; i < 3 && gap < margin; i++ {
		edge := q.Sub(p)
		near, far, size, square := edge.Cross(p), edge.Cross(r), edge.Abs(), edge.Mul(edge)
		try(geom.V(0, -edge.Z, edge.Y), near.X, near.X, far.X, float32(h.Y*size.Z)+float32(h.Z*size.Y), geom.Sqrt(square.Y+square.Z))
		try(geom.V(edge.Z, 0, -edge.X), near.Y, near.Y, far.Y, float32(h.Z*size.X)+float32(h.X*size.Z), geom.Sqrt(square.Z+square.X))
		try(geom.V(-edge.Y, edge.X, 0), near.Z, near.Z, far.Z, float32(h.X*size.Y)+float32(h.Y*size.X), geom.Sqrt(square.X+square.Y))
		p, q, r = q, r, p
	}
	x.gap, x.normal = gap, directionOr(toOuter(&box.Basis, best), x.normal)
}
