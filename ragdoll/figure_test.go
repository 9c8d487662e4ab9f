package ragdoll

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

type pose = []components.Transform

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// dance is an animation within the limits of the human, that swings each limb once a second.
func dance(b *Builder, seconds float32) pose {
	sin, cos := geom.SinCos(2 * math.Pi * seconds)
	x, z := geom.V(1, 0, 0), geom.V(0, 0, 1)
	p := Pose{Transform: components.Transform{Position: geom.V(seconds, 0, 0)}}
	p.Bends[Chest], p.Bends[Head] = geom.AxisAngle(geom.V(0, 1, 0), 0.3*sin), geom.AxisAngle(x, 0.3*cos)
	p.Bends[LeftUpperArm], p.Bends[RightUpperArm] = geom.AxisAngle(z, 1+0.5*sin), geom.AxisAngle(z, -1+0.5*cos)
	p.Bends[LeftForearm], p.Bends[RightForearm] = geom.AxisAngle(x, 0.5*sin-0.7), geom.AxisAngle(x, 0.5*cos-0.7)
	p.Bends[LeftThigh], p.Bends[RightThigh] = geom.AxisAngle(x, 0.4*sin-0.5), geom.AxisAngle(x, -0.4*sin-0.5)
	p.Bends[LeftShin], p.Bends[RightShin] = geom.AxisAngle(x, 0.6+0.5*cos), geom.AxisAngle(x, 0.6-0.5*cos)
	return b.place(&p)
}

// apart returns the greatest angle in degrees, and the greatest distance, between the bones of two poses.
func apart(a, b pose) (degrees, distance float32) {
	for i := range a {
		between := geom.Pose(a[i]).Relative(geom.Pose(b[i]))
		degrees, distance = max(degrees, between.Rotation.RotationVector().Length()*180/math.Pi), max(distance, between.Position.Length())
	}
	return degrees, distance
}

func wantSame(t *testing.T, what string, got, want pose) {
	if degrees, distance := apart(got, want); degrees > 0.1 || distance > 1e-3 {
		t.Helper()
		t.Errorf("%s is %v° and %v m off", what, degrees, distance)
	}
}

func TestADrivenFigureFollowsGivesWayAndRecovers(t *testing.T) {
	_, p := newPhysics(t, archipelago.Config{})
	b := must(NewBuilder(p, Def{}))
	f := must(b.Rig().Spawn(dance(b, 0)))
	check(t, f.Set(dance(b, 0), dance(b, -0.01), 10*time.Millisecond))
	follow := func(steps int) (worst float32) {
		for range steps {
			target := dance(b, float32(p.Steps()+1)/60)
			check(t, f.Drive(target, Motors{Carry: true}))
			step(t, p, 1)
			degrees, _ := apart(f.Pose(nil), target)
			worst = max(worst, degrees)
		}
		return worst
	}
	before := follow(180)
	check(t, p.AddImpulse(f.Bodies[LeftForearm], geom.V(0, 0, -30)))
	struck := follow(60)
	after := follow(120)
	if t.Log(before, struck, after); before > 3 || struck < 15 || after > 3 {
		t.Errorf("it is %v° off, %v° after a blow, and %v° a second later", before, struck, after)
	}

	for range 120 {
		check(t, f.Drive(dance(b, 6), Motors{Carry: true, Strength: 0.05}))
		step(t, p, 1)
	}
	if degrees, _ := apart(f.Pose(nil), dance(b, 6)); degrees < 15 {
		t.Errorf("weak motors hold the limbs within %v°", degrees)
	}
}

func TestAFollowingFigureKeepsItsMotionWhenItRelaxes(t *testing.T) {
	_, p := newPhysics(t, archipelago.Config{NoGravity: true})
	b := must(NewBuilder(p, Def{}))
	f, set := must(b.Rig().Spawn(dance(b, 0))), must(b.Rig().Spawn(dance(b, 100)))
	for i := range 30 {
		check(t, f.Follow(dance(b, float32(i+1)/60)))
		step(t, p, 1)
		wantSame(t, "the pose", f.Pose(nil), dance(b, float32(i+1)/60))
	}
	check(t, f.Relax())
	check(t, set.Set(dance(b, 10.5), dance(b, 10.5-1.0/60), time.Second/60))
	wantSame(t, "the pose that was set", set.Pose(nil), dance(b, 10.5))
	step(t, p, 1)
	for i := range f.Bodies {
		v, w := p.Velocity(f.Bodies[i]), p.Velocity(set.Bodies[i])
		if v.Linear.Sub(w.Linear).Length() > 0.02 || v.Angular.Sub(w.Angular).Length() > 0.1 || v.Linear.Length() < 0.2 || p.Stats().Kinematic > 0 {
			t.Errorf("%v moves at %v, and at %v when set", Part(i), v, w)
		}
	}
}

