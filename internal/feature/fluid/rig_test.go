package fluid_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

const g = 9.81

func water(drag float32) components.Fluid { return components.Fluid{Density: 1000, Drag: drag} }

func box(x, y, z float32) *shape.Shape { return rig.Sure(shape.Box(geom.V(x, y, z))) }

func ball(radius float32) *shape.Shape { return rig.Sure(shape.Sphere(radius)) }

func fill(a *rig.Arena, s *shape.Shape, at components.Transform, f components.Fluid) ecs.Entity {
	e := rig.Sure(a.Spawn(ap.Body{
		Transform: at, RigidBody: components.RigidBody{Type: components.Static},
		Collider: components.Collider{Shape: rig.Sure(a.AddShape(s)), Sensor: true},
	}))
	a.OK(a.SetFluid(e, f))
	return e
}

// newSea has its surface at y = 0, and is 200 m deep.
func newSea(t *testing.T, config ap.Config, f components.Fluid) (*rig.Arena, ecs.Entity) {
	a := rig.NewArena(t, config)
	return a, fill(a, box(500, 100, 500), rig.Placed(0, -100, 0), f)
}

func drop(a *rig.Arena, s *shape.Shape, density float32, at components.Transform) ecs.Entity {
	material := components.DefaultMaterial()
	material.Density = density
	return rig.Sure(a.Spawn(ap.Body{
		Transform: at, Collider: components.Collider{Shape: rig.Sure(a.AddShape(s)), Material: rig.Sure(a.AddMaterial(material))},
	}))
}

func tilted(x, y, angle float32) components.Transform {
	return components.Transform{Position: geom.V(x, y, 0), Rotation: geom.AxisAngle(geom.V(0, 0, 1), angle)}
}

// rest steps until every body sleeps.
func rest(a *rig.Arena) {
	a.T.Helper()
	for range 60 * 60 {
		if a.OK(a.Step()); a.Stats().Awake == 0 {
			return
		}
	}
	a.T.Fatalf("%d bodies are awake after a minute", a.Stats().Awake)
}

// swing follows a value for some seconds. It returns its period, and its greatest size in the last third.
func swing(a *rig.Arena, seconds float32, value func() float32) (period, size float32) {
	var rises []float32
	h := float32(a.StepTime().Seconds())
	for now, last := float32(0), value(); now < seconds; now += h {
		a.OK(a.Step())
		next := value()
		if last < 0 && next >= 0 {
			rises = append(rises, now+h*last/(last-next))
		}
		if last = next; now > seconds*2/3 {
			size = max(size, geom.Abs(next))
		}
	}
	if len(rises) < 2 {
		a.T.Fatal("it does not swing")
	}
	return (rises[len(rises)-1] - rises[0]) / float32(len(rises)-1), size
}
