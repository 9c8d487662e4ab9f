package mover

import "github.com/archipelago-physics/archipelago/geom"

// seenFrom returns the capsule's pose in an obstacle's frame.
func (m *Mover) seenFrom(o *Obstacle, at geom.Vec3) geom.Pose {
	return o.Pose.Relative(geom.Pose{Position: at, Rotation: m.Rotation})
}

// boundObstacles fills within.
func (m *Mover) boundObstacles() {
	capsule := m.Capsule.Bounds(geom.Pose{Rotation: m.Rotation}).Expand(Skin).Max
	m.within = m.within[:0]
	for i := range m.obstacles {
		const rounding = 1e-6
		o := &m.obstacles[i]
		box := o.Shape.Bounds(o.Pose).Expand(float32(rounding * (o.Pose.Position.Length() + o.Shape.Reach())))
		m.within = append(m.within, geom.AABB{Min: box.Min.Sub(capsule), Max: box.Max.Add(capsule)})
	}
}

// advance moves the capsule until it hits an obstacle other than skip. It returns where it got
// to, the share of the move that is left, and the hit, whose Obstacle may be None.
func (m *Mover) advance(from, move geom.Vec3, skip int) (at geom.Vec3, left float32, hit Touch) {
	hit.Obstacle = None
	length := move.Length()
	if length < negligible {
		return from, 0, hit
	}
	dir, nearest := move.Scale(1/length), length+clearance
	way := geom.AABB{Min: from.Min(from.Add(move)), Max: from.Max(from.Add(move))}
	for i := range m.obstacles {
		if i == skip || !way.Overlaps(m.within[i]) {
			continue
		}
		o := &m.obstacles[i]
		h, ok := m.probe.Cast(o.Shape, m.Capsule, m.seenFrom(o, from), o.Pose.Rotation.Unrotate(dir), nearest)
		if ok && h.Distance < nearest {
			nearest, hit = h.Distance, Touch{i, o.Pose.Apply(h.Point), o.Pose.Rotation.Rotate(h.Normal), h.Material}
		}
	}
	if hit.Obstacle == None {
		return from.Add(move), 0, hit
	}
	// It never backs away to regain its clearance, so it comes to a dead stop in a corner.
	closing := max(-hit.Normal.Dot(dir), 1e-3)
	distance := min(max(nearest-clearance/closing, 0), length)
	return from.AddScaled(dir, distance), 1 - distance/length, hit
}

// Clip removes the part of v that goes into a surface.
func Clip(v, normal geom.Vec3) geom.Vec3 { return v.AddScaled(normal, -min(v.Dot(normal), 0)) }

// enters reports whether v goes into a surface by more than rounding.
func enters(v, normal geom.Vec3) bool { return v.Dot(normal) < -1e-3*v.Length() }

// deflect returns what is left of a move along a surface, or along its crease with the previous
// one, whose normal may be zero.
func deflect(move, normal, previous geom.Vec3) (along geom.Vec3, creased bool) {
	if along = Clip(move, normal); !enters(along, previous) {
		return along, false
	}
	crease := normal.Cross(previous).Normalize()
	return crease.Scale(crease.Dot(move)), true
}

// slide moves the capsule along whatever it meets.
func (m *Mover) slide(at, move geom.Vec3, skip int) geom.Vec3 {
	along, previous := move, geom.Vec3{}
	for range maxSlides {
		var left float32
		var hit Touch
		if at, left, hit = m.advance(at, along, skip); hit.Obstacle == None {
			break
		}
		move = move.Scale(left)
		along, _ = deflect(move, hit.Normal, previous)
		previous = hit.Normal
	}
	return at
}

// rise moves the capsule up. It glances off an overhang, and stops at a ceiling.
func (m *Mover) rise(from geom.Vec3, height float32) (at geom.Vec3, ceiling bool) {
	const ceilingCos = 0.7 // 45°
	at, left, hit := m.advance(from, m.up.Scale(height), None)
	if hit.Obstacle == None || hit.Normal.Dot(m.up) < -ceilingCos {
		return at, hit.Obstacle != None
	}
	rest := float32(height * left)
	to := m.slide(at, m.up.Scale(rest), None)
	// One overhang leaves at least half of the rise; less means that the head is wedged.
	return to, rest > tolerance && to.Sub(at).Dot(m.up) < 0.25*rest
}
