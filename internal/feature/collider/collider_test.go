package collider_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

type def = components.Collider

func attach(a *rig.Arena, to ecs.Entity, x, y, z float32, c def) ecs.Entity {
	return rig.Sure(a.AttachCollider(components.AttachedCollider{Body: to, Offset: rig.Placed(x, y, z), Collider: c}))
}

func box(a *rig.Arena, x, y, z float32) components.ShapeID {
	return rig.Sure(a.AddShape(rig.Sure(shape.Box(geom.V(x, y, z)))))
}

// met lists the collider of one body in each logged event of a kind.
func met(a *rig.Arena, kind ap.EventKind, e ecs.Entity) (colliders []ecs.Entity) {
	for _, event := range a.Logged(kind) {
		if event.A == e {
			colliders = append(colliders, event.ColliderA)
		} else if event.B == e {
			colliders = append(colliders, event.ColliderB)
		}
	}
	return colliders
}

func wantMet(a *rig.Arena, kind ap.EventKind, e ecs.Entity, want ...ecs.Entity) {
	if a.T.Helper(); !slices.Equal(met(a, kind, e), want) {
		a.T.Errorf("the %v events name %v, want %v", kind, met(a, kind, e), want)
	}
}

func TestMassFollowsTheSolidColliders(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{NoGravity: true}, func(a *rig.Arena) {
		e := a.Crate(0, 0, 0)
		a.OK(a.SetAngularVelocity(e, geom.V(0, 0, 0.01)))
		head := attach(a, e, 2, 0, 0, def{Shape: a.Cube, Material: rig.Sure(a.AddMaterial(components.Material{Density: 3000}))})
		attach(a, e, 0, 9, 0, def{Shape: a.Ball, Sensor: true})
		m := rig.Sure(a.MassProperties(e))
		a.Near("mass", m.Mass, 4000, 0.01)
		a.NearVec("centre", m.Center, geom.V(1.5, 0, 0), 1e-6)
		a.NearVec("inertia", m.Axes.Rotate(m.Inertia).Abs(), geom.V(0, 3000, 3000).Add(geom.V(1, 1, 1).Scale(4000.0/6)), 0.01)
		a.NearVec("the new centre's velocity", a.Velocity(e).Linear, geom.V(0, 0.015, 0), 1e-6)

		a.OK(errors.Join(a.SetVelocity(e, components.Velocity{}), a.AddImpulseAt(e, geom.V(0, 0, 4000), geom.V(1.5, 0, 0))))
		a.Run(1)
		a.NearVec("velocity", a.Velocity(e).Linear, geom.V(0, 0, 1), 1e-4)
		a.NearVec("spin", a.Velocity(e).Angular, geom.Vec3{}, 1e-4)

		a.OK(a.SetCollider(e, def{Shape: a.Cube, Sensor: true}))
		a.NearVec("the centre when its own collider only senses", rig.Sure(a.MassProperties(e)).Center, geom.V(2, 0, 0), 1e-6)
		a.OK(a.Remove(head))
		a.OK(a.AddImpulse(e, geom.V(1000, 0, 0)))
		a.Run(1)
		a.NearVec("the velocity of a body of sensors", a.Velocity(e).Linear, geom.V(1, 0, 1), 1e-3)
	})
}

func TestEventsTouchesAndHitsNameTheCollider(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		floor, e := a.Floor(), a.Crate(0, 2, 0)
		slab := box(a, 1, 0.25, 1)
		foot, ghost := attach(a, e, 0, -1, 0, def{Shape: slab}), attach(a, e, 0, -2, 0, def{Shape: a.Ball, Ignore: 1})
		a.Same("a ray's collider, before any step", a.Below(0.9, 0).Collider, foot)
		a.Settle()
		a.Near("height", a.Position(e).Y, 1.25, 0.005)
		wantMet(a, ap.Begin, e, foot)
		wantMet(a, ap.Hit, e, foot)
		wantMet(a, ap.Begin, floor, ecs.Entity{})
		touches := rig.Sure(a.AppendTouches(nil, e))
		a.Same("touches", len(touches), 1)
		a.Same("the touch's collider", touches[0].ColliderA, rig.Sure(a.ColliderID(foot)))

		hits := rig.Sure(a.RaycastAll(nil, ap.Ray{Origin: geom.V(0, 9, 0), Direction: geom.V(0, -1, 0), Length: 20}, ap.Filter{SkipStatic: true}))
		a.Same("hits", len(hits), 3)
		for i, want := range []ecs.Entity{{}, foot, ghost} {
			a.Same("a hit's body and collider", [2]ecs.Entity{hits[i].Entity, hits[i].Collider}, [2]ecs.Entity{e, want})
		}

		a.OK(a.Remove(foot))
		a.Run(90)
		wantMet(a, ap.End, e, foot)
		a.Near("the height without the foot", a.Position(e).Y, 0.5, 0.005)
		a.OK(a.Remove(e))
		a.Run(1)
		a.Same("the body's removal leaves its collider", a.World.Alive(ghost), false)
	})
}

