package systems

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

func TestOvalsGainNothingAsTheyRock(t *testing.T) {
	const size = 0.1
	sure := func(s *solid.Shape, err error) *solid.Shape {
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	for _, round := range []*solid.Shape{
		sure(solid.NewSphere(1)), sure(solid.NewCapsule(1, 1)), sure(solid.NewCylinder(1, 1.5)),
		sure(solid.NewTaperedCapsule(1, 0.5, 1)), sure(solid.NewCone(0.7, 1)),
	} {
		for seed := range uint64(12) {
			random, r := rand.New(rand.NewPCG(seed, 19)), newYard(t, components.Material{Friction: 0.5}, false)
			oval := sure(solid.NewScaled(round, geom.V(1, 0.3+0.5*random.Float32(), 0.5+0.45*random.Float32()).Scale(size)))
			if seed%2 == 1 {
				oval = sure(solid.NewCompound([]solid.Child{{Shape: oval}, {Shape: sure(solid.NewSphere(size / 10))}}))
			}
			def := r.body(oval, nil)
			def.Transform.Rotation = anyRotation(random)
			r.place(def, geom.V(0, 2.1*size, 0))
			for range 120 {
				r.step()
			}
			lowest, gain := math.Inf(1), 0.0
			for range 900 {
				r.step()
				lowest = min(lowest, r.energy())
				gain = max(gain, r.energy()-lowest)
			}
			if lift := gain * float64(r.Bodies.Of[body.Awake].Mass[0].InverseMass.X) / 9.81; !(lift < size/200) {
				t.Errorf("kind %v, seed %d: it has gained enough to rise by %.1f mm", round.Kind(), seed, 1000*lift)
			}
		}
	}
}
