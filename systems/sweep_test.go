package systems

import (
	"math/rand/v2"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// wall closes a cube about the origin with plates 2 cm thick.
func (r *rig) wall(half float32, bodyType components.BodyType) {
	for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		plate := r.body(solid.NewBox(geom.V(1, 1, 1).Sub(axis).Scale(half+1).AddScaled(axis, 0.01)))
		plate.RigidBody.Type = bodyType
		r.place(plate, axis.Scale(half+0.01))
		r.place(plate, axis.Scale(-half-0.01))
	}
}

// bullets returns a ball, a box and a lopsided compound, all with CCD.
func (r *rig) bullets() []sim.Body {
	all := []sim.Body{r.body(solid.NewSphere(0.1)), r.body(solid.NewBox(geom.V(0.05, 0.1, 0.15))), r.body(solid.NewCapsule(0.02, 0.1))}
	shape := func(i int) *solid.Shape { return r.Catalog.Shape(all[i].Collider.Shape) }
	all[2] = r.body(solid.NewCompound([]solid.Child{{Shape: shape(1)}, {Shape: shape(2), Position: geom.V(0.6, 0.3, 0)}}))
	bouncy := r.Catalog.Materials.Add(&components.Material{Friction: 0.5, Restitution: 1})
	for i := range all {
		all[i].RigidBody.CCD, all[i].Collider.Material = true, components.MaterialID(bouncy)
	}
	return all
}

func TestFastBodiesStayInARoomWithFewGeneralSweeps(t *testing.T) {
	const half, count, steps = 8, 300, 30
	for name, c := range map[string]struct {
		walls components.BodyType
		idle  int
	}{"static": {components.Static, 0}, "kinematic": {components.Kinematic, 0}, "among many": {components.Kinematic, 3 * count}} {
		var ends [2][count]kernel.Pose
		for run := range ends {
			r, random := newRig(t, 1+2*run), rand.New(rand.NewPCG(1, 1))
			kinds := r.bullets()
			for i := range count {
				b := kinds[i%len(kinds)]
				b.Velocity = components.Velocity{Linear: scatter(random, 150), Angular: scatter(random, 200)}
				r.place(b, scatter(random, half-1))
			}
			r.wall(half, c.walls)
			for i := range c.idle {
				r.place(kinds[0], geom.V(float32(i), 100, 0))
			}
			for step := range steps {
				r.step()
				for slot := range int32(count) {
					pose := r.Bodies.Pose(slot)
					for _, child := range r.Bodies.Shape(slot).Envelopes() {
						if at := pose.Position.Add(pose.Rotation.Rotate(child.Center)).Abs(); !(max(at.X, at.Y, at.Z) < half+0.02) {
							t.Fatalf("%s, step %d: a child of %d is at %v", name, step, slot, at)
						}
					}
					ends[run][slot] = *pose
				}
			}
			if w := r.sweep.workers[0]; run == 0 && (w.screened < count*steps/2 || w.general > w.screened/50) {
				t.Errorf("%s: %d of %d pairs took the general sweep", name, w.general, w.screened)
			}
		}
		if ends[0] != ends[1] {
			t.Errorf("%s: three workers end otherwise than one", name)
		}
	}
}

// The bullets stop each other first, and then rest in the plate's way.
func TestAKinematicPlateGathersAQueue(t *testing.T) {
	for seed := range uint64(40) {
		r, random := newRig(t, 1), rand.New(rand.NewPCG(seed, 2))
		bullet := r.bullets()[seed%2]
		for i := range 3 {
			bullet.Velocity.Linear.X = 60 * random.Float32()
			r.place(bullet, geom.V(-1-2*float32(i), 0, 0))
		}
		plate := r.body(solid.NewBox(geom.V(0.01, 100, 100)))
		plate.RigidBody.Type, plate.Velocity.Linear.X = components.Kinematic, -50-100*random.Float32()
		front := r.place(plate, geom.Vec3{})
		for step := range 10 {
			r.step()
			for slot := range front {
				if beyond := r.Bodies.Pose(slot).Position.X - r.Bodies.Pose(front).Position.X; beyond > 0 {
					t.Fatalf("seed %d, step %d: bullet %d is %v m through", seed, step, slot, beyond)
				}
			}
		}
	}
}