// tail has its bones out of order, a root and a tip without bodies, and links that overlap.
func tail(p *archipelago.Physics) []Bone {
	link := Bone{
		Collider: components.Collider{Shape: must(p.AddShape(must(shape.Box(geom.V(0.55, 0.05, 0.05)))))},
		Offset:   components.Transform{Position: geom.V(0.25, 0, 0)}, Joint: components.JointDef{Type: components.Ball},
	}
	bones := []Bone{{Name: "tip", Parent: 1}, link, link, link, {Name: "root", Parent: NoParent}}
	for i := range bones {
		if bones[i].Rest.Position.X = 2 - float32(i)/2; i < 4 {
			bones[i].Parent = i + 1
		}
	}
	return bones
}

func TestAnySkeletonConvertsAndBlends(t *testing.T) {
	world, p := newPhysics(t, archipelago.Config{NoGravity: true})
	r := must(NewRig(p, tail(p)))
	model := components.Transform{Position: geom.V(1, 2, 3), Rotation: geom.AxisAngle(geom.V(1, 1, 0), 1)}
	straight := r.Rest(nil, model)
	f := must(r.Spawn(straight))
	step(t, p, 30)
	wantSame(t, "a figure that overlaps itself", f.Interpolated(nil), straight)

	curled := func(angle float32) pose {
		local := must(r.ToLocal(nil, straight, model))
		local[1].Rotation, local[2].Rotation = geom.AxisAngle(geom.V(0, 1, 0), angle), geom.AxisAngle(geom.V(0, 0, 1), angle)
		return must(r.FromLocal(local, local, model))
	}
	wantSame(t, "a round trip", curled(0), straight)
	half := curled(1.2)
	wantSame(t, "a blend", must(r.Blend(half, straight, half, func(int) float32 { return 0.5 })), curled(0.6))

	for range 300 {
		check(t, f.Drive(curled(1), Motors{Carry: true}))
		step(t, p, 1)
	}
	wantSame(t, "the driven pose", f.Pose(nil), curled(1))
	if allocs := testing.AllocsPerRun(10, func() { check(t, f.Drive(f.Pose(half), Motors{})) }); allocs > 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
	check(t, p.Remove(f.Bodies[2]))
	step(t, p, 1)
	check(t, f.Drive(f.Pose(nil), Motors{}))
	if check(t, f.Remove()); len(f.Ignored) != 1 || world.Stats().Entities.Used != 0 {
		t.Errorf("%d pairs were ignored, and %d entities are left", len(f.Ignored), world.Stats().Entities.Used)
	}
}

func TestBadSkeletonsAndPosesAreNamed(t *testing.T) {
	world, p := newPhysics(t, archipelago.Config{})
	wantError := func(err error, words string) {
		if t.Helper(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	for words, spoil := range map[string]func([]Bone){
		"bones [2 3 4] make a cycle": func(b []Bone) { b[4].Parent = 2 },
		"bone 0 (tip): it is its":    func(b []Bone) { b[0].Parent = 0 },
		"Parent is 5":                func(b []Bone) { b[1].Parent = 5 },
		"shape 99":                   func(b []Bone) { b[1].Collider.Shape = 99 },
		"slider":                     func(b []Bone) { b[1].Joint.Type = components.Slider },
		"Offset":                     func(b []Bone) { b[1].Offset.Position.X = float32(math.NaN()) },
		"no bone":                    func(b []Bone) { clear(b[1:4]); b[0].Parent = NoParent },
		"bone 1 (unnamed)":           func(b []Bone) { b[1].Joint.Friction = -1 },
	} {
		bones := tail(p)
		spoil(bones)
		r, err := NewRig(p, bones)
		if err == nil {
			_, err = r.Spawn(r.Rest(nil, components.Transform{}))
		}
		wantError(err, words)
	}
	if n := world.Stats().Entities.Used; n != 0 {
		t.Errorf("%d entities are left", n)
	}
	r := must(NewRig(p, tail(p)))
	rest := r.Rest(nil, components.Transform{})
	f := must(r.Spawn(rest))
	wantError(f.Follow(rest[1:]), "4 transforms, for 5 bones")
	wantError(f.Set(rest, rest, 0), "time")
	wantError(f.Drive(rest, Motors{Strength: -1}), "Strength")
}
