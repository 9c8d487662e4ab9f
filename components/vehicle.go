package components

import "github.com/archipelago-physics/archipelago/geom"

// VehicleDef gives a dynamic body wheels. Forward is the body's +Z, and up its +Y. It is no
// component, since it holds slices: the world keeps a copy.
type VehicleDef struct {
	Wheels []Wheel
	// Torque is the sum at the wheels at full throttle, at any speed, in N·m. An Engine may stand in its place.
	Torque float32
	Engine Engine
	// AntiRollBars tie the suspensions of two wheels, with a stiffness in N/m.
	AntiRollBars []WheelPair
	// Differentials limit the slip between two wheels, with the torque in N·m up to which they turn
	// as one. Without any, each wheel gets its share of the torque whatever its speed.
	Differentials []WheelPair
	// Tracked makes the wheels on each side of X = 0 turn as one, and steers by their speeds.
	Tracked bool
	// MaxLean makes a vehicle balance, and lean into a turn by up to this angle, at most 1.2 rad.
	// It steers no harder than that allows.
	MaxLean float32
}

// Wheel is a wheel on its spring. It is no body: it finds the ground by a cast.
type Wheel struct {
	// Position is its centre when fully extended, in the body's axes. The spring has no load there.
	Position geom.Vec3
	Radius   float32
	// Width makes it cast a cylinder, which rolls over kerbs and gaps. With zero it casts a ray, which is faster.
	Width float32
	// Travel is how far it can rise before it meets its stop. Zero means 0.7 of the radius.
	Travel float32
	// Stiffness in N/m and Damping in N·s/m are its spring's. With no stiffness, the body's weight takes
	// 40% of the travel, and no damping then means half the critical.
	Stiffness, Damping float32
	// Mass gives its spin the inertia ½·m·r², and adds nothing to the body's. Zero means a sixtieth of that.
	Mass float32
	// Drive is its share of the torque.
	Drive float32
	// Brake and Handbrake are its greatest braking torques, in N·m.
	Brake, Handbrake float32
	// Steer is its angle at full lock, as for a wheel in the middle of its axle. The inner wheel turns
	// further, after Ackermann.
	Steer float32
	Tyre  Tyre
}

// Tyre is a slip curve. The grip rises in proportion to the slip up to its peak, and falls to Sliding
// at five times that slip. Both directions share one circle of friction.
type Tyre struct {
	// Friction is the peak, combined with the ground's as for any pair. Zero means 1.
	Friction float32
	// PeakSlip is the slip ratio at the peak, and PeakAngle the tangent of the slip angle. Zero means 0.1.
	PeakSlip, PeakAngle float32
	// Sliding is the share of the peak that a sliding tyre keeps. Zero means 0.8.
	Sliding float32
	// RollingResistance is the share of its load that holds it back, unless the ground's is greater.
	RollingResistance float32
}

// WheelPair names two wheels by their places in [VehicleDef.Wheels].
type WheelPair struct {
	A, B     int
	Strength float32
}

// Engine drives a vehicle through a clutch and a gearbox. It never stalls: the clutch opens by itself
// near idle. The zero value is no engine.
type Engine struct {
	// Torque is its greatest, in N·m.
	Torque float32
	// Curve is the share of that torque at evenly spaced speeds from 0 to MaxRPM. Empty means 0.6, 0.85, 1, 1, 0.85.
	Curve []float32
	// IdleRPM and MaxRPM bound its speed. Zero means 6,000, and a sixth of MaxRPM.
	IdleRPM, MaxRPM float32
	// Inertia is in kg·m². Zero means a thousandth of Torque.
	Inertia float32
	// Drag is the share of Torque with which it brakes at MaxRPM and no throttle. Zero means 0.15.
	Drag float32
	// Clutch is the torque at which the clutch slips. Zero means 1.5 times Torque.
	Clutch float32
	// Gears are the turns of the engine for one of the wheels, falling. Empty means 12, 7.8, 5.5, 4.2, 3.4.
	Gears []float32
	// Reverse is the same for the reverse gear, above 0. Zero means that of the first.
	Reverse float32
	// Manual leaves the gear to [Controls.Gear].
	Manual bool
	// ShiftTime is how long a change of gear opens the clutch. Zero means 0.25 s.
	ShiftTime float32
}

// Controls are what a vehicle's driver does. They hold until they are set again.
type Controls struct {
	// Throttle is from −1 to 1. Against its motion, an automatic brakes, and then changes direction.
	Throttle float32
	// Steer is from −1 to 1, and positive towards +X.
	Steer float32
	// Brake, Handbrake and Clutch are from 0, released, to 1.
	Brake, Handbrake, Clutch float32
	// Gear is that of a manual gearbox: from 1 up, 0 for neutral or −1 for reverse.
	Gear int32
}

// VehicleState is a vehicle after a step.
type VehicleState struct {
	Controls Controls
	// Speed is along its forward axis, in m/s.
	Speed float32
	// RPM and Gear are 0 without an engine.
	RPM  float32
	Gear int32
}

// WheelState is a wheel after a step.
type WheelState struct {
	// Local is where to draw it, in the body's axes. Its axle is X.
	Local Transform
	// Compression is how far it has risen, in m. Steer is in rad, and Spin in rad/s, positive forwards.
	Compression, Steer, Spin float32
	// Grounded is false in the air, and the rest is then zero.
	Grounded bool
	// Load is the ground's push along its normal, in N.
	Load float32
	// SlipRatio is positive under wheelspin and −1 for a locked wheel. SlipAngle is positive for a drift towards +X.
	SlipRatio, SlipAngle float32
	// Point and Normal are those of the ground, in the world.
	Point, Normal geom.Vec3
	Material      MaterialID
}

// Car returns four wheels at (±corner.X, corner.Y, ±corner.Z), with an automatic engine, brakes and anti-roll
// bars to suit a mass in kg. The front wheels, 0 and 1, steer and drive; the rear ones have the handbrake.
func Car(corner geom.Vec3, radius, mass float32) VehicleDef {
	// The torque that would hold a quarter of its weight at the rim.
	grip := mass * 9.81 / 4 * radius
	def := VehicleDef{
		Engine:        Engine{Torque: grip / 4},
		AntiRollBars:  []WheelPair{{0, 1, 12 * mass}, {2, 3, 8 * mass}},
		Differentials: []WheelPair{{0, 1, grip / 10}},
	}
	for _, side := range [...]geom.Vec3{{X: -1, Y: 1, Z: 1}, {X: 1, Y: 1, Z: 1}, {X: -1, Y: 1, Z: -1}, {X: 1, Y: 1, Z: -1}} {
		w := Wheel{Position: corner.Mul(side), Radius: radius, Width: 0.6 * radius, Tyre: Tyre{Friction: 2, RollingResistance: 0.015}}
		if side.Z > 0 {
			w.Drive, w.Brake, w.Steer = 0.5, 1.2*grip, 0.55
		} else {
			// The rear holds on longer than the front, so a car that is pushed too hard runs wide and does not spin.
			w.Brake, w.Handbrake, w.Tyre.Friction, w.Tyre.PeakAngle = 0.45*grip, 3*grip, 2.3, 0.08
		}
		def.Wheels = append(def.Wheels, w)
	}
	return def
}
