package fluid

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// float adds a body's buoyancy to its load, and puts the drag in its row of mass for this step.
//
// Buoyancy is a spring that is measured once a step, and held over its n substeps. Measured at the
// start, it would feed every swing. Measured (n − 1)/2n of a step ahead, the step is symplectic, and a
// swing keeps its height. That is stable while w = ω²h² is below 4, so a body with w above 1 is made w
// times as slow to answer any force. It then floats at the right depth under any load, and only bobs
// more slowly. A longer lead damps such a body.
//
// A cap on the force was rejected, since a light raft would sink under its cargo.
func (s *Volumes) float(w *immersion, f *floater) {
	slot := f.dips[0].slot
	c, row := s.bodies.At(slot)
	mass, velocity, h := &c.Mass[row], &c.Velocity[row], s.settings.Step()
	gravity := vec64.From(s.settings.Gravity).Scale(float64(mass.GravityScale))
	w.shape = s.bodies.Bulk(slot)
	heave, roll := stiffness(w.shape, mass, float64(f.dips[0].fluid.Density)*gravity.Length()*float64(h)*float64(h))

	n, stiff := float32(s.settings.Substeps), min(max(heave, roll), 1)
	lead := h * ((n-1)/(2*n) + float32(stiff*stiff/4))
	w.pose = geom.Pose{Position: c.Pose[row].Position.AddScaled(velocity.Linear, lead), Rotation: c.Pose[row].Rotation}
	if spin := velocity.Angular.Length(); spin > 0 {
		w.pose.Rotation = geom.AxisAngle(velocity.Angular, spin*lead).Mul(w.pose.Rotation)
	}
	s.immerse(w, f.dips, cmp.Or(s.settings.Gravity.Normalize().Neg(), geom.V(0, 1, 0)))

	// Sums over the liquids of V, ρV, ρV·arm, drag·V and drag·V·flow.
	var volume, displaced, drag float64
	var moment, flow vec64.Vec
	for i, cell := range w.cells {
		fluid := w.dips[i].fluid
		volume, displaced = volume+cell.Volume, displaced+float64(float64(fluid.Density)*cell.Volume)
		moment = moment.AddScaled(cell.Moment.AddScaled(vec64.From(w.shape.Center()), -cell.Volume), float64(fluid.Density))
		grip := float64(float64(fluid.Drag) * cell.Volume)
		drag, flow = drag+grip, flow.AddScaled(vec64.From(s.flowAt(w.dips[i], w.pose.Position)), grip)
	}
	if f.wet = volume > 0; !f.wet {
		return
	}
	f.dry = *mass
	force, torque := gravity.Scale(-displaced), gravity.Cross(vec64.Rotation(w.pose.Rotation).MulVec(moment))
	unit, _ := w.shape.Mass()
	rate := float32(drag / float64(unit.Volume))
	if afloat := volume < 0.999*float64(unit.Volume); afloat && s.isSettling(velocity) {
		// A drag of ω ends the last ripple in a swing or two, so that it sleeps at its true draught.
		rate = max(rate, geom.Sqrt(min(heave, 1))/h)
	}
	decay := slow(mass, rate*s.graph.Tuning.Substep, max(heave, 1), max(roll, 1))
	if inverse := inverseMass(mass); drag > 0 && inverse > 0 {
		// It gives a body that drifts with the flow what the decay takes.
		force = force.AddScaled(flow, float64(1-decay)*float64(s.graph.Tuning.PerSubstep)/(drag*float64(inverse)))
	}
	sim.AddLoad(&c.Load[row], force.Round(), torque.Round())
}

// flowAt returns a liquid's velocity at a point. A kinematic volume carries it along.
func (s *Volumes) flowAt(d *dip, point geom.Vec3) geom.Vec3 {
	if d.volume == body.World || s.bodies.Slots[d.volume].Kind != body.Kinematic {
		return d.fluid.Flow
	}
	c, row := s.bodies.At(d.volume)
	return d.fluid.Flow.Add(c.Velocity[row].Linear).Add(c.Velocity[row].Angular.Cross(point.Sub(c.Pose[row].Position)))
}

// slow adds a drag of x in a substep to a row, and multiplies its mass and its inertia. It returns the
// decay e⁻ˣ. Forces are scaled by (1 − e⁻ˣ)/x, which makes a substep exact for any drag.
func slow(m *kernel.Mass, x, mass, inertia float32) (decay float32) {
	decay, share := geom.Exp(-x), 1-float32(x/2)
	if x > 0.01 {
		share = (1 - decay) / x
	}
	m.LinearDecay, m.AngularDecay = m.LinearDecay*decay, m.AngularDecay*decay
	m.InverseMass, m.GravityScale = m.InverseMass.Scale(share/mass), m.GravityScale*(share/mass)
	m.InverseInertia = m.InverseInertia.Scale(share / inertia)
	return decay
}

// inverseMass is that along any axis which is not locked.
func inverseMass(m *kernel.Mass) float32 {
	return max(m.InverseMass.X, m.InverseMass.Y, m.InverseMass.Z)
}

// stiffness estimates the greatest ω²h² of a body's heave and of its roll, given ρgh². It depends on
// no pose, so a body leaves the liquid with the mass that it entered with, and gains no energy.
func stiffness(shape *solid.Shape, m *kernel.Mass, perArea float64) (heave, roll float32) {
	const most = 1e9
	unit, _ := shape.Mass()
	size, volume := vec64.From(shape.LocalBounds().HalfExtents()).Scale(2), float64(unit.Volume)
	waterplane := min(max(size.X*size.Y, size.Y*size.Z, size.Z*size.X), volume/float64(2*shape.InnerRadius()))
	offset := vec64.From(unit.Center.Sub(shape.Center())).Length()
	axes := unit.Axes.Inverse().Mul(m.Axes).Mat3()
	var turning float64
	for i, axis := range [...]geom.Vec3{axes.X, axes.Y, axes.Z} {
		armSq := float64(axis.Mul(axis).Dot(unit.Inertia)) + float64(offset*offset)
		turning = max(turning, (float64(waterplane*armSq)+float64(volume*offset))*float64(m.InverseInertia.At(i)))
	}
	return float32(min(perArea*waterplane*float64(inverseMass(m)), most)), float32(min(perArea*turning, most))
}
