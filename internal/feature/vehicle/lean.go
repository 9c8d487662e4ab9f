package vehicle

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
)

// balance stands in for a rider: a critically damped spring on the roll, to the angle at which gravity
// and the turn cancel. So in a steady turn it gives no torque. With I about the line on the ground:
//
//	tan(lean) = v²·tan δ/(wheelbase·g)    λ = −h²·I·ω²·roll − 2·h·I·ω·Δroll
type balance struct {
	// roll is the angle from the lean to hold, about rollAxis.
	roll                   float32
	rollAxis, rollResponse geom.Vec3
	// rollStiffness is zero while no wheel is on the ground.
	rollStiffness, rollDamping, leanLambda float32
}

// balanceRate is ω, in rad/s.
const balanceRate = 2 * math.Pi * 2

func tan(angle float32) float32 {
	sin, cos := geom.SinCos(angle)
	return sin / cos
}

// leanInto sets the lean for the turn that is asked for, and returns the steering that gives that turn.
func (v *Vehicle) leanInto(steer float32) float32 {
	m, speed := v.Model, v.speed()
	lead := &m.Wheels[m.lead]
	wheelbase := lead.Position.Z - m.pivot.Z
	if lead.Steer == 0 || wheelbase == 0 {
		return steer
	}
	hold := v.table.settings.Gravity.Length() * geom.Abs(wheelbase)
	lock := min(geom.Abs(lead.Steer), geom.Atan2(hold*tan(m.MaxLean), speed*speed))
	turn := tan(lock * steer)
	if v.demand.lean = geom.Atan2(speed*speed*turn, hold); lead.Steer*wheelbase < 0 {
		v.demand.lean = -v.demand.lean
	}
	// A leaning wheel steers more on the ground than about its own spring.
	_, cos := geom.SinCos(v.demand.lean)
	return geom.Atan2(turn*cos, 1) / geom.Abs(lead.Steer)
}

func (v *Vehicle) prepareBalance() {
	if v.balance = (balance{}); v.Model.MaxLean == 0 {
		return
	}
	up := v.table.settings.Gravity.Neg().Normalize()
	var height float32
	for i := range v.wheels {
		if w := &v.wheels[i]; w.ground != 0 {
			height = max(height, v.frame.Rotation.Unrotate(v.center.Sub(w.point)).Y, v.Model.Wheels[i].Radius)
		}
	}
	// A turn about the backward axis tips it towards +X.
	v.rollAxis = v.frame.Rotation.Rotate(geom.V(0, 0, -1))
	v.rollResponse = v.chassis.Inverse.Angular.Times(v.rollAxis)
	inverse := v.rollAxis.Dot(v.rollResponse)
	if height == 0 || inverse == 0 || up == (geom.Vec3{}) {
		return
	}
	local := v.frame.Rotation.Unrotate(up)
	v.roll = geom.Atan2(-local.X, local.Y) - v.demand.lean
	inertia := 1/inverse + float32(v.mass*height*height)
	v.rollStiffness, v.rollDamping = float32(inertia*balanceRate*balanceRate*v.hh), float32(2*inertia*balanceRate*v.h)
	v.setLean(float32(v.Lean * v.hh))
}

func (v *Vehicle) setLean(lambda float32) {
	d := &v.chassis.Motion.Current
	d.Turn, v.leanLambda = d.Turn.AddScaled(v.rollResponse, lambda-v.leanLambda), lambda
}

func (v *Vehicle) balanceRow() {
	if v.rollStiffness == 0 {
		return
	}
	inverse, rate := v.rollAxis.Dot(v.rollResponse), v.rollStiffness+v.rollDamping
	free := v.chassis.Motion.Current.Turn.Dot(v.rollAxis) - float32(inverse*v.leanLambda)
	v.setLean(-(float32(v.rollStiffness*v.roll) + float32(rate*free)) / (1 + float32(rate*inverse)))
}
