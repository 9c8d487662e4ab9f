package vehicle

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// image is the vehicles' part of a snapshot. Their wheels and locks lie end to end.
type image struct {
	states []State
	wheels []WheelState
	locks  []float32
}

// Capture copies the vehicles.
func (t *Vehicles) Capture(to *sim.Parts) {
	saved := sim.PartOf[image](to)
	*saved = image{saved.states[:0], saved.wheels[:0], saved.locks[:0]}
	for _, v := range t.All {
		saved.states, saved.wheels, saved.locks = append(saved.states, v.State), append(saved.wheels, v.Wheels...), append(saved.locks, v.Locks...)
	}
}

// Restore copies them back.
func (t *Vehicles) Restore(from *sim.Parts) {
	for _, v := range t.All {
		v.eachGround(func(slot int32) { t.borne[slot] = 0 })
		v.Model = nil
	}
	saved := *sim.PartOf[image](from)
	t.ready = t.ready[:0]
	for _, state := range saved.states {
		v := t.vehicleAt(state.ID.Slot())
		v.State, t.ready = state, append(t.ready, v)
		buffer.Copy(&v.Wheels, saved.wheels[:len(v.Model.Wheels)])
		buffer.Copy(&v.Locks, saved.locks[:len(v.Model.Differentials)])
		saved.wheels, saved.locks = saved.wheels[len(v.Wheels):], saved.locks[len(v.Locks):]
		for i := range v.Wheels {
			if ground := v.Wheels[i].Ground; ground != 0 {
				t.bear(ground)
			}
		}
	}
	for _, v := range t.All {
		if v.Model == nil {
			t.Set(v.Slot(), nil)
		}
	}
	buffer.Copy(&t.All, t.ready)
}

func (v *Vehicle) eachGround(visit func(slot int32)) {
	for i := range v.Wheels {
		if ground := v.Wheels[i].Ground; ground != 0 {
			visit(ground.Slot())
		}
	}
}