func TestEachSensorReportsForItself(t *testing.T) {
	for _, speed := range []float32{5, 400} {
		for _, kind := range []components.BodyType{components.Static, components.Kinematic, components.Dynamic} {
			a := rig.NewArena(t, ap.Config{NoGravity: true})
			gate := rig.Sure(a.Spawn(rig.BodyAt(kind, a.Cube, 0, 0, 0)))
			first, second := attach(a, gate, 0, 3, 0, def{Shape: a.Cube, Sensor: true}), attach(a, gate, 9, 3, 0, def{Shape: a.Cube, Sensor: true})
			ball := rig.Sure(a.Spawn(rig.BodyAt(components.Dynamic, a.Ball, -3, 3, 0)))
			a.OK(a.SetLinearVelocity(ball, geom.V(speed, 0, 0)))
			a.Run(180)
			wantMet(a, ap.Enter, gate, first, second)
			wantMet(a, ap.Exit, gate, first, second)
			a.WantEvents(ap.Begin, 0)
		}
	}
}

func TestASpinningArmFindsWhatItSweepsInto(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoGravity: true})
	hub := rig.Sure(a.Spawn(rig.BodyAt(components.Kinematic, a.Ball, 0, 0, 0)))
	// The others keep the body's bounds as they are while it turns.
	attach(a, hub, 0, 9, 0, def{Shape: box(a, 20, 0.1, 20)})
	fist := attach(a, hub, 5, 0, 0, def{Shape: a.Cube})
	crate := a.Crate(0, 0, -5)
	a.OK(a.SetAngularVelocity(hub, geom.V(0, 1, 0)))
	a.Run(120)
	a.Same("only the fist strikes", slices.Equal(slices.Compact(met(a, ap.Begin, hub)), []ecs.Entity{fist}), true)
	a.Same("the crate was struck away", a.Position(crate).X < -1, true)
}

func TestNothingTunnelsThroughAnAttachedCollider(t *testing.T) {
	for _, kind := range []components.BodyType{components.Static, components.Kinematic, components.Dynamic} {
		a := rig.NewArena(t, ap.Config{NoGravity: true})
		post := rig.Sure(a.Spawn(rig.BodyAt(kind, a.Cube, 10, -30, 0)))
		attach(a, post, 0, 30, 0, def{Shape: box(a, 0.01, 20, 20), Layer: 2, Material: rig.Sure(a.AddMaterial(components.Material{Density: 1e9}))})
		shoot := func(z float32, own def, attached ...def) ecs.Entity {
			e := rig.Sure(a.Spawn(ap.Body{Transform: rig.Placed(0, 0, z), RigidBody: components.RigidBody{CCD: true}, Collider: own}))
			for _, c := range attached {
				attach(a, e, 1, 0, 0, c)
			}
			a.OK(a.SetLinearVelocity(e, geom.V(300, 0, 0)))
			return e
		}
		solid, ghost := def{Shape: a.Ball}, def{Shape: a.Ball, Ignore: 2}
		plain, tipped, blunt, passing := shoot(0, solid), shoot(3, ghost, solid), shoot(6, solid, ghost), shoot(9, ghost, ghost)
		a.Run(10)
		a.Near("the plain ball", a.Position(plain).X, 9.49, 0.1)
		a.Near("the one that its tip stops", a.Position(tipped).X, 8.49, 0.1)
		a.Near("the one whose tip passes", a.Position(blunt).X, 9.49, 0.1)
		a.Near("the one that passes", a.Position(passing).X, 50, 0.1)
	}
}

