package impact

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// row is a point that takes part in an impact, or a lock. Its vectors are in its own axes, of which X is
// the normal. With γ its velocity and P its impulse, a lock keeps γ as it is, and at a point
//
//	Px ≥ least,  γx ≥ 0,  and one of them is equal
//	|Pyz| ≤ μ·Px,  and γyz is zero or opposes Pyz
type row struct {
	point *Point
	lock  *Lock
	a, b  *Body
	axes  vec64.Mat
	// mobility is K = J·M⁻¹·Jᵀ. slipMass is one over the larger eigenvalue of its tangents' block.
	mobility vec64.Mat
	slipMass float64
	// bias is what gravity and the belt add to γ. unfallen is what gravity would add too, if no body rested.
	bias, unfallen vec64.Vec

	least          float64
	impulse, start vec64.Vec
	// change is that of the last sweep, and momentum what was added after it.
	change, momentum vec64.Vec
}

// addRow adds a point, or a lock's, at the time when the bodies have fallen for so long.
func (c *Cluster) addRow(p *Point, lock *Lock, fallen float64) {
	c.rows = append(c.rows, row{point: p, lock: lock, a: &c.Bodies[p.A], b: &c.Bodies[p.B]})
	r, across := &c.rows[len(c.rows)-1], vec64.Vec{X: 1}
	if math.Abs(p.Normal.X) > 0.5 {
		across = vec64.Vec{Y: 1}
	}
	tangent := p.Normal.Cross(across).Unit()
	r.axes = vec64.Mat{X: p.Normal, Y: tangent, Z: p.Normal.Cross(tangent)}

	k := &r.mobility
	k.X, k.Y, k.Z = r.response(r.axes.X), r.response(r.axes.Y), r.response(r.axes.Z)
	// What rounding leaves of a locked axis would make a mass without bound.
	noise := float64(1e-8 * (k.X.X + k.Y.Y + k.Z.Z))
	if !(noise > 0) || lock == nil && k.X.X <= noise {
		c.rows, p.Gap = c.rows[:len(c.rows)-1], math.Inf(1)
		return
	}
	k.X.X, k.Y.Y, k.Z.Z = k.X.X+noise, k.Y.Y+noise, k.Z.Z+noise
	mean, half := float64(0.5*(k.Y.Y+k.Z.Z)), 0.5*(k.Y.Y-k.Z.Z)
	r.slipMass = 1 / (mean + math.Sqrt(float64(half*half)+float64(k.Y.Z*k.Y.Z)))

	falling := r.b.acceleration().Sub(r.a.acceleration()).Scale(fallen)
	if lock == nil {
		r.bias = r.local(falling.Sub(p.Belt.AddScaled(p.Normal, -p.Belt.Dot(p.Normal))))
	} else {
		r.bias = r.velocity().Scale(-1)
	}
	if !r.isTurning() {
		r.unfallen = r.local(r.b.Gravity.Sub(r.a.Gravity).Scale(fallen).Sub(falling))
	}
}

func (r *row) isTurning() bool { return r.lock != nil && r.lock.Turning }

func (r *row) local(v vec64.Vec) vec64.Vec {
	return vec64.Vec{X: r.axes.X.Dot(v), Y: r.axes.Y.Dot(v), Z: r.axes.Z.Dot(v)}
}

// response returns the change of γ that an impulse in world axes gives.
func (r *row) response(impulse vec64.Vec) vec64.Vec {
	var sum vec64.Vec
	for i, b := range [...]*Body{r.a, r.b} {
		switch arm := [...]vec64.Vec{r.point.ArmA, r.point.ArmB}[i]; {
		case b.Fixed:
		case r.isTurning():
			sum = sum.Add(b.InverseInertia.Times(impulse))
		default:
			sum = sum.Add(b.InverseMass.Mul(impulse)).Add(b.InverseInertia.Times(arm.Cross(impulse)).Cross(arm))
		}
	}
	return r.local(sum)
}

// velocity returns γ.
func (r *row) velocity() vec64.Vec {
	a, b := &r.a.Velocity, &r.b.Velocity
	if r.isTurning() {
		return r.local(b.Angular.Sub(a.Angular)).Add(r.bias)
	}
	return r.local(b.at(r.point.ArmB).Sub(a.at(r.point.ArmA))).Add(r.bias)
}

// setImpulse gives B the change of impulse, and A its opposite.
func (r *row) setImpulse(impulse vec64.Vec) {
	if impulse == r.impulse {
		return
	}
	change := r.axes.Times(impulse.Sub(r.impulse))
	if r.impulse = impulse; r.isTurning() {
		r.a.push(vec64.Vec{}, change.Scale(-1))
		r.b.push(vec64.Vec{}, change)
		return
	}
	if !r.a.Fixed {
		r.a.push(change.Scale(-1), change.Cross(r.point.ArmA))
	}
	r.b.push(change, r.point.ArmB.Cross(change))
}

// answer returns a better impulse than p, which leaves that velocity: first along the normal, then across it. While a point slips, one mass
// for both tangents keeps the friction against the slip.
func (r *row) answer(p, velocity vec64.Vec) vec64.Vec {
	k := &r.mobility
	normal, limit := p.X-velocity.X/k.X.X, math.Inf(1)
	switch {
	case r.lock == nil:
		normal = max(r.least, normal)
		limit = r.point.Friction * normal
	case !r.lock.Along:
		normal = 0
	case !r.lock.Across:
		limit = 0
	}
	if limit == 0 {
		return vec64.Vec{X: normal}
	}
	slip := velocity.AddScaled(k.X, normal-p.X)
	across := vec64.Vec{Y: p.Y, Z: p.Z}
	next := across.AddScaled(vec64.Vec{
		Y: float64(k.Z.Z*slip.Y) - float64(k.Y.Z*slip.Z),
		Z: float64(k.Y.Y*slip.Z) - float64(k.Y.Z*slip.Y),
	}, -1/(float64(k.Y.Y*k.Z.Z)-float64(k.Y.Z*k.Y.Z)))
	if next.Dot(next) > limit*limit {
		next = across.AddScaled(vec64.Vec{Y: slip.Y, Z: slip.Z}, -r.slipMass)
		next = next.Scale(limit / max(limit, next.Length()))
	}
	next.X = normal
	return next
}
