package mover

import "github.com/archipelago-physics/archipelago/geom"

// advance moves the capsule until it hits an obstacle. It returns where it got to, the share of the
// move that is left, and the hit, whose Obstacle may be None.
func (m *Mover) advance(from, move geom.Vec3) (at geom.Vec3, left float32, hit Touch) {
	return m.advanceAmong(from, move, func(o *Obstacle) bool { return o.Role != Peer || !m.amongPeers })
}

// advanceAmong is advance for some of the obstacles.
func (m *Mover) advanceAmong(from, move geom.Vec3, blocks func(*Obstacle) bool) (at geom.Vec3, left float32, hit Touch) {
	hit.Obstacle = None
	length := move.Length()
	if length < negligible {
		return from, 0, hit
	}
	dir, nearest := move.Scale(1/length), length+clearance
	way := courseOf(from, dir, nearest)
	for i := range m.obstacles {
		if way.bounds.Overlaps(m.patches[i].within) && blocks(&m.obstacles[i]) {
			if distance, ok := m.cast(i, &way, nearest, &hit); ok {
				nearest = distance
			}
		}
	}
	if hit.Obstacle == None {
		return from.Add(move), 0, hit
	}
	distance := min(stopShort(nearest, dir, hit.Normal), length)
	return from.AddScaled(dir, distance), 1 - distance/length, hit
}

// stopShort returns how far to go towards a surface that would be touched after distance. The capsule
// never backs away to regain its clearance, so it comes to a dead stop in a corner.
func stopShort(distance float32, dir, normal geom.Vec3) float32 {
	return max(distance-clearance/max(-normal.Dot(dir), 1e-3), 0)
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

// slide moves the capsule along those of the obstacles that block it.
func (m *Mover) slide(at, move geom.Vec3, blocks func(*Obstacle) bool) geom.Vec3 {
	along, previous := move, geom.Vec3{}
	for range maxSlides {
		var left float32
		var hit Touch
		if at, left, hit = m.advanceAmong(at, along, blocks); hit.Obstacle == None {
			break
		}
		move = move.Scale(left)
		along, _ = deflect(move, hit.Normal, previous)
		previous = hit.Normal
	}
	return at
}

// rise moves the capsule up. It glances off an overhang, and stops at a ceiling, which it returns.
func (m *Mover) rise(from geom.Vec3, height float32) (at geom.Vec3, ceiling Touch) {
	const ceilingCos = 0.7 // 45°
	at, left, hit := m.advance(from, m.up.Scale(height))
	if hit.Obstacle == None || hit.Normal.Dot(m.up) < -ceilingCos {
		return at, hit
	}
	rest := float32(height * left)
	to := m.slide(at, m.up.Scale(rest), func(*Obstacle) bool { return true })
	// One overhang leaves at least half of the rise; less means that the head is wedged.
	if rest <= tolerance || to.Sub(at).Dot(m.up) >= 0.25*rest {
		hit.Obstacle = None
	}
	return to, hit
}
