package probe

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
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

// Between returns the part of the sweep from one time to another.
func (s *Sweep) Between(from, to float32) Sweep {
	part := *s
	part.From, part.Move, part.Turn = s.At(from), s.Move.Scale(to-from), s.Turn.Scale(to-from)
	return part
}

// Path is a sweep that may be cut short, as the kernels read it.
type Path struct {
	kernel.Path
	Shape *solid.Shape
	// ID is the caller's.
	ID int32
}

// Sweep returns the path as if it had not been cut.
func (p *Path) Sweep() Sweep {
	return Sweep{p.Shape, p.Shape.Center(), geom.Pose{Position: p.From, Rotation: p.Rotation}, p.Move, p.Turn}
}

// Bounds returns a box that holds the body all along the path.
func (p *Path) Bounds() (box geom.AABB) {
	SetSweptBounds(&box, &p.From, &p.Move, p.Share, p.Radius)
	return box
}

// SetSweptBounds sets a box to the bounds of a ball that goes from a point by share·move.
func SetSweptBounds(box *geom.AABB, from, move *geom.Vec3, share, radius float32) {
	span := func(from, move float32) (lo, hi float32) {
		half := float32(move * (share / 2))
		center, size := from+half, geom.Abs(half)+radius
		return center - size, center + size
	}
	box.Min.X, box.Max.X = span(from.X, move.X)
	box.Min.Y, box.Max.Y = span(from.Y, move.Y)
	box.Min.Z, box.Max.Z = span(from.Z, move.Z)
}

// isSlow reports whether no point of a child travels more than a share of its inner radius.
func isSlow(child *solid.Envelope, rotation geom.Quat, move, turn geom.Vec3, share float32) bool {
	// The centre's velocity is move + turn × arm, and the arm turns.
	orbit, angle := turn.Cross(rotation.Rotate(child.Center)), turn.Length()
	travel := move.Add(orbit).Length() + float32(angle*(child.Radius+orbit.Length()))
	return travel <= share*child.Inner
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
