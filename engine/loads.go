package engine

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Load is a force at a body's centre of mass in N, and a torque in N·m.
type Load struct{ Force, Torque geom.Vec3 }

// AddLoads is AddForce and AddTorque for many bodies and many sources, such as wind, drag and
// buoyancy. Each column has a load for each body. They are summed in order, and a body gets one
// force and one torque. If it fails, no load is added.
func (w *World) AddLoads(bodies []BodyID, columns ...[]Load) error {
	if err := w.beginEdit(); err != nil {
		return err
	}
	w.loads = buffer.Resize(w.loads, len(bodies))
	clear(w.loads)
	for i, column := range columns {
		if len(column) != len(bodies) {
			return fmt.Errorf("archipelago: column %d has %d loads for %d bodies", i, len(column), len(bodies))
		}
		w.runner.state.Kernels.AddColumn(kernel.Floats(w.loads), kernel.Floats(column))
	}
	if err := w.checkLoads(bodies); err != nil {
		return err
	}
	for i, load := range w.loads {
		if load.Force != (geom.Vec3{}) {
			sim.Force.Add(&w.view.Pending, body.ID(bodies[i]), load.Force)
		}
		if load.Torque != (geom.Vec3{}) {
			sim.Torque.Add(&w.view.Pending, body.ID(bodies[i]), load.Torque)
		}
	}
	return nil
}

func (w *World) checkLoads(bodies []BodyID) error {
	for i, id := range bodies {
		if w.view.Bodies.Shown(body.ID(id)) == nil {
			return id.blame(ErrNoBody)
		}
		if err := sim.CheckVector("force", w.loads[i].Force, sim.MaxLoad); err != nil {
			return id.blame(err)
		}
		if err := sim.CheckVector("torque", w.loads[i].Torque, sim.MaxLoad); err != nil {
			return id.blame(err)
		}
	}
	return refusal(w.view.Pending.CheckRoom())
}
