package mass_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func TestBlastFallsOffFromItsCentre(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{NoGravity: true}, func(a *rig.Arena) {
		ball := func(x, y, z, mass float32) ecs.Entity {
			return weighted(a, a.Ball, rig.Placed(x, y, z), mass, distribution{})
		}
		near, far, beyond, light := ball(2.5, 0, 0, 10), ball(0, 0, -8.5, 10), ball(8, 8, 0, 10), ball(0, -5.5, 0, 0.01)
		holder, ignored, hidden := ball(0, 0.2, 0, 10), ball(0, 0, 4, 10), ball(-6, 0, 0, 10)
		crate := weighted(a, a.Cube, rig.Placed(0.25, 5.5, 0), 6, distribution{})
		a.OK(a.SetCollider(ignored, components.Collider{Shape: a.Ball, Layer: 2}))
		rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, -3, 0, 0)))
		a.Settle()
		a.OK(a.AddBlast(ap.Blast{Radius: 10, Impulse: 10, MaxSpeed: 4, Ignore: 2, Shielded: true}))
		a.Run(1)
		for e, want := range map[ecs.Entity]geom.Vec3{near: {X: 0.8}, far: {Z: -0.2}, light: {Y: -2}, holder: {Y: 1}, crate: {Y: 5.0 / 6}} {
			a.NearVec("velocity", a.Velocity(e).Linear, want, 1e-4)
		}
		a.NearVec("the spin of a crate that was struck off centre", a.Velocity(crate).Angular, geom.V(0, 0, -0.25*5), 1e-3)
		for _, e := range []ecs.Entity{beyond, ignored, hidden} {
			a.Same("a spared body sleeps", a.Asleep(e), true)
		}

		fresh := ball(-5.5, 3, 0, 10)
		a.OK(a.Commands(0).AddBlast(ap.Blast{Center: geom.V(-5.5, 0, 0), Radius: 5, Impulse: -10}))
		a.Run(1)
		a.NearVec("a new body that is pulled", a.Velocity(fresh).Linear, geom.V(0, -0.5, 0), 1e-4)
	})
}

func TestBadBlastsAreRefused(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	for word, bad := range map[string]ap.Blast{
		"Blast.Center": {Center: geom.V(0, rig.Endless, 0), Radius: 1}, "Blast.Radius": {Impulse: 1},
		"Blast.Impulse": {Radius: 1, Impulse: rig.NotANumber}, "Blast.MaxSpeed": {Radius: 1, MaxSpeed: -1},
	} {
		a.Refused(a.AddBlast(bad), word)
		a.Refused(a.Commands(0).AddBlast(bad), word)
	}
}
