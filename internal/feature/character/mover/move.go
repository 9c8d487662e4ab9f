package mover

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Lengths, in metres.
const (
	// Skin is the gap that a character keeps. The solver makes contacts at twice that, so what a
	// character brushes against wakes, and touches at half of it, so it is not pressed.
	Skin = 0.01
	// clearance is how far short of a surface a cast stops.
	clearance = 0.0005
	// tolerance is the error that an overlap, or the height of a step, is allowed.
	tolerance = 0.002
	// negligible is the longest move that counts as none.
	negligible = 5e-5
)

// maxSlides is how many surfaces one phase of a move may meet.
const maxSlides = 6

// None stands in for the index of an obstacle.
const None = -1

// Obstacle is a body near the capsule, whose centre starts at the origin.
type Obstacle struct {
	Shape *solid.Shape
	Pose  geom.Pose
	// Yields lets the obstacle into the skin. A crate that leans on a character would otherwise
	// chase it across the floor.
	Yields bool
}

// Request is one step's wishes. Its vectors are displacements.
type Request struct {
	// Capsule includes the skin. It is centred on its origin, and Rotation takes its axis to up.
	Capsule  *solid.Shape
	Rotation geom.Quat
	// MaxSlope is in rad, and StepHeight in m.
	MaxSlope, StepHeight float32

	// Carry is how far the obstacle Carrier, which stands where it ends up, takes the capsule.
	Carry   geom.Vec3
	Carrier int
	// Walk is at right angles to up. Rise is along it, and counts only off the ground.
	Walk geom.Vec3
	Rise float32
	// Grounded keeps the capsule to the ground, which held it at Height above its lowest point.
	Grounded bool
	Height   float32
}

// Reach returns how far from its start the capsule's centre may look for obstacles.
func (r *Request) Reach() float32 {
	capsule := r.Capsule.Piece()
	sin, cos := geom.SinCos(r.MaxSlope)
	along := float32(r.Walk.Length() * (1 + sin/cos))
	return r.Carry.Length() + along + geom.Abs(r.Rise) + r.StepHeight + capsule.Radius + capsule.Radius
}

// Touch is a place on an obstacle.
type Touch struct {
	Obstacle int
	// Normal points out of the obstacle.
	Point, Normal geom.Vec3
	Material      int32
}

// Outcome is what came of a Request.
type Outcome struct {
	// Move is the displacement beyond the request's Carry.
	Move geom.Vec3
	// Ground holds the capsule, at Height above its lowest point, unless its Obstacle is None.
	Ground Touch
	Height float32
	// Walls are what stood in the way of the walk, with their normals at right angles to up.
	// They are valid until the next move.
	Walls []Touch
	// Ceiling is set if the capsule struck its head.
	Ceiling bool
}

// Mover holds the memory of a move. Its zero value is ready, and no result depends on its earlier use.
type Mover struct {
	Request
	obstacles []Obstacle
	// within holds, for each obstacle, the places of the centre from which the capsule may touch it.
	within []geom.AABB
	up     geom.Vec3
	// tall is half the capsule's height.
	radius, tall       float32
	slopeCos, slopeTan float32

	walls    [maxSlides]Touch
	planes   []plane
	probe    probe.Workspace
	manifold manifold.Workspace
	input    manifold.Input
	cache    manifold.Cache
	contacts manifold.Result
}

// Move carries the capsule, frees it from overlap, walks it, and then keeps it to the ground or
// lets it rise or fall. Of two obstacles that tie, the earlier one counts.
func (m *Mover) Move(r *Request, obstacles []Obstacle) Outcome {
	m.Request, m.obstacles, m.up = *r, obstacles, r.Rotation.Rotate(geom.V(0, 1, 0))
	capsule := r.Capsule.Piece()
	sin, cos := geom.SinCos(r.MaxSlope)
	const rounding = 1e-5 // a slope of just MaxSlope is ground
	m.radius, m.tall, m.slopeCos, m.slopeTan = capsule.Radius, capsule.Radius+capsule.Half.Y, cos-rounding, sin/cos
	m.boundObstacles()

	carried := m.slide(geom.Vec3{}, r.Carry, r.Carrier)
	start := m.free(carried)
	var out Outcome
	var at geom.Vec3
	at, out.Walls = m.walk(start, r.Walk, m.walls[:0])
	var end stance
	switch {
	case r.Grounded:
		end = m.keepToGround(start, at, len(out.Walls) > 0)
	case r.Rise > 0:
		// The ground may be rising too, and may have caught up with it.
		lifted := max(start.Sub(carried).Dot(m.up), 0)
		at, out.Ceiling = m.rise(at, max(r.Rise-lifted, 0))
		end = m.snap(at, tolerance)
		end.at = at
	default:
		end = m.descend(at, -r.Rise, -r.Rise)
	}
	out.Ground, out.Height = end.ground, end.floor-m.bottom(end.at)
	if out.Move = end.at.Sub(r.Carry); out.Move.Length() < negligible {
		out.Move = geom.Vec3{}
	}
	return out
}

// bottom returns the height of the capsule's lowest point.
func (m *Mover) bottom(at geom.Vec3) float32 { return at.Dot(m.up) - m.tall }

// level returns the part of v at right angles to up.
func (m *Mover) level(v geom.Vec3) geom.Vec3 { return v.AddScaled(m.up, -v.Dot(m.up)) }

func (m *Mover) isWalkable(normal geom.Vec3) bool { return normal.Dot(m.up) >= m.slopeCos }
