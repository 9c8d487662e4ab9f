package soft

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// surroundings is what a body has found around it in this step, about its centre as the step began.
type surroundings struct {
	surveyed, linked bool
	began            geom.Vec3
	// shove is how far a fast body may push it, in m.
	shove float32
	// obstacles are in the order of their pairs' keys.
	obstacles []obstacle
	patches   []patch
	tree
}

// meeting says how close a body has come to an obstacle.
type meeting uint8

const (
	apart meeting = iota
	near          // they have a contact
	touched
)

// obstacle is the other collider of a pair.
type obstacle struct {
	key                  uint64
	pair, slot, collider int32
	shape                *solid.Shape
	motion
	// axes and back turn to and from the world's axes.
	axes, back geom.Mat3
	// bounds holds it throughout the step, and swing is how far its turn moves any of it.
	bounds geom.AABB
	swing  float32

	friction     float32
	belt, oneWay geom.Vec3
	// yields is set if the particles move it too, and holds if it holds any. soft is set if it is a soft body.
	sensor, yields, holds bool
	// still is set if its surface does not move, and began if it touched the body before this step.
	still, began bool
	soft         *Body
	partner      *partner

	meeting meeting
	// pushed sums the multipliers of its contacts, and hit is the one that closed fastest.
	pushed float32
	hit    hit
}

type hit struct {
	point, normal geom.Vec3
	speed         float32
}

func (b *Body) listObstacles() {
	t, slot := b.table, b.Slot()
	b.began, b.obstacles = t.bodies.Pose(slot).Position, slices.Grow(b.obstacles[:0], 8)
	for id := range t.pairs.Of.At(slot).Edges {
		p := &t.pairs.All[id]
		own, other := p.ColliderA, p.ColliderB
		if p.A != slot {
			own, other = other, own
		}
		if own == slot {
			b.obstacles = append(b.obstacles, obstacle{key: t.bodies.KeyOf(own, other), pair: id, slot: p.Other(slot), collider: other, sensor: p.Sensor, began: p.Touching})
		}
	}
	slices.SortFunc(b.obstacles, func(x, y obstacle) int { return cmp.Compare(x.key, y.key) })
	for i := range b.obstacles {
		b.place(&b.obstacles[i])
	}
}

func (b *Body) place(o *obstacle) {
	t := b.table
	id, material := t.bodies.Slots[o.slot].ID, t.bodies.ColliderOf(o.collider).Material
	o.shape, o.motion, o.soft = t.bodies.ShapeOf(o.collider), t.motionOf(o.slot, b.began), t.At(o.slot)
	o.axes, o.friction = o.pose.Rotation.Mat3(), b.frictionOn(material)
	o.back, o.swing = o.axes.Transpose(), float32(o.turn.Length()*t.bodies.Reach(o.slot))
	o.bounds = sweptBy(o.shape.Bounds(o.pose), o.move).Expand(o.swing)
	surface := t.catalog.Material(material)
	o.belt, o.oneWay = o.axes.MulVec(surface.SurfaceVelocity).Scale(t.settings.Step()), o.axes.MulVec(surface.OneWay).Normalize()
	// A character is not dragged about by what it wears.
	o.holds = slices.Contains(b.listHolders(), id)
	o.yields = t.yields(id) || t.bodies.IsWalking(o.slot) && !o.holds
	o.still = o.move == geom.Vec3{} && o.turn == geom.Vec3{} && o.belt == geom.Vec3{}
}

// toLocal returns a box in the obstacle's frame that holds the given one.
func (o *obstacle) toLocal(box geom.AABB) geom.AABB {
	center, half := o.back.MulVec(box.Center().Sub(o.pose.Position)), box.HalfExtents()
	half = o.back.X.Abs().Scale(half.X).AddScaled(o.back.Y.Abs(), half.Y).AddScaled(o.back.Z.Abs(), half.Z)
	return geom.AABB{Min: center.Sub(half), Max: center.Add(half)}
}

func (b *Body) frictionOn(material components.MaterialID) float32 {
	t := b.table
	x, y := t.catalog.Material(t.bodies.Collider(b.Slot()).Material), t.catalog.Material(material)
	return sim.Combine(cmp.Or(max(x.FrictionRule, y.FrictionRule), components.CombineGeometricMean), x.Friction, y.Friction)
}

// meets reports whether the body collides with another soft one.
func (b *Body) meets(other *Body) bool {
	return other != nil && b.Model.SelfCollision && other.Model.SelfCollision
}
