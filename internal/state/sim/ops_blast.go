package sim

import (
	"cmp"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Blast is engine.Blast.
type Blast struct {
	Center                    geom.Vec3
	Radius, Impulse, MaxSpeed float32
	Ignore                    uint32
	Shielded                  bool
}

// Explode is the command that strikes every body near a point.
var Explode = &Op[Blast]{
	Check: func(_ Catalog, b Blast) error {
		return cmp.Or(CheckVector("Blast.Center", b.Center, MaxCoordinate), b.checkStrength())
	},
	Code: func(c *Codec, b *Blast) {
		c.VecWithin("Blast.Center", MaxSavedPlace, &b.Center)
		c.Floats(&b.Radius, &b.Impulse, &b.MaxSpeed)
		wire.U32(c.Coder, &b.Ignore)
		c.Flags(&b.Shielded)
		c.Fail(b.checkStrength())
	},
	Apply: func(s *State, _ *Command, b *Blast) bool {
		s.Space.Tree.Optimize()
		s.Scene().Near(b.Center, b.Radius, query.Filter{Ignore: b.Ignore, SkipStatic: true}, func(h query.Hit) { s.blow(b, &h) })
		return true
	},
	Shift: func(b *Blast, to geom.Vec3) { b.Center = b.Center.Sub(to) },
}

func (b *Blast) checkStrength() error {
	const leastRadius = 1e-6
	return cmp.Or(
		Within("Blast.Radius", b.Radius, leastRadius, MaxCoordinate),
		Within("Blast.Impulse", b.Impulse, -MaxLoad, MaxLoad),
		Within("Blast.MaxSpeed", b.MaxSpeed, 0, MaxRate),
	)
}

// blow strikes a body at its point nearest to a blast.
func (s *State) blow(b *Blast, nearest *query.Hit) {
	slot := nearest.ID.Slot()
	c, row := s.Bodies.At(slot)
	center := c.Pose[row].Position
	outward := center.Sub(b.Center)
	sight := query.Ray{Origin: b.Center, Direction: outward.Normalize(), Length: outward.Length()}
	if b.Shielded && sight.Length > 0 && s.Scene().Any(sight, query.Filter{Ignore: b.Ignore, SkipDynamic: true, SkipKinematic: true}) {
		return
	}
	point, direction := nearest.Point, nearest.Normal.Neg()
	if nearest.Distance == 0 {
		point, direction = center, cmp.Or(sight.Direction, geom.V(0, 1, 0))
	}
	size := geom.Abs(b.Impulse)
	if b.MaxSpeed > 0 {
		mass, _ := s.Bodies.Weigh(slot)
		if at := &s.Bodies.Slots[slot]; at.Character && at.Kind == body.Kinematic {
			mass = s.Bodies.CharacterMass(slot)
		}
		size = min(size, b.MaxSpeed*mass)
	}
	size *= float32(math.Copysign(float64(max(1-nearest.Distance/b.Radius, 0)), float64(b.Impulse)))
	s.strike(slot, direction.Scale(size), point)
}
