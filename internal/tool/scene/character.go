package scene

import (
	"cmp"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// character makes a body that has been read a character.
func (r *reader) character(v *value, b *body) {
	def := v.field("character")
	if !r.object(def, "a character", "maxSlope", "stepHeight", "strength") || r.err != nil {
		return
	}
	// To the component a zero means the default, so the file's zero becomes next to nothing.
	setting := func(name string, most float32) float32 {
		const least = 1e-6
		if def.field(name) == nil {
			return 0
		}
		return max(r.number(def.field(name), 0, 0, most), least)
	}
	b.character = &components.Character{
		MaxSlope: setting("maxSlope", character.MaxSlope), StepHeight: setting("stepHeight", character.MaxStepHeight),
		Strength: setting("strength", sim.MaxLoad), Mass: b.RigidBody.Mass,
	}
	switch {
	case !character.IsUprightCapsule((*solid.Shape)(b.shape)):
		r.refuse(v.field("shape"), "a character must be a capsule along Y")
	case b.RigidBody.Type == components.Static:
		r.refuse(v.field("type"), "a character cannot be static")
	case b.Collider.Sensor:
		r.refuse(v.field("sensor"), "a character cannot be a sensor")
	case v.field("density") != nil:
		mass, _ := b.shape.Mass()
		b.character.Mass = min(mass.Volume*b.material.Density, sim.MaxMass)
	}
	b.RigidBody.Type = components.Kinematic
}

// steering reads the fields of an action that are for a character.
func (r *reader) steering(v *value, a *action) {
	a.walk = optional(v.field("walk"), r.rate)
	a.jump = optional(v.field("jump"), func(v *value) float32 { return r.number(v, 0, 0, sim.MaxRate) })
	if field := cmp.Or(v.field("walk"), v.field("jump")); field != nil && r.file.bodies[a.body].character == nil {
		r.refuse(field, `only a character walks and jumps, and %v has no "character"`, v.field("body"))
	}
}

func (r *Run) spawnBody(def archipelago.Body, c *components.Character) (ecs.Entity, error) {
	p := r.physics
	if c == nil {
		return p.Spawn(def)
	}
	e, err := p.SpawnCharacter(def.Transform, def.Collider, *c)
	if err != nil {
		return e, err
	}
	return e, cmp.Or(p.SetRigidBody(e, def.RigidBody), p.SetVelocity(e, def.Velocity))
}

func (r *Run) steer(a *action, e ecs.Entity) (err error) {
	if a.walk != nil {
		err = r.physics.Walk(e, *a.walk)
	}
	if a.jump != nil {
		err = cmp.Or(err, r.physics.Jump(e, *a.jump))
	}
	return err
}
