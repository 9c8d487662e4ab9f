package systems_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

// ledge adds a one-way platform whose top is at y = 2.
func ledge(a *rig.Arena, kind components.BodyType, mesh bool) ecs.Entity {
	s := rig.Sure(shape.Transformed(rig.Sure(shape.Box(geom.V(20, 0.1, 20))), geom.Pose{Position: geom.V(0, -0.1, 0), Rotation: geom.Identity()}))
	if mesh {
		s = rig.Sure(shape.Mesh(shape.MeshDef{
			Vertices: []geom.Vec3{{X: -20, Z: -20}, {X: -20, Z: 20}, {X: 20, Z: 20}, {X: 20, Z: -20}}, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}, TwoSided: true,
		}))
	}
	b := rig.BodyAt(kind, rig.Sure(a.AddShape(s)), 0, 2, 0)
	b.Collider.Material = rig.Sure(a.AddMaterial(components.Material{Friction: 0.6, OneWay: geom.V(0, 3, 0)}))
	return rig.Sure(a.Spawn(b))
}

func TestAOneWayPlatformHoldsOnlyWhatLandsOnIt(t *testing.T) {
	for i := range 64 {
		a := rig.NewArena(t, ap.Config{})
		platform := ledge(a, []components.BodyType{components.Static, components.Kinematic}[i%2], i/2%2 == 1)
		// With 4.5 m/s it comes half way through, and with 6.6 just clears.
		speed := []float32{3, 4.5, 6, 6.6, 9, 12, 14, 40}[i/4%8]
		b := rig.BodyAt(components.Dynamic, []components.ShapeID{a.Cube, a.Ball}[i/32], 0, 0.5, 0)
		b.Velocity, b.RigidBody.CCD = rig.Heading(0.2, speed, 0), true
		e, what := rig.Sure(a.Spawn(b)), fmt.Sprintf("case %d", i)
		var highest float32
		for range int(speed*13) + 60 {
			a.Run(1)
			if highest = max(highest, a.Position(e).Y); a.Velocity(e).Linear.Y > 0.5 && len(a.Logged(ap.Begin)) > 0 {
				t.Fatalf("%s touches on the way up", what)
			}
		}
		a.Near(what+": the peak", highest, 0.5+speed*speed/2/9.81, 0.01+speed/400)
		if highest < 2.5 {
			a.Same(what+": falls back", a.Position(e).Y < 0, true)
			continue
		}
		a.Near(what+": the rest", a.Position(e).Y, 2.5, 0.01)
		a.Same(what+": touches", len(rig.Sure(a.AppendTouches(nil, platform))), 1)
	}
}

func TestASleeperInsideAOneWayPlatformWakesInPlace(t *testing.T) {
	a := rig.NewArena(t, ap.Config{})
	a.Floor()
	a.OK(a.Teleport(ledge(a, components.Static, false), rig.Placed(0, 0.3, 0)))
	crate := a.Crate(0, 0.5, 0)
	a.Settle()
	a.Crate(0, 1.6, 0)
	a.Run(60)
	a.NearVec("the crate", a.Position(crate), geom.V(0, 0.5, 0), 0.003)
}

func TestACharacterJumpsThroughAOneWayPlatform(t *testing.T) {
	for _, mesh := range []bool{false, true} {
		for speed, want := range map[float32]float32{5.5: 0.9, 7.5: 2.9} {
			a := rig.NewArena(t, ap.Config{})
			a.Floor()
			ledge(a, components.Static, mesh)
			capsule := components.Collider{Shape: rig.Sure(a.AddShape(rig.Sure(shape.Capsule(0.3, 0.6))))}
			e := rig.Sure(a.SpawnCharacter(rig.Placed(0, 0.92, 0), capsule, components.Character{Walk: geom.V(1, 0, 0)}))
			a.Run(10)
			a.OK(a.Jump(e, speed))
			a.Run(170)
			a.NearVec("the character", a.Position(e), geom.V(3, want, 0), 0.05)
		}
	}
}

