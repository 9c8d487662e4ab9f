package vehicle

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

// demand is what the driver's controls come to in a step.
type demand struct {
	// throttle has a sign only for direct drive.
	throttle, brake float32
	// tracks holds the share of its full speed for the track on each side.
	tracks [2]float32
	// lean is the angle to hold, positive towards +X.
	lean float32
}

// reversingSpeed is that below which an automatic changes direction, in m/s.
const reversingSpeed = 1

// velocity returns the body's, in its own axes.
func (v *Vehicle) velocity() geom.Vec3 {
	c, row := v.table.bodies.At(v.Slot())
	return c.Pose[row].Rotation.Unrotate(c.Velocity[row].Linear)
}

func (v *Vehicle) speed() float32 { return v.velocity().Z }

// steer turns the wheels so that all their axles meet in one point.
func (v *Vehicle) steer() {
	m, steer := v.Model, v.Controls.Steer
	v.wheels, v.hubs = buffer.Resize(v.wheels, len(m.Wheels)), buffer.Resize(v.hubs, m.hubs())
	if v.demand = (demand{}); m.MaxLean > 0 {
		steer = v.leanInto(steer)
	}
	for i := range m.Wheels {
		def := &m.Wheels[i]
		angle, from := def.Steer*steer, def.Position.Sub(m.pivot)
		if angle != 0 && from.X != 0 && geom.Abs(from.Z) > def.Radius/10 {
			// tan δᵢ = z·tan δ / (z − x·tan δ)
			sin, cos := geom.SinCos(angle)
			angle = geom.Atan2(sin, cos-float32(from.X/from.Z*sin))
		}
		v.Wheels[i].Steer = clamp(angle, -maxAngle, maxAngle)
	}
}

// drive settles the throttle, the brake and the gear. wheelRPM is how fast the ground would turn the driven wheels.
func (v *Vehicle) drive(wheelRPM float32) {
	c, d, e := &v.Controls, &v.demand, &v.Model.Engine
	d.throttle, d.brake = c.Throttle, c.Brake
	if !v.Model.hasEngine() {
		return
	}
	gear := min(c.Gear, int32(len(e.Gears)))
	if !e.Manual {
		gear = v.chooseGear(wheelRPM)
	}
	if d.throttle = geom.Abs(d.throttle); !e.Manual && c.Throttle*float32(gear) < 0 {
		d.throttle, d.brake = 0, max(d.brake, d.throttle)
	}
	v.Shifting = max(v.Shifting-v.table.settings.Step(), 0)
	if !v.Rolling {
		v.RPM = clamp(wheelRPM*v.Model.ratio(gear), e.IdleRPM, e.MaxRPM)
	} else if gear != v.Gear && v.Gear != 0 {
		v.Shifting = e.ShiftTime
	}
	v.Gear = gear
}

// chooseGear shifts up sooner under a light throttle, and down once the lower gear has room to spare.
func (v *Vehicle) chooseGear(wheelRPM float32) int32 {
	m, gear, throttle, speed := v.Model, v.Gear, v.Controls.Throttle, v.speed()
	switch {
	case throttle < 0 && speed < reversingSpeed:
		return -1
	case gear == 0 || gear < 0 && throttle > 0 && speed > -reversingSpeed:
		gear = 1
	case gear < 0 || v.Shifting > 0:
		return gear
	}
	up := m.Engine.MaxRPM * lerp(0.5, 0.88, geom.Abs(throttle))
	for int(gear) < len(m.Engine.Gears) && wheelRPM*m.ratio(gear) > up {
		gear++
	}
	for gear > 1 && wheelRPM*m.ratio(gear-1) < 0.75*up {
		gear--
	}
	return gear
}

// mixTracks gives the outer track its full speed. With no throttle the inner one runs backwards.
func (v *Vehicle) mixTracks() {
	d, steer := &v.demand, v.Controls.Steer
	push := geom.Abs(d.throttle)
	if d.tracks = [2]float32{1, 1}; steer == 0 {
		return
	}
	outer := push + geom.Abs(steer)
	d.tracks = [2]float32{(push + steer) / outer, (push - steer) / outer}
	if push = max(push, geom.Abs(steer)); d.throttle < 0 {
		push = -push
	}
	d.throttle = push
}
