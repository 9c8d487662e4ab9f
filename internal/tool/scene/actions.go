package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// action changes a body, removes a joint, drives a vehicle, sets gravity or sets off a blast. A nil field changes nothing.
type action struct {
	place       place
	step        int
	body, joint int
	remove      bool
	gravity     *geom.Vec3
	blast       *archipelago.Blast
	controls    *components.Controls

	bodyType    *components.BodyType
	shape       *shape.Shape
	layer, mask *uint32

	pose                      partialPose
	target                    *partialPose
	velocity, angularVelocity *geom.Vec3

	impulse, at, angularImpulse, force, forceAt, torque *geom.Vec3

	walk *geom.Vec3
	jump *float32
}

type partialPose struct {
	position *geom.Vec3
	rotation *geom.Quat
}

var bodyChanges = []string{
	"impulse", "at", "angularImpulse", "force", "forceAt", "torque", "position", "rotation", "velocity", "angularVelocity",
	"target", "type", "shape", "layer", "mask", "remove", "walk", "jump",
}

// fate is what the actions so far have made of a body.
type fate struct {
	bodyType components.BodyType
	shape    *shape.Shape
	removal  *value
}

// allActions reads the actions in the order in which they apply, so that each is checked against
// the bodies and joints as they will be by then.
func (r *reader) allActions(v *value) {
	f, items := r.file, r.list(v)
	fields := slices.Concat([]string{"step", "body", "joint", "vehicle", "gravity", "blast"}, bodyChanges, controlFields)
	steps := make([]int, len(items))
	for i, item := range items {
		if r.object(item, "an action", fields...) {
			steps[i] = r.step(r.need(item, "step"))
		}
	}
	fates, jointRemovals := make([]fate, len(f.bodies)), make([]*value, len(f.joints))
	for i, b := range f.bodies {
		fates[i] = fate{bodyType: b.RigidBody.Type, shape: b.shape}
	}
	for _, i := range orderBy(len(items), func(i int) int { return steps[i] }) {
		item := items[i]
		a := action{place: item.place(), step: steps[i], body: none, joint: none, remove: r.flag(item.field("remove"), false)}
		switch {
		case item.field("body") != nil:
			r.bodyAction(item, &a, fates)
		case item.field("joint") != nil:
			r.jointAction(item, &a, jointRemovals)
		case item.field("vehicle") != nil:
			r.vehicleAction(item, &a, fates)
		case item.field("gravity") != nil:
			r.object(item, "an action that sets gravity", "step", "gravity")
			a.gravity = optional(item.field("gravity"), r.rate)
		case item.field("blast") != nil:
			r.object(item, "an action that sets off a blast", "step", "blast")
			a.blast = optional(item.field("blast"), r.blast)
		default:
			r.refuse(item, `an action needs a "body", a "joint", a "vehicle", "gravity" or a "blast"`)
		}
		f.actions = append(f.actions, a)
	}
	r.checkJointsAreMade(fates, steps)
	r.checkHoldersAreThere(fates, steps)
}

// checkJointsAreMade refuses the removal of a body that is still waiting for its partner.
func (r *reader) checkJointsAreMade(fates []fate, steps []int) {
	if r.err != nil {
		return
	}
	for _, j := range r.file.joints {
		for _, b := range []int{j.a, j.b} {
			if b != none && fates[b].removal != nil && steps[fates[b].removal.index] < j.spawn {
				r.refuse(fates[b].removal.field("remove"), "%s needs this body at step %d, when its other body spawns", j.place.path, j.spawn)
			}
		}
	}
}

// checkPresent refuses an action on a body or joint that is not there at its step.
func (r *reader) checkPresent(name *value, step, spawn int, removal *value) {
	if step < spawn {
		r.refuse(name, "%v is not there at step %d: it is added at step %d", name, step, spawn)
	} else if removal != nil {
		r.refuse(name, "%v is not there at step %d: %s has removed it", name, step, removal.path())
	}
}

