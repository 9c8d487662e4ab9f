package watch

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// maxBalls is how many thrown balls stay in the world.
const maxBalls = 64

// thrower keeps no handle and no ID, since Physics.Load gives those other meanings.
type thrower struct {
	physics *archipelago.Physics
	// balls are oldest first.
	balls []ball
	// spheres are by radius, which is a power of two, so that the world is given few shapes.
	spheres map[float32]*shape.Shape
}

type ball struct {
	entity ecs.Entity
	sphere *shape.Shape
	// It was thrown after this step, at this point.
	step   uint64
	target geom.Vec3
}

// throw sends a ball to what the pointer is on, of a size and speed that suit a view from the given distance.
func (t *thrower) throw(s sight, distance float32) error {
	gravity, err := t.physics.Gravity()
	if err != nil {
		return err
	}
	radius, speed := powerAbove(min(max(distance/64, 0.02), 4)), min(max(3*distance, 15), 300)
	sphere, handle, err := t.sphere(radius)
	if err != nil {
		return err
	}
	hit, err := s.first()
	if err != nil {
		return err
	}
	end, drift := distance, geom.Vec3{}
	if hit.Found {
		end, drift = hit.Distance, t.physics.Velocity(hit.Entity).Linear
	}
	start, err := t.clearStart(&s, sphere, radius, min(distance/10, end/2), end)
	if err != nil {
		return err
	}
	// It falls by g·t²/2 on the way, and the target moves on. The horizon is out of reach.
	flight := min((end-start)/speed, 2)
	e, err := t.physics.Spawn(archipelago.Body{
		Transform: components.Transform{Position: s.at(start)},
		Velocity:  components.Velocity{Linear: drift.AddScaled(s.heading, speed).AddScaled(gravity, -flight/2)},
		RigidBody: components.RigidBody{CCD: true},
		Collider:  components.Collider{Shape: handle},
	})
	if err != nil {
		return err
	}
	t.balls = slices.DeleteFunc(t.balls, func(b ball) bool { return !t.lives(b) })
	if t.balls = append(t.balls, ball{e, sphere, t.physics.Steps(), s.at(end)}); len(t.balls) > maxBalls {
		err = t.physics.Remove(t.balls[0].entity)
		t.balls = t.balls[1:]
	}
	return err
}

// clearStart returns how far along the line of sight a ball must start to be past all that is hidden
// before its end.
func (t *thrower) clearStart(s *sight, sphere *shape.Shape, radius, start, end float32) (float32, error) {
	statics := archipelago.Filter{SkipKinematic: true, SkipDynamic: true}
	last := max(start, end-radius)
	var overlaps []archipelago.QueryHit
	for try, at := 0, start; try < maxPanes && at < last; try++ {
		place := components.Transform{Position: s.at(at)}
		var err error
		if overlaps, err = t.physics.OverlapParts(overlaps[:0], sphere, place, statics); err != nil {
			return 0, err
		}
		if slices.ContainsFunc(overlaps, func(hit archipelago.QueryHit) bool { return s.hides(&hit) }) {
			at += radius / 2
			start = at
			continue
		}
		hit, err := t.physics.ShapeCast(sphere, place, s.heading, last-at, statics)
		if err != nil || !hit.Found {
			return start, err
		}
		if at += hit.Distance + radius/2; s.hides(&hit) {
			start = at
		}
	}
	return min(start, last), nil
}

func (t *thrower) sphere(radius float32) (s *shape.Shape, handle components.ShapeID, err error) {
	if s = t.spheres[radius]; s == nil {
		if s, err = shape.Sphere(radius); err != nil {
			return nil, 0, err
		}
		if t.spheres == nil {
			t.spheres = map[float32]*shape.Shape{}
		}
		t.spheres[radius] = s
	}
	handle, err = t.physics.AddShape(s)
	return s, handle, err
}

// lives reports whether a ball's entity is still that ball. After World.Reset it may be another body.
func (t *thrower) lives(b ball) bool {
	body, err := t.physics.Body(b.entity)
	return err == nil && t.physics.Shape(body.Collider.Shape) == b.sphere
}

func (t *thrower) threw(e ecs.Entity) bool {
	return slices.ContainsFunc(t.balls, func(b ball) bool { return b.entity == e && t.lives(b) })
}

// draw shows the balls that have had no step yet, each with a line to its target.
func (t *thrower) draw(c archipelago.Canvas) {
	for _, b := range t.balls {
		if b.step == t.physics.Steps() && t.lives(b) {
			at := poseOf(t.physics.Transform(b.entity))
			// The page looks along the line, and would see nothing but an opaque ball.
			ghost := white
			ghost.A = 110
			c.Shape(0, b.sphere, components.Transform(at), ghost)
			c.Line(at.Position, b.target, white)
			c.Point(b.target, white)
		}
	}
}
