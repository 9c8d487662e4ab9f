package vehicle

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Dash is what the game can read of a vehicle as a whole.
type Dash struct {
	RPM  float32
	Gear int32
}

// Reading is what the game can read of a wheel.
type Reading struct {
	// Angle is how far it has spun, from −π to π.
	Compression, Steer, Spin, Angle float32
	// Ground is the body within its reach, which it touches only if there is a Load.
	Ground                     body.ID
	Load, SlipRatio, SlipAngle float32
	// Point is in the body's axes, and Normal in the world's.
	Point, Normal geom.Vec3
	Material      components.MaterialID
}

// State is all of a vehicle that outlasts a step, apart from its wheels and differentials.
type State struct {
	ID       body.ID
	Model    *Model
	Controls components.Controls
	Dash
	// Shifting is the time left of a change of gear, in s.
	Shifting float32
	// Rolling is false until the wheels have taken up the body's speed. Running is set while the body is awake.
	Rolling, Running bool
	// Clutch, Tracks and Lean are multipliers, in N·m, N and N·m.
	Clutch, Tracks, Lean float32
}

// WheelState is all of a wheel that outlasts a step. The multipliers are in N.
type WheelState struct {
	Reading
	Spring, Stop, Along, Across, Brake float32
}

// Vehicle is one in the simulation.
type Vehicle struct {
	State
	Wheels []WheelState
	// Locks holds the multipliers of the differentials, in N·m.
	Locks []float32

	table  *Vehicles
	filter query.Filter
	// listed is the number of the last listing that had it.
	listed uint64
	solver
}

// Vehicles are a simulation's.
type Vehicles struct {
	sim.NoListener
	sim.Roster[*Vehicle]
	// borne counts, by slot, the wheels that have a body for their ground.
	borne []int32

	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	pairs    *sim.Pairs
	islands  *sim.Islands
	graph    *graph.Graph
	out      *sim.Output
	scene    *query.Scene
	pool     *tasks.Pool
	stage
}

// New returns the vehicles of an empty simulation.
func New(s *sim.State) sim.Feature {
	t := &Vehicles{
		settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, pairs: &s.Pairs, islands: &s.Islands,
		graph: &s.Graph, out: &s.Out, scene: s.Scene(), pool: s.Pool,
	}
	t.castTask = t.castBlock
	return t
}

// Of returns a simulation's vehicles.
func Of(s *sim.State) *Vehicles { return sim.Find[*Vehicles](s.Features) }

// Slot returns that of its body.
func (v *Vehicle) Slot() int32 { return v.ID.Slot() }

// vehicleAt returns a body's vehicle, and makes an empty one if need be.
func (t *Vehicles) vehicleAt(slot int32) *Vehicle {
	if t.At(slot) == nil {
		v := &Vehicle{table: t}
		v.filter.Admits = v.mayStandOn
		t.Set(slot, v)
	}
	return t.At(slot)
}

// set makes a body a vehicle, or changes one. Its wheels go on as they were if they are as many.
func (t *Vehicles) set(slot int32, m *Model) {
	v := t.vehicleAt(slot)
	if v.Model == nil {
		v.ID = t.bodies.Slots[slot].ID
		t.Enter(t.bodies, v)
	}
	t.lift(v)
	if len(v.Wheels) != len(m.Wheels) || v.Model.Tracked != m.Tracked {
		v.Wheels, v.Rolling = make([]WheelState, len(m.Wheels)), false
	}
	v.Model, v.Locks, v.Gear = m, make([]float32, len(m.Differentials)), min(v.Gear, int32(len(m.Engine.Gears)))
	if !m.hasEngine() {
		v.Dash = Dash{}
	}
}

func (t *Vehicles) remove(slot int32) {
	if v := t.At(slot); v != nil {
		t.lift(v)
		t.Drop(t.bodies, slot)
	}
}

// lift wakes a vehicle, and has its wheels forget their ground and their multipliers.
func (t *Vehicles) lift(v *Vehicle) {
	t.islands.Wake(v.Slot())
	v.Clutch, v.Tracks, v.Lean = 0, 0, 0
	for i := range v.Wheels {
		w := &v.Wheels[i]
		t.setGround(v, w, 0)
		*w = WheelState{Reading: Reading{Compression: w.Compression, Steer: w.Steer, Spin: w.Spin, Angle: w.Angle}}
	}
}

// setGround keeps the counts and the islands in step with a wheel's ground.
func (t *Vehicles) setGround(v *Vehicle, w *WheelState, ground body.ID) {
	if w.Ground == ground {
		return
	}
	if w.Ground != 0 {
		if t.borne[w.Ground.Slot()]--; t.bodies.Slots[w.Ground.Slot()].Kind.Dynamic() {
			t.islands.Unlink(v.Slot(), w.Ground.Slot())
		}
	}
	if w.Ground = ground; ground != 0 {
		t.bear(ground)
	}
}

func (t *Vehicles) bear(ground body.ID) {
	t.borne = buffer.Extend(t.borne, int(ground.Slot())+1)
	t.borne[ground.Slot()]++
}

// liftFrom takes the wheels off a body that is changing. No contact would wake their vehicles.
func (t *Vehicles) liftFrom(slot int32) {
	for i := 0; int(slot) < len(t.borne) && t.borne[slot] > 0; i++ {
		v := t.All[i]
		for j := range v.Wheels {
			if w := &v.Wheels[j]; w.Ground != 0 && w.Ground.Slot() == slot {
				t.islands.Wake(v.Slot())
				t.setGround(v, w, 0)
			}
		}
	}
}

// RemovingBody removes the body's vehicle, and wakes those that stand on it.
func (t *Vehicles) RemovingBody(slot int32) {
	t.remove(slot)
	t.liftFrom(slot)
}

// TeleportingBody wakes the vehicles that stand on it.
func (t *Vehicles) TeleportingBody(slot int32, _ geom.Vec3) { t.liftFrom(slot) }

// RefitBody drops the multipliers: they would fling a body that has become lighter.
func (t *Vehicles) RefitBody(slot int32) {
	if v := t.At(slot); v != nil {
		t.lift(v)
	}
	t.liftFrom(slot)
}

// SetLinearVelocity has the wheels take up the new speed.
func (t *Vehicles) SetLinearVelocity(slot int32, _, _ geom.Vec3) {
	if v := t.At(slot); v != nil {
		v.Rolling = false
	}
}

// Hash sums up the engines and the wheels.
func (t *Vehicles) Hash() (total uint64) {
	for _, v := range t.All {
		h := sim.Mix(uint64(t.bodies.Slots[v.Slot()].Serial), uint64(uint32(v.Gear))<<32|uint64(math.Float32bits(v.RPM)))
		for i := range v.Wheels {
			h = sim.MixVector(h, geom.V(v.Wheels[i].Compression, v.Wheels[i].Steer, v.Wheels[i].Spin))
		}
		total += h
	}
	return total
}
