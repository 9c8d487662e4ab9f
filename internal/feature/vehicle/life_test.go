package vehicle_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/simd"
)

func TestBadInputIsNamed(t *testing.T) {
	type def = components.VehicleDef
	k := newTrack(t, ap.Config{}).park(hatchback(), 0, 0)
	for words, spoil := range map[string]func(*def){
		"Wheels has 0":          func(d *def) { d.Wheels = nil },
		"Wheels has 257":        func(d *def) { d.Wheels = make([]components.Wheel, 257) },
		"Wheels[2].Radius is 0": func(d *def) { d.Wheels[2].Radius = 0 },
		"Wheels[1].Tyre":        func(d *def) { d.Wheels[1].Tyre.Friction = float32(math.NaN()) },
		"AntiRollBars[1]":       func(d *def) { d.AntiRollBars[1].B = 4 },
		"both a Torque":         func(d *def) { d.Torque = 1 },
		"Drive share":           func(d *def) { d.Wheels[0].Drive, d.Wheels[1].Drive = 0, 0 },
		"Gears[1]":              func(d *def) { d.Engine.Gears = []float32{3, 4} },
		"Engine.Torque is 0":    func(d *def) { d.Engine = components.Engine{Manual: true} },
		"both sides":            func(d *def) { *d = def{Wheels: d.Wheels[:1], Tracked: true} },
	} {
		d := hatchback()
		spoil(&d)
		k.Refused(k.SetVehicle(k.car, d), words)
		k.Refused(k.Commands(0).SetVehicle(rig.Sure(k.ID(k.car)), d), words)
	}
	k.Refused(k.SetVehicle(k.ground, hatchback()), "dynamic")
	k.Refused(k.Drive(k.car, controls{Steer: 2}), "Steer is 2")
	k.Same("a body without wheels", errors.Is(k.Drive(k.ground, controls{}), ap.ErrNoVehicle), true)
	k.Same("the wheels", len(k.wheels()), 4)
}

func TestCommandsMakeDriveAndRemoveAVehicle(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		k, def := &track{Arena: a}, hatchback()
		k.Floor()
		k.car = k.block(components.Dynamic, geom.V(0, 0.54, 0), geom.V(0.85, 0.25, 1.9), 1200)
		id, c := rig.Sure(k.ID(k.car)), k.Commands(0)
		k.OK(errors.Join(k.Commands(1).SetVehicle(id, def), c.SetVehicle(id, components.Car(geom.V(1, 1, 1), 1, 1)), c.Drive(id, controls{Throttle: 1})))
		def.Wheels[0].Radius = 9
		k.Run(60)
		kept, _ := k.VehicleDef(k.car)
		k.Same("the definition", fmt.Sprint(kept), fmt.Sprint(hatchback()))
		k.Same("the controls", k.state().Controls, controls{Throttle: 1})
		k.between("the speed", k.state().Speed, 2, 5)
		k.OK(c.RemoveVehicle(id))
		k.Run(60)
		k.Same("the wheels", len(k.wheels()), 0)
		k.Near("the height", k.Position(k.car).Y, 0.25, 0.01)
	})
}

// derby has cars that drive over loose planks and into each other.
type derby struct {
	*track
	cars []ecs.Entity
}

func newDerby(t *testing.T, config ap.Config) *derby {
	d := &derby{track: newTrack(t, config)}
	for i := range 20 {
		at := geom.V(float32(i%5)*5, 0.7, float32(i/5)*7)
		d.block(components.Dynamic, at.Add(geom.V(1, -0.66, 3)), geom.V(2, 0.04, 1), 60)
		def, car := hatchback(), d.block(components.Dynamic, at, geom.V(0.85, 0.25, 1.9), 1200)
		if i%3 == 0 {
			def.Tracked, def.Differentials = true, nil
		}
		d.OK(d.SetVehicle(car, def))
		d.cars = append(d.cars, car)
	}
	return d
}