func (r *reader) jointAction(v *value, a *action, removals []*value) {
	r.object(v, "an action on a joint", "step", "joint", "remove")
	var ok bool
	if a.joint, ok = lookUp(r, v.field("joint"), "joint", r.joints); !ok {
		return
	}
	if !a.remove {
		r.refuse(v, `an action on a joint needs "remove": true`)
	}
	r.checkPresent(v.field("joint"), a.step, r.file.joints[a.joint].spawn, removals[a.joint])
	removals[a.joint] = v
}

func (r *reader) bodyAction(v *value, a *action, fates []fate) {
	r.object(v, "an action on a body", slices.Concat([]string{"step", "body"}, bodyChanges)...)
	var ok bool
	if a.body, ok = lookUp(r, v.field("body"), "body", r.bodies); !ok {
		return
	}
	if !slices.ContainsFunc(bodyChanges, func(name string) bool { return v.field(name) != nil }) {
		r.refuse(v, "the action does nothing to the body %v", v.field("body"))
	}
	r.motion(v, a)
	r.steering(v, a)
	bits := func(v *value) uint32 { return r.bits(v, 0) }
	a.layer, a.mask, a.bodyType = optional(v.field("layer"), bits), optional(v.field("mask"), bits), optional(v.field("type"), r.bodyType)
	if field := v.field("shape"); field != nil {
		a.shape = r.shape(field)
	}

	fate := &fates[a.body]
	r.checkPresent(v.field("body"), a.step, r.file.bodies[a.body].spawn, fate.removal)
	fate.bodyType, fate.shape = or(a.bodyType, fate.bodyType), cmp.Or(a.shape, fate.shape)
	r.checkSolid(cmp.Or(v.field("shape"), v.field("type"), v), fate.bodyType, fate.shape)
	if a.target != nil && fate.bodyType != components.Kinematic {
		r.refuse(v.field("target"), "only a kinematic body takes a target, and %v is %v at step %d", v.field("body"), fate.bodyType, a.step)
	}
	if a.remove {
		fate.removal = v
	}
}

// motion reads the fields of an action that move or push a body.
func (r *reader) motion(v *value, a *action) {
	load := func(v *value) geom.Vec3 { return r.vector(v, sim.MaxLoad) }
	a.pose = r.partialPose(v)
	a.velocity, a.angularVelocity = optional(v.field("velocity"), r.rate), optional(v.field("angularVelocity"), r.rate)
	a.impulse, a.force, a.torque = optional(v.field("impulse"), load), optional(v.field("force"), load), optional(v.field("torque"), load)
	a.angularImpulse = optional(v.field("angularImpulse"), load)
	a.at, a.forceAt = optional(v.field("at"), r.point), optional(v.field("forceAt"), r.point)
	if a.at != nil && a.impulse == nil {
		r.refuse(v.field("at"), `this is the point of an "impulse", and there is none; the point of a force is "forceAt"`)
	}
	if a.forceAt != nil && a.force == nil {
		r.refuse(v.field("forceAt"), `this is the point of a "force", and there is none`)
	}
	if target := v.field("target"); r.object(target, "a target", "position", "rotation") {
		a.target = new(r.partialPose(target))
	}
}

func (r *reader) blast(v *value) archipelago.Blast {
	r.object(v, "a blast", "center", "radius", "impulse", "maxSpeed", "mask", "shielded")
	return archipelago.Blast{
		Center: r.point(v.field("center")), Radius: r.size(r.need(v, "radius")),
		Impulse: r.number(r.need(v, "impulse"), 0, -sim.MaxLoad, sim.MaxLoad), MaxSpeed: r.positive(v.field("maxSpeed"), sim.MaxRate),
		Ignore: ^r.bits(v.field("mask"), math.MaxUint32), Shielded: r.flag(v.field("shielded"), false),
	}
}

func (r *reader) partialPose(v *value) partialPose {
	return partialPose{optional(v.field("position"), r.point), optional(v.field("rotation"), r.rotation)}
}

// over returns a transform with the given parts replaced.
func (p partialPose) over(t components.Transform) components.Transform {
	return components.Transform{Position: or(p.position, t.Position), Rotation: or(p.rotation, t.Rotation)}
}

func or[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
