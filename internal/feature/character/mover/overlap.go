package mover

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// plane asks for a push of depth along normal.
type plane struct {
	normal geom.Vec3
	depth  float32
}

// free gets the capsule out of overlap. It slides there, so nothing squeezes it through a wall.
func (m *Mover) free(at geom.Vec3) geom.Vec3 {
	const rounds = 4
	for range rounds {
		if m.findPlanes(at) == 0 {
			return at
		}
		at = m.slide(at, m.leastPush(), None)
	}
	if m.findPlanes(at) >= m.radius {
		return m.surface(at)
	}
	return at
}

// findPlanes lists the overlaps, and returns the depth of the deepest.
func (m *Mover) findPlanes(at geom.Vec3) (deepest float32) {
	m.planes = m.planes[:0]
	for i := range m.obstacles {
		if !m.within[i].Overlaps(geom.AABB{Min: at, Max: at}) {
			continue
		}
		o := &m.obstacles[i]
		m.eachOverlap(o.Shape, m.seenFrom(o, at), func(normal geom.Vec3, depth float32) {
			if o.Yields {
				depth -= Skin + clearance
			}
			if depth > clearance {
				m.planes = append(m.planes, plane{o.Pose.Rotation.Rotate(normal), depth + clearance})
				deepest = max(deepest, depth)
			}
		})
	}
	return deepest
}

// eachOverlap visits the planes of a shape that the capsule, at pose in its frame, may have sunk into.
func (m *Mover) eachOverlap(shape *solid.Shape, pose geom.Pose, visit func(normal geom.Vec3, depth float32)) {
	// Manifolds know the seams best, but hold every piece in the capsule's bounds at once.
	const mostPieces = 1024
	if _, overlaps := m.probe.Overlap(shape, m.Capsule, pose); !overlaps {
		return
	}
	if m.probe.IsCrowded(shape, m.Capsule.Bounds(pose).Expand(m.radius), mostPieces) {
		m.probe.EachPlane(shape, m.Capsule, pose, visit)
		return
	}
	m.input, m.cache = manifold.Input{A: shape, B: m.Capsule, Pose: pose, Margin: clearance}, manifold.Cache{}
	m.manifold.Collide(&m.input, &m.cache, &m.contacts)
	for k := range m.contacts.Manifolds {
		contact := &m.contacts.Manifolds[k]
		var depth float32
		for _, p := range contact.Points[:contact.Count] {
			depth = max(depth, -p.Separation)
		}
		visit(contact.Normal, depth)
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

// surface lifts a capsule that is buried between obstacles, each of which pushes it into the
// other, if there is room within its own height.
func (m *Mover) surface(at geom.Vec3) geom.Vec3 {
	const tries = 8
	for i := 1; i <= tries; i++ {
		if above := at.AddScaled(m.up, m.tall*(float32(2*i)/tries)); m.findPlanes(above) == 0 {
			return above
		}
	}
	return at
}
