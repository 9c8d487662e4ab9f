package mover

import "github.com/archipelago-physics/archipelago/geom"

// plane asks for a push of depth along normal.
type plane struct {
	normal geom.Vec3
	depth  float32
}

// free gets the capsule out of overlap. It slides there, so nothing squeezes it through a wall. Where
// there is no way out it stays, and is crushed.
func (m *Mover) free(start geom.Vec3) geom.Vec3 {
	// While it is crushed, the shortest way out may come to lead through the far side of the crusher.
	const rounds, mostWhileCrushed = 4, 5 * Skin
	at, first := start, m.findPlanes(start)
	deepest := first
	for i := 0; i < rounds && deepest.Obstacle != None; i++ {
		at = m.slide(at, m.leastPush(), func(o *Obstacle) bool { return o.Role == Rigid })
		deepest = m.findPlanes(at)
	}
	if m.Placed && -deepest.Gap >= m.radius {
		at = m.surface(at)
		deepest = m.findPlanes(at)
	}
	if -deepest.Gap <= Skin+tolerance && (!m.Crushed || at.Sub(start).Length() <= mostWhileCrushed) {
		return at
	}
	if m.crush.Obstacle == None {
		m.crush = first
	}
	if m.Placed {
		return at
	}
	return start
}

// findPlanes lists the overlaps with rigid obstacles, and returns the deepest.
func (m *Mover) findPlanes(at geom.Vec3) (deepest Touch) {
	m.planes, deepest.Obstacle = m.planes[:0], None
	for i := range m.obstacles {
		if m.obstacles[i].Role != Rigid || !m.mayTouch(i, at) {
			continue
		}
		m.eachOverlap(i, at, func(t Touch) {
			if m.planes = append(m.planes, plane{t.Normal, clearance - t.Gap}); t.Gap < deepest.Gap {
				deepest = t
			}
		})
	}
	return deepest
}

// eachOverlap visits the planes of an obstacle that the capsule has sunk into.
func (m *Mover) eachOverlap(obstacle int, at geom.Vec3, visit func(Touch)) {
	o, overlaps := &m.obstacles[obstacle], false
	switch pieces, ok := m.piecesAbout(obstacle, &geom.AABB{Min: at, Max: at}); {
	case ok && m.Passing && m.patches[obstacle].oneSided:
		m.eachOnPatch(obstacle, pieces, at, -clearance, visit)
	case ok:
		m.eachOnPatch(obstacle, pieces, at, -clearance, func(Touch) { overlaps = true })
	default:
		_, overlaps = m.probe.Overlap(o.Shape, m.Capsule, m.seenFrom(o, at))
	}
	if overlaps {
		m.eachManifold(obstacle, at, -clearance, visit)
	}
}

// leastPush projects the origin onto each plane in turn, which leads to a point outside them all.
func (m *Mover) leastPush() (push geom.Vec3) {
	const passes = 8
	for range passes {
		for _, p := range m.planes {
			push = push.AddScaled(p.normal, max(p.depth-p.normal.Dot(push), 0))
		}
	}
	return push
}

// shortfall returns by how much a push misses the planes.
func (m *Mover) shortfall(push geom.Vec3) (most float32) {
	for _, p := range m.planes {
		most = max(most, p.depth-p.normal.Dot(push))
	}
	return most
}

// surface lifts a capsule that is buried between obstacles, each of which pushes it into the
// other, if there is room within its own height.
func (m *Mover) surface(at geom.Vec3) geom.Vec3 {
	const tries = 8
	for i := 1; i <= tries; i++ {
		if above := at.AddScaled(m.up, m.tall*(float32(2*i)/tries)); m.findPlanes(above).Obstacle == None {
			return above
		}
	}
	return at
}
