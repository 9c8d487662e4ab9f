package benchmarks

import (
	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
)

func churn() Scene {
	return Scene{
		Name: "churn", About: "pile in which, at every step, 50 bodies go, 50 come and 50 change between static and dynamic",
		Steps: 600, Bodies: 5000,
		Config: archipelago.Config{NoSleep: true},
	}.with(func(b *builder, bodies int) Script {
		c := turnover{heap: b.pour(bodies), types: make([]components.BodyType, bodies)}
		rate := (bodies + 199) / 200
		frozen := make([]int, rate)
		for i := range frozen {
			frozen[i] = c.freeze()
		}
		return Script{
			BeforeStep: func(int) error {
				for range 2 * rate {
					c.replace(c.random.below(bodies))
				}
				for i, thawed := range frozen {
					c.setType(thawed, components.Dynamic)
					frozen[i] = c.freeze()
				}
				return b.err
			},
			Check: c.check,
		}
	})
}

// turnover changes the bodies of a heap.
type turnover struct {
	*heap
	types []components.BodyType
}

// replace removes a body and spawns a new one in the hole, so that the pile stays a pile.
func (c *turnover) replace(i int) {
	body := c.kinds[i%len(c.kinds)]
	body.RigidBody.Type, body.Transform, body.Velocity = c.types[i], c.Transform(c.bodies[i]), c.Velocity(c.bodies[i])
	c.note(c.Remove(c.bodies[i]))
	c.bodies[i] = c.place(body, body.Transform.Position)
}

// freeze makes a dynamic body static, and returns its index.
func (c *turnover) freeze() int {
	i := c.random.below(len(c.bodies))
	for c.types[i] == components.Static {
		i = (i + 1) % len(c.bodies)
	}
	c.setType(i, components.Static)
	return i
}

func (c *turnover) setType(i int, to components.BodyType) {
	c.types[i] = to
	c.note(c.SetRigidBody(c.bodies[i], components.RigidBody{Type: to}))
}
