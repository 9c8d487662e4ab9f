package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// SetFluid fills the shape of a static or kinematic sensor with a liquid, which buoys up and drags
// the dynamic bodies that it senses. The zero Fluid drains it. A change wakes what is in it.
func (w *World) SetFluid(id BodyID, f components.Fluid) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	if err := fluid.CheckBody(w.view.Catalog.Current(), r.RigidBody, r.Collider); err != nil && f != (components.Fluid{}) {
		return id.blame(err)
	}
	return id.blame(view.ExtrasOf[components.Fluid](w.view).Set(r.ID, f))
}

// Fluid returns the liquid that a body was last given, or the zero value.
func (w *World) Fluid(id BodyID) components.Fluid {
	return view.ExtrasOf[components.Fluid](w.view).Get(body.ID(id))
}

// SetFluidSurface floats a dynamic body in a liquid of its own, until it is set again. For waves, give
// each body the plane that fits the sea around it, in every frame or from a hook. It wakes the body
// only if the liquid has changed, and reaches the body.
func (w *World) SetFluidSurface(id BodyID, s components.FluidSurface) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	return id.blame(view.ExtrasOf[components.FluidSurface](w.view).Set(r.ID, s))
}

// FluidSurface returns the surface that a body was last given, or the zero value.
func (w *World) FluidSurface(id BodyID) components.FluidSurface {
	return view.ExtrasOf[components.FluidSurface](w.view).Get(body.ID(id))
}

// SetFluid fills a body with a liquid. That has no effect unless it is a static or kinematic sensor.
func (c *Commands) SetFluid(id BodyID, f components.Fluid) error { return give(c, fluid.Fill, id, f) }

// SetFluidSurface floats a dynamic body in a liquid of its own, until it is set again.
func (c *Commands) SetFluidSurface(id BodyID, s components.FluidSurface) error {
	return give(c, fluid.SetSurface, id, s)
}
