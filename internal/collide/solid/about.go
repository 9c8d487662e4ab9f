package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// SetAbout makes s the solid from, with its Center, Reach, Extent and Envelopes about another point.
// Its Mass stays that of an even density. It shares from's geometry and reuses its own memory, so
// unlike any other shape, s belongs to one body.
func (s *Shape) SetAbout(from *Shape, center geom.Vec3) {
	envelopes, shift := append(s.envelopes[:0], from.envelopes...), from.center.Sub(center)
	*s = *from
	s.center, s.plain, s.envelopes, s.reach = center, Compound, envelopes, 0
	for i := range envelopes {
		e := &envelopes[i]
		e.Center = e.Center.Add(shift)
		core := Piece{Kind: Box, Half: e.Half, Basis: e.Rotation.Mat3(), Position: e.Center}
		e.Reach = float32(core.farthestFrom(vec64.Vec{}))
		s.reach = max(s.reach, min(e.Reach+e.Rounding, e.Center.Length()+e.Radius))
	}
	if s.convex {
		s.reach = float32(s.piece.farthestFrom(vec64.From(center)))
	} else if !s.massive {
		s.reach = from.reach + shift.Length()
	}
	s.extent.Center, s.extent.Radius = s.bounds.Center().Sub(center), s.reach
}

// Clear lets go of the geometry that SetAbout has shared, and keeps the memory for its next call.
func (s *Shape) Clear() { *s = Shape{envelopes: s.envelopes} }
