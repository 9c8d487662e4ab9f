package systems

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/tasks"
)

// rig is a simulation without gravity or sleep, whose stages a test can look into.
type rig struct {
	*sim.State
	*testing.T
	pipeline *Pipeline
	broad    *broadPhase
	sweep    *sweep
	result   sim.Result
}

func newRig(t *testing.T, workers int) *rig {
	kernels, err := simd.Load(simd.Auto)
	if err != nil {
		t.Fatal(err)
	}
	pool := tasks.NewPool(workers)
	t.Cleanup(pool.Close)
	s := sim.New(sim.Settings{Hz: 60, Substeps: 4, MaxSubsteps: sim.DefaultMaxSubsteps, Iterations: 1, MaxSpeed: 500, HitSpeed: 1}, kernels, pool)
	r := &rig{State: s, T: t, pipeline: NewPipeline(s, false), broad: newBroadPhase(s), sweep: newSweep(s, newEditing(s))}
	r.pipeline.stages[sim.BroadPhase], r.pipeline.stages[sim.Sweep] = r.broad, r.sweep
	return r
}

// body takes the results of a shape's constructor, and returns a dynamic body to place copies of.
func (r *rig) body(s *solid.Shape, err error) (def sim.Body) {
	if err != nil {
		r.Fatal(err)
	}
	def.Collider.Shape, def.Transform.Rotation = components.ShapeID(r.Catalog.Shapes.Add(s)), geom.Identity()
	return def
}

func (r *rig) place(def sim.Body, at geom.Vec3) (slot int32) {
	slot, def.Transform.Position = int32(r.Bodies.LastSerial), at
	r.AddBody(body.MakeID(slot, 1), &def)
	return slot
}

func (r *rig) step() sim.Stats {
	r.result.Reset()
	r.pipeline.Step(&sim.Batch{}, &r.result)
	return r.result.Stats
}

// scatter returns a point in a cube about the origin.
func scatter(random *rand.Rand, half float32) geom.Vec3 {
	return geom.V(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5).Scale(2 * half)
}
