package vehicle

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// hub is something that spins: a wheel or a track, by the move of its rim, or the engine, by its turn.
// In a substep it moves by q = before + inverse·force.
type hub struct {
	before, inverse, force float32
	// brake is the part of force that is the brake's, or for the engine the throttle's.
	brake, maxBrake float32
	// drive is the force at the rim for a unit of torque from the gearbox.
	drive float32
	// resistance is the mass that the tyres which grip add to it. expected is q once they have been solved again.
	resistance, expected float32
	// travel sums q over the step.
	travel float32
}

func (h *hub) move() float32 { return h.before + float32(h.inverse*h.force) }

func (h *hub) setBrake(brake float32) { h.force, h.brake = h.force+(brake-h.brake), brake }

// give returns how far a force moves it, with its tyres.
func (h *hub) give() float32 { return h.inverse / (1 + float32(h.inverse*h.resistance)) }

func (h *hub) pull(force float32) {
	h.force += float32(force)
	h.expected += float32(force * h.give())
}

// driveline has the multipliers of the rows between hubs. With G the gear's ratio and a the tracks' speeds:
//
//	clutch        θengine − G·Σ drive·q = 0    |λ| ≤ its torque
//	differential  qA/rA − qB/rB = 0            |λ| ≤ its torque
//	tracks        a₁·q₀ − a₀·q₁ = 0            |λ| ≤ the most that the gearbox gives
type driveline struct {
	clutch, tracks       float32
	maxClutch, maxTracks float32
	locks                []float32
}

// prepareHubs gives each the inertia and the speed of its wheels.
func (v *Vehicle) prepareHubs() {
	clear(v.hubs)
	for i := range v.Wheels {
		def, h := &v.Model.Wheels[i], &v.hubs[v.Model.hubOf(i)]
		h.inverse += float32(cmp.Or(def.Mass, v.mass/60) / 2)
		h.before, h.brake = v.Wheels[i].Spin*def.Radius*v.h, v.Wheels[i].Brake*v.hh
	}
	for i := range v.hubs {
		h := &v.hubs[i]
		h.inverse, h.force = 1/h.inverse, h.brake
	}
}

func (v *Vehicle) prepareDriveline() {
	m, d := v.Model, &v.demand
	v.drive(v.groundSpin() / radiansPerRPM)
	if m.Tracked {
		v.mixTracks()
	}
	for i := range v.wheels {
		w, def := &v.wheels[i], &m.Wheels[i]
		w.hub.maxBrake += float32((float32(d.brake*def.Brake) + float32(v.Controls.Handbrake*def.Handbrake)) / def.Radius * v.hh)
		if m.Tracked {
			a := d.tracks
			w.hub.drive = a[m.hubOf(i)] / (float32(a[0]*a[0]) + float32(a[1]*a[1])) / m.Wheels[0].Radius
		} else if def.Drive > 0 {
			w.hub.drive = def.Drive / m.drive / def.Radius
		}
		// Until its tyre has been solved, one that had no great slip is taken to grip.
		if s := &v.Wheels[i]; s.Load > 0 && w.ground != 0 && geom.Abs(s.SlipRatio) < def.Tyre.PeakSlip {
			w.hub.resistance += v.mass / float32(4*len(v.wheels))
		}
	}

	v.driveline = driveline{locks: buffer.Resize(v.locks, len(v.Locks))}
	torque := m.Torque
	if m.hasEngine() {
		torque = m.Engine.Clutch * m.Engine.Gears[0]
		v.engine = hub{before: v.RPM * radiansPerRPM * v.h, inverse: 1 / m.Engine.Inertia}
		v.setClutch(v.Clutch * v.hh)
		v.feedEngine()
	} else {
		// A share may be less than the whole, so it is not scaled.
		share := d.throttle * torque * v.hh
		if !m.Tracked {
			share *= m.drive
		}
		for i := range v.hubs {
			v.hubs[i].force += float32(share * v.hubs[i].drive)
		}
	}
	if m.Tracked {
		v.maxTracks = torque / m.Wheels[0].Radius * v.hh
		v.setTracks(v.Tracks * v.hh)
	}
	for i, lock := range v.Locks {
		v.locks[i] = 0
		v.setLock(i, lock*v.hh)
	}
}

// groundSpin returns how fast the ground would turn the driven wheels, in rad/s. It has wheels that
// are not yet rolling turn so.
func (v *Vehicle) groundSpin() (spin float32) {
	speed := v.speed()
	for i := range v.wheels {
		w, def := &v.wheels[i], &v.Model.Wheels[i]
		move := speed * v.h
		if w.ground != 0 {
			move = v.committed(w, &w.along)
		}
		if !v.Rolling {
			w.hub.before = move
		}
		if v.Model.Tracked {
			spin = max(spin, move/v.h/v.Model.Wheels[0].Radius)
		} else if def.Drive > 0 {
			spin += float32(move / v.h / def.Radius * def.Drive / v.Model.drive)
		}
	}
	return spin
}

