package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// body is a body as the file gives it. Its Collider has no handles yet, since those belong to a world.
type body struct {
	place place
	name  string
	spawn int
	archipelago.Body
	shape    *shape.Shape
	material components.Material
	filter   filter
	attached []collider

	distribution components.MassDistribution
	fluid        components.Fluid
	vehicle      *components.VehicleDef
	soft         *softness
	character    *components.Character
}

func (b *body) pose() geom.Pose {
	return geom.Pose{Position: b.Transform.Position, Rotation: b.Transform.Rotation.Normalize()}
}

// filter is a collision filter in the file's terms.
type filter struct{ layer, mask uint32 }

// applyTo makes a body in no layer ignore all others, because a Collider reads layer 0 as 1.
func (f filter) applyTo(c *components.Collider) {
	c.Layer, c.Ignore = f.layer, ^f.mask
	if f.layer == 0 {
		c.Ignore = math.MaxUint32
	}
}

var bodyFields = []string{
	"name", "type", "shape", "position", "rotation", "velocity", "angularVelocity", "density", "mass",
	"friction", "restitution", "rollingResistance", "surfaceVelocity", "oneWay", "frictionRule", "restitutionRule",
	"linearDamping", "angularDamping", "gravityScale", "lock", "ccd", "sensor", "layer", "mask", "spawn",
	"centerOfMass", "inertia", "fluid", "character", "colliders", "noScan",
}

func (r *reader) allBodies(v *value) {
	f := r.file
	for _, item := range r.list(v) {
		if r.object(item, "a body", bodyFields...) {
			f.bodies = append(f.bodies, r.body(item))
		}
	}
}

// orderBy returns the indices below n, sorted by step and then by index.
func orderBy(n int, step func(int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(step(i), step(j)) })
	return order
}

// anyBody reads what rigid and soft bodies have in common.
func (r *reader) anyBody(v *value, index int) body {
	b := body{
		place: v.place(), name: r.name(v.field("name"), "bodies", r.bodies, index), spawn: r.step(v.field("spawn")),
		material: r.material(v),
		filter:   filter{r.bits(v.field("layer"), 1), r.bits(v.field("mask"), math.MaxUint32)},
	}
	b.Transform = components.Transform{Position: r.point(v.field("position")), Rotation: r.rotation(v.field("rotation"))}
	b.Velocity = components.Velocity{Linear: r.rate(v.field("velocity")), Angular: r.rate(v.field("angularVelocity"))}
	b.RigidBody = r.rigidBody(v)
	b.filter.applyTo(&b.Collider)
	return b
}

func (r *reader) body(v *value) body {
	b := r.anyBody(v, int(v.index))
	b.RigidBody.Type, b.distribution = r.bodyType(v.field("type")), r.distribution(v)
	b.Collider.Sensor = r.flag(v.field("sensor"), false)
	if field := v.field("fluid"); field != nil {
		b.fluid, b.Collider.Sensor = r.fluid(field), r.flag(v.field("sensor"), true)
	}
	if v.field("colliders") != nil {
		r.colliders(v, &b)
	} else {
		b.shape = r.shape(r.need(v, "shape"))
		r.checkSolid(v.field("shape"), b.RigidBody.Type, b.shape)
	}
	b.filter.applyTo(&b.Collider)
	if v.field("character") != nil {
		r.character(v, &b)
	}
	return b
}

func (r *reader) checkSolid(v *value, bodyType components.BodyType, s *shape.Shape) {
	if r.err != nil || bodyType != components.Dynamic {
		return
	}
	if _, solid := s.Mass(); !solid {
		r.refuse(v, `a dynamic body cannot have a mesh, a heightfield or a plane: use a hull or a "decomposed" shape, or the type "static" or "kinematic"`)
	}
}

func (r *reader) rate(v *value) geom.Vec3 { return r.vector(v, sim.MaxRate) }

func (r *reader) bodyType(v *value) components.BodyType {
	return components.BodyType(r.choice(v, 0, "dynamic", "static", "kinematic"))
}

func (r *reader) rigidBody(v *value) components.RigidBody {
	rigid := components.RigidBody{
		CCD:            r.flag(v.field("ccd"), false),
		NoScan:         r.flag(v.field("noScan"), false),
		Mass:           r.number(v.field("mass"), 0, sim.MinMass, sim.MaxMass),
		GravityScale:   r.number(v.field("gravityScale"), 1, -sim.MaxRate, sim.MaxRate),
		LinearDamping:  r.number(v.field("linearDamping"), 0, 0, sim.MaxRate),
		AngularDamping: r.number(v.field("angularDamping"), 0, 0, sim.MaxRate),
	}
	rigid.NoGravity = rigid.GravityScale == 0
	for _, axis := range r.list(v.field("lock")) {
		rigid.Lock |= components.MoveX << r.choice(axis, 0, "x", "y", "z", "rx", "ry", "rz")
	}
	if v.field("mass") != nil && v.field("density") != nil {
		r.refuse(v.field("mass"), `give either "mass" or "density", not both`)
	}
	return rigid
}

func (r *reader) distribution(v *value) (d components.MassDistribution) {
	d.Center = r.point(v.field("centerOfMass"))
	d.CenterAtOrigin = v.field("centerOfMass") != nil && d.Center == geom.Vec3{}
	moments := r.tuple(v.field("inertia"), 3, "the moments about [x, y, z]")
	moment := func(axis int) float32 { return r.number(moments[axis], 0, sim.MinInertia, sim.MaxInertia) }
	d.Inertia = geom.V(moment(0), moment(1), moment(2))
	return d
}

func (r *reader) fluid(v *value) components.Fluid {
	r.object(v, "a fluid", "density", "drag", "flow")
	return components.Fluid{
		Density: r.number(v.field("density"), 1000, 0, fluid.MaxDensity), Drag: r.number(v.field("drag"), 0, 0, sim.MaxRate), Flow: r.rate(v.field("flow")),
	}
}

const mostFriction = 1000

// surface replaces those fields of a material that a collider may give too.
func (r *reader) surface(v *value, m components.Material) components.Material {
	m.Density = cmp.Or(r.positive(v.field("density"), sim.MaxMass), m.Density)
	m.Friction = r.number(v.field("friction"), m.Friction, 0, mostFriction)
	m.Restitution = r.number(v.field("restitution"), m.Restitution, 0, 1)
	return m
}

func (r *reader) material(v *value) components.Material {
	m := r.surface(v, components.DefaultMaterial())
	m.RollingResistance = r.number(v.field("rollingResistance"), 0, 0, mostFriction)
	m.SurfaceVelocity = r.rate(v.field("surfaceVelocity"))
	if m.OneWay = r.rate(v.field("oneWay")); v.field("oneWay") != nil && m.OneWay.Length() == 0 {
		r.refuse(v.field("oneWay"), "a vector of length zero has no direction")
	}
	m.FrictionRule, m.RestitutionRule = r.rule(v.field("frictionRule")), r.rule(v.field("restitutionRule"))
	return m
}

func (r *reader) rule(v *value) components.Combine {
	return components.Combine(1 + r.choice(v, -1, "geometricMean", "average", "min", "multiply", "max"))
}
