package fluid

import (
	"cmp"
	"errors"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// MaxDensity is in kg/m³.
const MaxDensity = 1e6

// The commands.
var (
	Fill = &sim.Op[components.Fluid]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, f components.Fluid) error { return checkFluid(&f) },
		Code:  codeFluid,
		Apply: sim.OnBody(func(s *sim.State, slot int32, f *components.Fluid) { VolumesOf(s).fill(slot, *f) }),
	}
	SetSurface = &sim.Op[components.FluidSurface]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, f components.FluidSurface) error {
			return cmp.Or(
				sim.CheckVector("FluidSurface.Point", f.Point, sim.MaxCoordinate),
				sim.CheckVector("FluidSurface.Normal", f.Normal, sim.MaxLoad), checkFluid(&f.Fluid),
			)
		},
		Code:  codeSurface,
		Apply: sim.OnBody(func(s *sim.State, slot int32, f *components.FluidSurface) { SurfacesOf(s).set(slot, *f) }),
		Shift: shiftSurface,
	}
)

// NewVolumeRecords returns the volumes of an empty view.
func NewVolumeRecords(v *view.View) view.Table { return view.NewExtras(v, Fill) }

// NewSurfaceRecords returns its surfaces.
func NewSurfaceRecords(v *view.View) view.Table { return view.NewExtras(v, SetSurface) }

// CheckBody says why a body cannot hold a liquid.
func CheckBody(catalog *sim.Catalog, r components.RigidBody, c components.Collider) error {
	shape := catalog.Shape(c.Shape)
	switch _, isSolid := shape.Mass(); {
	case r.Type == components.Dynamic:
		return errors.New("RigidBody.Type is dynamic: a liquid needs a static or a kinematic body")
	case !c.Sensor:
		return errors.New("Collider.Sensor is not set: a liquid blocks nothing, so it needs a sensor")
	case !isSolid && !shape.IsConvex():
		return errors.New("Collider.Shape holds a mesh or a heightfield, which has no inside to fill: use a hull, a compound or a FluidSurface")
	}
	return nil
}

func checkFluid(f *components.Fluid) error {
	return cmp.Or(
		sim.Within("Fluid.Density", f.Density, 0, MaxDensity),
		sim.Within("Fluid.Drag", f.Drag, 0, sim.MaxRate),
		sim.CheckVector("Fluid.Flow", f.Flow, sim.MaxRate),
	)
}

func codeFluid(c *sim.Codec, f *components.Fluid) {
	c.Floats(&f.Density, &f.Drag)
	c.Vec(&f.Flow)
	c.Fail(checkFluid(f))
}

func codeSurface(c *sim.Codec, f *components.FluidSurface) {
	c.VecWithin("FluidSurface.Point", sim.MaxSavedPlace, &f.Point)
	c.VecWithin("FluidSurface.Normal", sim.MaxLoad, &f.Normal)
	codeFluid(c, &f.Fluid)
}

func shiftSurface(f *components.FluidSurface, to geom.Vec3) {
	if f.Fluid != (components.Fluid{}) {
		f.Point = f.Point.Sub(to)
	}
}

func mixFluid(h uint64, f *components.Fluid) uint64 {
	return sim.MixVector(sim.Mix(h, uint64(math.Float32bits(f.Density))<<32|uint64(math.Float32bits(f.Drag))), f.Flow)
}
