package mover

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Obstacle is a body near the capsule, whose centre starts at the origin.
type Obstacle struct {
	Shape *solid.Shape
	// Pose is where it ends the move. Travel is how far it would take a point at the origin on the way there.
	Pose   geom.Pose
	Travel geom.Vec3
	// Bounds hold it at its Pose.
	Bounds geom.AABB
	Role   Role
	// Body and Collider are the caller's names for it.
	Body, Collider int32
}

// Role says how an obstacle acts on the capsule. All but the last block it.
type Role uint8

// The roles.
const (
	// Rigid shoves the capsule, and expels it from overlap.
	Rigid Role = iota
	// Heavy shoves it, and Light does not. Their overlap is left to the solver, which knows the masses.
	Heavy
	Light
	// Peer is another character. The two part gradually.
	Peer
	// Absent is one that the capsule is too deep in to be blocked by.
	Absent
)

// None stands in for the index of an obstacle.
const None = -1

// Touch is a place on an obstacle.
type Touch struct {
	Obstacle int
	// Normal points out of the obstacle. Gap is what lies between it and the skin.
	Point, Normal  geom.Vec3
	Gap            float32
	Part, Material int32
	Leaf           int64
	// onFace is set if Normal is known to be that of a flat face.
	onFace bool
}

// seenFrom returns the capsule's pose in an obstacle's frame.
func (m *Mover) seenFrom(o *Obstacle, at geom.Vec3) geom.Pose {
	return o.Pose.Relative(geom.Pose{Position: at, Rotation: m.Rotation})
}

// boundObstacles starts the patches.
func (m *Mover) boundObstacles() {
	m.patches, m.pieces = buffer.Resize(m.patches, len(m.obstacles)), m.pieces[:0]
	for i := range m.obstacles {
		box, p := &m.obstacles[i].Bounds, &m.patches[i]
		p.within.Min, p.within.Max = box.Min.Sub(m.extent), box.Max.Add(m.extent)
		p.first, p.end, p.gathered, p.general, p.oneSided = 0, 0, false, false, false
	}
}

func (m *Mover) mayTouch(obstacle int, at geom.Vec3) bool {
	return m.patches[obstacle].within.Overlaps(geom.AABB{Min: at, Max: at})
}

// course is a straight move of the capsule's centre.
type course struct {
	from, dir geom.Vec3
	bounds    geom.AABB
}

func courseOf(from, dir geom.Vec3, length float32) course {
	to := from.AddScaled(dir, length)
	return course{from, dir, geom.AABB{Min: from.Min(to), Max: from.Max(to)}}
}

// cast returns how far the capsule goes on a course before it meets an obstacle, if that is less than limit.
func (m *Mover) cast(obstacle int, c *course, limit float32, hit *Touch) (distance float32, ok bool) {
	o, from, dir := &m.obstacles[obstacle], c.from, c.dir
	if o.Role == Absent || !c.bounds.Overlaps(m.patches[obstacle].within) {
		return 0, false
	}
	shape := m.Capsule
	if m.striking && (o.Role == Heavy || o.Role == Light) {
		shape = m.Core
	}
	if pieces, ok := m.piecesAbout(obstacle, &c.bounds); ok {
		return m.castPatch(obstacle, pieces, from, dir, m.radius-shape.Piece().Radius, limit, hit)
	}
	h, ok := m.probe.Cast(o.Shape, shape, m.seenFrom(o, from), o.Pose.Rotation.Unrotate(dir), limit)
	if !ok || h.Distance >= limit {
		return 0, false
	}
	*hit = Touch{Obstacle: obstacle, Point: o.Pose.Apply(h.Point), Normal: o.Pose.Rotation.Rotate(h.Normal), Part: h.Part, Material: h.Material, Leaf: h.Leaf}
	return h.Distance, true
}

// EachContact visits the places at which an obstacle of the latest move is within margin of the
// skin, for the capsule at a place. The margin is at most MaxMargin. Several may have one normal.
func (m *Mover) EachContact(obstacle int, at geom.Vec3, margin float32, visit func(Touch)) {
	if !m.mayTouch(obstacle, at) {
		return
	}
	if pieces, ok := m.piecesAbout(obstacle, &geom.AABB{Min: at, Max: at}); ok {
		m.eachOnPatch(obstacle, pieces, at, margin, visit)
	} else {
		m.eachManifold(obstacle, at, margin, visit)
	}
}

// eachManifold is EachContact for any shape. It knows the seams best, even in deep overlap.
func (m *Mover) eachManifold(obstacle int, at geom.Vec3, margin float32, visit func(Touch)) {
	o := &m.obstacles[obstacle]
	pose := m.seenFrom(o, at)
	// Manifolds hold every piece in the capsule's bounds at once.
	if !o.Shape.IsConvex() && m.probe.IsCrowded(o.Shape, m.Capsule.Bounds(pose).Expand(m.radius), mostPieces) {
		m.probe.EachPlane(o.Shape, m.Capsule, pose, func(normal geom.Vec3, depth float32) {
			normal = o.Pose.Rotation.Rotate(normal)
			foot := m.Rotation.Rotate(m.Capsule.Piece().Support(m.Rotation.Unrotate(normal.Neg())))
			visit(Touch{Obstacle: obstacle, Point: at.Add(foot).AddScaled(normal, depth), Normal: normal, Gap: -depth, Part: -1})
		})
		return
	}
	m.input, m.cache = manifold.Input{A: o.Shape, B: m.Capsule, Pose: pose, Margin: max(margin, clearance)}, manifold.Cache{}
	m.manifold.Collide(&m.input, &m.cache, &m.contacts)
	for i := range m.contacts.Manifolds {
		found := &m.contacts.Manifolds[i]
		point := found.Points[0]
		for _, p := range found.Points[1:found.Count] {
			if geom.Abs(p.Separation-point.Separation) < clearance {
				p = manifold.Point{Position: p.Position.Lerp(point.Position, 0.5), Separation: min(p.Separation, point.Separation)}
			}
			if p.Separation <= point.Separation {
				point = p
			}
		}
		if point.Separation < margin {
			visit(Touch{
				Obstacle: obstacle, Point: o.Pose.Apply(point.Position.AddScaled(found.Normal, -point.Separation)),
				Normal: o.Pose.Rotation.Rotate(found.Normal), Gap: point.Separation,
				Part: o.Shape.Part(found.LeafA), Material: found.MaterialA, Leaf: found.LeafA,
			})
		}
	}
}

// Overlaps reports whether an obstacle of the latest move reaches into the Core, from any side.
func (m *Mover) Overlaps(obstacle int, at geom.Vec3) bool {
	o := &m.obstacles[obstacle]
	_, overlaps := m.probe.Overlap(o.Shape, m.Core, m.seenFrom(o, at))
	return overlaps
}
