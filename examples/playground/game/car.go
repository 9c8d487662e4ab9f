package game

import (
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// WheelRadius is in metres.
const WheelRadius = 0.42

var parked = components.Controls{Brake: 1, Handbrake: 1}

func (b *builder) car() {
	const mass = 900
	part := func(at, half geom.Vec3) shape.Child {
		box, err := shape.Box(half)
		b.check(err)
		return shape.Child{Shape: box, Position: at}
	}
	// Wheels are no colliders, so the bumper is wide and low enough to keep crates from under them.
	chassis := b.collider(shape.Compound([]shape.Child{
		part(geom.Vec3{}, geom.V(0.85, 0.28, 1.7)),
		part(geom.V(0, -0.22, 1.66), geom.V(1.12, 0.26, 0.06)),
		part(geom.V(0, 0.75, -0.35), geom.V(0.6, 0.48, 0.5)),
	}))
	b.Car = b.thing(Car, geom.V(5, 0.75, 43), components.RigidBody{Mass: mass}, chassis)
	def := components.Car(geom.V(0.95, -0.45, 1.15), WheelRadius, mass)
	def.Engine.Torque *= 1.5
	for i := range def.Wheels {
		def.Wheels[i].Drive = 0.25
	}
	b.check(b.Physics.SetMassDistribution(b.Car, components.MassDistribution{Center: geom.V(0, -0.3, 0)})) // hard to roll
	b.check(b.Physics.SetVehicle(b.Car, def))
	b.check(b.Physics.Drive(b.Car, parked))
}

// NearCar reports whether the player could get in.
func (g *Game) NearCar() bool { return g.distanceTo(g.Car) < 2.8 }

func (g *Game) drive(in Input) error {
	if in.Use {
		return g.getOut()
	}
	state, _ := g.Physics.Vehicle(g.Car)
	if car := g.Physics.Transform(g.Car); car.Rotation.Rotate(up).Y < 0.3 && g.Physics.Velocity(g.Car).Linear.Length() < 0.2 {
		return g.place(g.Car, components.Transform{Position: car.Position.Add(up), Rotation: geom.AxisAngle(up, g.Heading())}) // back on its wheels
	}
	// Keys give full lock at once, so there is less of it at speed.
	controls := components.Controls{Throttle: in.Throttle, Steer: in.Steer / (1 + geom.Abs(state.Speed)/20)}
	if in.Handbrake {
		controls.Handbrake = 1
	}
	return g.Physics.Drive(g.Car, controls)
}

func (g *Game) getIn() error {
	character := g.Player.Entity
	g.Player.Entity, g.Player.Driving, g.Player.Walk = ecs.Entity{}, true, geom.Vec3{}
	return g.Physics.Remove(character)
}

// getOut tries both doors and then the roof. If none has room, the player stays in.
func (g *Game) getOut() error {
	car, heading, capsule := g.Physics.Transform(g.Car), g.Heading(), g.Physics.Shape(g.Player.collider.Shape)
	for _, door := range []geom.Vec3{{X: 1.7, Y: 0.6}, {X: -1.7, Y: 0.6}, {Y: 1.8}} {
		at := car.Position.Add(geom.AxisAngle(up, heading).Rotate(door))
		blocked, err := g.Physics.Overlap(nil, capsule, components.Transform{Position: at}, archipelago.Filter{})
		if err != nil {
			return err
		}
		// A mesh has no inside to overlap, so the way there must be clear too.
		if way := at.Sub(car.Position); len(blocked) == 0 && g.Sight(car.Position, way, way.Length()) == way.Length() {
			return errors.Join(g.Physics.Drive(g.Car, parked), g.appear(at, heading))
		}
	}
	return nil
}
