package game

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// BridgeHalfWidth is how far the ropes are from the middle of the bridge, in metres.
const BridgeHalfWidth = 0.85

// PlankHalf is half a plank's size.
var PlankHalf = geom.V(BridgeHalfWidth+0.1, 0.04, 0.21)

// bridge hangs planks along a parabola, each tied to the last by a rope on either side.
func (b *builder) bridge() {
	const planks, sag = 27, 0.55
	board := b.collider(shape.Box(PlankHalf))
	var last ecs.Entity // none stands for the world
	from := geom.V(0, TowerHeight-PlankHalf.Y, BridgeFrom)
	for i := range planks {
		along := (float32(i) + 0.5) / planks
		at := geom.V(0, TowerHeight-PlankHalf.Y-4*sag*along*(1-along), BridgeFrom+(BridgeTo-BridgeFrom)*along)
		plank := b.thing(Plank, at, components.RigidBody{Mass: 12, LinearDamping: 0.5, AngularDamping: 2}, board)
		slope := geom.Atan2(4*sag*(1-2*along), BridgeTo-BridgeFrom)
		b.check(b.Physics.SetRotation(plank, geom.AxisAngle(geom.V(1, 0, 0), slope)))
		b.tie(last, from, plank, geom.V(0, 0, -PlankHalf.Z))
		last, from, b.Planks = plank, geom.V(0, 0, PlankHalf.Z), append(b.Planks, plank)
	}
	b.tie(ecs.Entity{}, geom.V(0, TowerHeight-PlankHalf.Y, BridgeTo), last, from)
}

// tie joins an edge of each body by two ropes that are just taut. The edges' middles are in the bodies' axes.
func (b *builder) tie(first ecs.Entity, onFirst geom.Vec3, second ecs.Entity, onSecond geom.Vec3) {
	inWorld := func(e ecs.Entity, p geom.Vec3) geom.Vec3 {
		if e.IsZero() {
			return p
		}
		return geom.Pose(b.Physics.Transform(e)).Apply(p)
	}
	for _, side := range []geom.Vec3{{X: -BridgeHalfWidth}, {X: BridgeHalfWidth}} {
		p, q := onFirst.Add(side), onSecond.Add(side)
		b.entity(b.Physics.AddJoint(components.Joint{A: first, B: second, JointDef: components.JointDef{
			Type: components.Distance, FrameA: components.Transform{Position: p}, FrameB: components.Transform{Position: q},
			Limit: components.Limit{Enabled: true, Max: inWorld(first, p).Sub(inWorld(second, q)).Length()},
		}}))
	}
}
