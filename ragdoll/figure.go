package ragdoll

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Figure is the entities of one ragdoll. All its state is in the physics, so it follows a restore.
// Its methods pass over bodies and joints that are gone.
type Figure struct {
	Rig *Rig
	// Bodies and Joints go by bone, and hold the zero entity for one that has none.
	Bodies, Joints []ecs.Entity
	// Ignored holds the joints that keep bodies which overlap at rest from colliding.
	Ignored []ecs.Entity

	now, before []geom.Pose
}

// Spawn makes a figure at rest in a pose, which is cut to the joints' limits. After an error it
// leaves no entity behind.
func (r *Rig) Spawn(pose []components.Transform) (*Figure, error) { return r.spawn(pose, geom.Vec3{}) }

func (r *Rig) spawn(pose []components.Transform, velocity geom.Vec3) (*Figure, error) {
	if err := r.checkPoses(pose); err != nil {
		return nil, err
	}
	f := &Figure{Rig: r, Bodies: make([]ecs.Entity, len(pose)), Joints: make([]ecs.Entity, len(pose)), now: r.assemble(nil, pose)}
	var err error
	for _, i := range r.order {
		b := &r.bones[i]
		if b.hasBody() {
			f.Bodies[i], err = r.physics.Spawn(archipelago.Body{
				Transform: components.Transform(f.now[i]), Velocity: components.Velocity{Linear: velocity}, RigidBody: b.RigidBody, Collider: b.Collider,
			})
		}
		if err == nil && b.hasJoint() {
			f.Joints[i], err = r.physics.AddJoint(components.Joint{A: f.Bodies[b.carrier], B: f.Bodies[i], JointDef: b.Joint})
		}
		if err != nil {
			return nil, errors.Join(r.blame(i, err), f.Remove())
		}
	}
	for _, pair := range r.overlaps {
		e, err := r.physics.IgnorePair(f.Bodies[pair[0]], f.Bodies[pair[1]])
		if err != nil {
			return nil, errors.Join(r.blame(pair[1], err), f.Remove())
		}
		f.Ignored = append(f.Ignored, e)
	}
	return f, nil
}

// Remove removes the figure's entities.
func (f *Figure) Remove() error {
	// The joints go first, or each would be reported lost.
	for _, e := range slices.Concat(f.Ignored, f.Joints, f.Bodies) {
		if e.IsZero() {
			continue
		}
		if err := unlessGone(f.Rig.physics.Remove(e)); err != nil {
			return err
		}
	}
	return nil
}

func unlessGone(err error) error {
	if errors.Is(err, archipelago.ErrNoBody) || errors.Is(err, archipelago.ErrNoJoint) {
		return nil
	}
	return err
}

// eachBody visits the bones that have bodies.
func (f *Figure) eachBody(visit func(bone int, e ecs.Entity, b archipelago.Body) error) error {
	for i, e := range f.Bodies {
		if e.IsZero() {
			continue
		}
		b, err := f.Rig.physics.Body(e)
		if err == nil {
			err = visit(i, e, b)
		}
		if err = unlessGone(err); err != nil {
			return f.Rig.blame(i, err)
		}
	}
	return nil
}

func (f *Figure) setType(e ecs.Entity, b archipelago.Body, to components.BodyType) error {
	if b.RigidBody.Type == to {
		return nil
	}
	// A kinematic body that has reached its target would stop first.
	b.RigidBody.Type = to
	return cmp.Or(f.Rig.physics.SetRigidBody(e, b.RigidBody), f.Rig.physics.SetVelocity(e, b.Velocity))
}

// Set teleports the figure into a pose, cut to the joints' limits, with the velocities that led there
// from the pose of some time before. With a nil one it is at rest.
func (f *Figure) Set(pose, before []components.Transform, elapsed time.Duration) error {
	r, p := f.Rig, f.Rig.physics
	if before == nil {
		before, elapsed = pose, time.Second
	}
	if elapsed <= 0 {
		return fmt.Errorf("ragdoll: the time between the poses is %v: want more than 0", elapsed)
	}
	if err := r.checkPoses(pose, before); err != nil {
		return err
	}
	f.now, f.before = r.assemble(f.now, pose), r.assemble(f.before, before)
	rate := float32(1 / elapsed.Seconds())
	return f.eachBody(func(i int, e ecs.Entity, _ archipelago.Body) error {
		now, before := f.now[i], f.before[i]
		mass, err := p.MassProperties(e)
		return cmp.Or(err, p.Teleport(e, components.Transform(now)), p.SetVelocity(e, components.Velocity{
			Linear:  now.Apply(mass.Center).Sub(before.Apply(mass.Center)).Scale(rate),
			Angular: now.Rotation.Mul(before.Rotation.Inverse()).RotationVector().Scale(rate),
		}))
	})
}

// Follow makes the bodies kinematic, and takes them to a pose in the next update, through whatever is
// in the way. Call it every frame.
func (f *Figure) Follow(pose []components.Transform) error {
	if err := f.Rig.checkPoses(pose); err != nil {
		return err
	}
	return f.eachBody(func(i int, e ecs.Entity, b archipelago.Body) error { return f.carry(pose, i, e, b) })
}

