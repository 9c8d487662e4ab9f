package ragdoll

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newPhysics(t *testing.T, config archipelago.Config) (*ecs.World, *archipelago.Physics) {
	world := ecs.NewWorld()
	config.Workers = 1
	p := must(archipelago.New(&world, config))
	t.Cleanup(func() { _ = p.Close() })
	return &world, p
}

func step(t *testing.T, p *archipelago.Physics, steps int) {
	t.Helper()
	for range steps {
		if err := p.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func randomPose(seed uint64, bend float32) (pose Pose) {
	r := rand.New(rand.NewPCG(seed, 1))
	vector := func() geom.Vec3 { return geom.V(r.Float32(), r.Float32(), r.Float32()).Sub(geom.V(0.5, 0.5, 0.5)) }
	pose.Velocity = vector().Scale(6)
	for part := range Parts {
		pose.Bends[part] = geom.AxisAngle(vector(), bend*r.Float32())
	}
	pose.Bends[Pelvis] = geom.AxisAngle(vector(), math.Pi*r.Float32())
	return pose
}

// checkJoints fails if a joint has come apart by more than gap, or is past a limit by more than angle.
func checkJoints(t *testing.T, b *Builder, r Ragdoll, gap, angle float32) {
	t.Helper()
	for part := Chest; part < Parts; part++ {
		j := &b.rig.bones[part].Joint
		onParent := geom.Pose(b.rig.physics.Transform(r.Bodies[b.rig.bones[part].Parent])).Mul(geom.Pose(j.FrameA))
		bent := onParent.Relative(geom.Pose(b.rig.physics.Transform(r.Bodies[part])).Mul(geom.Pose(j.FrameB)))
		axis := bent.Rotation.Rotate(geom.V(1, 0, 0))
		swing := geom.Atan2(geom.V(0, axis.Y, axis.Z).Length(), axis.X)
		twist := geom.Quat{X: bent.Rotation.X, W: bent.Rotation.W}.Normalize().RotationVector().X
		if bent.Position.Length() > gap || max(swing-j.Swing.Max, twist-j.Limit.Max, j.Limit.Min-twist) > angle {
			t.Errorf("%v: gap %v m, swing %v of %v, twist %v of %v", part, bent.Position.Length(), swing, j.Swing.Max, twist, j.Limit)
		}
	}
}

func TestStandsWithItsHeightAndMass(t *testing.T) {
	for _, def := range []Def{{Height: 1.8, Mass: 75}, {Height: 0.5, Mass: 2}, {Height: 12, Mass: 9000}} {
		_, p := newPhysics(t, archipelago.Config{NoGravity: true})
		b := must(NewBuilder(p, def))
		r := must(b.Spawn(Pose{}))
		step(t, p, 10)
		var bounds geom.AABB
		var mass float32
		for part, e := range r.Bodies {
			at := p.Transform(e)
			bounds = bounds.Union(p.Shape(b.rig.bones[part].Collider.Shape).Bounds(geom.Pose(at)))
			mass += b.rig.bones[part].RigidBody.Mass
			if moved := at.Position.Sub(b.rig.bones[part].atRest().Position).Length(); moved > 1e-4*def.Height {
				t.Errorf("%+v: %v is %v m from where it stands", def, Part(part), moved)
			}
		}
		if geom.Abs(bounds.Max.Y/def.Height-1) > 1e-3 || bounds.Min.Y < -1e-3 || geom.Abs(mass/def.Mass-1) > 1e-3 {
			t.Errorf("%+v: stands from %v to %v m, and has %v kg", def, bounds.Min.Y, bounds.Max.Y, mass)
		}
	}
}

func TestBendsAreCutToTheLimits(t *testing.T) {
	_, p := newPhysics(t, archipelago.Config{})
	b := must(NewBuilder(p, Def{}))
	for seed := range uint64(50) {
		checkJoints(t, b, must(b.Spawn(randomPose(seed, math.Pi))), 1e-5, 1e-3)
	}
}

func TestSits(t *testing.T) {
	_, p := newPhysics(t, archipelago.Config{})
	var pose Pose
	pose.Bends[RightThigh] = geom.AxisAngle(geom.V(1, 0, 0), -math.Pi/2)
	pose.Bends[RightShin] = geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)
	r := must(must(NewBuilder(p, Def{})).Spawn(pose))
	if at, want := p.Transform(r.Bodies[RightShin]).Position, geom.V(-0.1, 0.69, 0.44); at.Sub(want).Length() > 1e-3 {
		t.Errorf("the shin is at %v, want %v", at, want)
	}
}

func TestComesToRestWithoutTwitching(t *testing.T) {
	for seed := range uint64(24) {
		height := []float32{1.8, 1, 3}[seed%3]
		// Without sleep nothing hides a twitch.
		sleeps := seed%2 == 0
		_, p := newPhysics(t, archipelago.Config{NoSleep: !sleeps})
		must(p.Spawn(archipelago.Body{
			Transform: components.Transform{Position: geom.V(0, -2-height, 0)},
			RigidBody: components.RigidBody{Type: components.Static},
			Collider:  components.Collider{Shape: must(p.AddShape(must(shape.Box(geom.V(50, 1, 50)))))},
		}))
		b := must(NewBuilder(p, Def{Height: height}))
		r := must(b.Spawn(randomPose(seed, 0.5)))
		step(t, p, 360)
		checkJoints(t, b, r, 0.01, 0.03) // a joint gives a little when the figure lies on it

		var speed, spin float32
		for range 120 {
			step(t, p, 1)
			for _, e := range r.Bodies {
				speed, spin = max(speed, p.Velocity(e).Linear.Length()), max(spin, p.Velocity(e).Angular.Length())
			}
		}
		if asleep := p.Asleep(r.Bodies[Head]); asleep != sleeps || speed > 0.01 || spin > 0.05 {
			t.Errorf("seed %d: asleep is %v, and parts reach %v m/s and %v rad/s", seed, asleep, speed, spin)
		}
	}
}

func TestErrorsLeaveNothingBehind(t *testing.T) {
	nan := float32(math.NaN())
	world, p := newPhysics(t, archipelago.Config{})
	for field, def := range map[string]Def{
		"Height": {Height: -1}, "Mass": {Mass: nan}, "JointFriction": {JointFriction: -1}, "Material": {Material: 7},
	} {
		if _, err := NewBuilder(p, def); err == nil || !strings.Contains(err.Error(), "Def."+field) {
			t.Errorf("a bad %s gave %v", field, err)
		}
	}

	b := must(NewBuilder(p, Def{Height: 20}))
	// The highest place for a pelvis is too high for the parts that follow it.
	var high Pose
	for rise := float32(1 << 30); rise >= 1; rise /= 2 {
		higher := high
		higher.Transform.Position.Y += rise
		if r, err := b.Spawn(higher); err == nil {
			high = higher
			if err := r.Remove(p); err != nil {
				t.Fatal(err)
			}
		}
	}
	high.Transform.Position.Y = math.Nextafter32(high.Transform.Position.Y, math.MaxFloat32) + 1
	for field, pose := range map[string]Pose{
		"Bends[Head]":        {Bends: [Parts]geom.Quat{Head: {X: nan}}},
		"Transform.Rotation": {Transform: components.Transform{Rotation: geom.Quat{W: nan}}},
		"Velocity":           {Velocity: geom.V(nan, 0, 0)},
		"Transform.Position": high,
	} {
		if _, err := b.Spawn(pose); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("a bad %s gave %v", field, err)
		}
	}
	step(t, p, 1)
	if n, stats := world.Stats().Entities.Used, p.Stats(); n != 0 || stats.Awake != 0 || len(p.Events()) != 0 {
		t.Errorf("%d entities, %d bodies and the events %v are left", n, stats.Awake, p.Events())
	}
}

func TestRemoveSkipsWhatIsGone(t *testing.T) {
	world, p := newPhysics(t, archipelago.Config{})
	r := must(must(NewBuilder(p, Def{})).Spawn(Pose{}))
	world.RemoveEntity(r.Bodies[LeftUpperArm])
	step(t, p, 1)
	for range 2 {
		if err := r.Remove(p); err != nil || world.Stats().Entities.Used != 0 {
			t.Errorf("Remove gave %v and left %d entities", err, world.Stats().Entities.Used)
		}
	}
}
