package scene

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
)

// wheeled is a vehicle on a body that is given by index. It is made when that spawns.
type wheeled struct {
	body int
	// controls are those of the actions that have been read.
	controls components.Controls
}

func (r *reader) allVehicles(v *value) {
	for i, item := range r.list(v) {
		if !r.object(item, "a vehicle", "name", "body", "wheels", "torque", "engine", "antiRollBars", "differentials", "tracked", "maxLean") {
			return
		}
		r.name(item.field("name"), "vehicles", r.vehicles, i)
		index, ok := r.rigid(r.need(item, "body"))
		if !ok {
			return
		}
		def, b := r.vehicleDef(item), &r.file.bodies[index]
		switch _, err := vehicle.NewModel(def); {
		case b.vehicle != nil:
			r.refuse(item.field("body"), "the body %v has a vehicle already", item.field("body"))
		case b.RigidBody.Type != components.Dynamic:
			r.refuse(item.field("body"), "the body %v is %v, and a vehicle needs a dynamic one", item.field("body"), b.RigidBody.Type)
		case err != nil:
			r.refuse(item, "%v", err)
		}
		b.vehicle, r.driven = &def, append(r.driven, wheeled{body: index})
	}
}

// amount reads a number that is not negative. The API has the other limits.
func (r *reader) amount(v *value) float32 { return r.number(v, 0, 0, math.MaxFloat32) }

// setting is amount for a field whose zero the API takes for its default.
func (r *reader) setting(v *value) float32 {
	const nothing = 1e-20
	if x := r.amount(v); x > 0 || v == nil {
		return x
	}
	return nothing
}

func (r *reader) amounts(v *value) (list []float32) {
	for _, item := range r.list(v) {
		list = append(list, r.amount(item))
	}
	return list
}

func (r *reader) vehicleDef(v *value) components.VehicleDef {
	def := components.VehicleDef{
		Torque: r.amount(v.field("torque")), Engine: r.engine(v.field("engine")),
		AntiRollBars:  r.wheelPairs(v.field("antiRollBars"), "an anti-roll bar", "stiffness"),
		Differentials: r.wheelPairs(v.field("differentials"), "a differential", "torque"),
		Tracked:       r.flag(v.field("tracked"), false), MaxLean: r.amount(v.field("maxLean")),
	}
	for _, item := range r.list(r.need(v, "wheels")) {
		def.Wheels = append(def.Wheels, r.wheel(item))
	}
	return def
}

func (r *reader) wheel(v *value) components.Wheel {
	if !r.object(v, "a wheel", "position", "radius", "width", "travel", "stiffness", "damping", "mass", "drive", "brake", "handbrake",
		"steer", "friction", "peakSlip", "peakAngle", "sliding", "rollingResistance") {
		return components.Wheel{}
	}
	positive := func(name string) float32 { return r.positive(v.field(name), math.MaxFloat32) }
	return components.Wheel{
		Position: r.point(r.need(v, "position")), Radius: r.size(r.need(v, "radius")), Width: r.amount(v.field("width")),
		Travel: r.setting(v.field("travel")), Stiffness: r.setting(v.field("stiffness")), Damping: r.setting(v.field("damping")),
		Mass: positive("mass"), Drive: r.number(v.field("drive"), 0, 0, 1), Brake: r.amount(v.field("brake")),
		Handbrake: r.amount(v.field("handbrake")), Steer: r.number(v.field("steer"), 0, -math.Pi, math.Pi),
		Tyre: components.Tyre{
			Friction: r.setting(v.field("friction")), PeakSlip: positive("peakSlip"), PeakAngle: positive("peakAngle"),
			Sliding: r.setting(v.field("sliding")), RollingResistance: r.amount(v.field("rollingResistance")),
		},
	}
}

func (r *reader) engine(v *value) components.Engine {
	if !r.object(v, "an engine", "torque", "curve", "idleRpm", "maxRpm", "inertia", "drag", "clutch", "gears", "reverse", "manual", "shiftTime") {
		return components.Engine{}
	}
	positive := func(name string) float32 { return r.positive(v.field(name), math.MaxFloat32) }
	return components.Engine{
		Torque: r.positive(r.need(v, "torque"), math.MaxFloat32), Curve: r.amounts(v.field("curve")), Gears: r.amounts(v.field("gears")),
		IdleRPM: r.setting(v.field("idleRpm")), MaxRPM: positive("maxRpm"), Inertia: positive("inertia"), Drag: r.setting(v.field("drag")),
		Clutch: positive("clutch"), Reverse: positive("reverse"), Manual: r.flag(v.field("manual"), false), ShiftTime: r.setting(v.field("shiftTime")),
	}
}

func (r *reader) wheelPairs(v *value, what, strength string) (pairs []components.WheelPair) {
	for _, item := range r.list(v) {
		if r.object(item, what, "wheels", strength) {
			wheels := r.tuple(r.need(item, "wheels"), 2, "[wheel, wheel]")
			index := func(i int) int { return int(r.integer(wheels[i], 0, 0, vehicle.MaxWheels)) }
			pairs = append(pairs, components.WheelPair{A: index(0), B: index(1), Strength: r.amount(r.need(item, strength))})
		}
	}
	return pairs
}

var controlFields = []string{"throttle", "steer", "brake", "handbrake", "clutch", "gear"}

// vehicleAction keeps the controls that the action does not give.
func (r *reader) vehicleAction(v *value, a *action, fates []fate) {
	r.object(v, "an action on a vehicle", append([]string{"step", "vehicle"}, controlFields...)...)
	i, ok := lookUp(r, v.field("vehicle"), "vehicle", r.vehicles)
	if !ok {
		return
	}
	w := &r.driven[i]
	r.checkPresent(v.field("vehicle"), a.step, r.file.bodies[w.body].spawn, fates[w.body].removal)
	c := &w.controls
	c.Throttle, c.Steer = r.number(v.field("throttle"), c.Throttle, -1, 1), r.number(v.field("steer"), c.Steer, -1, 1)
	c.Brake, c.Handbrake = r.number(v.field("brake"), c.Brake, 0, 1), r.number(v.field("handbrake"), c.Handbrake, 0, 1)
	c.Clutch, c.Gear = r.number(v.field("clutch"), c.Clutch, 0, 1), int32(r.integer(v.field("gear"), int64(c.Gear), -1, math.MaxInt8))
	a.body, a.controls = w.body, new(*c)
}
