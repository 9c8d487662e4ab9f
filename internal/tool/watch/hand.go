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
	// gripTime is how long a body stays held without word from the page, which may have closed.
	gripTime = 2 * time.Second
	// maxBalls is how many thrown balls stay in the world.
	maxBalls = 64
)

// hand drags and throws. It steers by velocity, and so adds no joint to the game's world.
type hand struct {
	physics *archipelago.Physics
	world   *ecs.World

	// held is zero while the hand is empty. grip is the point that it holds, in the body's frame.
	held   archipelago.BodyID
	grip   geom.Vec3
	target geom.Vec3
	// distance is how far along the pointer's ray the target stays.
	distance float32
	heard    time.Time

	balls []archipelago.BodyID
	// ballShapes are by the radius's exponent: a world keeps every shape that it is given.
	ballShapes map[int]components.ShapeID
}

func (h *hand) holding() bool { return h.held != 0 }

func (h *hand) release() { h.held = 0 }

// grab takes hold of the first dynamic body along a ray. The page sees through walls, so this does too.
func (h *hand) grab(r *ray) error {
	h.release()
	sight := archipelago.Ray{Origin: r.Origin.vector(), Direction: r.heading(), Length: math.MaxFloat32}
	hit, err := h.physics.Raycast(sight, archipelago.Filter{SkipStatic: true, SkipKinematic: true})
	if _, _, ok := h.dynamic(hit.Body); ok {
		h.held, h.distance, h.grip = hit.Body, hit.Distance, h.pose(hit.Entity).Unapply(hit.Point)
		h.aim(r)
	}
	return err
}

func (h *hand) aim(r *ray) {
	h.target, h.heard = r.Origin.vector().AddScaled(r.heading(), h.distance), time.Now()
}

func (h *hand) pose(e ecs.Entity) geom.Pose {
	t := h.physics.Transform(e)
	return geom.Pose{Position: t.Position, Rotation: t.Rotation.Normalize()}
}

// dynamic returns the entity of a body that can be dragged, and its shape's mass properties.
func (h *hand) dynamic(id archipelago.BodyID) (e ecs.Entity, mass shape.Mass, ok bool) {
	if e, ok = h.physics.Entity(id); !ok {
		return e, mass, false
	}
	rigid := (*components.RigidBody)(h.world.Get(e, ecs.ComponentID[components.RigidBody](h.world)))
	collider := (*components.Collider)(h.world.Get(e, ecs.ComponentID[components.Collider](h.world)))
	if rigid == nil || collider == nil || rigid.Type != components.Dynamic || h.physics.Shape(collider.Shape) == nil {
		return e, mass, false
	}
	mass, ok = h.physics.Shape(collider.Shape).Mass()
	return e, mass, ok
}

// pull gives the held body the impulse at its grip that sends the grip towards the target.
func (h *hand) pull() {
	if !h.holding() {
		return
	}
	e, mass, ok := h.dynamic(h.held)
	if !ok || time.Since(h.heard) > gripTime {
		h.release()
		return
	}
	pose, v := h.pose(e), h.physics.Velocity(e)
	wanted := h.target.Sub(pose.Apply(h.grip)).Scale(pullRate)
	wanted = wanted.Scale(maxPull / max(wanted.Length(), maxPull))

	// For 1 kg, an impulse P at arm r gives Δω = I⁻¹(r × P), and the grip Δv = P + Δω × r.
	arm, axes := pose.Rotation.Rotate(h.grip.Sub(mass.Center)), pose.Rotation.Mul(mass.Axes)
	inverse := geom.V(1/mass.Inertia.X, 1/mass.Inertia.Y, 1/mass.Inertia.Z)
	spin := func(p geom.Vec3) geom.Vec3 { return axes.Rotate(axes.Unrotate(arm.Cross(p)).Mul(inverse)) }
	gain := func(p geom.Vec3) geom.Vec3 { return p.Add(spin(p).Cross(arm)) }
	response := geom.Mat3{X: gain(geom.V(1, 0, 0)), Y: gain(geom.V(0, 1, 0)), Z: gain(geom.V(0, 0, 1))}

	v.Angular = v.Angular.Scale(spinKept)
	impulse := response.Inverse().MulVec(wanted.Sub(v.Linear.Add(v.Angular.Cross(arm))))
	if h.physics.SetVelocity(e, components.Velocity{Linear: v.Linear.Add(impulse), Angular: v.Angular.Add(spin(impulse))}) != nil {
		h.release()
	}
}

// draw shows the tether from the grip to the pointer.
func (h *hand) draw(c archipelago.Canvas) {
	if e, ok := h.physics.Entity(h.held); ok {
		grip, white := h.pose(e).Apply(h.grip), color.NRGBA{R: 255, G: 255, B: 255, A: 255}
		c.Line(grip, h.target, white)
		c.Point(grip, white)
	}
}

// throw sends a ball along a ray, of a size and speed that suit a view from the given distance.
func (h *hand) throw(r *ray, distance float32) error {
	_, exponent := math.Frexp(float64(min(max(distance/64, 0.02), 4)))
	id, err := h.ballShape(exponent)
	if err != nil {
		return err
	}
	e, err := h.physics.Spawn(archipelago.Body{
		Transform: components.Transform{Position: r.Origin.vector().AddScaled(r.heading(), float32(distance*0.1))},
		Velocity:  components.Velocity{Linear: r.heading().Scale(min(max(3*distance, 15), 300))},
		RigidBody: components.RigidBody{CCD: true},
		Collider:  components.Collider{Shape: id},
	})
	if err != nil {
		return err
	}
	ball, err := h.physics.ID(e)
	if h.balls = append(h.balls, ball); len(h.balls) > maxBalls {
		if oldest, ok := h.physics.Entity(h.balls[0]); ok {
			err = h.physics.Remove(oldest)
		}
		h.balls = h.balls[1:]
	}
	return err
}

func (h *hand) ballShape(exponent int) (components.ShapeID, error) {
	if id := h.ballShapes[exponent]; id != 0 {
		return id, nil
	}
	sphere, err := shape.Sphere(float32(math.Ldexp(1, exponent)))
	if err != nil {
		return 0, err
	}
	if h.ballShapes == nil {
		h.ballShapes = map[int]components.ShapeID{}
	}
	h.ballShapes[exponent], err = h.physics.AddShape(sphere)
	return h.ballShapes[exponent], err
}
