package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/geom"
)

// Hold keeps a vertex of a soft body at a point, or near it. [Physics.ID] gives an entity's Body.
type Hold = engine.Hold

// PinVertex fixes a soft body's vertex where it is, to a rigid body or with zero to the world.
func (p *Physics) PinVertex(e ecs.Entity, vertex int, to BodyID) error {
	return toBody(p, e, func(w *engine.World, id BodyID, to BodyID) error { return w.PinVertex(id, vertex, to) }, to)
}

// HoldVertex replaces what holds a vertex. It gets to a new point in the course of one step.
func (p *Physics) HoldVertex(e ecs.Entity, vertex int, h Hold) error {
	return toBody(p, e, func(w *engine.World, id BodyID, h Hold) error { return w.HoldVertex(id, vertex, h) }, h)
}

// ReleaseVertex lets go of a vertex, if it is pinned or held.
func (p *Physics) ReleaseVertex(e ecs.Entity, vertex int) error {
	return toBody(p, e, (*engine.World).ReleaseVertex, vertex)
}

// SetAir gives a soft body wind and drag.
func (p *Physics) SetAir(e ecs.Entity, air components.Air) error {
	return toBody(p, e, (*engine.World).SetAir, air)
}

// AppendSoftVertices appends where to draw each vertex of a soft body's shape, and nothing for another entity.
func (p *Physics) AppendSoftVertices(dst []components.SoftVertex, e ecs.Entity) []components.SoftVertex {
	return p.engine.AppendSoftVertices(dst, p.idOf(e))
}

// AppendSoftFaces appends the indices to draw those with, as [engine.World.AppendSoftFaces] does.
func (p *Physics) AppendSoftFaces(dst [][3]int32, e ecs.Entity) [][3]int32 {
	return p.engine.AppendSoftFaces(dst, p.idOf(e))
}

// SoftVertex returns where a vertex is after the latest step, and its velocity.
func (p *Physics) SoftVertex(e ecs.Entity, vertex int) (position, velocity geom.Vec3, ok bool) {
	return p.engine.SoftVertex(p.idOf(e), vertex)
}

// PinVertex fixes a vertex where it is. Like the next three, it does nothing to a rigid body.
func (c *Commands) PinVertex(id BodyID, vertex int, to BodyID) error {
	return c.queue().PinVertex(id, vertex, to)
}

// HoldVertex replaces what holds a vertex.
func (c *Commands) HoldVertex(id BodyID, vertex int, h Hold) error {
	return c.queue().HoldVertex(id, vertex, h)
}

// ReleaseVertex lets go of a vertex.
func (c *Commands) ReleaseVertex(id BodyID, vertex int) error {
	return c.queue().ReleaseVertex(id, vertex)
}

// SetAir gives a soft body wind and drag.
func (c *Commands) SetAir(id BodyID, air components.Air) error { return c.queue().SetAir(id, air) }
