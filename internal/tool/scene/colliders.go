package scene

import (
	"cmp"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// collider is one of a body's "colliders", without handles.
type collider struct {
	shape    *shape.Shape
	offset   components.Transform
	material components.Material
	filter   filter
	sensor   bool
}

// colliders reads the list that stands in place of a body's shape. The first becomes the body's own.
func (r *reader) colliders(v *value, b *body) {
	if v.field("shape") != nil {
		r.refuse(v.field("shape"), `give either "shape" or "colliders", not both`)
	}
	items := r.list(v.field("colliders"))
	if len(items) < 1 || len(items) > 1+sim.MaxAttached {
		r.refuse(v.field("colliders"), "it has %d colliders: want 1 to %d", len(items), 1+sim.MaxAttached)
		return
	}
	for _, item := range items {
		if !r.object(item, "a collider", "shape", "position", "rotation", "density", "friction", "restitution", "sensor", "layer", "mask") {
			return
		}
		c := collider{
			shape: r.shape(r.need(item, "shape")), material: r.surface(item, b.material), sensor: r.flag(item.field("sensor"), b.Collider.Sensor),
			offset: components.Transform{Position: r.point(item.field("position")), Rotation: r.rotation(item.field("rotation"))},
			filter: filter{r.bits(item.field("layer"), b.filter.layer), r.bits(item.field("mask"), b.filter.mask)},
		}
		r.checkSolid(item.field("shape"), b.RigidBody.Type, c.shape)
		b.attached = append(b.attached, c)
	}
	if r.err != nil {
		return
	}
	own := b.attached[0]
	b.shape, b.material, b.filter, b.Collider.Sensor, b.attached = own.shape, own.material, own.filter, own.sensor, b.attached[1:]
	if pose := sim.PoseOf(own.offset); pose != (geom.Pose{Rotation: geom.Identity()}) {
		var err error
		if b.shape, err = shape.Transformed(own.shape, pose); err != nil {
			r.refuse(items[0], "%v", err)
		}
	}
}

// attach gives a body its colliders after the first.
func (r *Run) attach(b *body, live *liveBody) error {
	for _, c := range b.attached {
		def := components.AttachedCollider{Body: live.entity, Offset: c.offset, Collider: components.Collider{Sensor: c.sensor}}
		c.filter.applyTo(&def.Collider)
		var noShape, noMaterial error
		def.Shape, noShape = r.physics.AddShape(c.shape)
		def.Material, noMaterial = r.physics.AddMaterial(c.material)
		e, err := r.physics.AttachCollider(def)
		if err := cmp.Or(noShape, noMaterial, err); err != nil {
			return err
		}
		live.attached = append(live.attached, attached{e, def, c.filter})
	}
	// The file's velocity is that of the whole body's centre of mass.
	return r.physics.SetVelocity(live.entity, b.Velocity)
}

// attached is a collider in a world.
type attached struct {
	entity ecs.Entity
	def    components.AttachedCollider
	filter filter
}

// changeAttached gives an action's layer and mask to a body's attached colliders. A new shape replaces them all.
func (r *Run) changeAttached(a *action, b *liveBody) (err error) {
	for i := range b.attached {
		c := &b.attached[i]
		if a.shape != nil {
			err = cmp.Or(err, r.physics.Remove(c.entity))
		} else if next := (filter{or(a.layer, c.filter.layer), or(a.mask, c.filter.mask)}); next != c.filter {
			c.filter = next
			next.applyTo(&c.def.Collider)
			err = cmp.Or(err, r.physics.SetAttachedCollider(c.entity, c.def.Offset, c.def.Collider))
		}
	}
	if a.shape != nil {
		b.attached = nil
	}
	return err
}
