package mover

import "github.com/archipelago-physics/archipelago/geom"

// walk makes a level move. It goes up walkable slopes without losing pace, and treats everything
// steeper as an upright wall, which it appends to walls.
func (m *Mover) walk(at, wish geom.Vec3, walls []Touch) (geom.Vec3, []Touch) {
	move, floor := wish, m.up
	for range maxSlides {
		lift := max(-move.Dot(floor)/floor.Dot(m.up), 0)
		var left float32
		var hit Touch
		if at, left, hit = m.advance(at, move.AddScaled(m.up, lift)); hit.Obstacle == None {
			break
		}
		wish, move = wish.Scale(left), move.Scale(left)
		if m.isWalkable(hit.Normal) {
			floor = hit.Normal
			continue
		}
		// Clipping what the last wall left of the move would lead it out of a blunt corner, and
		// the next step back in.
		hit.Normal = m.level(hit.Normal).Normalize()
		move, walls = Clip(wish, hit.Normal), append(walls, hit)
		for _, wall := range walls {
			if enters(move, wall.Normal) {
				return at, walls
			}
		}
	}
	return at, walls
}

// drop returns how far the ground may fall away during the walk.
func (m *Mover) drop() float32 {
	// Its round foot moves its point of support by this much where a slope ends.
	rounding := float32(m.radius * (1 - m.SlopeCos))
	return max(m.StepHeight, rounding) + float32(m.Walk.Length()*m.SlopeTan) + tolerance
}

// keepToGround ends a walk from start to at: up a step if that leads further, else down onto the ground.
func (m *Mover) keepToGround(start, at geom.Vec3, blocked bool) stance {
	floor, drop := m.bottom(start)+m.Height, m.drop()
	if blocked {
		if s, ok := m.climb(start, at, floor, drop); ok {
			return s
		}
	}
	if s := m.snap(at, drop+at.Sub(start).Dot(m.up)); s.floor >= floor-drop {
		return s
	}
	return airborne(at)
}

// climb tries the walk again from a step's height above the floor, and comes down after it.
func (m *Mover) climb(start, blockedAt geom.Vec3, floor, drop float32) (stance, bool) {
	top, ahead := floor+m.StepHeight+tolerance, m.Walk.Normalize()
	raised, _, _ := m.advance(start, m.up.Scale(max(top+tolerance-m.bottom(start), 0)))
	var walls [maxSlides]Touch
	raised, _ = m.walk(raised, m.Walk, walls[:0])
	if raised.Sub(blockedAt).Dot(ahead) < negligible {
		return stance{}, false
	}
	depth := raised.Sub(start).Dot(m.up) + drop
	landing := m.descend(raised, depth, 0)
	if landing.isHeld() {
		return landing, landing.floor <= top && landing.floor >= floor-drop
	}

	// It came down on a slanting riser. That will do if there is a tread behind it, and above.
	further, _ := m.walk(raised, ahead.Scale(m.radius), walls[:0])
	tread := m.descend(further, depth, 0)
	landing.ground, landing.floor = tread.ground, floor
	below := landing.at.Sub(tread.at).Dot(m.up) <= tolerance
	return landing, below && tread.isHeld() && tread.floor <= top && tread.floor > floor+tolerance
}
