package draw

import (
	"image/color"

	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
)

// Soft draws a soft body as the edges of its faces. A [Modeller] gets it whole.
func (s *Scene) Soft(b *soft.Body, c color.NRGBA) {
	form, pose := b.Form(), s.State.Bodies.Transform(b.Slot())
	if m, ok := s.Pen.(Modeller); ok {
		m.Soft(s.State.Bodies.Slots[b.Slot()].ID, b, pose, c)
		return
	}
	line := func(from, to int32) { s.Pen.Line(pose.Apply(form.Points[from]), pose.Apply(form.Points[to]), c) }
	for _, e := range form.Edges {
		if !form.Torn.Has(int(e.Faces[0])) || e.Faces[1] >= 0 && !form.Torn.Has(int(e.Faces[1])) {
			line(e.Ends[0], e.Ends[1])
		}
	}
	for i := 0; i < len(form.Faces) && form.Kind == softshape.Solid; i++ {
		ends := form.Faces[i].Ends
		for corner, from := range ends {
			// The face across the edge runs the other way.
			if to := ends[(corner+1)%3]; from < to {
				line(from, to)
			}
		}
	}
}

// Holds draws each vertex that is held, and a line to what holds it.
func (s *Scene) Holds() {
	bodies := &s.State.Bodies
	for _, b := range soft.Of(s.State).All {
		for i := 0; i < len(b.Holds) && s.seesBody(b.Slot()); i++ {
			h := b.Holds[i]
			if h.Body != 0 {
				h.Point = bodies.Transform(h.Body.Slot()).Apply(h.Point)
			}
			s.Pen.Point(h.Point, jointColour)
			s.Pen.Line(h.Point, bodies.Transform(b.Slot()).Apply(b.Form().Points[b.Model.ParticleOf[h.Vertex]]), jointColour)
		}
	}
}
