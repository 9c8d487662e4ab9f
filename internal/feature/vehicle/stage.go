package vehicle

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// castSize is how many vehicles a worker claims at once.
const castSize = 8

// stage is the memory that a step reuses.
type stage struct {
	// ready holds the vehicles whose casts are due, and changed those that the step must report.
	ready, changed []*Vehicle
	listing        uint64
	castTask       func(worker, block int)

	mechanisms []graph.Mechanism
	ties       []graph.Tie
}

// result holds the vehicles that a step changed. Their wheels lie end to end.
type result struct {
	reports []report
	wheels  []Reading
}

type report struct {
	id     body.ID
	dash   Dash
	wheels int
}

// Run does the vehicles' share of a step.
func (t *Vehicles) Run(phase sim.Phase) {
	switch phase {
	case sim.BeforeGraph:
		t.listing++
	case sim.Waking:
		t.findGround()
	case sim.Listing:
		t.list()
	case sim.BeforeSleep:
		t.delaySleep()
		t.report()
	}
}

// findGround casts the wheels of the awake vehicles. One may wake another, by what it drives onto.
func (t *Vehicles) findGround() {
	for {
		t.ready = buffer.Reserve(t.ready[:0], len(t.All))
		for _, v := range t.All {
			if t.bodies.Slots[v.Slot()].Kind == body.Asleep {
				t.wakeIfCarried(v)
			}
		}
		for _, v := range t.All {
			// A character is awake while it visits the solver, but drives no wheels. Nor does what has turned soft.
			if c, row := t.bodies.At(v.Slot()); v.listed != t.listing && t.bodies.IsAwake(v.Slot()) && c.Rigid[row].Type == components.Dynamic && !t.bodies.IsSoft(v.Slot()) {
				v.listed, t.ready = t.listing, append(t.ready, v)
			}
		}
		if len(t.ready) == 0 {
			return
		}
		t.pool.ForLabelled(t.graph.Labels, buffer.Blocks(len(t.ready), castSize), t.castTask)
		for _, v := range t.ready {
			t.standOnGround(v)
		}
	}
}

func (t *Vehicles) wakeIfCarried(v *Vehicle) {
	v.eachGround(func(slot int32) {
		if t.bodies.Slots[slot].Moving {
			t.islands.Wake(v.Slot())
		}
	})
}

func (t *Vehicles) castBlock(_, block int) {
	first, end := buffer.Block(len(t.ready), castSize, block)
	for _, v := range t.ready[first:end] {
		v.startVelocity = v.velocity()
		v.steer()
		v.cast()
	}
}

// standOnGround puts a vehicle in one island with the dynamic bodies under it.
func (t *Vehicles) standOnGround(v *Vehicle) {
	for i := range v.Wheels {
		t.setGround(v, &v.Wheels[i], v.wheels[i].ground)
	}
	v.eachGround(func(slot int32) {
		at := &t.bodies.Slots[slot]
		if at.Kind == body.Asleep {
			t.islands.Wake(slot)
		}
		if at.Moving && !at.Kind.Dynamic() {
			t.islands.Wake(v.Slot())
		}
		if at.Kind == body.Awake && t.islands.Of(slot) != t.islands.Of(v.Slot()) {
			t.islands.Link(v.Slot(), slot)
		}
	})
	if v.Controls.Throttle != 0 || v.Model.Tracked && v.Controls.Steer != 0 {
		t.islands.Wake(v.Slot())
	}
}

// list hands the solver the awake vehicles, and parks those that have ceased to be.
func (t *Vehicles) list() {
	t.mechanisms, t.changed = buffer.Reserve(t.mechanisms[:0], len(t.All)), buffer.Reserve(t.changed[:0], len(t.All))
	t.ties = buffer.Reserve(t.ties[:0], len(t.All))
	for _, v := range t.All {
		awake := v.listed == t.listing
		if awake || v.Running {
			t.changed = append(t.changed, v)
		}
		if awake {
			t.mechanisms = append(t.mechanisms, v)
			v.eachGround(func(slot int32) {
				if t.bodies.IsAwake(slot) {
					t.ties = append(t.ties, graph.Tie{A: v.Slot(), B: slot})
				}
			})
		} else if v.Running {
			v.park()
		}
		v.Running = awake
	}
	t.graph.Offer(t.mechanisms, t.ties)
}

// delaySleep keeps awake the vehicles that are slow, but have not come to rest: those that still sink
// on stiff dampers, and those that gather speed down a gentle slope.
func (t *Vehicles) delaySleep() {
	// A speed that changes fast is only a tremor.
	creeps := func(now, before float32) bool {
		return geom.Abs(now) > max(t.settings.SleepSpeed/10, 8*geom.Abs(now-before))
	}
	for _, v := range t.changed {
		if !v.Running {
			continue
		}
		now, before := v.velocity(), v.startVelocity
		if creeps(now.Y, before.Y) || creeps(now.Z, before.Z) && geom.Abs(now.Z) > geom.Abs(before.Z) {
			c, row := t.bodies.At(v.Slot())
			c.Velocity[row].RestTime = min(c.Velocity[row].RestTime, t.settings.SleepTime/2)
		}
	}
}

func (v *Vehicle) park() {
	v.RPM, v.Shifting = v.Model.Engine.IdleRPM, 0
	for i := range v.Wheels {
		w := &v.Wheels[i]
		w.Spin, w.SlipRatio, w.SlipAngle = 0, 0, 0
	}
}

func (t *Vehicles) report() {
	r := sim.PartOf[result](&t.out.Parts)
	r.reports, r.wheels = r.reports[:0], r.wheels[:0]
	for _, v := range t.changed {
		r.reports = append(r.reports, report{v.ID, v.Dash, len(v.Wheels)})
		for i := range v.Wheels {
			r.wheels = append(r.wheels, v.Wheels[i].Reading)
		}
	}
}
