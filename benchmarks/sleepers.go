package benchmarks

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func sleepers() Scene {
	const stack, spacing, speed = 5, 2.5, 2
	return Scene{
		Name: "sleepers", About: "100,000 boxes asleep in stacks of five, and a ball that rolls between the rows",
		Steps: 600, Bodies: 100_000,
	}.with(func(b *builder, bodies int) Script {
		side := root((bodies+stack-1)/stack, 2)
		width := float32(spacing * float32(side))
		b.floor(width+10, 0)
		box := b.box(0.5, 0.5, 0.5)
		boxes := make([]ecs.Entity, bodies)
		for i := range boxes {
			boxes[i] = b.place(box, lattice(geom.V(0, 0.5, 0), geom.V(spacing, 1, spacing), i/stack%side, i%stack, i/stack/side))
		}
		b.stepUntilAsleep()

		rolling := func(speed float32) components.Velocity {
			return components.Velocity{Linear: geom.V(speed, 0, 0), Angular: geom.V(0, 0, -2*speed)}
		}
		sphere := b.body(shape.Sphere(0.5))
		sphere.Velocity = rolling(speed)
		ball := b.place(sphere, geom.V(0, 0.5, spacing/2))
		return Script{
			BeforeStep: func(int) error {
				switch x := b.position(ball).X; {
				case x > width:
					return b.SetVelocity(ball, rolling(-speed))
				case x < 0:
					return b.SetVelocity(ball, rolling(speed))
				}
				return nil
			},
			Check: func() (string, error) {
				asleep, v := b.asleep(boxes), b.Velocity(ball).Linear.Length()
				return b.verdict(asleep == bodies && geom.Abs(v-speed) < 0.1, "every box asleep, and the ball at 2 ± 0.1 m/s",
					"%d of %d boxes asleep, the ball at %.2f m/s", asleep, bodies, v)
			},
		}
	})
}

func (b *builder) stepUntilAsleep() {
	const patience = 300
	for range patience {
		if b.note(b.Step()); b.err != nil || b.Stats().Awake == 0 {
			return
		}
	}
	b.note(fmt.Errorf("%d bodies are still awake after %d steps", b.Stats().Awake, patience))
}

func (b *builder) asleep(bodies []ecs.Entity) (n int) {
	for _, e := range bodies {
		if b.Asleep(e) {
			n++
		}
	}
	return n
}
