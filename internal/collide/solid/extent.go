package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Center returns the centre of mass, or the origin if there is no mass.
func (s *Shape) Center() geom.Vec3 { return s.center }

// Extent returns a rounded box and a sphere about Center, each of which holds the shape. The caller
// must not write to it.
func (s *Shape) Extent() *kernel.Extent { return &s.extent }

// Plain returns Sphere, Box or Capsule for such a shape at its own origin, which its Extent
// describes exactly. For any other it returns Compound.
func (s *Shape) Plain() Kind { return s.plain }

// setExtent finishes a shape whose mass, bounds and reach are set.
func (s *Shape) setExtent() {
	s.center, s.plain = s.mass.Center, Compound
	s.setEnvelopes()
	p := &s.piece
	s.extent = kernel.Extent{
		Center: s.bounds.Center().Sub(s.center), Half: s.bounds.Expand(-p.Radius).HalfExtents().Max(geom.Vec3{}),
		Rounding: p.Radius, Radius: s.reach,
	}
	if !s.convex || p.Placement != AtOrigin || p.Kind > Capsule {
		return
	}
	s.plain = p.Kind
	if p.Kind == Capsule {
		s.extent.Half = geom.V(0, p.Half.Y, 0)
	}
}
