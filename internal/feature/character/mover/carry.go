package mover

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

// carry moves the capsule by the request's Carry while the obstacles travel, and lets them shove it.
// If they leave it no way to go, it stays where they caught it.
func (m *Mover) carry() (at geom.Vec3) {
	if !m.Strikes {
		return at // nothing else moves
	}
	move, left := m.Carry, float32(1)
	m.planes = m.planes[:0]
	var fastest float32
	for range maxSlides {
		share, hit := m.firstShove(at, move, left)
		if at = at.AddScaled(move, share*left); hit.Obstacle == None {
			return at
		}
		left *= 1 - share
		travel := m.obstacles[hit.Obstacle].Travel
		if m.obstacles[hit.Obstacle].Role == Peer {
			travel = Clip(travel, hit.Normal.Neg())
		}
		m.shoves = append(m.shoves, hit)
		m.planes = append(m.planes, plane{hit.Normal, travel.Sub(m.Carry).Dot(hit.Normal)})
		fastest = max(fastest, travel.Sub(m.Carry).Length())
		// A blunt wedge squeezes the capsule out. A sharp one would shoot it out.
		const mostGain, mostError = 2, 0.05
		push := m.leastPush()
		if push.Length() > mostGain*fastest || m.shortfall(push) > mostError*fastest {
			return m.jam(at, left)
		}
		move = m.Carry.Add(push)
	}
	return at
}

// firstShove returns the share of the time that is left after which an obstacle meets the capsule.
// move is for the whole of the time.
func (m *Mover) firstShove(at, move geom.Vec3, left float32) (share float32, first Touch) {
	share, first.Obstacle = 1, None
	for i := range m.obstacles {
		o := &m.obstacles[i]
		way := move.Sub(o.Travel).Scale(left)
		length := way.Length()
		if o.Role == Light || o.Role == Peer && m.isSwept() || length < negligible {
			continue
		}
		var hit Touch
		dir := way.Scale(1 / length)
		c := courseOf(at.AddScaled(o.Travel, left), dir, length+clearance)
		if distance, ok := m.cast(i, &c, length+clearance, &hit); ok && !m.isSatisfied(&hit) {
			// A peer only blocks: if it comes this way, it is the one to stop.
			if s := stopShort(distance, dir, hit.Normal) / length; s < share && (o.Role != Peer || enters(move, hit.Normal)) {
				share, first = s, hit
			}
		}
	}
	return share, first
}

// isSwept reports whether something rigid is shoving the capsule. That sweeps it into its peers, which then part from it.
func (m *Mover) isSwept() bool {
	return slices.ContainsFunc(m.shoves, func(hit Touch) bool {
		o := &m.obstacles[hit.Obstacle]
		return o.Role == Rigid && o.Travel != geom.Vec3{}
	})
}

// isSatisfied reports whether a hit is one that the move has been turned for already.
func (m *Mover) isSatisfied(hit *Touch) bool {
	const sameCos = 0.9999
	for _, earlier := range m.shoves {
		if earlier.Obstacle == hit.Obstacle && earlier.Normal.Dot(hit.Normal) > sameCos {
			return true
		}
	}
	return false
}

// jam ends a carry in a crush. The capsule goes on with its carrier as far as what stands still allows.
func (m *Mover) jam(at geom.Vec3, left float32) geom.Vec3 {
	if slices.ContainsFunc(m.shoves, func(hit Touch) bool { return m.obstacles[hit.Obstacle].Role == Peer }) {
		return at // the solver passes the blow on
	}
	m.crush, m.Crushed = m.shoves[0], true
	for _, hit := range m.shoves {
		// What moves is to blame, and its carrier only if nothing else does.
		if travel, blamed := m.obstacles[hit.Obstacle].Travel, m.obstacles[m.crush.Obstacle].Travel; travel != (geom.Vec3{}) &&
			(blamed == geom.Vec3{} || blamed == m.Carry) {
			m.crush = hit
		}
	}
	return m.slide(at, m.Carry.Scale(left), func(o *Obstacle) bool { return o.Role == Rigid && o.Travel == geom.Vec3{} })
}

// remainder returns what is left of a move when a shove has gone some of the same way.
func remainder(move, shove geom.Vec3) geom.Vec3 {
	length := shove.Length()
	if length < negligible {
		return move
	}
	return move.AddScaled(shove, -min(max(move.Dot(shove)/length, 0), length)/length)
}