func TestAMeshIsAttachedToALevelAndIdlesOnADynamicBody(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	deck := rig.Sure(a.AddShape(rig.Sure(shape.Heightfield(shape.HeightfieldDef{Heights: [][]float32{{0, 0}, {0, 0}}, CellX: 4, CellZ: 4}))))
	a.Floor()
	level := rig.Sure(a.Spawn(rig.BodyAt(components.Static, a.Cube, 0, 0.5, 0)))
	a.OK(a.SetMassDistribution(level, components.MassDistribution{Center: geom.V(0, 0.2, 0)}))
	attach(a, level, 3, 2, -2, def{Shape: deck})
	crate := a.Crate(5, 4, 0)
	walker := rig.Sure(a.SpawnCharacter(rig.Placed(6.5, 4, 1), def{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}, components.Character{}))
	a.Run(90)
	a.Near("the crate on the deck", a.Position(crate).Y, 3, 0.005)
	a.Near("the character on the deck", a.Position(walker).Y, 3.4, 0.05)
	a.OK(a.SetRigidBody(level, components.RigidBody{}))
	a.Run(120)
	a.Near("the crate on the floor", a.Position(crate).Y, 0.5, 0.005)
	_, err := a.AttachCollider(components.AttachedCollider{Body: level, Collider: def{Shape: deck}})
	a.Refused(err, "dynamic body cannot have")
}

func TestACharacterCarriesASensor(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	a.Floor()
	a.Crate(6, 0.5, 3)
	walker := rig.Sure(a.SpawnCharacter(rig.Placed(0, 0.92, 0), def{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}, components.Character{Walk: geom.V(4, 0, 0)}))
	feeler := attach(a, walker, 0, 0, 3, def{Shape: a.Ball, Sensor: true})
	a.Run(180)
	wantMet(a, ap.Enter, walker, feeler)
	wantMet(a, ap.Exit, walker, feeler)
	a.Near("the walk", a.Position(walker).X, 12, 0.1)
}

func TestAllSolidCollidersFloat(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	pool := rig.Sure(a.Spawn(ap.Body{Transform: rig.Placed(0, -5, 0), RigidBody: components.RigidBody{Type: components.Static}, Collider: def{Shape: box(a, 20, 5, 20), Sensor: true}}))
	a.OK(a.SetFluid(pool, components.Fluid{Density: 1000, Drag: 3}))
	raft := rig.Sure(a.Spawn(ap.Body{RigidBody: components.RigidBody{Mass: 1000}, Collider: def{Shape: a.Cube}}))
	attach(a, raft, 2, 0, 0, def{Shape: a.Cube})
	attach(a, raft, 0, 0, 2, def{Shape: a.Cube})
	attach(a, raft, 2, 0, 2, def{Shape: a.Cube})
	attach(a, raft, 0, -3, 0, def{Shape: a.Cube, Sensor: true})
	a.Run(900)
	a.Near("height", a.Position(raft).Y, 0.25, 0.02)
}

func TestTheScanFindsCollidersAndRefusesBadOnes(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoGravity: true})
	owner, other := a.Crate(0, 0, 0), a.Crate(0, 0, 9)
	e := a.World.NewEntity(ecs.ComponentID[components.AttachedCollider](a.World))
	good := components.AttachedCollider{Body: owner, Offset: rig.Placed(3, 0, 0), Collider: def{Shape: a.Cube}}
	*rig.ComponentOf[components.AttachedCollider](a, e) = good
	a.Run(1)
	a.Same("the collider under a ray", a.Below(3, 0).Collider, e)
	for word, spoil := range map[string]func(*components.AttachedCollider){
		"Offset.Position":   func(c *components.AttachedCollider) { c.Offset.Position.X = rig.NotANumber },
		"Offset.Rotation":   func(c *components.AttachedCollider) { c.Offset.Rotation.X = rig.Endless },
		"cannot stand":      func(c *components.AttachedCollider) { c.Shape, c.Offset.Position.X = a.Slab, 1e7 },
		"Collider.Shape":    func(c *components.AttachedCollider) { c.Shape = 0 },
		"Collider.Material": func(c *components.AttachedCollider) { c.Material = 99 },
		"cannot be changed": func(c *components.AttachedCollider) { c.Body = other },
	} {
		spoil(rig.ComponentOf[components.AttachedCollider](a, e))
		a.Refused(a.Step(), word)
		a.Same("the component after "+word, *rig.ComponentOf[components.AttachedCollider](a, e), good)
	}
	_, err := a.AttachCollider(components.AttachedCollider{Collider: good.Collider})
	a.Same("ErrNoBody", errors.Is(err, ap.ErrNoBody), true)
	_, err = a.ColliderID(owner)
	a.Same("ErrNoCollider", errors.Is(err, ap.ErrNoCollider), true)

	for range 254 {
		attach(a, owner, 0, 0, 0, def{Shape: a.Ball, Sensor: true})
	}
	_, err = a.AttachCollider(good)
	a.Refused(err, "at most 255")
	late := rig.Sure(a.Commands(0).AttachCollider(rig.Sure(a.ID(owner)), good.Offset, good.Collider))
	a.Run(1)
	a.Same("one too many is gone", errors.Is(a.Commands(0).DetachCollider(late), ap.ErrNoCollider), true)
}

