package vehicle

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// The rows are in the solver's units: δ is a displacement in one substep of length h, and a multiplier
// λ is a force times h². The solver replays what they added to δ, so each adds only the change of its λ.

// solver is a vehicle's memory for one step.
type solver struct {
	demand demand
	wheels []wheel
	hubs   []hub
	engine hub
	// h is the substep in s, and hh its square.
	h, hh   float32
	chassis graph.Rows
	// frame is the body's pose at the start of the step, and center its centre of mass then.
	frame  geom.Pose
	center geom.Vec3
	mass   float32
	// startVelocity is its velocity then, in its own axes.
	startVelocity geom.Vec3
	driveline
	balance
	// relaxed is set between the velocity pass of a substep and the position pass of the next.
	relaxed bool
}

// wheel is the rows of one.
type wheel struct {
	footing
	hub *hub
	// body is the motion of a dynamic ground, or nil.
	body                     *kernel.Motion
	normalRow, along, across row
	suspension
	tyre
}

// row is one direction d at a wheel's point: J = [d, r×d] for the body, less the same for the ground.
type row struct {
	direction, arm, groundArm geom.Vec3
	// The responses are M⁻¹Jᵀ, and inverse is J·M⁻¹·Jᵀ.
	response, groundResponse displacement
	inverse                  float32
	// drift is the motion along d of a belt, and of a ground that is not dynamic.
	drift float32
}

type displacement struct{ move, turn geom.Vec3 }

func (d *displacement) addTo(to *kernel.Displacement, scale float32) {
	to.Move, to.Turn = to.Move.AddScaled(d.move, scale), to.Turn.AddScaled(d.turn, scale)
}

// motion returns Jδ.
func (v *Vehicle) motion(w *wheel, r *row) float32 {
	d := &v.chassis.Motion.Current
	motion := r.direction.Dot(d.Move) + r.arm.Dot(d.Turn) - r.drift
	if w.body != nil {
		motion -= r.direction.Dot(w.body.Current.Move) + r.groundArm.Dot(w.body.Current.Turn)
	}
	return motion
}

// committed is the same for the δ by which the bodies moved.
func (v *Vehicle) committed(w *wheel, r *row) float32 {
	d := &v.chassis.Motion.Committed
	motion := r.direction.Dot(d.Move) + r.arm.Dot(d.Turn) - r.drift
	if w.body != nil {
		motion -= r.direction.Dot(w.body.Committed.Move) + r.groundArm.Dot(w.body.Committed.Turn)
	}
	return motion
}

// push adds M⁻¹Jᵀλ to δ.
func (v *Vehicle) push(w *wheel, r *row, lambda float32) {
	if r.response.addTo(&v.chassis.Motion.Current, lambda); w.body != nil {
		r.groundResponse.addTo(&w.body.Current, -lambda)
	}
}

// Body returns the slot of the vehicle's body.
func (v *Vehicle) Body() int32 { return v.Slot() }

// Effort is nothing: the plan counts every mechanism as a few edges.
func (v *Vehicle) Effort() int { return 0 }

// Prepare builds the rows, and applies the multipliers of the last step.
func (v *Vehicle) Prepare(group graph.Group) {
	bodies := v.table.bodies
	v.h, v.chassis, v.relaxed = group.Substep(), group.Rows(v.Slot()), false
	v.hh, v.frame, v.center = v.h*v.h, bodies.Transform(v.Slot()), bodies.Pose(v.Slot()).Position
	v.prepareHubs()
	for i := range v.wheels {
		w := &v.wheels[i]
		if w.hub, w.body = &v.hubs[v.Model.hubOf(i)], nil; w.ground != 0 {
			v.prepareRows(w, group)
		}
	}
	v.prepareDriveline()
	v.prepareSuspensions()
	v.prepareTyres()
	v.prepareBalance()
	v.Rolling = true
}

