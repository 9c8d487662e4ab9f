package character

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// gather lists what is within reach of a walker at a place, as seen from there. After the solve,
// the obstacles have travelled.
func (k *worker) gather(w *walker, r *mover.Request, origin geom.Vec3, solved bool) {
	wide := w.skinned.Bounds(geom.Pose{Position: origin, Rotation: r.Rotation}).Expand(r.Reach())
	near := wide
	if !solved && !r.Placed {
		near = r.Near().Translate(origin)
	}
	among := ^k.space.Filters.CharactersIgnoring(k.bodies.Collider(w.slot))
	if w.heaped {
		among &^= k.space.Filters.Characters
	}
	// What moves is looked for further out, since it may come this way.
	k.nearby = k.space.Tree.AppendOverlapsAmong(k.space.Statics.Grid.AppendOverlaps(k.nearby[:0], near), wide, among)
	k.nearby, k.obstacles = k.bodies.SortBySerial(slices.DeleteFunc(k.nearby, func(slot int32) bool {
		return k.bodies.Slots[slot].Character && !k.bodies.FatBounds(slot).Overlaps(near) || !k.obstructs(slot, w.slot)
	})), k.obstacles[:0]
	for _, slot := range k.nearby {
		k.addObstacles(w, slot, origin, solved && k.bodies.Slots[slot].Moving)
	}
}

// addObstacles makes obstacles of a body's colliders, as seen from origin.
func (k *worker) addObstacles(w *walker, slot int32, origin geom.Vec3, travelled bool) {
	pose, attached := *k.bodies.Pose(slot), k.bodies.HasAttached(slot)
	pose.Position = pose.Position.Sub(origin)
	o := mover.Obstacle{Body: slot, Pose: sim.ShapePose(&pose, k.bodies.Shape(slot)), Role: k.roleOf(w, slot)}
	if travelled {
		o.Travel = k.travelAt(slot, origin)
	}
	for collider := range k.bodies.Colliders(slot) {
		if attached && !k.stops(collider, w.slot) {
			continue
		}
		o.Collider, o.Shape = collider, k.bodies.ShapeOf(collider)
		if sim.IsAttached(collider) && o.Role == mover.Peer {
			o.Role = mover.Rigid // a peer is a capsule
		}
		if o.Bounds = k.bodies.FatBounds(slot).Translate(origin.Neg()); travelled || attached {
			o.Bounds = o.Shape.Bounds(o.Pose)
		}
		if !k.passesThrough(w, &o) {
			k.obstacles = append(k.obstacles, o)
		}
	}
}

// passesThrough reports whether an obstacle is one-way, and the end of the capsule that would land on it
// is not clear of the side that holds.
func (k *worker) passesThrough(w *walker, o *mover.Obstacle) bool {
	material := k.bodies.ColliderOf(o.Collider).Material
	if material == 0 || k.catalog.Material(material).OneWay == (geom.Vec3{}) {
		return false
	}
	way, capsule := k.catalog.Material(material).OneWay, k.bodies.Shape(w.slot)
	turn, radius := k.bodies.Pose(w.slot).Rotation, capsule.InnerRadius()
	back := turn.Unrotate(o.Pose.Rotation.Rotate(way)).Neg().Normalize()
	end := turn.Rotate(capsule.Support(back).Sub(capsule.Center()).AddScaled(back, -radius))
	hit, found := k.oneWay.Closest(o.Shape, o.Pose.Unapply(end), sim.Unbounded)
	return !found || hit.Distance < 0.75*radius || !sim.Faces(way, hit.Normal)
}

// obstructs reports whether any of a body's colliders stops a character.
func (s *Characters) obstructs(other, slot int32) bool {
	for collider := range s.bodies.Colliders(other) {
		if s.stops(collider, slot) {
			return other != slot && !s.links.Separated(slot, other)
		}
	}
	return false
}

// stops is MayPair for a character's capsule, which static and kinematic bodies stop too.
func (s *Characters) stops(collider, slot int32) bool {
	a, b := s.bodies.ColliderOf(collider), s.bodies.Collider(slot)
	return !a.Sensor && cmp.Or(a.Layer, 1)&^b.Ignore != 0 && cmp.Or(b.Layer, 1)&^a.Ignore != 0 && !s.bodies.IsIdleCollider(collider)
}

func (s *Characters) roleOf(w *walker, slot int32) mover.Role {
	switch {
	case slot == w.carrier:
		return mover.Rigid
	case s.walkerOf(slot) != nil:
		return mover.Peer
	case !s.bodies.Slots[slot].Kind.Dynamic():
		return mover.Rigid
	case s.massOf(slot) >= w.mass():
		return mover.Heavy
	}
	return mover.Light
}

// massOf returns a dynamic body's mass.
func (s *Characters) massOf(slot int32) float32 {
	columns, row := s.bodies.At(slot)
	inverse := columns.Mass[row].InverseMass
	return 1 / max(inverse.X, inverse.Y, inverse.Z, 1/sim.MaxMass)
}

// travelAt returns how far a body has taken a point in this step, given where that point began.
func (s *Characters) travelAt(slot int32, point geom.Vec3) geom.Vec3 {
	if !s.bodies.Slots[slot].Moving {
		return geom.Vec3{}
	}
	columns, row := s.bodies.At(slot)
	travel, pose := &columns.Travel[row], &columns.Pose[row]
	if travel.Turn == (geom.Vec3{}) || s.walkerOf(slot) != nil {
		return travel.Move
	}
	// The chord of the turn, not its tangent, or a character would spiral off a roundabout.
	arm := point.Sub(pose.Position).Add(travel.Move)
	return travel.Move.Add(pose.Rotation.Rotate(travel.From.Unrotate(arm)).Sub(arm))
}

// velocityAt returns that of a body's point, which lies at offset from origin. A character's is its drift.
func (s *Characters) velocityAt(slot int32, origin, offset geom.Vec3) geom.Vec3 {
	if peer := s.walkerOf(slot); peer != nil {
		return peer.launch
	}
	if !s.bodies.Slots[slot].Moving {
		return geom.Vec3{}
	}
	columns, row := s.bodies.At(slot)
	v := &columns.Velocity[row]
	return v.Linear.Add(v.Angular.Cross(origin.Sub(columns.Pose[row].Position).Add(offset)))
}
