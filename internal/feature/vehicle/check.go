package vehicle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The limits on a definition. They keep every product in the solve finite.
const (
	MaxWheels = 256
	// maxList bounds gears and the points of a curve, and maxPairs bars and differentials.
	maxList, maxPairs = 64, 4 * MaxWheels
	maxSize           = 1000 // m
	maxForce          = 1e12 // N, N·m, N/m or N·s/m
	maxRPM            = 1e6
	maxAngle          = 1.5 // rad
	maxLean           = 1.2 // rad
)

// optional is sim.Within for a field whose zero means its default.
func optional(field string, value, least, most float32) error {
	if value == 0 {
		return nil
	}
	return sim.Within(field, value, least, most)
}

func checkDef(def *components.VehicleDef) error {
	if n := len(def.Wheels); n < 1 || n > MaxWheels {
		return fmt.Errorf("VehicleDef.Wheels has %d: want 1 to %d", n, MaxWheels)
	}
	for i := range def.Wheels {
		if err := checkWheel(&def.Wheels[i]); err != nil {
			return fmt.Errorf("VehicleDef.Wheels[%d].%w", i, err)
		}
	}
	has := func(test func(components.Wheel) bool) bool { return slices.ContainsFunc(def.Wheels, test) }
	switch {
	case def.Torque != 0 && def.Engine.Torque != 0:
		return errors.New("VehicleDef has both a Torque and an Engine: want one")
	case def.Tracked && !(has(func(w components.Wheel) bool { return w.Position.X < 0 }) && has(func(w components.Wheel) bool { return w.Position.X > 0 })):
		return errors.New("VehicleDef is Tracked, so it needs wheels on both sides of X = 0")
	case def.Tracked && len(def.Differentials) > 0:
		return errors.New("VehicleDef is Tracked, so it takes no Differentials")
	case !def.Tracked && def.Torque+def.Engine.Torque > 0 && !has(func(w components.Wheel) bool { return w.Drive > 0 }):
		return errors.New("VehicleDef has torque, but no wheel has a Drive share of it")
	}
	return cmp.Or(
		sim.Within("VehicleDef.Torque", def.Torque, 0, maxForce), sim.Within("VehicleDef.MaxLean", def.MaxLean, 0, maxLean),
		checkEngine(&def.Engine),
		checkPairs("AntiRollBars", def.AntiRollBars, len(def.Wheels)), checkPairs("Differentials", def.Differentials, len(def.Wheels)),
	)
}

func checkWheel(w *components.Wheel) error {
	return cmp.Or(
		sim.CheckVector("Position", w.Position, maxSize), sim.Within("Radius", w.Radius, 1e-3, maxSize),
		optional("Width", w.Width, 2e-3, maxSize), sim.Within("Travel", w.Travel, 0, maxSize),
		sim.Within("Stiffness", w.Stiffness, 0, maxForce), sim.Within("Damping", w.Damping, 0, maxForce),
		optional("Mass", w.Mass, 1e-6, sim.MaxMass), optional("Drive", w.Drive, 1e-6, 1),
		sim.Within("Brake", w.Brake, 0, maxForce), sim.Within("Handbrake", w.Handbrake, 0, maxForce),
		sim.Within("Steer", w.Steer, -maxAngle, maxAngle),
		sim.Within("Tyre.Friction", w.Tyre.Friction, 0, 1000), optional("Tyre.PeakSlip", w.Tyre.PeakSlip, 1e-3, 10),
		optional("Tyre.PeakAngle", w.Tyre.PeakAngle, 1e-3, 10), sim.Within("Tyre.Sliding", w.Tyre.Sliding, 0, 1),
		sim.Within("Tyre.RollingResistance", w.Tyre.RollingResistance, 0, 1000),
	)
}

func checkPairs(field string, pairs []components.WheelPair, wheels int) error {
	if len(pairs) > maxPairs {
		return fmt.Errorf("VehicleDef.%s has %d: want at most %d", field, len(pairs), maxPairs)
	}
	for i, p := range pairs {
		if min(p.A, p.B) < 0 || max(p.A, p.B) >= wheels || p.A == p.B {
			return fmt.Errorf("VehicleDef.%s[%d] names wheels %d and %d: want two from 0 to %d", field, i, p.A, p.B, wheels-1)
		}
		if err := sim.Within("Strength", p.Strength, 0, maxForce); err != nil {
			return fmt.Errorf("VehicleDef.%s[%d].%w", field, i, err)
		}
	}
	return nil
}

func checkEngine(e *components.Engine) error {
	err := cmp.Or(
		optional("Engine.Torque", e.Torque, 1e-6, maxForce), optional("Engine.MaxRPM", e.MaxRPM, 1, maxRPM),
		sim.Within("Engine.IdleRPM", e.IdleRPM, 0, cmp.Or(e.MaxRPM, 6000)/2), optional("Engine.Inertia", e.Inertia, 1e-9, maxForce),
		sim.Within("Engine.Drag", e.Drag, 0, 10), sim.Within("Engine.Clutch", e.Clutch, 0, maxForce),
		optional("Engine.Reverse", e.Reverse, 1e-3, 1e4), sim.Within("Engine.ShiftTime", e.ShiftTime, 0, 60),
	)
	switch {
	case max(len(e.Curve), len(e.Gears)) > maxList:
		return fmt.Errorf("the Engine has %d Gears and %d points in its Curve: want at most %d of each", len(e.Gears), len(e.Curve), maxList)
	case e.Torque == 0 && (len(e.Curve)+len(e.Gears) > 0 || e.MaxRPM != 0 || e.Manual):
		return errors.New("the Engine has settings, but Engine.Torque is 0")
	}
	for i, share := range e.Curve {
		err = cmp.Or(err, sim.Within(fmt.Sprintf("Engine.Curve[%d]", i), share, 0, 1))
	}
	for i, ratio := range e.Gears {
		if err = cmp.Or(err, sim.Within(fmt.Sprintf("Engine.Gears[%d]", i), ratio, 1e-3, 1e4)); err == nil && i > 0 && ratio >= e.Gears[i-1] {
			err = fmt.Errorf("Engine.Gears[%d] is %v, after %v: want each ratio below the last", i, ratio, e.Gears[i-1])
		}
	}
	return err
}

func checkControls(c *components.Controls) error {
	return cmp.Or(
		sim.Within("Controls.Throttle", c.Throttle, -1, 1), sim.Within("Controls.Steer", c.Steer, -1, 1),
		sim.Within("Controls.Brake", c.Brake, 0, 1), sim.Within("Controls.Handbrake", c.Handbrake, 0, 1),
		sim.Within("Controls.Clutch", c.Clutch, 0, 1), sim.Within("Controls.Gear", float32(c.Gear), -1, maxList),
	)
}

// CheckGear refuses a gear that a manual gearbox lacks. The simulation takes its top gear for one.
func (m *Model) CheckGear(gear int32) error {
	if !m.Engine.Manual {
		return nil
	}
	return sim.Within("Controls.Gear", float32(gear), -1, float32(len(m.Engine.Gears)))
}
