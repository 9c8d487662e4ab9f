package character

import (
	"cmp"
	"errors"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// ErrNoRoom is the error for a capsule that does not fit where the character is.
var ErrNoRoom = errors.New("no room")

// The commands that give a character another capsule, and leave its feet where they are. The owner has
// looked for room before it sends Reshape. TryReshape looks itself, and is refused if there is none.
var (
	Reshape    = reshapeOp(false)
	TryReshape = reshapeOp(true)
)

func reshapeOp(needsRoom bool) *sim.Op[components.ShapeID] {
	return &sim.Op[components.ShapeID]{
		About: sim.ToBody,
		Check: func(c sim.Catalog, id components.ShapeID) error {
			return cmp.Or(c.CheckUsable(components.Collider{Shape: id}, components.Collider{}), checkShape(c, id))
		},
		Code: func(c *sim.Codec, id *components.ShapeID) {
			c.Shape(id)
			c.Fail(checkShape(*c.Catalog, *id))
		},
		Apply: func(s *sim.State, c *sim.Command, id *components.ShapeID) bool {
			slot, ok := s.Bodies.Find(c.ID)
			if !ok {
				return false
			}
			columns, row := s.Bodies.At(slot)
			rigid, collider := columns.Rigid[row], columns.Collider[row]
			pose, old, shape := s.Bodies.Transform(slot), s.Catalog.Shape(collider.Shape), s.Catalog.Shape(*id)
			if needsRoom && (Of(s).At(slot) == nil || !walks(&s.Catalog, rigid, collider) || !Of(s).hasRoom(slot, old, shape)) {
				return false
			}
			collider.Shape = *id
			s.Configure(slot, rigid, collider)
			s.Teleport(slot, Refooted(pose, old, shape))
			if s.Bodies.Slots[slot].Kind == body.Kinematic {
				s.Out.Report(slot)
			}
			return true
		},
	}
}

func checkShape(c sim.Catalog, id components.ShapeID) error {
	rigid, collider := components.RigidBody{Type: components.Kinematic}, components.Collider{Shape: id}
	if err := c.CheckProperties(rigid, collider); err != nil {
		return err
	}
	return CheckBody(&c, rigid, collider)
}

// Refooted returns the pose at which one shape has its feet where another has them.
func Refooted(pose geom.Pose, from, to *solid.Shape) geom.Pose {
	foot := func(s *solid.Shape) geom.Vec3 {
		box := s.LocalBounds()
		return geom.V(box.Center().X, box.Min.Y, box.Center().Z)
	}
	pose.Position = pose.Apply(foot(from).Sub(foot(to)))
	return pose
}

// Headroom returns the capsule that must be free for a character at pose to change its shape, and
// where it stands. It is nil if the new shape lies within the old.
func Headroom(pose geom.Pose, from, to *solid.Shape) (*solid.Shape, geom.Pose) {
	was, now := from.LocalBounds().HalfExtents(), to.LocalBounds().HalfExtents()
	if now.Y <= was.Y && now.X == was.X {
		return nil, pose
	}
	// A wider foot stands higher on a slope, and a narrower one lower.
	lift := min(geom.Abs(now.X-was.X), now.Y-now.X)
	radius := max(now.X-mover.Sink, now.X/2, solid.MinSize)
	capsule, _ := solid.NewCapsule(radius, max(now.Y-now.X-float32(lift/2), 0)) // no larger than a valid one
	pose = Refooted(pose, from, to)
	pose.Position = pose.Apply(to.LocalBounds().Center().Add(geom.V(0, float32(lift/2), 0)))
	return capsule, pose
}

// CanLift reports whether a character can shoulder a dynamic body aside as it stands up.
func CanLift(def *components.Character, mass float32) bool {
	const gravity = 9.81
	return mass*gravity <= cmp.Or(def.Strength, defaultStrength)
}

func (s *Characters) hasRoom(slot int32, from, to *solid.Shape) bool {
	capsule, pose := Headroom(s.bodies.Transform(slot), from, to)
	if capsule == nil {
		return true
	}
	box := capsule.Bounds(pose)
	s.blockers = s.space.Tree.AppendOverlaps(s.space.Statics.Grid.AppendOverlaps(s.blockers[:0], box), box)
	return !slices.ContainsFunc(s.blockers, func(other int32) bool {
		if !s.obstructs(other, slot) {
			return false
		}
		for collider := range s.bodies.Colliders(other) {
			_, overlaps := s.probe.Overlap(s.bodies.ShapeOf(collider), capsule, s.bodies.Transform(other).Relative(pose))
			if overlaps && s.stops(collider, slot) {
				return !s.isLoose(other) || !CanLift(&s.At(slot).Def, s.massOf(other))
			}
		}
		return false
	})
}
