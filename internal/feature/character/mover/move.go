package mover

import (
	"slices"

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
	// Sink is how far the capsule goes into a dynamic body that it strikes, so that the solver has a contact.
	Sink = 0.004
	// MaxMargin is the furthest from the skin that contacts are looked for.
	MaxMargin = Skin
	// clearance is how far short of a surface a cast stops.
	clearance = 0.0005
	// tolerance is the error that an overlap, or the height of a step, is allowed.
	tolerance = 0.002
	// negligible is the longest move that counts as none.
	negligible = 5e-5
)

// maxSlides is how many surfaces one phase of a move may meet.
const maxSlides = 6

// Request is the wishes of one move. Its vectors are displacements.
type Request struct {
	// Capsule includes the skin, and Core is thinner than the character by Sink. They are centred on
	// their origins, and Rotation takes their axes to up.
	Capsule, Core *solid.Shape
	Rotation      geom.Quat
	// SlopeCos and SlopeTan are those of the steepest ground. StepHeight is in m.
	SlopeCos, SlopeTan, StepHeight float32

	// Carry is made while the obstacles travel.
	Carry geom.Vec3
	// Walk is at right angles to up. Rise is along it, and counts only off the ground.
	Walk geom.Vec3
	Rise float32
	// Strikes is set if the obstacles have travelled, and the move has momentum that the solver is to pass on.
	Strikes bool
	// Grounded keeps the capsule to the ground, which held it at Height above its lowest point.
	// Otherwise, ground within Feel is reported, though the capsule is not put on it.
	Grounded     bool
	Height, Feel float32

	// Stance, if set, is the ground of a capsule that has found its footing already. It keeps that if it is only carried.
	Stance *Touch

	// Parting is the furthest that it moves to get out of its peers. Scatter is the way to go from one
	// that has the same centre, and all of the move if it is Heaped among too many to list.
	Parting float32
	Scatter geom.Vec3
	Heaped  bool

	// Placed is set if it was just put here. Crushed and Passing are what came of the last move.
	Placed, Crushed, Passing bool
}

// Reach returns how far from its start the capsule's centre may look for obstacles.
func (r *Request) Reach() float32 {
	capsule := r.Capsule.Piece()
	along := float32((r.Walk.Length() + r.Parting) * (1 + r.SlopeTan))
	return r.Carry.Length() + along + geom.Abs(r.Rise) + r.StepHeight + capsule.Radius + capsule.Radius
}

// Near returns a box about the origin that holds the capsule wherever a move takes it that meets nothing
// that travels, and starts in no deep overlap.
func (r *Request) Near() geom.AABB {
	capsule := r.Capsule.Piece()
	along := r.Walk.Length() + r.Parting
	up := capsule.Half.Y + r.StepHeight + float32(along*r.SlopeTan) + geom.Abs(r.Rise)
	half := geom.AABB{Max: r.Rotation.Rotate(geom.V(0, up, 0)).Abs()}.Expand(along + capsule.Radius + capsule.Radius).Max
	return geom.AABB{Min: half.Neg(), Max: half}
}

// Outcome is what came of a Request. Its slices are valid until the next move.
type Outcome struct {
	Move geom.Vec3
	// Ground holds the capsule, at Height above its lowest point. Ceiling is what it struck its head
	// on, and Crush what it could not get out of the way of. Their obstacles may be None.
	Ground, Ceiling, Crush Touch
	Height                 float32
	// Shoves are what met it during the carry. Walls are what stood in the way of the walk, with their
	// normals at right angles to up.
	Shoves, Walls []Touch
	// Parted is set if it made room for a peer, and Passing if it is partly through a one-sided surface.
	Parted, Passing bool
}

// Mover holds the memory of a move. Its zero value is ready, and no result depends on its earlier use.
type Mover struct {
	Request
	obstacles []Obstacle
	patches   []patch
	pieces    []piece
	// likely holds the places of the centre in most moves, and extent is half the size of the capsule's bounds.
	likely     geom.AABB
	up, extent geom.Vec3
	// tall is half the capsule's height.
	radius, tall float32
	// striking has casts meet dynamic bodies with the Core, and amongPeers has them pass through peers.
	striking, amongPeers bool

	crush    Touch
	shoves   []Touch
	walls    [maxSlides]Touch
	planes   []plane
	search   solid.Search
	probe    probe.Workspace
	manifold manifold.Workspace
	input    manifold.Input
	cache    manifold.Cache
	contacts manifold.Result
}

