package assembly

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// far is beyond any motion in a substep, in m or rad.
const far = 1e12

// component returns X, Y or Z.
func component(v *vec, i int) *float64 { return [...]*float64{&v.X, &v.Y, &v.Z}[i] }

func splat(x float64) vec { return vec{X: x, Y: x, Z: x} }

func positive(x float64) float64 {
	if x > 0 {
		return x
	}
	return 0
}

// tangents returns two unit vectors at right angles to a third, and to each other.
func tangents(u vec) (v, w vec) {
	if v = (vec{X: u.Y, Y: -u.X}); math.Abs(u.Z) > 0.5 {
		v = vec{Y: u.Z, Z: -u.Y}
	}
	v = v.Unit()
	return v, u.Cross(v)
}

// setAxes sets the rows of a block to the world's axes, turned by q.
func setAxes(to *block, q geom.Quat) {
	u, w := vec{X: float64(q.X), Y: float64(q.Y), Z: float64(q.Z)}, float64(q.W)
	twice := u.Scale(2 / (u.Dot(u) + float64(w*w)))
	square, side := twice.Mul(u), twice.Scale(w)
	xy, yz, zx := float64(twice.X*u.Y), float64(twice.Y*u.Z), float64(twice.Z*u.X)
	to[0] = vec{X: 1 - square.Y - square.Z, Y: xy + side.Z, Z: zx - side.Y}
	to[1] = vec{X: xy - side.Z, Y: 1 - square.Z - square.X, Z: yz + side.X}
	to[2] = vec{X: zx + side.Y, Y: yz - side.X, Z: 1 - square.X - square.Y}
}

func axisOf(frame geom.Quat) vec { return vec64.From(frame.Rotate(geom.V(1, 0, 0))) }

// shortest returns the one of q and −q that turns by no more than π.
func shortest(q geom.Quat) geom.Quat {
	if q.W < 0 {
		return geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	return q
}

// arc returns how far a turn takes an arm's end off its tangent: R·r − r − θ×r, to the fourth order.
func arc(turn, arm vec) vec {
	side, square := turn.Cross(arm), turn.Dot(turn)
	return turn.Cross(side).Scale(0.5-float64(square*(1.0/24))).AddScaled(side, square*(-1.0/6))
}

// mostMultiplier is beyond any true load, and its square fits a float32.
const mostMultiplier = 1e18

// narrow rounds a multiplier, and keeps it clear of float32's slow and infinite ends.
func narrow(x float64) float32 {
	const least, most = 1e-24, mostMultiplier
	if size := math.Abs(x); size < least {
		return 0
	} else if size > most {
		return float32(math.Copysign(most, x))
	}
	return float32(x)
}

func narrowVec(v vec) geom.Vec3 { return geom.V(narrow(v.X), narrow(v.Y), narrow(v.Z)) }

// nearestTurn returns the angle, among those that are whole turns from one, which is nearest to another.
func nearestTurn(angle, to float64) float64 {
	return angle + float64(2*math.Pi*math.Round((to-angle)/(2*math.Pi)))
}

// turnedBy returns a rotation after a further turn.
func turnedBy(q geom.Quat, turn vec) geom.Quat {
	return geom.AxisAngle(turn.Unit().Round(), float32(turn.Length())).Mul(q).Normalize()
}