func (f *Figure) carry(pose []components.Transform, bone int, e ecs.Entity, b archipelago.Body) error {
	return cmp.Or(f.setType(e, b, components.Kinematic), f.Rig.physics.MoveKinematic(e, components.Transform(f.Rig.bodyIn(pose, bone))))
}

const defaultHertz = 40

// Motors says how a figure is driven.
type Motors struct {
	// Strength multiplies that of every bone. Zero means 1.
	Strength float32
	// Hertz is how stiff they are, as for a [components.Spring] on a limb's last bone. The others are
	// stiffer by what they carry. Zero means 40. Far above that they jerk at each step.
	Hertz float32
	// Carry takes the root's body to the pose kinematically. Without it the motors only bend the joints,
	// and nothing keeps the figure upright.
	Carry bool
}

// Drive makes the bodies dynamic, and has motors turn the joints towards a pose until the next call.
func (f *Figure) Drive(pose []components.Transform, m Motors) error {
	if err := cmp.Or(sim.Within("Motors.Strength", m.Strength, 0, 1e6), sim.Within("Motors.Hertz", m.Hertz, 0, 1e6)); err != nil {
		return fmt.Errorf("ragdoll: %w", err)
	}
	if err := f.Rig.checkPoses(pose); err != nil {
		return err
	}
	return f.eachBody(func(i int, e ecs.Entity, b archipelago.Body) error {
		bone := &f.Rig.bones[i]
		if !bone.hasJoint() && m.Carry {
			return f.carry(pose, i, e, b)
		}
		return f.power(i, e, b, f.motor(pose, i, m))
	})
}

// motor returns the spring that takes a joint to a pose.
func (f *Figure) motor(pose []components.Transform, i int, m Motors) components.Spring {
	r, bone := f.Rig, &f.Rig.bones[i]
	if !bone.hasJoint() || bone.Joint.Type == components.Fixed {
		return components.Spring{}
	}
	hertz := cmp.Or(m.Hertz, defaultHertz)
	spring, target := components.Spring{Hertz: min(hertz*bone.stiffening, sim.MaxRate), MaxForce: bone.Strength * cmp.Or(m.Strength, 1)}, r.bend(pose, i)
	if bone.Joint.Type == components.Hinge {
		spring.Target = target.RotationVector().X
	} else {
		spring.TargetRotation = target
	}
	// A motor at its cap would overshoot and ring. Damping of 2ζ/ω ≈ √(angle/α) has it brake in time.
	const near = 0.12 // rad
	now := bone.between(r.physics.Transform(f.Bodies[bone.carrier]).Rotation, r.physics.Transform(f.Bodies[i]).Rotation)
	angle := max(now.Inverse().Mul(target).RotationVector().Length()-near, 0)
	spring.DampingRatio = min(bone.stiffening*max(1, math.Pi*hertz*geom.Sqrt(angle*bone.inertia/spring.MaxForce)), sim.MaxRate)
	return spring
}

// Relax makes the bodies dynamic, with the velocities that they have, and turns the motors off.
func (f *Figure) Relax() error {
	return f.eachBody(func(i int, e ecs.Entity, b archipelago.Body) error {
		return f.power(i, e, b, f.Rig.bones[i].Joint.Spring)
	})
}

func (f *Figure) power(bone int, e ecs.Entity, b archipelago.Body, spring components.Spring) error {
	if err := f.setType(e, b, components.Dynamic); err != nil || f.Joints[bone].IsZero() {
		return err
	}
	def, err := f.Rig.physics.JointDef(f.Joints[bone])
	if err != nil {
		return err
	}
	def.Spring = spring
	return f.Rig.physics.SetJointDef(f.Joints[bone], def)
}

// Pose returns where the bones are after the latest step. It reuses dst.
func (f *Figure) Pose(dst []components.Transform) []components.Transform {
	return f.read(dst, (*archipelago.Physics).Transform)
}

// Interpolated is [Figure.Pose] for drawing between steps.
func (f *Figure) Interpolated(dst []components.Transform) []components.Transform {
	return f.read(dst, (*archipelago.Physics).Interpolated)
}

// read leaves a bone that has no body as it is at rest, beside its parent, or for a root beside the first body.
func (f *Figure) read(dst []components.Transform, of func(*archipelago.Physics, ecs.Entity) components.Transform) []components.Transform {
	r := f.Rig
	dst = r.sized(dst)
	for _, i := range r.order {
		b := &r.bones[i]
		var at geom.Pose
		switch body := of(r.physics, f.Bodies[i]); {
		case body != components.Transform{}:
			at = sim.PoseOf(body).Mul(b.offset.Inverse())
		case b.Parent != NoParent:
			at = geom.Pose(dst[b.Parent]).Mul(r.bones[b.Parent].rest.Relative(b.rest))
		default:
			at = sim.PoseOf(of(r.physics, f.Bodies[r.first])).Mul(r.bones[r.first].atRest().Relative(b.rest))
		}
		dst[i] = components.Transform(at)
	}
	return dst
}
