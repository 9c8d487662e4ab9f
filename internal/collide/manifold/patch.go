package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// patch widens an axis into a manifold of at least one point.
func (w *Workspace) patch(a, b *solid.Piece, x *axis, m *Manifold) {
	faceA, faceB, normal := &w.faceA, &w.faceB, x.normal
	supportingFace(a, normal, faceA)
	alignA := faceA.Normal.Dot(normal)
	if alignA >= snapCos {
		w.finish(w.onFace(faceA, b, m), b, x, m)
		return
	}
	supportingFace(b, normal.Neg(), faceB)
	alignB := -faceB.Normal.Dot(normal)
	if m.Flat = alignB >= snapCos; m.Flat {
		if normal = faceB.Normal.Neg(); isCurved(a) {
			supportingFace(a, normal, faceA)
		}
	}
	m.Normal, m.RadiusB = normal, rollingRadius(b, faceB, normal)

	var points []Point
	if !m.Flat && (faceA.Count == 2 || faceB.Count == 2) && faceA.Count > 1 && faceB.Count > 1 {
		edgeA, edgeB := highestEdge(faceA, normal), highestEdge(faceB, normal.Neg())
		points = w.alongSegments(&edgeA, &edgeB, normal, a.Radius, b.Radius)
	}
	switch {
	case len(points) > 1:
	case alignB > alignA && alignB > steepCos:
		points = w.overFace(faceB, faceA, normal.Neg(), a.Radius, true)
	case alignA > steepCos:
		points = w.overFace(faceA, faceB, normal, b.Radius, false)
	}
	w.finish(points, b, x, m)
}

// onFace gives m the normal of a face of A, and returns the near points of b over that face.
func (w *Workspace) onFace(face *solid.Face, b *solid.Piece, m *Manifold) []Point {
	incidentFace(b, face.Normal.Neg(), &w.faceB)
	m.Normal, m.Flat, m.RadiusB = face.Normal, true, rollingRadius(b, &w.faceB, face.Normal)
	return w.overFace(face, &w.faceB, face.Normal, b.Radius, false)
}

// finish stores clipped points in m, along with the axis's own point if clipping missed it.
func (w *Workspace) finish(points []Point, b *solid.Piece, x *axis, m *Manifold) {
	for i := range points {
		if points[i].Separation <= x.gap+w.weld {
			m.keep(points, w.weld)
			return
		}
	}
	if m.Count = 0; x.bare {
		return
	}
	own := x.point.AddScaled(m.Normal, -b.Radius)
	if m.RadiusB != b.Radius {
		// A cylinder touches beneath its axis, wherever the normal says that is. A point ahead
		// of that would roll into the surface, and kick.
		own = x.point.AddScaled(x.normal.Sub(m.Normal), m.RadiusB)
	}
	if len(points) == 0 { // it may be nil, and not every build keeps that append off the heap
		points = make([]Point, 0, 1)
	}
	m.reduce(append(points, Point{own, x.gap}), w.weld)
}

// supportingFace is Piece.Face, except that the corners within a cylinder's cap hold still while
// the cap is nearly level, instead of following the noise in its tilt.
func supportingFace(p *solid.Piece, dir geom.Vec3, out *solid.Face) {
	if (p.Kind == solid.Cylinder || p.Kind == solid.Cone) && p.Placement != solid.Skewed && geom.Abs(p.Basis.Y.Dot(dir)) > 0.999999 {
		dir = dir.AddScaled(p.Basis.X, 0.1)
	}
	p.Face(dir, out)
}

// LevelSin is the sine of the tilt within which a cylinder or a cone lies on its side.
const LevelSin = 0.05

// rollingRadius returns Manifold.RadiusB, given B's supporting face.
func rollingRadius(b *solid.Piece, face *solid.Face, normal geom.Vec3) float32 {
	if b.Kind == solid.Cylinder && face.Count == 2 && b.Placement != solid.Skewed && geom.Abs(b.Basis.Y.Dot(normal)) < LevelSin {
		return b.Half.X
	}
	if b.IsTapered() && face.Count == 2 && b.Placement != solid.Skewed {
		switch rise := face.Points[1].Sub(face.Points[0]).Normalize().Dot(normal); {
		case geom.Abs(rise) < LevelSin:
			// Its ends roll on different radii. The mean, by their loads, is that under the centroid.
			return greater(b.Center.Sub(face.Points[0]).Dot(normal), 0)
		case b.Kind == solid.TaperedCapsule && rise > 0:
			return b.Half.X
		case b.Kind == solid.TaperedCapsule:
			return b.Half.Z
		}
	}
	return b.Radius
}

// highestEdge returns the side of a polygon, or the segment, whose middle lies farthest along up.
func highestEdge(face *solid.Face, up geom.Vec3) segment {
	last := face.Points[face.Count-1]
	var best segment
	var top float32
	for i, p := range face.Points[:face.Count] {
		if height := p.Add(last).Dot(up); i == 0 || height > top {
			best, top = segment{last, p.Sub(last)}, height
		}
		last = p
	}
	return best
}
