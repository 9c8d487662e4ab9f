package watch

import (
	"image/color"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

const (
	// pullRate is the share of the way to the pointer that a held point goes in a second, and
	// maxPull the fastest that it goes, in m/s.
	pullRate, maxPull = 10, 40
	// spinKept is the share of a held body's spin that survives a frame.
	spinKept = 0.9
	// holdTime is how long a body stays held, or a key pressed, without word from the page, which may have closed.
	holdTime = 2 * time.Second
)

// mouse drags bodies. It steers a rigid one by velocity, and so adds no joint to the game's world.
type mouse struct {
	physics *archipelago.Physics

	// held is zero while nothing is dragged. anchor is the point that it holds, in the body's frame.
	held   archipelago.BodyID
	anchor geom.Vec3
	// pinch is set in place of anchor for a soft body.
	pinch  pinch
	target geom.Vec3
	// distance is how far along the pointer's ray the target stays.
	distance float32
	heard    time.Time

	// placed are the bodies that were moved during a pause, after step placedAt.
	placed   []archipelago.BodyID
	placedAt uint64
}

var white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}

func (m *mouse) holding() bool { return m.held != 0 }

func (m *mouse) release() {
	m.held = 0
	m.pinch.release(m.physics)
}

func (m *mouse) pinching() bool { return !m.pinch.entity.IsZero() }

// grab takes hold of the body that the pointer is on, if that is dynamic.
func (m *mouse) grab(s sight) error {
	m.release()
	hit, err := s.first()
	if _, _, ok := m.dynamic(hit.Body); err == nil && !ok {
		hit, err = s.softBeside(hit)
	}
	if _, _, ok := m.dynamic(hit.Body); err != nil || !ok {
		return err
	}
	if s.isSoft(&hit) {
		if m.pinch, err = pinchAt(m.physics, &hit); !m.pinching() {
			return err
		}
	}
	m.held, m.distance, m.anchor = hit.Body, hit.Distance, m.pose(hit.Entity).Unapply(hit.Point)
	m.target, m.heard = s.at(hit.Distance), time.Now()
	return nil
}

// follow moves the target to the pointer, and reports whether it has moved. During a pause, when no
// step would pull the body after it, it takes a rigid body along.
func (m *mouse) follow(r *ray, paused bool) bool {
	from := m.target
	m.target, m.heard = r.Origin.vector().AddScaled(r.heading(), m.distance), time.Now()
	e, _, ok := m.dynamic(m.held)
	if !ok || m.target == from {
		return false
	}
	if paused && !m.pinching() {
		m.place(e)
	}
	return true
}

func (m *mouse) place(e ecs.Entity) {
	pose := m.pose(e)
	pose.Position = m.target.Sub(pose.Rotation.Rotate(m.anchor))
	if m.physics.Teleport(e, components.Transform(pose)) != nil {
		m.release()
		return
	}
	if m.placedAt != m.physics.Steps() {
		m.placed, m.placedAt = m.placed[:0], m.physics.Steps()
	}
	if !slices.Contains(m.placed, m.held) {
		m.placed = append(m.placed, m.held)
	}
}

// appendPlaced appends the moves that no step has seen yet.
func (m *mouse) appendPlaced(dst []placement) []placement {
	for _, id := range m.placed {
		if e, ok := m.physics.Entity(id); ok && m.placedAt == m.physics.Steps() {
			dst = append(dst, placement{body: id, to: m.pose(e).Position})
		}
	}
	return dst
}

func (m *mouse) pose(e ecs.Entity) geom.Pose { return poseOf(m.physics.Transform(e)) }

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
	if m.pinching() {
		if !m.pinch.pull(m.physics, m.target) {
			m.release()
		}
		return
	}
	pose, v := m.pose(e), m.physics.Velocity(e)
	wanted := pullVelocity(pose.Apply(m.anchor), m.target)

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

func pullVelocity(from, to geom.Vec3) geom.Vec3 {
	v := to.Sub(from).Scale(pullRate)
	return v.Scale(maxPull / max(v.Length(), maxPull))
}

// draw shows the tether from the anchor to the pointer.
func (m *mouse) draw(c archipelago.Canvas) {
	if e, ok := m.physics.Entity(m.held); ok {
		anchor := m.pose(e).Apply(m.anchor)
		if m.pinching() {
			anchor, _, _ = m.physics.SoftVertex(e, m.pinch.vertex)
		}
		c.Line(anchor, m.target, white)
		c.Point(anchor, white)
	}
}
