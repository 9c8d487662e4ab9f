package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/impact"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A joint takes part in an impact by what it locks. Its limits, motors and springs are left to the
// solver, and so is the whole of a linkage, or of one that can break.

// jointLocks holds what each class of joint locks, about its axis.
var jointLocks = [graph.Classes][]impact.Lock{
	graph.Pivot:    {{Along: true, Across: true}},
	graph.Ball:     {{Along: true, Across: true}},
	graph.Hinge:    {{Along: true, Across: true}, {Across: true, Turning: true}},
	graph.Slider:   {{Across: true}, {Along: true, Across: true, Turning: true}},
	graph.Distance: {{Along: true}},
	graph.Fixed:    {{Along: true, Across: true}, {Along: true, Across: true, Turning: true}},
}

func (s *blows) lockCount(e *graph.Edge) int {
	j, h := &s.graph.Joints[e.Row], s.graph.Tuning.Substep
	if e.Class.IsLinkage() || min(j.BreakForce, j.BreakTorque) < sim.Unbounded/2*h*h || e.Class == graph.Distance && j.Drive.Lower != j.Drive.Upper {
		return 0
	}
	return len(jointLocks[e.Class])
}

func (w *striker) addLocks(e *graph.Edge) {
	if e.Class.IsLinkage() {
		return
	}
	j, a, b := &w.graph.Joints[e.Row], &kernel.Pose{Rotation: geom.Identity()}, w.bodies.Pose(e.B)
	if e.A != body.World {
		a = w.bodies.Pose(e.A)
	}
	armA, armB := a.Rotation.Rotate(j.AnchorA), b.Rotation.Rotate(j.AnchorB)
	gap, axis := b.Position.Sub(a.Position).Add(armB.Sub(armA)), a.Rotation.Mul(j.FrameA).Rotate(geom.V(1, 0, 0))
	if e.Class == graph.Distance {
		axis = gap
	}
	for _, lock := range jointLocks[e.Class][:w.lockCount(e)] {
		lock.A, lock.B = w.place(e.A), w.place(e.B)
		lock.Normal, lock.ArmA, lock.ArmB = vec64.From(axis).Unit(), vec64.From(armA.Add(gap)), vec64.From(armB)
		w.cluster.Locks = append(w.cluster.Locks, lock)
	}
}

// takeLocks notes the impulses of a joint's locks, which come first, and returns the rest.
func (m *member) takeLocks(locks []impact.Lock, count int) []impact.Lock {
	for i := range locks[:count] {
		if lock := &locks[i]; lock.Turning {
			m.torque = lock.Total.Round()
		} else {
			m.force = lock.Total.Round()
		}
	}
	return locks[count:]
}

// reportLoad adds the impacts to a joint's mean load.
func (s *blows) reportLoad(from *member) {
	state := &s.graph.JointStates[from.edge]
	state.Force, state.Torque = state.Force.AddScaled(from.force, s.settings.Hz), state.Torque.AddScaled(from.torque, s.settings.Hz)
}
