package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/solid"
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
	case isBox(b) && x.triangleToBox(a, b, w.margin):
	default:
		w.search(a, b, &Cache{Axis: a.Normal}, &x)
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

// triangleToBox tests the axes of the box's faces and of each pair of edges, in the box's frame.
// It reports whether one of them parts the two by margin. Most triangles near a box end here.
func (x *axis) triangleToBox(t, box *solid.Piece, margin float32) bool {
	var corners [3]geom.Vec3
	for i := range corners {
		corners[i] = toInner(&box.Basis, t.Corners[i].Sub(box.Position))
	}
	p, q, r, h := corners[0], corners[1], corners[2], box.Half
	apart := func(p, q, r, half float32) float32 {
		return greater(lesser(p, lesser(q, r)), -greater(p, greater(q, r))) - half
	}
	gap := greater(apart(p.X, q.X, r.X, h.X), greater(apart(p.Y, q.Y, r.Y, h.Y), apart(p.Z, q.Z, r.Z, h.Z)))
	for i := 0; i < 3 && gap < margin; i++ {
		edge := q.Sub(p)
		near, far, size, square := edge.Cross(p), edge.Cross(r), edge.Abs(), edge.Mul(edge)
		try := func(near, far, reach, lengthSq float32) {
			if lengthSq > 1e-6*(square.X+square.Y+square.Z) {
				gap = greater(gap, apart(near, near, far, reach)/geom.Sqrt(lengthSq))
			}
		}
		try(near.X, far.X, float32(h.Y*size.Z)+float32(h.Z*size.Y), square.Y+square.Z)
		try(near.Y, far.Y, float32(h.Z*size.X)+float32(h.X*size.Z), square.Z+square.X)
		try(near.Z, far.Z, float32(h.X*size.Y)+float32(h.Y*size.X), square.X+square.Y)
		p, q, r = q, r, p
	}
	x.gap = gap
	return gap >= margin
}
