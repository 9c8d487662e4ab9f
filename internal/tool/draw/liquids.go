package draw

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Surfaces gives a [Modeller] a patch of the liquid around each body that has a surface of its own.
func (s *Scene) Surfaces() {
	bodies, c := &s.State.Bodies, liquidColour
	c.A = sensorAlpha
	for _, surface := range fluid.SurfacesOf(s.State).All {
		if m, ok := s.Pen.(Modeller); ok && s.seesBody(surface.ID.Slot()) {
			middle, normal := footOn(&surface.Value, bodies.Pose(surface.ID.Slot()).Position)
			m.Surface(middle, normal, 2*bodies.Shape(surface.ID.Slot()).Reach(), c)
		}
	}
}

// footOn returns the point of a surface that is nearest to another, and its normal.
func footOn(f *components.FluidSurface, near geom.Vec3) (foot, normal geom.Vec3) {
	normal = fluid.Normal(f)
	return near.AddScaled(normal, f.Point.Sub(near).Dot(normal)), normal
}

// surface draws a square of a liquid's surface, above or below a point.
func (s *Scene) surface(f *components.FluidSurface, near geom.Vec3, size float32) {
	middle, normal := footOn(f, near)
	spoke := normal.Perpendicular().Scale(2 * size)
	for range 4 {
		next := normal.Cross(spoke)
		s.Pen.Line(middle.Add(spoke), middle.Add(next), liquidColour)
		spoke = next
	}
}

// flows draws an arrow from the top of each volume of liquid, as far as that flows in a second.
func (s *Scene) flows() {
	for _, volume := range fluid.VolumesOf(s.State).All {
		slot, flow := volume.ID.Slot(), volume.Value.Flow
		if flow == (geom.Vec3{}) || !s.seesBody(slot) {
			continue
		}
		shape := s.State.Bodies.Shape(slot)
		box := shape.Bounds(sim.ShapePose(s.State.Bodies.Pose(slot), shape))
		from := geom.V(box.Center().X, box.Max.Y, box.Center().Z)
		tip, barb := from.Add(flow), flow.Normalize().Perpendicular().Scale(flow.Length()/8)
		s.Pen.Line(from, tip, liquidColour)
		s.Pen.Line(tip, from.Lerp(tip, 0.75).Add(barb), liquidColour)
		s.Pen.Line(tip, from.Lerp(tip, 0.75).Sub(barb), liquidColour)
	}
}