func (d *derby) play(steps int) string {
	for range steps {
		step := int(d.Steps())
		for i, car := range d.cars {
			d.OK(d.Drive(car, controls{Throttle: float32((step/50+i)%3 - 1), Steer: float32((step/30+i)%5-2) / 2}))
		}
		d.Run(1)
	}
	return d.look()
}

func (d *derby) look() string {
	look := fmt.Sprint(rig.Sure(d.Hash()))
	for _, d.car = range d.cars {
		look += fmt.Sprint(d.state(), d.wheels())
	}
	return look
}

func TestEqualBitsAcrossWorkersRollbackSavesAndReplays(t *testing.T) {
	d := newDerby(t, ap.Config{Workers: 1})
	var moment ap.Snapshot
	var save, recording bytes.Buffer
	d.OK(d.Record(&recording))
	middle := d.play(100)
	d.OK(errors.Join(d.Snapshot(&moment), d.Save(&save)))
	end := d.play(100)
	for range 2 {
		d.OK(errors.Join(d.RemoveVehicle(d.cars[3]), d.SetVehicle(d.cars[4], components.VehicleDef{Wheels: hatchback().Wheels[:3]}), d.Step()))
		rig.Sure(d.Restore(&moment))
		d.Same("restored", d.look() == middle, true)
		d.Same("played again", d.play(100) == end, true)
	}
	d.OK(d.StopRecording())
	report := rig.Sure(ap.Replay(context.Background(), &recording, ap.Config{Workers: 3}))
	d.Same("the replay", report, ap.ReplayReport{Steps: 402, Restores: 2, Hash: rig.Sure(d.Hash())})

	other := newDerby(t, ap.Config{Workers: 4, Threaded: true, Backend: simd.Portable})
	other.Same("on other workers", other.play(200) == end, true)
	loaded := rig.Sure(other.Load(&save))
	for i, car := range d.cars {
		other.cars[i] = loaded.Entity(car)
	}
	other.Same("loaded", other.look() == middle, true)
	other.Same("played on", other.play(100) == end, true)
}

func TestRollbackAllocatesNothing(t *testing.T) {
	d := newDerby(t, ap.Config{Workers: 1})
	d.play(50)
	var moment ap.Snapshot
	wheels := make([]ap.Wheel, 0, 4)
	d.Same("allocations", testing.AllocsPerRun(20, func() {
		d.OK(errors.Join(d.Snapshot(&moment), d.Drive(d.car, controls{Steer: 1}), d.Step()))
		wheels = d.AppendWheels(wheels[:0], d.car)
		rig.Sure(d.Restore(&moment))
	}), 0.0)
}

func TestExtremeVehiclesStayFinite(t *testing.T) {
	values := []float32{1e-3, 1, 1000}
	for i := range 81 {
		size, mass, force, grip := values[i%3], values[i/3%3]*values[i/3%3], values[i/9%3]*values[i/9%3]*1e6, values[i/27]
		def := withWheels(hatchback(), func(w *components.Wheel) {
			w.Radius, w.Mass, w.Stiffness, w.Damping, w.Brake, w.Tyre.Friction = size, 2*mass, force, force, force, grip
		})
		def.Engine.Torque, def.MaxLean, def.Differentials[0].Strength = force, float32(i%2), force
		k := newTrack(t, ap.Config{}).park(def, size-0.33, 10)
		k.drive(controls{Throttle: 1, Steer: 1}, 20)
		k.drive(controls{Brake: 1}, 10)
		if err := k.Save(new(bytes.Buffer)); err != nil {
			t.Errorf("radius %v, mass %v, force %v, grip %v: %v", size, mass, force, grip, err)
		}
	}
}

func TestAResetOfTheWorldLeavesNoVehicle(t *testing.T) {
	k := newTrack(t, ap.Config{}).park(hatchback(), 0, 0)
	k.World.Reset()
	_, hasState := k.Vehicle(k.car)
	if _, hasDef := k.VehicleDef(k.car); hasState || hasDef || len(k.wheels()) > 0 {
		t.Error("the car outlasted its entity")
	}
}
