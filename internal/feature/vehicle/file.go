package vehicle

import (
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func codeModel(c *sim.Codec, m **Model) {
	if !c.Reading {
		codeDef(c.Coder, &(*m).Given)
		return
	}
	var def components.VehicleDef
	if codeDef(c.Coder, &def); c.Err == nil {
		var err error
		*m, err = NewModel(def)
		c.Fail(err)
	}
}

func codeDef(c *wire.Coder, def *components.VehicleDef) {
	e := &def.Engine
	wire.List(c, "wheel", &def.Wheels, func(c *wire.Coder, w *components.Wheel) {
		c.Vec(&w.Position)
		c.Floats(&w.Radius, &w.Width, &w.Travel, &w.Stiffness, &w.Damping, &w.Mass, &w.Drive, &w.Brake, &w.Handbrake, &w.Steer)
		c.Floats(&w.Tyre.Friction, &w.Tyre.PeakSlip, &w.Tyre.PeakAngle, &w.Tyre.Sliding, &w.Tyre.RollingResistance)
	})
	for _, pairs := range [...]*[]components.WheelPair{&def.AntiRollBars, &def.Differentials} {
		wire.List(c, "pair of wheels", pairs, func(c *wire.Coder, p *components.WheelPair) {
			c.Int(&p.A)
			c.Int(&p.B)
			c.Floats(&p.Strength)
		})
	}
	c.Flags(&def.Tracked, &e.Manual)
	c.Floats(&def.Torque, &def.MaxLean, &e.Torque, &e.IdleRPM, &e.MaxRPM, &e.Inertia, &e.Drag, &e.Clutch, &e.Reverse, &e.ShiftTime)
	for _, list := range [...]*[]float32{&e.Curve, &e.Gears} {
		wire.List(c, "number", list, func(c *wire.Coder, x *float32) { c.Floats(x) })
	}
}

func codeControls(c *sim.Codec, controls *components.Controls) {
	c.Floats(&controls.Throttle, &controls.Steer, &controls.Brake, &controls.Handbrake, &controls.Clutch)
	wire.U32(c.Coder, &controls.Gear)
	c.Fail(checkControls(controls))
}

func (d *Dash) code(c *sim.Codec) {
	c.Within("the engine's speed", 2*maxRPM, &d.RPM)
	wire.U32(c.Coder, &d.Gear)
}

func (r *Reading) code(c *sim.Codec) {
	c.Within("a wheel's motion", sim.MaxSavedPlace, &r.Compression, &r.Steer, &r.Spin, &r.Angle, &r.SlipRatio, &r.SlipAngle)
	c.ID(sim.BodyIDs, &r.Ground)
	c.Within("a wheel's load", math.MaxFloat32, &r.Load)
	c.VecWithin("a wheel's ground", sim.MaxSavedPlace, &r.Point, &r.Normal)
	c.Material(&r.Material)
}

func (s *State) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &s.ID)
	codeModel(c, &s.Model)
	codeControls(c, &s.Controls)
	s.Dash.code(c)
	c.Within("the shift", 60, &s.Shifting)
	c.Flags(&s.Rolling, &s.Running)
}

// Write writes the vehicles' section.
func (t *Vehicles) Write(c *sim.Codec) {
	c.Each("vehicle", len(t.All), func(i int) {
		v := t.All[i]
		v.code(c)
		for i := range v.Wheels {
			v.Wheels[i].code(c)
		}
	})
}

// Read reads it.
func (t *Vehicles) Read(c *sim.Codec) {
	c.Each("vehicle", 0, func(int) {
		var saved State
		if saved.code(c); c.Err != nil {
			return
		}
		slot, found := t.bodies.Find(saved.ID)
		if !found || t.PlaceOf(t.bodies, slot) != len(t.All) {
			c.Fail(fmt.Errorf("%#x is no body, or is out of order", uint64(saved.ID)))
			return
		}
		c.Fail(sim.Within("the gear", float32(saved.Gear), -1, float32(len(saved.Model.Engine.Gears))))
		v := t.vehicleAt(slot)
		v.State, v.Wheels, v.Locks = saved, make([]WheelState, len(saved.Model.Wheels)), make([]float32, len(saved.Model.Differentials))
		t.All = append(t.All, v)
		for i := range v.Wheels {
			if v.Wheels[i].code(c); c.Err == nil {
				c.Fail(t.connect(v, &v.Wheels[i]))
			}
		}
	})
}

func (t *Vehicles) connect(v *Vehicle, w *WheelState) error {
	if w.Ground == 0 {
		return nil
	}
	slot, found := t.bodies.Find(w.Ground)
	if !found {
		return fmt.Errorf("a wheel stands on %#x, which is no body", uint64(w.Ground))
	}
	t.bear(w.Ground)
	return t.islands.Connect(v.Slot(), slot)
}

// CodeCache codes the multipliers.
func (t *Vehicles) CodeCache(c *sim.Codec) {
	for _, v := range t.All {
		c.Within("a multiplier", sim.MaxSavedLoad, &v.Clutch, &v.Tracks, &v.Lean)
		for i := range v.Wheels {
			w := &v.Wheels[i]
			c.Within("a multiplier", sim.MaxSavedLoad, &w.Spring, &w.Stop, &w.Along, &w.Across, &w.Brake)
		}
		for i := range v.Locks {
			c.Within("a multiplier", sim.MaxSavedLoad, &v.Locks[i])
		}
	}
}
