package watch

import (
	"cmp"
	"image/color"
	"math"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/tool/draw"
	"github.com/archipelago-physics/archipelago/shape"
)

// model is what a mesh is made from.
type model struct {
	shape *shape.Shape
	wheel bool
}

// meshIndex numbers models in the order in which they are first drawn.
type meshIndex struct {
	models  []model
	numbers map[model]int
	// cylinders are by radius and half height.
	cylinders map[[2]float32]*shape.Shape
}

func (m *meshIndex) number(of model) int {
	n, ok := m.numbers[of]
	if !ok {
		if m.numbers == nil {
			m.numbers = map[model]int{}
		}
		n = len(m.models)
		m.models, m.numbers[of] = append(m.models, of), n
	}
	return n
}

// cylinder returns nil for a size that no shape can have.
func (m *meshIndex) cylinder(radius, halfHeight float32) *shape.Shape {
	size := [2]float32{radius, halfHeight}
	s, ok := m.cylinders[size]
	if !ok {
		if m.cylinders == nil {
			m.cylinders = map[[2]float32]*shape.Shape{}
		}
		s, _ = shape.Cylinder(radius, halfHeight)
		m.cylinders[size] = s
	}
	return s
}

var (
	_ draw.Modeller = (*layer)(nil)

	hubColour = color.NRGBA{R: 232, G: 232, B: 232, A: 255}
	yAxis     = geom.V(0, 1, 0)
	yToAxle   = geom.Between(yAxis, geom.V(1, 0, 0))
)

func (l *layer) Wheel(vehicle body.ID, at geom.Pose, radius, width float32) {
	id := archipelago.BodyID(vehicle)
	if n := len(l.vehicles); n == 0 || l.vehicles[n-1] != id {
		l.vehicles = append(l.vehicles, id)
	}
	if s := l.meshes.cylinder(radius, cmp.Or(width, radius/2)/2); s != nil {
		l.part(id, model{s, true}, at.Mul(geom.Pose{Rotation: yToAxle}), hubColour)
	}
}

func (l *layer) Surface(middle, normal geom.Vec3, radius float32, c color.NRGBA) {
	radius = powerAbove(radius) // so that few meshes are made
	if s := l.meshes.cylinder(radius, radius/256); s != nil {
		l.part(0, model{shape: s}, geom.Pose{Position: middle, Rotation: geom.Between(yAxis, normal)}, c)
	}
}

// powerAbove returns the least power of two that is greater than x.
func powerAbove(x float32) float32 {
	_, exponent := math.Frexp(float64(x))
	return float32(math.Ldexp(1, exponent))
}
