package kernels

import (
	"math"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// The rows of each type of joint. rA and rB lead from the centres of mass to the anchors, and
// g = xB + rB − xA − rA from A's anchor to B's. qA and qB are the frames' rotations, (a, y, z) are the
// axes of frame A, and b is the first axis of frame B. Every row is of one of two forms, written by
// its blocks for (δxA, θA, δxB, θB):
//
//	along(u) = [−u, −rA×u, u, rB×u]
//	about(u) = [0, −u, 0, u]
//
// X, Y and Z are the world's axes, and q is the coordinate that a free row's drive acts on.

func worldAxes() Basis { return Basis{{X: Const(1)}, {Y: Const(1)}, {Z: Const(1)}} }

// along returns the rows of the anchors' relative motion along some axes, with A's lever given.
func (j joint) along(armA Vec3, axes ...Vec3) (rows []Wrench) {
	for _, axis := range axes {
		rows = append(rows, Wrench{axis, sparseCross(armA, axis), sparseCross(j.ArmB, axis)})
	}
	return rows
}

// about returns the rows of the bodies' relative turn about some axes.
func about(axes ...Vec3) (rows []Wrench) {
	for _, axis := range axes {
		rows = append(rows, Wrench{TorqueA: axis, TorqueB: axis})
	}
	return rows
}

func components(v Vec3) []Float { return []Float{v.X, v.Y, v.Z} }

// misalignment is 2·vec(qB·qA⁻¹), the small rotation vector from frame A to frame B.
func (j joint) misalignment() Vec3 {
	return j.FrameB.Mul(j.FrameA.Inverse()).Shortest().Vec().Scale(Const(2))
}

// pivotRows is a ball joint with nothing on its free rows.
//
//	C = g    J = along(X, Y, Z)
func (j joint) pivotRows() (locked []Wrench, errors []Float, free []Wrench) {
	axes := worldAxes()
	return j.along(j.ArmA, axes[:]...), components(j.Gap), nil
}

// ballRows holds the anchors together, and leaves every turn free.
//
//	C = g    J = along(X, Y, Z)
//	free     J = about(X, Y, Z)
func (j joint) ballRows() (locked []Wrench, errors []Float, free []Wrench) {
	locked, errors, _ = j.pivotRows()
	axes := worldAxes()
	return locked, errors, about(axes[:]...)
}

// fixedRows holds the frames together.
//
//	C = g                 J = along(X, Y, Z)
//	C = 2·vec(qB·qA⁻¹)    J = about(X, Y, Z)
func (j joint) fixedRows() (locked []Wrench, errors []Float, free []Wrench) {
	locked, errors, turns := j.ballRows()
	return append(locked, turns...), append(errors, components(j.misalignment())...), nil
}

// hingeRows holds the anchors together, and the axes a and b parallel.
//
//	C = g                     J = along(X, Y, Z)
//	C = ((a×b)·y, (a×b)·z)    J = about(y, z)
//	free, q = the angle       J = about(a)
func (j joint) hingeRows() (locked []Wrench, errors []Float, free []Wrench) {
	locked, errors, _ = j.pivotRows()
	axes := j.FrameA.Basis()
	tilt := axes[0].Cross(j.FrameB.Basis()[0])
	return append(locked, about(axes[1], axes[2])...), append(errors, tilt.Dot(axes[1]), tilt.Dot(axes[2])), about(axes[0])
}

// sliderRows holds the frames parallel, and B's anchor on the line through A's. That line turns
// with A, so A's lever is rA + g.
//
//	C = 2·vec(qB·qA⁻¹)    J = about(X, Y, Z)
//	C = (g·y, g·z)        J = along(y, z)
//	free, q = g·a         J = along(a)
func (j joint) sliderRows() (locked []Wrench, errors []Float, free []Wrench) {
	axes, world, armA := j.FrameA.Basis(), worldAxes(), j.ArmA.Add(j.Gap)
	locked = append(about(world[:]...), j.along(armA, axes[1], axes[2])...)
	errors = append(components(j.misalignment()), j.Gap.Dot(axes[1]), j.Gap.Dot(axes[2]))
	return locked, errors, j.along(armA, axes[0])
}

// distanceRows locks nothing: a rigid joint has both limits at its length.
//
//	free, q = |g|    J = along(g/|g|)
func (j joint) distanceRows() (locked []Wrench, errors []Float, free []Wrench) {
	return nil, nil, j.along(j.ArmA, j.Gap.Scale(j.length().Inverse()))
}

func (j joint) length() Float { return j.Gap.Length() }

func (j joint) offset() Float { return j.Gap.Dot(j.FrameA.Basis()[0]) }

// relative is frame B as seen from frame A.
func (j joint) relative() Quat { return j.FrameA.Inverse().Mul(j.FrameB).Shortest() }

// angle is the turn about the joint's axis. Of the values a whole turn apart it is the one
// nearest to the last, so it never jumps at ±π.
func (j joint) angle() Float {
	angle := j.wrappedAngle()
	const rounder = 3 << 22 // adding this leaves a float32 no fraction
	turns := j.Coordinate.Sub(angle).Times(1 / (2 * math.Pi)).Add(Const(rounder)).Sub(Const(rounder))
	return angle.Add(turns.Times(2 * math.Pi))
}

// twist is a ball joint's angle. It runs on across ±π only near the limits: at a swing of π it
// can jump by a whole turn, which they must not wind back.
func (j joint) twist() Float {
	const overshoot = 1 // rad
	angle := j.angle()
	beyond := angle.Sub(j.Drive.Upper).Max(j.Drive.Lower.Sub(angle))
	return beyond.Less(Const(overshoot)).Select(angle, j.wrappedAngle())
}

// wrappedAngle is the turn about the joint's axis, within ±π: 2·atan2(x, w) of qA⁻¹·qB.
func (j joint) wrappedAngle() Float {
	q := j.relative()
	return angleOf(q.X, q.W)
}

// angleOf returns the angle, within ±π, whose half has this sine and cosine ≥ 0, at any scale.
func angleOf(sin, cos Float) Float {
	// Two halvings, tan(a/2) = sin/(r + cos), bring the series within tan(π/8) of zero.
	t := sin.Over(sin.Square().Add(cos.Square()).Sqrt().Add(cos))
	t = t.Div(Const(1).Add(Const(1).Add(t.Square()).Sqrt()))
	series := Const(1.0 / 13)
	for n := float32(11); n > 0; n -= 2 {
		series = Const(1 / n).Sub(series.Mul(t.Square()))
	}
	return t.Mul(series).Times(8)
}
