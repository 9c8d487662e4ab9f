package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// segment is the points from + t·along, for t in [0, 1].
type segment struct{ from, along geom.Vec3 }

// spine returns the core of a capsule, or of a sphere with no length.
func spine(p *solid.Piece) segment {
	if p.Kind == solid.Sphere {
		return segment{from: p.Position}
	}
	half := p.Basis.Y.Scale(p.Half.Y)
	return segment{p.Position.Sub(half), half.Add(half)}
}

// nearest returns the point of the segment nearest to p.
func (s *segment) nearest(p geom.Vec3) geom.Vec3 {
	t, lengthSq := p.Sub(s.from).Dot(s.along), s.along.LengthSq()
	if t <= 0 {
		return s.from
	}
	if t >= lengthSq {
		return s.from.Add(s.along)
	}
	return s.from.AddScaled(s.along, t/lengthSq)
}

// nearestPair returns the points at which two segments come nearest.
func nearestPair(a, b *segment) (onA, onB geom.Vec3) {
	onA = a.from
	across := a.along.Cross(b.along)
	if areaSq := across.LengthSq(); areaSq > 1e-30 {
		t := b.from.Sub(a.from).Cross(b.along).Dot(across) / areaSq
		onA = a.from.AddScaled(a.along, clamp(t, 0, 1))
	}
	onB = b.nearest(onA)
	return a.nearest(onB), onB
}

// collideRound handles spheres and capsules.
func (w *Workspace) collideRound(a, b *solid.Piece, m *Manifold) float32 {
	onA, onB := a.Position, b.Position
	spineA, spineB := spine(a), spine(b)
	switch {
	case a.Kind == solid.Capsule && b.Kind == solid.Capsule:
		onA, onB = nearestPair(&spineA, &spineB)
	case a.Kind == solid.Capsule:
		onA = spineA.nearest(onB)
	case b.Kind == solid.Capsule:
		onB = spineB.nearest(onA)
	}
	offset := onB.Sub(onA)
	distance := offset.Length()
	x := axis{gap: distance - a.Radius - b.Radius, point: onB}
	if !(x.gap < w.margin) {
		return x.gap
	}
	if distance > float32(0.05*w.weld) {
		x.normal = offset.Scale(1 / distance)
	} else {
		x.normal = acrossBoth(spineA.along, spineB.along)
	}
	if a.Kind == solid.Capsule && b.Kind == solid.Capsule {
		if points := w.alongSegments(&spineA, &spineB, x.normal, a.Radius, b.Radius); len(points) > 0 {
			m.Normal, m.RadiusB, m.Flat = x.normal, b.Radius, false
			w.finish(points, b, &x, m)
			return x.gap
		}
	}
	return w.setPoint(m, b, &x, false)
}

// acrossBoth returns a unit vector at right angles to u and v, either of which may be zero.
func acrossBoth(u, v geom.Vec3) geom.Vec3 {
	if across := u.Cross(v); across.LengthSq() > 1e-8*u.LengthSq()*v.LengthSq() {
		return directionOr(across, geom.V(0, 1, 0))
	}
	if v.LengthSq() > u.LengthSq() {
		u = v
	}
	return directionOr(u, geom.V(1, 0, 0)).Perpendicular()
}

// boxToBall finds the axis from a box to a sphere, and reports whether it is a face's.
func (x *axis) boxToBall(box, ball *solid.Piece) bool {
	center, h := basis.In(&box.Basis, ball.Position.Sub(box.Position)), box.Half
	normal, distance := nearestBoxFace(box, center)
	flat := true
	if distance > 0 {
		offset := center.Sub(geom.V(clamp(center.X, -h.X, h.X), clamp(center.Y, -h.Y, h.Y), clamp(center.Z, -h.Z, h.Z)))
		height := distance
		distance = offset.Length()
		if flat = height >= snapCos*distance; !flat {
			normal = offset.Scale(1 / distance)
		}
	}
	x.normal, x.gap, x.point = basis.Out(&box.Basis, normal), distance-ball.Radius, ball.Position
	return flat
}

// rimToBall finds the axis from a triangle to a sphere whose centre is not over it.
func (x *axis) rimToBall(triangle, ball *solid.Piece) {
	var offset geom.Vec3
	var distanceSq float32
	for i, corner := range &triangle.Corners {
		edge := segment{corner, triangle.Corners[next3[i]].Sub(corner)}
		to := ball.Position.Sub(edge.nearest(ball.Position))
		if lengthSq := to.LengthSq(); i == 0 || lengthSq < distanceSq {
			offset, distanceSq = to, lengthSq
		}
	}
	x.normal, x.gap, x.point = directionOr(offset, triangle.Normal), geom.Sqrt(distanceSq)-ball.Radius, ball.Position
}

// rimToCapsule finds the axis from a triangle's rim to a capsule. It reports false, and leaves x
// alone, unless that axis parts the whole triangle from the spine by as much, which makes it the best.
func (x *axis) rimToCapsule(triangle, capsule *solid.Piece) bool {
	line := spine(capsule)
	var offset, point geom.Vec3
	var distanceSq float32
	for i, corner := range &triangle.Corners {
		onRim, onSpine := nearestPair(&segment{corner, triangle.Corners[next3[i]].Sub(corner)}, &line)
		if to := onSpine.Sub(onRim); i == 0 || to.LengthSq() < distanceSq {
			offset, point, distanceSq = to, onSpine, to.LengthSq()
		}
	}
	distance := geom.Sqrt(distanceSq)
	normal := offset.Scale(1 / distance)
	const tolerance = 1e-4 // of the distance
	if !(capsule.CoreSupport(normal.Neg()).Sub(triangle.CoreSupport(normal)).Dot(normal) > (1-tolerance)*distance) {
		return false
	}
	x.normal, x.gap, x.point = normal, distance-capsule.Radius, point
	return true
}
