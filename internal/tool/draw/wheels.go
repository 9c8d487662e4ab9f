package draw

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
)

// Wheels draws the rims of every wheel, with a spoke that shows its spin. A [Modeller] gets it whole.
func (s *Scene) Wheels() {
	for _, v := range vehicle.Of(s.State).All {
		if !s.seesBody(v.Body()) {
			continue
		}
		frame := s.State.Bodies.Transform(v.Body())
		for i := range v.Wheels {
			def := &v.Model.Wheels[i]
			at := frame.Mul(v.Wheels[i].Local(def))
			if m, ok := s.Pen.(Modeller); ok {
				m.Wheel(s.State.Bodies.Slots[v.Body()].ID, at, def.Radius, def.Width)
			} else if s.rim(at, def.Radius, def.Width/2); def.Width > 0 {
				s.rim(at, def.Radius, -def.Width/2)
			}
		}
	}
}

func (s *Scene) rim(at geom.Pose, radius, offset float32) {
	last := at.Apply(geom.V(offset, 0, 0))
	for i := range segments + 1 {
		sin, cos := geom.SinCos(2 * math.Pi * float32(i) / segments)
		next := at.Apply(geom.V(offset, radius*cos, radius*sin))
		s.Pen.Line(last, next, wheelColour)
		last = next
	}
}
