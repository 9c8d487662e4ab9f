package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// collideTriangle is collidePair for a triangle, which it may turn over to face b.
func (w *Workspace) collideTriangle(a, b *solid.Piece, near *nearTriangle, m *Manifold) float32 {
	if m.Count = 0; !faceCenter(a, b) {
		return near.gap
	}
	shallow := near.hasAxis && b.Kind != solid.Cylinder && near.gap > -w.grazeDepth()
	if shallow && w.patchAlong(a, b, near, m) {
		return near.gap
	}
	x := axis{normal: a.Normal, point: b.CoreSupport(a.Normal.Neg())}
	height := x.point.Sub(a.Corners[0]).Dot(a.Normal)
	x.gap = height - b.Radius
	if x.gap >= w.margin {
		return x.gap
	}

	// The face is the answer if b's lowest point is over it, and no active edge is an easier way out.
	over := true
	for i := range a.Corners {
		corner := a.Corners[i]
		outward := a.Corners[next3[i]].Sub(corner).Cross(a.Normal)
		if beyond := x.point.Sub(corner).Dot(outward); beyond > 0 {
			if over = false; near.hasAxis {
				break
			}
			if gap := b.CoreSupport(outward.Neg()).Sub(corner).Dot(outward)/outward.Length() - b.Radius; gap >= w.margin {
				return gap
			}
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
	case near.hasAxis && b.Kind == solid.Cylinder:
		x.normal, x.gap, x.point = near.normal, near.gap, near.point
	case near.hasAxis:
		if !shallow && w.patchAlong(a, b, near, m) {
			return near.gap
		}
		w.search(a, b, &Cache{Axis: near.normal}, &x)
	default:
		// Around a triangle's knife edges, a local search is only safe while it is shallow.
		cache := Cache{Axis: a.Normal}
		if w.search(a, b, &cache, &x); cachedCorners(&cache) > 0 && x.gap+b.Radius < -2*w.weld && a.ActiveEdges != 0 {
			w.searchGeneral(a, b, x.normal, &x)
		}
	}
	if x.gap < w.margin {
		w.patchTriangle(a, b, near, &x, m)
	}
	return x.gap
}

// patchAlong is patchTriangle along the axis that the kernels found. That is the true one unless the
// two are apart, with a corner nearest to an edge.
func (w *Workspace) patchAlong(a, b *solid.Piece, near *nearTriangle, m *Manifold) bool {
	x := axis{normal: a.Normal, gap: near.height, bare: true}
	if near.gap > near.height+lesser(maxBias, float32(biasRatio*w.size)) {
		x.normal, x.gap = near.normal, near.gap
	}
	return w.patchTriangle(a, b, near, &x, m)
}

// patchTriangle is patch for a triangle. It reports false if it needed the point of a bare axis.
func (w *Workspace) patchTriangle(a, b *solid.Piece, near *nearTriangle, x *axis, m *Manifold) bool {
	align := x.normal.Dot(a.Normal)
	if geom.Abs(align) < snapCos && isActive(a, x.normal) {
		w.patch(a, b, x, m)
		return m.Count > 0
	}
	// The surface goes on smoothly here, so only the face can push.
	if points := w.onTriangle(a, b, near, m); align >= snapCos || len(points) == 0 && align >= creaseCos {
		if w.finish(points, b, x, m); m.Count == 0 {
			return false
		}
	} else {
		m.keep(points, w.weld)
	}
	if m.Count > 0 && x.gap > 0 && m.least() < -w.weld {
		m.Count = 0 // b passes behind the triangle without touching it
	}
	return true
}

// onTriangle is onFace for a triangle's front. Neighbouring triangles mostly meet one face of a hull.
func (w *Workspace) onTriangle(a, b *solid.Piece, near *nearTriangle, m *Manifold) []Point {
	if near.incident < 0 || near.incident != w.incident.Index {
		incidentFace(b, a.Normal.Neg(), &w.incident)
	}
	m.Normal, m.Flat, m.RadiusB = a.Normal, true, rollingRadius(b, &w.incident, a.Normal)
	points := w.clipped[:0]
	if w.incident.Count < 3 {
		a.Face(a.Normal, &w.faceA)
		return w.overFace(&w.faceA, &w.incident, a.Normal, b.Radius, false)
	}
	for _, p := range w.clipToFace(a.Corners[:], a.Normal, w.incident.Points[:w.incident.Count]) {
		if height := p.Sub(a.Corners[0]).Dot(a.Normal); height < w.margin {
			points = append(points, Point{p, height})
		}
	}
	return points
}

// faceCenter turns a triangle over if b is behind it and it has a back. It reports whether b is then before it.
func faceCenter(t, b *solid.Piece) bool {
	behind := b.Center.Sub(t.Corners[0]).Dot(t.Normal) < 0
	if behind && t.TwoSided {
		turnOver(t)
	}
	return !behind || t.TwoSided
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
