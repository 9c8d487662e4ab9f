package watch

import (
	"math"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// maxPanes bounds the hidden surfaces that a line of sight passes.
const maxPanes = 256

// sight is the line from a page's eye through its pointer. It passes what that page sees through.
type sight struct {
	physics             *archipelago.Physics
	world               *ecs.World
	eye, heading, focus geom.Vec3
	through             string
}

func (s *stage) sight(a *action) sight {
	return sight{s.physics, s.world, a.Ray.Origin.vector(), a.Ray.heading(), a.Focus.vector(), a.Through}
}

func (s *sight) at(distance float32) geom.Vec3 { return s.eye.AddScaled(s.heading, distance) }

// first returns what the pointer is on, with its distance from the eye.
func (s *sight) first() (archipelago.QueryHit, error) {
	var gone float32
	for range maxPanes {
		hit, err := s.physics.Raycast(archipelago.Ray{Origin: s.at(gone), Direction: s.heading, Length: math.MaxFloat32}, archipelago.Filter{})
		if hit.Distance += gone; err != nil || !hit.Found || !s.hides(&hit) {
			return hit, err
		}
		// A ray that starts inside a solid does not hit it.
		gone = hit.Distance + 1e-4*max(hit.Distance, 1)
	}
	return archipelago.QueryHit{}, nil
}

// softBeside returns a soft body that the line just misses before it ends at a hit, or else nothing.
// A rope may be thinner than a pixel.
func (s *sight) softBeside(end archipelago.QueryHit) (archipelago.QueryHit, error) {
	const tolerance = 0.008 // rad
	ball, err := shape.Sphere(min(max(tolerance*s.eye.Sub(s.focus).Length(), 1e-3), 1))
	if err != nil {
		return archipelago.QueryHit{}, err
	}
	if !end.Found {
		end.Distance = sim.MaxCoordinate
	}
	dynamic := archipelago.Filter{SkipStatic: true, SkipKinematic: true}
	hit, err := s.physics.ShapeCast(ball, components.Transform{Position: s.eye}, s.heading, end.Distance, dynamic)
	if !s.isSoft(&hit) {
		return archipelago.QueryHit{}, err
	}
	hit.Distance = hit.Point.Sub(s.eye).Dot(s.heading)
	return hit, nil
}

func (s *sight) isSoft(hit *archipelago.QueryHit) bool {
	b, err := s.physics.Body(hit.Entity)
	form := s.physics.Shape(b.Collider.Shape)
	return err == nil && hit.Collider.IsZero() && form != nil && form.IsSoft()
}

// hides reports whether the page sees through what was hit. It follows isGlass in shaders.js.
func (s *sight) hides(hit *archipelago.QueryHit) bool {
	b, err := s.physics.Body(hit.Entity)
	if err != nil || s.through == "" || b.RigidBody.Type != components.Static {
		return false
	}
	if s.through == "static" {
		return true
	}
	pose, collider := poseOf(b.Transform), b.Collider
	if !hit.Collider.IsZero() && s.world.Alive(hit.Collider) {
		parts := generic.NewMap[components.AttachedCollider](s.world)
		if part := parts.Get(hit.Collider); part != nil {
			pose, collider = pose.Mul(poseOf(part.Offset)), part.Collider
		}
	}
	form := (*solid.Shape)(s.physics.Shape(collider.Shape))
	if form == nil {
		return false
	}
	if _, closed := form.Mass(); !closed {
		return s.isBack(form, hit, pose)
	}
	box, back := form.LocalBounds().Transform(pose), s.eye.Sub(s.focus)
	middle := box.Center().Sub(s.focus)
	return box.Max.Y-s.focus.Y > 0.03*back.Length() && middle.X*back.X+middle.Z*back.Z > 0
}

// isBack reports whether what was hit is a triangle that faces away from the eye.
func (s *sight) isBack(form *solid.Shape, hit *archipelago.QueryHit, pose geom.Pose) bool {
	at := pose.Unapply(hit.Point)
	for _, piece := range form.AppendPieces(nil, geom.AABB{Min: at, Max: at}.Expand(0.01)) {
		if piece.Leaf == hit.Leaf {
			return piece.Kind == solid.Triangle && pose.Rotation.Rotate(piece.Normal).Dot(s.heading) > 0
		}
	}
	return false
}

func poseOf(t components.Transform) geom.Pose {
	return geom.Pose{Position: t.Position, Rotation: t.Rotation.Normalize()}
}
