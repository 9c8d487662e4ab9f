package fluid

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Surfaces are the liquids that the game has put single bodies in.
type Surfaces struct {
	sim.NoListener
	sim.Extras[components.FluidSurface]

	bodies  *sim.Bodies
	islands *sim.Islands
}

// NewSurfaces returns those of an empty simulation.
func NewSurfaces(s *sim.State) sim.Feature { return &Surfaces{bodies: &s.Bodies, islands: &s.Islands} }

// SurfacesOf returns a simulation's surfaces.
func SurfacesOf(s *sim.State) *Surfaces { return sim.Find[*Surfaces](s.Features) }

// Normal returns the unit normal of a surface.
func Normal(f *components.FluidSurface) geom.Vec3 {
	return vec64.From(cmp.Or(f.Normal, geom.V(0, 1, 0))).Normalize().Round()
}

// set wakes the body only if that changes the liquid around it, so a game may set a calm sea, or the
// waves below a beached boat, in every step.
func (s *Surfaces) set(slot int32, f components.FluidSurface) {
	if f.Fluid == (components.Fluid{}) {
		f = components.FluidSurface{}
	}
	if old := s.Get(slot); !isSameSea(&old, &f) && (s.wets(slot, &old) || s.wets(slot, &f)) {
		s.islands.Wake(slot)
	}
	s.Set(s.bodies.Slots[slot].ID, f)
}

func isSameSea(a, b *components.FluidSurface) bool {
	return a.Fluid == b.Fluid && a.Normal == b.Normal && a.Point.Sub(b.Point).Dot(Normal(a)) == 0
}

func (s *Surfaces) wets(slot int32, f *components.FluidSurface) bool {
	if f.Fluid == (components.Fluid{}) || !s.bodies.Slots[slot].Kind.Dynamic() {
		return false
	}
	pose, normal := s.bodies.Transform(slot), Normal(f)
	lowest := pose.Apply(s.bodies.Bulk(slot).Support(pose.Rotation.Unrotate(normal.Neg())))
	return lowest.Sub(f.Point).Dot(normal) < sim.Slop
}

func (s *Surfaces) ShiftOrigin(to geom.Vec3) {
	for i := range s.All {
		shiftSurface(&s.All[i].Value, to)
	}
}

func (s *Surfaces) Hash() uint64 {
	return s.Extras.Hash(s.bodies, func(h uint64, f *components.FluidSurface) uint64 {
		return mixFluid(sim.MixVector(sim.MixVector(h, f.Point), f.Normal), &f.Fluid)
	})
}

func (s *Surfaces) Run(sim.Phase)           {}
func (s *Surfaces) RemovingBody(slot int32) { s.Remove(slot) }
func (s *Surfaces) Write(c *sim.Codec)      { s.Extras.Write(c, s.bodies, codeSurface) }
func (s *Surfaces) Read(c *sim.Codec)       { s.Extras.Read(c, s.bodies, codeSurface) }
func (s *Surfaces) CodeCache(*sim.Codec)    {}
