package mover

import "github.com/archipelago-physics/archipelago/geom"

// stance is a place for the capsule's centre, and what holds it there.
type stance struct {
	at     geom.Vec3
	ground Touch
	// floor is the height from which the next step is measured.
	floor float32
}

func airborne(at geom.Vec3) stance { return stance{at: at, ground: Touch{Obstacle: None}} }

func (s *stance) isHeld() bool { return s.ground.Obstacle != None }

// snap puts the capsule on the ground if there is any within depth, and otherwise leaves it.
func (m *Mover) snap(at geom.Vec3, depth float32) stance {
	// A steep slope may be met just before the floor at its foot.
	const slip = 2 * Skin
	if s := m.descend(at, depth, slip); s.isHeld() {
		return s
	}
	return airborne(at)
}

// descend lets the capsule down until something holds it. Once it has met a surface that does
// not, it slides down that for at most slip.
func (m *Mover) descend(at geom.Vec3, depth, slip float32) stance {
	move := m.up.Scale(-depth)
	var hit, previous Touch
	for range maxSlides {
		var left float32
		if at, left, hit = m.advance(at, move); hit.Obstacle == None {
			return airborne(at)
		}
		if normal, holds := m.support(at, &hit); holds {
			return m.standOn(at, hit, normal)
		}
		depth = min(float32(depth*left), slip)
		var creased bool
		move, creased = deflect(m.up.Scale(-depth), hit.Normal, previous.Normal)
		// Two steep slopes make a gully, which holds as well as its trough is level.
		crease := hit.Normal.Cross(previous.Normal).Normalize()
		if trough := m.up.AddScaled(crease, -crease.Dot(m.up)).Normalize(); creased && m.isWalkable(trough) {
			return m.wedge(at, hit, previous, trough)
		}
		previous = hit
	}
	// Every way down is blocked: it is at the bottom of a pit.
	return m.wedge(at, hit, previous, m.up)
}

// wedge stands the capsule between two steep surfaces. They may touch it anywhere, even at its head,
// so the next step is measured from its foot.
func (m *Mover) wedge(at geom.Vec3, a, b Touch, normal geom.Vec3) stance {
	if b.Normal.Dot(m.up) > max(a.Normal.Dot(m.up), 0) {
		a = b
	}
	s := m.standOn(at, a, normal)
	s.floor = min(s.floor, m.bottom(at)+float32(m.radius*(1-m.SlopeCos)))
	return s
}

func (m *Mover) standOn(at geom.Vec3, ground Touch, normal geom.Vec3) stance {
	ground.Normal = normal
	return stance{at, ground, ground.Point.Dot(m.up)}
}

// support reports whether a touch holds the capsule up, and gives the normal of the surface there.
// On the edge of a step the touch's own normal may be as steep as a wall's, so a short ray looks
// at the tread behind it.
func (m *Mover) support(at geom.Vec3, t *Touch) (normal geom.Vec3, holds bool) {
	const inset, above = Skin / 2, 2 * Skin
	normal = t.Normal
	outward := m.level(normal).Normalize()
	if !t.onFace && outward != (geom.Vec3{}) && t.Point.Dot(m.up)-m.bottom(at) <= m.StepHeight+tolerance {
		o := &m.obstacles[t.Obstacle]
		origin := t.Point.AddScaled(outward, -inset).AddScaled(m.up, above)
		if hit, ok := o.Shape.Ray(o.Pose.Unapply(origin), o.Pose.Rotation.Unrotate(m.up.Neg()), 2*above); ok {
			if tread := o.Pose.Rotation.Rotate(hit.Normal); tread.Dot(m.up) > normal.Dot(m.up) {
				normal = tread
			}
		}
	}
	return normal, m.isWalkable(normal)
}
