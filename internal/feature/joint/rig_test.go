package joint_test

import (
	"math"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

const jointGravity = 9.81

// jointRig is a world in which to try joints. It keeps the events of all its steps.
type jointRig struct {
	*rig.Arena
	events []archipelago.Event
	// ground is the zero entity: the world, as a joint's body A.
	ground ecs.Entity
	// tagged welds a speck to each ball, which takes its joints from the kernels to the direct solve.
	tagged bool
}

func newJointRig(t *testing.T, config archipelago.Config) *jointRig {
	config.Workers = 1
	return &jointRig{Arena: rig.NewArena(t, config)}
}

func (r *jointRig) add(s *shape.Shape, at geom.Vec3, body components.RigidBody) ecs.Entity {
	r.T.Helper()
	id, err := r.AddShape(s)
	r.OK(err)
	e, err := r.Spawn(archipelago.Body{
		Transform: components.Transform{Position: at}, RigidBody: body, Collider: components.Collider{Shape: id},
	})
	r.OK(err)
	return e
}

// ball adds a sphere, whose inertia is 0.4·mass·radius².
func (r *jointRig) ball(at geom.Vec3, radius, mass float32) ecs.Entity {
	s, err := shape.Sphere(radius)
	r.OK(err)
	e := r.add(s, at, components.RigidBody{Mass: mass})
	if r.tagged && mass > 0 {
		speck := r.add(s, at, components.RigidBody{Mass: mass * 1e-5})
		rig.ComponentOf[components.Collider](r.Arena, speck).Ignore = ^uint32(0)
		r.join(e, speck, at, geom.V(1, 0, 0), components.JointDef{Type: components.Fixed})
	}
	return e
}

func (r *jointRig) box(at, half geom.Vec3, mass float32) ecs.Entity {
	s, err := shape.Box(half)
	r.OK(err)
	return r.add(s, at, components.RigidBody{Mass: mass})
}

func (r *jointRig) retype(e ecs.Entity, to components.BodyType) ecs.Entity {
	r.OK(r.SetRigidBody(e, components.RigidBody{Type: to}))
	return e
}

func (r *jointRig) join(a, b ecs.Entity, anchor, axis geom.Vec3, def components.JointDef) ecs.Entity {
	r.T.Helper()
	e, err := r.Join(a, b, anchor, axis, def)
	r.OK(err)
	return e
}

// pin joins a body to the world's origin.
func (r *jointRig) pin(b ecs.Entity, axis geom.Vec3, def components.JointDef) ecs.Entity {
	r.T.Helper()
	return r.join(r.ground, b, geom.Vec3{}, axis, def)
}

// tether ties a body's own origin to the world's by a distance joint.
func (r *jointRig) tether(b ecs.Entity, def components.JointDef) ecs.Entity {
	r.T.Helper()
	def.Type = components.Distance
	e, err := r.AddJoint(components.Joint{B: b, JointDef: def})
	r.OK(err)
	return e
}

func (r *jointRig) launch(e ecs.Entity, linear, angular geom.Vec3) {
	r.OK(r.SetVelocity(e, components.Velocity{Linear: linear, Angular: angular}))
}

// run takes some steps, and calls the watchers after each.
func (r *jointRig) run(steps int, watchers ...func()) {
	r.T.Helper()
	for range steps {
		r.OK(r.Step())
		r.events = append(r.events, r.Events()...)
		for _, watch := range watchers {
			watch()
		}
	}
}

func (r *jointRig) happened(kind archipelago.EventKind) (events []archipelago.Event) {
	for _, e := range r.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

func (r *jointRig) at(e ecs.Entity) geom.Vec3 { return r.Transform(e).Position }

func (r *jointRig) state(joint ecs.Entity) archipelago.JointState {
	r.T.Helper()
	s, err := r.JointState(joint)
	r.OK(err)
	return s
}

func (r *jointRig) component(joint ecs.Entity) *components.Joint {
	joints := generic.NewMap[components.Joint](r.World)
	return joints.Get(joint)
}

// relative returns a joint's frame B as seen from its frame A.
func (r *jointRig) relative(joint ecs.Entity) geom.Pose {
	place := func(t components.Transform) geom.Pose {
		return geom.Pose{Position: t.Position, Rotation: t.Rotation.Normalize()}
	}
	j := r.component(joint)
	return place(r.Transform(j.A)).Mul(place(j.FrameA)).Relative(place(r.Transform(j.B)).Mul(place(j.FrameB)))
}

func jointLimit(least, most float32) components.Limit {
	return components.Limit{Enabled: true, Min: least, Max: most}
}

// jointSetting is one of the sizes, masses and directions at which a law must hold.
type jointSetting struct {
	size, mass float32
	// axis and arm are unit vectors at right angles.
	axis, arm geom.Vec3
}

// eachJointSetting runs a test in a world of its own for each setting, and for each way of solving.
func eachJointSetting(t *testing.T, config archipelago.Config, test func(r *jointRig, s jointSetting)) {
	skew := geom.V(1, -2, 3).Normalize()
	for _, s := range []struct {
		name string
		jointSetting
	}{
		{"plain", jointSetting{1, 10, geom.V(0, 0, 1), geom.V(1, 0, 0)}},
		{"tiny", jointSetting{0.1, 0.005, geom.V(-1, 0, 0), geom.V(0, 1, 0)}},
		{"huge", jointSetting{5, 2e5, skew, skew.Perpendicular()}},
	} {
		for _, way := range []string{"lanes", "direct"} {
			t.Run(s.name+"/"+way, func(t *testing.T) {
				r := newJointRig(t, config)
				r.tagged = way == "direct"
				test(r, s.jointSetting)
			})
		}
	}
}

// bob adds a sphere on an arm of the setting's size, and returns its inertia about the origin too.
func (s jointSetting) bob(r *jointRig) (e ecs.Entity, inertia float32) {
	return r.ball(s.arm.Scale(s.size), s.size/4, s.mass), s.mass * s.size * s.size * (1 + 0.4/16)
}

// period returns the mean time between the rising zeros of a value, over some steps.
func (r *jointRig) period(steps int, value func() float32) float32 {
	var zeros []float32
	last := value()
	r.run(steps, func() {
		now := value()
		if last < 0 && now >= 0 {
			zeros = append(zeros, float32(r.Steps())-now/(now-last))
		}
		last = now
	})
	if len(zeros) < 2 {
		return float32(math.NaN())
	}
	return (zeros[len(zeros)-1] - zeros[0]) / float32(len(zeros)-1) * float32(r.StepTime().Seconds())
}