func TestCollidersLast(t *testing.T) {
	rig.Story{
		Steps: 70,
		Build: func(a *rig.Arena) (bodies []ap.BodyID) {
			attach(a, a.Floor(), 0, 1, 0, def{Shape: box(a, 3, 0.5, 3), Sensor: true})
			for _, i := range []float32{0, 1, 2, 3} {
				e := a.Crate(0.3*i, 0.6+1.3*i, 0)
				attach(a, e, 1, 0, 0.2*i, def{Shape: a.Ball})
				attach(a, e, -1, 0, 0, def{Shape: a.Cube, Sensor: i == 2})
				bodies = append(bodies, rig.Sure(a.ID(e)))
			}
			rig.Sure(a.Join(a.Of(bodies[2]), a.Of(bodies[3]), geom.V(1, 3.9, 0), geom.V(0, 0, 1), components.JointDef{Type: components.Ball}))
			return bodies
		},
		Act: func(a *rig.Arena, bodies []ap.BodyID, step int) {
			switch step {
			case 30:
				rig.Sure(a.Commands(1).AttachCollider(bodies[0], rig.Placed(0, 0, -1), def{Shape: a.Ball}))
				attach(a, a.Of(bodies[1]), 0, 0, -1, def{Shape: a.Cube})
				a.OK(a.Remove(collidersOf(a, bodies[2])[0]))
				a.OK(a.Remove(a.Of(bodies[3])))
			case 40:
				a.OK(a.SetAttachedCollider(collidersOf(a, bodies[0])[0], rig.Placed(1.2, 0, 0), def{Shape: a.Cube}))
				a.OK(a.ShiftOrigin(geom.V(1, 0, 0)))
			case 50:
				a.OK(a.Commands(1).Remove(bodies[1]))
			}
		},
		Read: func(a *rig.Arena, bodies []ap.BodyID) any {
			return [...]int{len(collidersOf(a, bodies[0])), len(collidersOf(a, bodies[1])), len(collidersOf(a, bodies[2]))}
		},
	}.Check(t, 30)
}

// collidersOf returns a body's, by their IDs' slots.
func collidersOf(a *rig.Arena, id ap.BodyID) (all []ecs.Entity) {
	component := ecs.ComponentID[components.AttachedCollider](a.World)
	for query := a.World.Query(ecs.All(component)); query.Next(); {
		if (*components.AttachedCollider)(query.Get(component)).Body == a.Of(id) {
			all = append(all, query.Entity())
		}
	}
	slices.SortFunc(all, func(x, y ecs.Entity) int { return int(int32(rig.Sure(a.ColliderID(x)) - rig.Sure(a.ColliderID(y)))) })
	return all
}

func TestCollidersDoNotAllocateWhenWarm(t *testing.T) {
	a := rig.NewArena(t, ap.Config{NoSleep: true})
	a.Floor()
	e := a.Crate(0, 0.5, 0)
	attach(a, e, 1, 0, 0, def{Shape: a.Cube})
	attach(a, e, 0, 1, 0, def{Shape: a.Ball, Sensor: true})
	var snapshot ap.Snapshot
	a.WantNoAllocation(func() {
		a.OK(a.SetLinearVelocity(e, geom.V(30, 0, 0)))
		a.OK(a.Snapshot(&snapshot))
		rig.Sure(a.Restore(&snapshot))
		a.Below(0, 0)
	})
}
