package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
)

// SetFluid fills the shape of a static or kinematic sensor with a liquid, which buoys up and drags
// the dynamic bodies that it senses. The zero Fluid drains it. A change wakes what is in it.
func (p *Physics) SetFluid(e ecs.Entity, f components.Fluid) error {
	return toBody(p, e, (*engine.World).SetFluid, f)
}

// Fluid returns the liquid that a body was last given, or the zero value.
func (p *Physics) Fluid(e ecs.Entity) (components.Fluid, error) {
	return ofBody(p, e, (*engine.World).Fluid)
}

// SetFluidSurface floats a dynamic body in a liquid of its own, until it is set again. For waves, give
// each body the plane that fits the sea around it, in every frame or from a hook. It wakes the body
// only if the liquid has changed, and reaches the body.
func (p *Physics) SetFluidSurface(e ecs.Entity, s components.FluidSurface) error {
	return toBody(p, e, (*engine.World).SetFluidSurface, s)
}

// FluidSurface returns the surface that a body was last given, or the zero value.
func (p *Physics) FluidSurface(e ecs.Entity) (components.FluidSurface, error) {
	return ofBody(p, e, (*engine.World).FluidSurface)
}

// SetFluid fills a body with a liquid. That has no effect unless it is a static or kinematic sensor.
func (c *Commands) SetFluid(id BodyID, f components.Fluid) error { return c.queue().SetFluid(id, f) }

// SetFluidSurface floats a dynamic body in a liquid of its own, until it is set again.
func (c *Commands) SetFluidSurface(id BodyID, s components.FluidSurface) error {
	return c.queue().SetFluidSurface(id, s)
}
