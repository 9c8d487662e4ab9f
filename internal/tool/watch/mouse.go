package watch

import (
	"image/color"
	"math"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

const (
	// pullRate is the share of the way to the pointer that a held point goes in a second, and
	// maxPull the fastest that it goes, in m/s.
	pullRate, maxPull = 10, 40
	// spinKept is the share of a held body's spin that survives a frame.
	spinKept = 0.9
	// holdTime is how long a body stays held without word from the page, which may have closed.
	holdTime = 2 * time.Second
	// maxBalls is how many thrown balls stay in the world.
	maxBalls = 64
)

// mouse drags and throws. It steers by velocity, and so adds no joint to the game's world.
type mouse struct {
	physics *archipelago.Physics
	world   *ecs.World

	// held is zero while nothing is dragged. anchor is the point that it holds, in the body's frame.
	held   archipelago.BodyID
	anchor geom.Vec3
	target geom.Vec3
	// distance is how far along the pointer's ray the target stays.
	distance float32
	heard    time.Time

	balls []archipelago.BodyID
	// ballShapes are by the radius's exponent: a world keeps every shape that it is given.
	ballShapes map[int]components.ShapeID
}

func (m *mouse) holding() bool { return m.held != 0 }

func (m *mouse) release() { m.held = 0 }

// grab takes hold of the first dynamic body along a ray. The page sees through walls, so this does too.
func (m *mouse) grab(r *ray) error {
	m.release()
	sight := archipelago.Ray{Origin: r.Origin.vector(), Direction: r.heading(), Length: math.MaxFloat32}
	hit, err := m.physics.Raycast(sight, archipelago.Filter{SkipStatic: true, SkipKinematic: true})
	if _, _, ok := m.dynamic(hit.Body); ok {
		m.held, m.distance, m.anchor = hit.Body, hit.Distance, m.pose(hit.Entity).Unapply(hit.Point)
		m.aim(r)
	}
	return err
}

func (m *mouse) aim(r *ray) {
	m.target, m.heard = r.Origin.vector().AddScaled(r.heading(), m.distance), time.Now()
}

func (m *mouse) pose(e ecs.Entity) geom.Pose {
	t := m.physics.Transform(e)
	return geom.Pose{Position: t.Position, Rotation: t.Rotation.Normalize()}
}

// dynamic returns the entity of a body that can be dragged, and its mass properties.
func (m *mouse) dynamic(id archipelago.BodyID) (e ecs.Entity, mass components.MassProperties, ok bool) {
	e, _ = m.physics.Entity(id)
	mass, err := m.physics.MassProperties(e)
	return e, mass, err == nil && mass.Mass > 0
}

// pull gives the held body the impulse at its anchor that sends the anchor towards the target.
func (m *mouse) pull() {
	if !m.holding() {
		return
	}
	e, mass, ok := m.dynamic(m.held)
	if !ok || time.Since(m.heard) > holdTime {
		m.release()
		return
	}
	pose, v := m.pose(e), m.physics.Velocity(e)
	wanted := m.target.Sub(pose.Apply(m.anchor)).Scale(pullRate)
	wanted = wanted.Scale(maxPull / max(wanted.Length(), maxPull))

	// For 1 kg, an impulse P at arm r gives Δω = I⁻¹(r × P), and the anchor Δv = P + Δω × r.
	arm, axes := pose.Rotation.Rotate(m.anchor.Sub(mass.Center)), pose.Rotation.Mul(mass.Axes)
	inverse := geom.V(mass.Mass/mass.Inertia.X, mass.Mass/mass.Inertia.Y, mass.Mass/mass.Inertia.Z)
	spin := func(p geom.Vec3) geom.Vec3 { return axes.Rotate(axes.Unrotate(arm.Cross(p)).Mul(inverse)) }
	deltaV := func(p geom.Vec3) geom.Vec3 { return p.Add(spin(p).Cross(arm)) }
	inverseMass := geom.Mat3{X: deltaV(geom.V(1, 0, 0)), Y: deltaV(geom.V(0, 1, 0)), Z: deltaV(geom.V(0, 0, 1))}

	v.Angular = v.Angular.Scale(spinKept)
	impulse := inverseMass.Inverse().MulVec(wanted.Sub(v.Linear.Add(v.Angular.Cross(arm))))
	if m.physics.SetVelocity(e, components.Velocity{Linear: v.Linear.Add(impulse), Angular: v.Angular.Add(spin(impulse))}) != nil {
		m.release()
	}
}

// draw shows the tether from the anchor to the pointer.
func (m *mouse) draw(c archipelago.Canvas) {
	if e, ok := m.physics.Entity(m.held); ok {
		anchor, white := m.pose(e).Apply(m.anchor), color.NRGBA{R: 255, G: 255, B: 255, A: 255}
		c.Line(anchor, m.target, white)
		c.Point(anchor, white)
	}
}

// throw sends a ball along a ray, of a size and speed that suit a view from the given distance.
func (m *mouse) throw(r *ray, distance float32) error {
	_, exponent := math.Frexp(float64(min(max(distance/64, 0.02), 4)))
	id, err := m.ballShape(exponent)
	if err != nil {
		return err
	}
	e, err := m.physics.Spawn(archipelago.Body{
		Transform: components.Transform{Position: r.Origin.vector().AddScaled(r.heading(), float32(distance*0.1))},
		Velocity:  components.Velocity{Linear: r.heading().Scale(min(max(3*distance, 15), 300))},
		RigidBody: components.RigidBody{CCD: true},
		Collider:  components.Collider{Shape: id},
	})
	if err != nil {
		return err
	}
	ball, err := m.physics.ID(e)
	if m.balls = append(m.balls, ball); len(m.balls) > maxBalls {
		if oldest, ok := m.physics.Entity(m.balls[0]); ok {
			err = m.physics.Remove(oldest)
		}
		m.balls = m.balls[1:]
	}
	return err
}

func (m *mouse) ballShape(exponent int) (components.ShapeID, error) {
	if id := m.ballShapes[exponent]; id != 0 {
		return id, nil
	}
	sphere, err := shape.Sphere(float32(math.Ldexp(1, exponent)))
	if err != nil {
		return 0, err
	}
	if m.ballShapes == nil {
		m.ballShapes = map[int]components.ShapeID{}
	}
	m.ballShapes[exponent], err = m.physics.AddShape(sphere)
	return m.ballShapes[exponent], err
}