// Reserve makes the room that all but the busiest moves need, so that a rare one does not allocate.
func (m *Mover) Reserve() {
	const obstacles, pieces = 64, 256
	m.patches, m.planes = slices.Grow(m.patches, obstacles), slices.Grow(m.planes, obstacles)
	m.pieces, m.shoves = slices.Grow(m.pieces, pieces), slices.Grow(m.shoves, maxSlides)
	m.probe.Reserve()
	m.manifold.Reserve(&m.contacts)
}

// Begin takes a request and its obstacles, which it may change. Of two that tie, the earlier one counts.
func (m *Mover) Begin(r *Request, obstacles []Obstacle) {
	m.Request, m.obstacles, m.up = *r, obstacles, r.Rotation.Rotate(geom.V(0, 1, 0))
	capsule := r.Capsule.Piece()
	m.radius, m.tall = capsule.Radius, capsule.Radius+capsule.Half.Y
	m.extent = geom.AABB{Max: m.up.Abs().Scale(capsule.Half.Y)}.Expand(m.radius + MaxMargin).Max
	m.crush, m.shoves = Touch{Obstacle: None}, m.shoves[:0]

	end := r.Carry.Add(r.Walk)
	upright := m.up.Abs().Scale(geom.Abs(r.Rise) + m.drop() + float32(r.Walk.Length()*m.SlopeTan))
	m.likely = geom.AABB{Min: end.Min(geom.Vec3{}).Sub(upright), Max: end.Max(geom.Vec3{}).Add(upright)}.Expand(tolerance)
	m.boundObstacles()
}

// Move carries the capsule, frees it from overlap, walks it, and then keeps it to the ground or
// lets it rise or fall.
func (m *Mover) Move() (out Outcome) {
	m.striking = m.Strikes
	carried := m.carry()
	start := m.free(carried)
	if push := m.parting(); push != (geom.Vec3{}) {
		start, out.Parted = m.part(start, push), true
	}
	rest := remainder(m.Walk.AddScaled(m.up, m.Rise), carried.Sub(m.Carry))
	m.Walk, m.Rise = m.level(rest), rest.Dot(m.up)

	var at geom.Vec3
	at, out.Walls = m.walk(start, m.Walk, m.walls[:0])
	out.Ceiling.Obstacle = None
	if !m.Grounded && m.Rise > 0 {
		// The ground may be rising too, or sloping up, and may have caught up with it.
		lifted := max(at.Sub(carried).Dot(m.up), 0)
		at, out.Ceiling = m.rise(at, max(m.Rise-lifted, 0))
	}
	m.striking = false
	var end stance
	switch {
	case m.Stance != nil && at.Sub(m.Carry).Length() < negligible:
		end = stance{at, *m.Stance, m.bottom(at) + m.Height}
	case m.Grounded:
		end = m.keepToGround(start, at, len(out.Walls) > 0)
	case m.Rise < -negligible:
		end = m.descend(at, -m.Rise, -m.Rise)
	default:
		end = m.snap(at, m.Feel)
		end.at = at
	}
	out.Ground, out.Height, out.Crush, out.Shoves = end.ground, end.floor-m.bottom(end.at), m.crush, m.shoves
	if out.Move, out.Passing = end.at, m.isPassing(end.at); out.Move.Sub(m.Carry).Length() < negligible {
		out.Move = m.Carry
	}
	return out
}

// bottom returns the height of the capsule's lowest point.
func (m *Mover) bottom(at geom.Vec3) float32 { return at.Dot(m.up) - m.tall }

// level returns the part of v at right angles to up.
func (m *Mover) level(v geom.Vec3) geom.Vec3 { return v.AddScaled(m.up, -v.Dot(m.up)) }

func (m *Mover) isWalkable(normal geom.Vec3) bool { return normal.Dot(m.up) >= m.SlopeCos }
