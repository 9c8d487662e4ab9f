package vehicle

import (
	"cmp"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// steepest is the least cosine between a spring and the normal of what counts as ground, and not as a wall.
const steepest = 0.25

// footing is what a wheel's cast has found. The ground is a plane for the rest of the step.
type footing struct {
	ground body.ID
	// rise is the compression at which it touches, which is negative above the ground.
	rise float32
	// slope is the cosine between the spring and the normal.
	slope               float32
	point, normal, axle geom.Vec3
	material            components.MaterialID
	friction, rolling   float32
	// belt is the surface's own velocity.
	belt geom.Vec3
	// chord is set if the plane only spans an edge. The stop then waits for the ground beyond.
	chord bool
}

// mayStandOn goes by the filter of the vehicle's own collider.
func (v *Vehicle) mayStandOn(id body.ID, attached components.ColliderID) bool {
	if attached != 0 {
		return v.table.pairs.MayPair(v.Slot(), sim.NumberOf(body.ID(attached)))
	}
	return v.table.pairs.MayPair(v.Slot(), id.Slot()) && !v.table.bodies.IsSoft(id.Slot())
}

// cast finds each wheel's ground, as far down as the step could take it.
func (v *Vehicle) cast() {
	t := v.table
	pose, center := t.bodies.Transform(v.Slot()), t.bodies.Pose(v.Slot()).Position
	c, row := t.bodies.At(v.Slot())
	// A body that is locked along every axis has no inverse mass to tell by.
	inverse := c.Mass[row].InverseMass
	v.mass = 1 / cmp.Or(max(inverse.X, inverse.Y, inverse.Z), 1/cmp.Or(c.Rigid[row].Mass, 1000))
	velocity, up := &c.Velocity[row], pose.Rotation.Rotate(geom.V(0, 1, 0))
	v.filter.GridOnly = v.isAlone(pose, velocity)
	for i := range v.Wheels {
		def, f := &v.Model.Wheels[i], &v.wheels[i].footing
		at := geom.Pose{Position: pose.Apply(def.Position), Rotation: pose.Rotation}
		if steer := v.Wheels[i].Steer; steer != 0 {
			at.Rotation = at.Rotation.Mul(geom.AxisAngle(geom.V(0, 1, 0), steer))
		}
		move := velocity.Linear.Add(velocity.Angular.Cross(at.Position.Sub(center))).Scale(t.settings.Step())
		beyond := sim.Margin + max(-move.Dot(up), 0)
		*f = footing{axle: at.Rotation.Rotate(geom.V(1, 0, 0))}
		if v.Model.tyres[i] == nil || !v.castCylinder(f, i, at, up, move.AddScaled(up, -move.Dot(up)), beyond) {
			v.castRay(f, def, at.Position, up, beyond)
		}
		if f.ground != 0 {
			v.feel(f, &def.Tyre)
		}
	}
}

// isAlone reports whether no other moving body is within reach of the casts. One search then stands for all.
func (v *Vehicle) isAlone(pose geom.Pose, velocity *kernel.Velocity) bool {
	box := v.Model.reach.Transform(pose)
	far := box.Center().Sub(v.table.bodies.Pose(v.Slot()).Position).Length() + box.HalfExtents().Length()
	speed := velocity.Linear.Length() + float32(velocity.Angular.Length()*far)
	alone := true
	// A cast of no length is an overlap test that needs no list.
	v.table.scene.Tree.Cast(box.Expand(2*sim.Margin+float32(2*speed*v.table.settings.Step())), geom.V(1, 0, 0), 0, func(slot int32) float32 {
		if slot == v.Slot() {
			return 0
		}
		alone = false
		return -1
	})
	return alone
}

// castRay takes the wheel for a thin disc on the plane that a ray finds below its centre.
func (v *Vehicle) castRay(f *footing, def *components.Wheel, extended, up geom.Vec3, beyond float32) {
	// On a slope the rim touches before the ray has run its radius.
	ray := query.Ray{Origin: extended.AddScaled(up, def.Travel), Direction: up.Neg(), Length: def.Travel + float32(1.5*def.Radius) + beyond}
	hit, found := v.table.scene.Nearest(ray, v.filter)
	slope := hit.Normal.Dot(up)
	if !found || hit.Distance == 0 || slope < steepest {
		return
	}
	toRim := f.toRim(hit.Normal).Scale(def.Radius)
	if rise := def.Travel - hit.Distance - toRim.Dot(hit.Normal)/slope; rise > -beyond {
		f.stand(&hit, extended.AddScaled(up, rise).Add(toRim), rise, slope)
	}
}

// castCylinder reports false if a ray must decide: the cylinder has met a wall or a roof.
func (v *Vehicle) castCylinder(f *footing, i int, at geom.Pose, up, ahead geom.Vec3, beyond float32) bool {
	def := &v.Model.Wheels[i]
	start := def.Travel + float32(def.Radius/2)
	// A cylinder's axis is Y.
	from := geom.Pose{Position: at.Position.AddScaled(up, start), Rotation: at.Rotation.Mul(geom.Quat{Z: math.Sqrt2 / 2, W: math.Sqrt2 / 2})}
	hit, found := v.table.scene.Cast(v.Model.tyres[i], from, up.Neg(), start+beyond, v.filter)
	if !found {
		return true
	}
	slope := hit.Normal.Dot(up)
	if hit.Distance == 0 || slope < steepest {
		return false
	}
	// The point is taken in the middle of the tread, or it would jump between the edges on level ground.
	rise := start - hit.Distance
	// The tangent at a kerb's edge would be a ramp for the whole step, and launch a fast vehicle. The chord to
	// where the wheel will be is not.
	if climb := -hit.Normal.Dot(ahead) / slope; climb > sim.Margin {
		from.Position = from.Position.Add(ahead)
		later, found := v.table.scene.Cast(v.Model.tyres[i], from, up.Neg(), hit.Distance, v.filter)
		if !found {
			later.Distance = hit.Distance
		}
		if rises := hit.Distance - later.Distance; rises < climb-sim.Slop {
			hit.Normal = hit.Normal.AddScaled(ahead, (climb-rises)*slope/ahead.LengthSq()).Normalize()
			slope, f.chord = hit.Normal.Dot(up), true
		}
	}
	f.stand(&hit, at.Position.AddScaled(up, rise).AddScaled(f.toRim(hit.Normal), def.Radius), rise, slope)
	return true
}

// toRim returns the direction from a wheel's centre to where its rim is nearest to a plane.
func (f *footing) toRim(normal geom.Vec3) geom.Vec3 {
	return f.axle.Scale(f.axle.Dot(normal)).Sub(normal).Normalize()
}

func (f *footing) stand(hit *query.Hit, point geom.Vec3, rise, slope float32) {
	f.ground, f.material, f.point, f.normal, f.rise, f.slope = hit.ID, hit.Material, point, hit.Normal, rise, slope
}

// feel combines the tyre with the ground's material.
func (v *Vehicle) feel(f *footing, tyre *components.Tyre) {
	m := v.table.catalog.Material(f.material)
	f.friction = sim.Combine(cmp.Or(m.FrictionRule, components.CombineGeometricMean), tyre.Friction, m.Friction)
	f.rolling = max(tyre.RollingResistance, m.RollingResistance)
	if m.SurfaceVelocity != (geom.Vec3{}) {
		f.belt = v.table.bodies.Pose(f.ground.Slot()).Rotation.Rotate(m.SurfaceVelocity)
	}
}