// edited is a floor that asks for editing, under a row of crates.
type edited struct {
	*rig.Arena
	crates []ecs.Entity
	order  []ap.BodyID
}

func newEdited(a *rig.Arena) *edited {
	w := &edited{Arena: a}
	a.OK(a.SetCollider(a.Floor(), components.Collider{Shape: a.Slab, Material: rig.Sure(a.AddMaterial(components.Material{Friction: 0.6, Editable: true}))}))
	var ids []ap.BodyID
	for i, y := range []float32{0.5, 0.5, 0.5, 2.5, 30, 0.5} {
		w.crates = append(w.crates, a.Crate(float32(3*i), y, 0))
		ids = append(ids, rig.Sure(a.ID(w.crates[i])))
	}
	a.OK(errors.Join(a.SetLinearVelocity(w.crates[1], geom.V(0, 0, 2)), a.SetLinearVelocity(w.crates[4], geom.V(0, -100, 0))))
	a.OK(a.SetContactEditor(func(c *ap.ContactEdit) {
		w.order = append(w.order, c.B)
		switch c.B {
		case ids[0], ids[4]:
			c.Disable()
		case ids[1]:
			a.OK(c.SetFriction(0))
		case ids[2]:
			a.OK(c.SetSurfaceVelocity(geom.V(0, 0, -0.02)))
		case ids[3]:
			a.OK(c.SetRestitution(1))
		case ids[5]:
			a.Refused(c.SetFriction(float32(math.NaN())), "friction")
			a.Near("the friction", c.Friction(), 0.6, 1e-6)
		}
	}))
	return w
}

func TestEditsChangeTheirContactsAndAreReplayed(t *testing.T) {
	var orders []string
	rig.InlineAndThreaded(t, ap.Config{Workers: 3}, func(a *rig.Arena) {
		w := newEdited(a)
		var recording bytes.Buffer
		var moment ap.Snapshot
		a.OK(a.Record(&recording))
		a.Run(30)
		a.OK(a.Snapshot(&moment))
		a.Run(47)
		hash := rig.Sure(a.Hash())
		rig.Sure(a.Restore(&moment))
		a.Run(47)
		a.Same("the hash after a rollback", rig.Sure(a.Hash()), hash)
		a.Near("the disabled crate", a.Velocity(w.crates[0]).Linear.Y, -9.81*77/60, 0.01)
		a.Near("the slippery one", a.Velocity(w.crates[1]).Linear.Z, 2, 1e-3)
		a.Near("the carried one", a.Velocity(w.crates[2]).Linear.Z, -0.02, 1e-3)
		a.Near("the bouncy one", a.Position(w.crates[3]).Y, 2.5, 0.1)
		a.Same("the fast one is through", a.Position(w.crates[4]).Y < -90, true)
		a.Same("the last sleeps", a.Asleep(w.crates[5]), true)

		a.OK(a.SetContactEditor(nil))
		a.Run(60)
		a.Near("the slippery one, unedited,", a.Velocity(w.crates[1]).Linear.Z, 0, 1e-3)
		a.OK(a.StopRecording())
		report := rig.Sure(ap.Replay(context.Background(), &recording, ap.Config{}))
		a.Same("the replay", report, ap.ReplayReport{Steps: 184, Restores: 1, Hash: rig.Sure(a.Hash())})
		orders = append(orders, fmt.Sprint(w.order))
	})
	if orders[0] != orders[1] {
		t.Error("the order of the calls differs")
	}
}

func TestAWorldWithEditsIsSavedAndDoesNotAllocate(t *testing.T) {
	w, twin := newEdited(rig.NewArena(t, ap.Config{})), newEdited(rig.NewArena(t, ap.Config{}))
	w.Run(10)
	var file bytes.Buffer
	w.OK(w.Save(&file))
	rig.Sure(twin.Load(&file))
	w.Run(90)
	twin.Run(90)
	w.Same("the hash", rig.Sure(twin.Hash()), rig.Sure(w.Hash()))
	w.Same("allocations", testing.AllocsPerRun(10, func() { w.order = w.order[:0]; w.OK(w.Step()) }), 0.0)
}
