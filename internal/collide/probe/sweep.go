package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Sweep is a body that moves and turns at a steady rate from time 0 to time 1.
type Sweep struct {
	Shape       *solid.Shape
	LocalCenter geom.Vec3 // the centre of mass, in the shape's frame
	From        geom.Pose // the centre of mass, and the rotation
	Move        geom.Vec3
	Turn        geom.Vec3 // a rotation vector in world axes; it may exceed π
}

// At returns the centre of mass and the rotation at time t.
func (s *Sweep) At(t float32) geom.Pose {
	return geom.Pose{Position: s.From.Position.AddScaled(s.Move, t), Rotation: turned(s.From.Rotation, s.Turn, t)}
}

func (s *Sweep) isFinite() bool {
	return isFinite(s.From) && s.LocalCenter.IsFinite() && s.Move.IsFinite() && geom.IsFinite(s.Turn.LengthSq())
}

// turned returns q after the share t of a turn.
func turned(q geom.Quat, turn geom.Vec3, t float32) geom.Quat {
	if t == 0 || turn == (geom.Vec3{}) {
		return q
	}
	return geom.AxisAngle(turn, float32(turn.Length()*t)).Mul(q).Normalize()
}