// advanceHubs starts a later substep.
func (v *Vehicle) advanceHubs() {
	most := v.table.settings.MaxSpeed * v.h
	for i := range v.hubs {
		v.hubs[i].before = clamp(v.hubs[i].move(), -most, most)
	}
	if v.Model.hasEngine() {
		v.engine.before = v.engine.move()
		v.feedEngine()
	}
}

// feedEngine sets the engine's torque and the clutch's grip for a substep. A governor holds it between idle and its limit.
func (v *Vehicle) feedEngine() {
	e, engine := &v.Model.Engine, &v.engine
	turnPerRPM := radiansPerRPM * v.h
	rpm, throttle := engine.before/turnPerRPM, v.demand.throttle
	var shaft float32
	for i := range v.hubs {
		shaft += float32(v.hubs[i].drive * v.hubs[i].before)
	}
	shaft = shaft * v.Model.ratio(v.Gear) / turnPerRPM
	engaged := clamp((max(rpm, shaft)-float32(1.05*e.IdleRPM))/(0.25*(e.MaxRPM-e.IdleRPM)), 0, 1) * (1 - v.Controls.Clutch)
	if v.Shifting > 0 {
		engaged, throttle = 0, 0
	} else if v.Gear == 0 {
		engaged = 0
	}
	v.maxClutch = engaged * e.Clutch * v.hh
	v.setClutch(clamp(v.clutch, -v.maxClutch, v.maxClutch))

	full, drag := float32(v.Model.torqueAt(rpm)*v.hh), float32(-e.Drag*e.Torque*rpm/e.MaxRPM*v.hh)
	toReach := func(rpm float32) float32 { return (float32(rpm*turnPerRPM)-engine.before)/engine.inverse - v.clutch }
	torque := max(min(lerp(drag, full, throttle), toReach(e.MaxRPM)), drag)
	engine.setBrake(max(torque, min(toReach(e.IdleRPM), e.Torque*v.hh)))
}

func (v *Vehicle) setClutch(lambda float32) {
	change, ratio := lambda-v.clutch, v.Model.ratio(v.Gear)
	v.engine.pull(change)
	for i := range v.hubs {
		v.hubs[i].pull(-change * ratio * v.hubs[i].drive)
	}
	v.clutch = lambda
}

func (v *Vehicle) setTracks(lambda float32) {
	a := v.demand.tracks
	v.hubs[0].pull(a[1] * (lambda - v.tracks))
	v.hubs[1].pull(-a[0] * (lambda - v.tracks))
	v.tracks = lambda
}

func (v *Vehicle) setLock(i int, lambda float32) {
	d := &v.Model.Differentials[i]
	v.hubs[d.A].pull((lambda - v.locks[i]) / v.Model.Wheels[d.A].Radius)
	v.hubs[d.B].pull((v.locks[i] - lambda) / v.Model.Wheels[d.B].Radius)
	v.locks[i] = lambda
}

// between returns the change of λ that makes a·qA + b·qB zero.
func between(a float32, hubA *hub, b float32, hubB *hub) float32 {
	return -(float32(a*hubA.expected) + float32(b*hubB.expected)) / (float32(a*a*hubA.give()) + float32(b*b*hubB.give()))
}

func (v *Vehicle) solveDriveline() {
	m := v.Model
	for i := range v.hubs {
		v.hubs[i].expected = v.hubs[i].move()
	}
	if v.maxClutch > 0 {
		slip, give := v.engine.move(), v.engine.inverse
		for i := range v.hubs {
			h := &v.hubs[i]
			ratio := m.ratio(v.Gear) * h.drive
			slip, give = slip-float32(ratio*h.expected), give+float32(ratio*ratio*h.give())
		}
		v.setClutch(clamp(v.clutch-slip/give, -v.maxClutch, v.maxClutch))
	}
	if a := v.demand.tracks; m.Tracked {
		v.setTracks(clamp(v.tracks+between(a[1], &v.hubs[0], -a[0], &v.hubs[1]), -v.maxTracks, v.maxTracks))
	}
	for i, d := range m.Differentials {
		change := between(1/m.Wheels[d.A].Radius, &v.hubs[d.A], -1/m.Wheels[d.B].Radius, &v.hubs[d.B])
		v.setLock(i, clamp(v.locks[i]+change, -d.Strength*v.hh, d.Strength*v.hh))
	}
}

func (v *Vehicle) finishDriveline() {
	if v.Clutch, v.Tracks = v.clutch/v.hh, v.tracks/v.hh; v.Model.hasEngine() {
		v.RPM = clamp(v.engine.move()/(radiansPerRPM*v.h), 0, 2*v.Model.Engine.MaxRPM)
	}
	for i := range v.Locks {
		v.Locks[i] = v.locks[i] / v.hh
	}
}