// prepareRows aims the tyre as it will be in the middle of the step, so that it does no work in a turn.
func (v *Vehicle) prepareRows(w *wheel, group graph.Group) {
	bodies, slot := v.table.bodies, w.ground.Slot()
	c, at := bodies.At(slot)
	arm, groundArm := w.point.Sub(v.center), w.point.Sub(c.Pose[at].Position)
	var ground graph.Rows
	var spin geom.Vec3
	surface := w.belt.AddScaled(w.normal, -w.belt.Dot(w.normal))
	if c.Velocity != nil {
		spin = c.Velocity[at].Angular
	}
	if bodies.IsAwake(slot) {
		ground = group.Rows(slot)
		w.body = ground.Motion
	} else if c.Velocity != nil {
		surface = surface.Add(c.Velocity[at].Linear).Add(spin.Cross(groundArm))
	}
	if w.body == nil || ground.Inverse.Linear.Dot(geom.V(1, 1, 1))*v.mass < 3 {
		// The rows stay straight for a step, so on ground that turns, a vehicle would creep out along
		// the tangent. This makes it the chord. A light thing that spins under a wheel carries nothing.
		surface = surface.AddScaled(spin.Cross(spin.Cross(v.center.Sub(c.Pose[at].Position))), v.table.settings.Step()/2)
	}
	w.yaw = (v.chassis.Motion.Committed.Turn.Scale(1 / v.h).Dot(w.normal)) * -v.table.settings.Step() / 2
	forward := w.axle.Cross(w.normal).Normalize()
	forward = forward.AddScaled(w.normal.Cross(forward), -w.yaw).Normalize()
	set := func(r *row, d geom.Vec3) {
		r.direction, r.arm, r.drift = d, arm.Cross(d), float32(surface.Dot(d)*v.h)
		r.response = displacement{v.chassis.Inverse.Linear.Mul(d), v.chassis.Inverse.Angular.Times(r.arm)}
		r.inverse = d.Dot(r.response.move) + r.arm.Dot(r.response.turn)
		if w.body != nil {
			r.groundArm = groundArm.Cross(d)
			r.groundResponse = displacement{ground.Inverse.Linear.Mul(d), ground.Inverse.Angular.Times(r.groundArm)}
			r.inverse += d.Dot(r.groundResponse.move) + r.groundArm.Dot(r.groundResponse.turn)
		}
		// A body may be locked along the row.
		r.inverse = max(r.inverse, 1e-6/v.mass)
	}
	set(&w.normalRow, w.normal)
	set(&w.along, forward)
	set(&w.across, w.normal.Cross(forward))
}

// Project is the position pass.
func (v *Vehicle) Project() {
	if v.relaxed {
		v.advanceHubs()
		v.relaxed = false
	}
	v.balanceRow()
	v.bendBars()
	for i := range v.wheels {
		if w := &v.wheels[i]; w.ground != 0 {
			v.projectSuspension(w)
		}
	}
	v.solveTraction()
}

// Relax is the velocity pass, which follows the bodies' move.
func (v *Vehicle) Relax() {
	if !v.relaxed {
		v.relaxed = true
		v.commit()
	}
	for i := range v.wheels {
		if w := &v.wheels[i]; w.ground != 0 {
			v.relaxStop(w)
		}
	}
	v.solveTraction()
}

func (v *Vehicle) commit() {
	turn := v.chassis.Motion.Committed.Turn
	v.roll += turn.Dot(v.rollAxis)
	for i := range v.wheels {
		if w := &v.wheels[i]; w.ground != 0 {
			w.rise -= v.committed(w, &w.normalRow) / w.slope
			w.yaw += turn.Dot(w.normal)
		}
	}
	for i := range v.hubs {
		v.hubs[i].travel += v.hubs[i].move()
	}
}

func (v *Vehicle) solveTraction() {
	v.solveDriveline()
	for i := range v.hubs {
		v.hubs[i].resistance = 0
	}
	for i := range v.wheels {
		v.solveTyre(&v.wheels[i])
	}
}

// Finish stores the multipliers and the readings.
func (v *Vehicle) Finish() {
	most := v.table.settings.MaxSpeed
	for i := range v.wheels {
		w, s, def := &v.wheels[i], &v.Wheels[i], &v.Model.Wheels[i]
		angle := s.Angle + w.hub.travel/def.Radius
		*s = WheelState{Brake: w.hub.brake / v.hh, Reading: Reading{
			Ground: s.Ground, Steer: s.Steer, Spin: clamp(w.hub.move()/v.h, -most, most) / def.Radius,
			Angle: float32(math.Remainder(float64(angle), 2*math.Pi)),
		}}
		if w.ground == 0 {
			continue
		}
		s.Spring, s.Stop, s.Along, s.Across = w.spring/v.hh, w.stop/v.hh, w.lambda[0]/v.hh, w.lambda[1]/v.hh
		s.Compression, s.Load, s.Normal, s.Material = clamp(w.rise, 0, def.Travel), s.Spring+s.Stop, w.normal, w.material
		s.Point = v.frame.Unapply(w.point)
		slip := v.slipOf(w)
		s.SlipRatio, s.SlipAngle = -slip[0], geom.Atan2(slip[1], 1)
	}
	v.finishDriveline()
	v.Lean = v.leanLambda / v.hh
}
