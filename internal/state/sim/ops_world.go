package sim

import "github.com/archipelago-physics/archipelago/geom"

// The commands to the whole world.
var (
	SetGravity = VectorOp(About{}, "gravity", MaxRate, func(s *State, _ *Command, gravity *geom.Vec3) bool {
		if *gravity != s.Settings.Gravity {
			s.Settings.Gravity = *gravity
			s.Retune()
			s.Islands.WakeAll()
		}
		return true
	})
	ShiftOrigin = VectorOp(About{}, "origin", MaxCoordinate, func(s *State, _ *Command, to *geom.Vec3) bool {
		for kind := range s.Bodies.Of {
			c := &s.Bodies.Of[kind]
			for row, identity := range c.Identity {
				c.Pose[row].Position = c.Pose[row].Position.Sub(*to)
				s.Space.SetFatBounds(identity.Slot, s.Bodies.FatBounds(identity.Slot).Translate(to.Neg()))
			}
		}
		for _, f := range s.Features {
			f.ShiftOrigin(*to)
		}
		return true
	})
)
