package scene

import (
	"cmp"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// none stands for no body or joint: as a joint's first body, the world.
const none = -1

// joint is a joint between bodies that are given by index. It is made once both have spawned.
type joint struct {
	place place
	name  string
	a, b  int
	spawn int
	def   components.JointDef
	// axes are a generic joint's, meshed a gear's joints, and curve a path's.
	axes   components.JointAxes
	meshed [2]int
	curve  *shape.Shape
}

// jointTypes is in the order of components.JointType.
var (
	jointTypes  = []string{"fixed", "ball", "hinge", "slider", "distance", "noCollision", "generic", "gear", "pulley", "path"}
	jointFields = [][]string{
		{"anchor"},
		{"anchor", "axis", "swing", "twist", "spring", "friction"},
		{"anchor", "axis", "limits", "motor", "spring", "friction"},
		{"anchor", "axis", "limits", "motor", "spring", "friction"},
		{"anchor", "anchorB", "limits", "motor", "spring", "friction"},
		{},
		{"anchor", "rotation", "free"},
		{"joints", "ratio"},
		{"anchor", "anchorB", "over", "ratio", "limits"},
		{"anchor", "points", "closed", "follow", "limits", "motor", "spring", "friction"},
	}
)

func (r *reader) allJoints(v *value) {
	f := r.file
	for _, item := range r.list(v) {
		if i, ok := r.variant(item, "joint", jointTypes, jointFields, "type", "name", "a", "b", "breakForce", "breakTorque", "collide"); ok {
			f.joints = append(f.joints, r.joint(item, components.JointType(i)))
		}
	}
	for i, item := range r.list(v) {
		if r.err == nil && f.joints[i].def.Type == components.Gear {
			r.gear(item, &f.joints[i])
		}
	}
	// Within a step the gears come last.
	f.jointOrder = orderBy(len(f.joints), func(i int) int {
		if f.joints[i].def.Type == components.Gear {
			return 2*f.joints[i].spawn + 1
		}
		return 2 * f.joints[i].spawn
	})
}

func (r *reader) joint(v *value, jointType components.JointType) joint {
	j := joint{place: v.place(), name: r.name(v.field("name"), "joints", r.joints, int(v.index)), a: none, b: none}
	j.def = components.JointDef{
		Type: jointType, Collide: r.flag(v.field("collide"), false), Friction: r.number(v.field("friction"), 0, 0, sim.MaxLoad),
		BreakForce: r.positive(v.field("breakForce"), math.MaxFloat32), BreakTorque: r.positive(v.field("breakTorque"), math.MaxFloat32),
	}
	if jointType == components.Gear {
		return j
	}
	if jointType == components.NoCollision {
		r.need(v, "a")
	}
	poseA := geom.Pose{Rotation: geom.Identity()}
	if a, ok := r.rigid(v.field("a")); ok {
		j.a, j.spawn, poseA = a, r.file.bodies[a].spawn, r.file.bodies[a].pose()
	}
	var ok bool
	if j.b, ok = r.rigid(r.need(v, "b")); !ok {
		return j
	}
	if j.a == j.b {
		r.refuse(v.field("b"), "the body %v cannot be joined to itself", v.field("b"))
	}
	b := &r.file.bodies[j.b]
	j.spawn = max(j.spawn, b.spawn)
	if jointType != components.NoCollision {
		frameA, frameB := r.frames(v, jointType)
		j.def.FrameA, j.def.FrameB = components.Transform(poseA.Relative(frameA)), components.Transform(b.pose().Relative(frameB))
		switch jointType {
		case components.Generic:
			j.axes = r.axes(v.field("free"))
		case components.Pulley:
			r.pulley(v, &j.def)
		case components.Path:
			j.def.FrameA = components.Transform(poseA.Inverse()) // the points are in world space
			r.drives(v, &j.def, r.pathOf(v, &j, frameB.Position))
		default:
			r.drives(v, &j.def, frameB.Position.Sub(frameA.Position).Length())
		}
	}
	return j
}

// frames returns a joint's frames in the world, with X along its axis.
func (r *reader) frames(v *value, jointType components.JointType) (a, b geom.Pose) {
	a = geom.Pose{Position: r.point(r.need(v, "anchor")), Rotation: r.rotation(v.field("rotation")).Normalize()}
	if jointType == components.Hinge || jointType == components.Slider || v.field("swing") != nil || v.field("twist") != nil {
		r.need(v, "axis")
	}
	if field := v.field("axis"); field != nil {
		axis := r.point(field).Normalize()
		if axis == (geom.Vec3{}) {
			r.refuse(field, "an axis of length zero has no direction")
		}
		a.Rotation = geom.Between(geom.V(1, 0, 0), axis)
	}
	if b = a; jointType == components.Distance || jointType == components.Pulley {
		b.Position = r.point(r.need(v, "anchorB"))
	}
	return a, b
}

// drives reads what acts on a joint's coordinate, which is start at the starting poses.
func (r *reader) drives(v *value, def *components.JointDef, start float32) {
	def.Motor, def.Spring = r.motor(v.field("motor")), r.spring(v.field("spring"), def.Type, start)
	switch def.Type {
	case components.Ball:
		def.Limit = r.limit(v.field("twist"), -math.Pi, math.Pi)
		def.Swing = components.Limit{Enabled: v.field("swing") != nil, Max: r.bound(v.field("swing"), 0, math.Pi)}
	case components.Distance:
		def.Limit = r.limit(v.field("limits"), 0, sim.MaxCoordinate)
		if def.Limit.Enabled || v.field("spring") != nil {
			return
		}
		def.Limit = components.Limit{Enabled: true, Min: start, Max: start}
		for _, name := range []string{"motor", "friction"} {
			if field := v.field(name); field != nil {
				r.refuse(field, `a distance joint without "limits" or "spring" is rigid, so this would do nothing`)
			}
		}
	default:
		def.Limit = r.limit(v.field("limits"), -sim.MaxCoordinate, sim.MaxCoordinate)
	}
}

// bound is a number that may be π rounded up, such as 3.1416 or 3.142.
func (r *reader) bound(v *value, least, most float32) float32 {
	const rounding = 5e-4
	if x := r.number(v, 0, -math.MaxFloat32, math.MaxFloat32); most == math.Pi && geom.Abs(x) >= most && geom.Abs(x) < most+rounding && (x > 0 || least < 0) {
		return min(max(x, least), most)
	}
	return r.number(v, 0, least, most)
}

func (r *reader) limit(v *value, least, most float32) components.Limit {
	c := r.tuple(v, 2, "[least, most]")
	limit := components.Limit{Enabled: v != nil, Min: r.bound(c[0], least, most), Max: r.bound(c[1], least, most)}
	if limit.Min > limit.Max {
		r.refuse(v, "got [%v, %v], want the lesser first", c[0], c[1])
	}
	return limit
}

func (r *reader) motor(v *value) components.Motor {
	if !r.object(v, "a motor", "speed", "maxForce") {
		return components.Motor{}
	}
	return components.Motor{
		Speed: r.number(v.field("speed"), 0, -sim.MaxRate, sim.MaxRate), MaxForce: r.number(r.need(v, "maxForce"), 0, 0, math.MaxFloat32),
	}
}

func (r *reader) spring(v *value, jointType components.JointType, start float32) components.Spring {
	if !r.object(v, "a spring", "hertz", "dampingRatio", "stiffness", "damping", "target", "maxForce") {
		return components.Spring{}
	}
	spring := components.Spring{
		Stiffness: r.positive(v.field("stiffness"), sim.MaxLoad), Damping: r.number(v.field("damping"), 0, 0, sim.MaxLoad),
		MaxForce: r.positive(v.field("maxForce"), math.MaxFloat32),
	}
	if spring.Stiffness == 0 && spring.Damping == 0 {
		spring.Hertz, spring.DampingRatio = r.positive(r.need(v, "hertz"), sim.MaxRate), r.number(v.field("dampingRatio"), 0, 0, sim.MaxRate)
	} else if field := cmp.Or(v.field("hertz"), v.field("dampingRatio")); field != nil {
		r.refuse(field, `a spring takes "hertz" and "dampingRatio", or "stiffness" and "damping", and not both`)
	}
	switch target := v.field("target"); jointType {
	case components.Ball:
		spring.TargetRotation = r.rotation(target).Normalize()
	case components.Distance:
		spring.Target = r.number(target, start, 0, sim.MaxCoordinate)
	default:
		spring.Target = r.number(target, start, -sim.MaxCoordinate, sim.MaxCoordinate)
	}
	return spring
}
