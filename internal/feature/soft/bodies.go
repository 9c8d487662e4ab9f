package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Particle is in the world's axes, about its body's centre of mass, so it is as precise anywhere.
type Particle = kernel.ParticleState

// State is all of a soft body that outlasts a step, apart from its lists.
type State struct {
	ID    body.ID
	Model *softshape.Model
	Air   components.Air
	// Mean is the velocity that the last step gave the body. What the game has made of it since goes to every particle.
	Mean geom.Vec3
	// Squeeze is how far the last step left any particle inside a body that presses on it, in m.
	Squeeze float32
}

// Body is one in the simulation.
type Body struct {
	State
	Particles []Particle
	// Holds are solved in this order.
	Holds []Hold
	// Partners are the dynamic bodies that it was solved with in its last step.
	Partners []body.ID
	// Torn holds the faces that are gone. It is empty unless the model can tear.
	Torn softshape.Bits

	table *Bodies
	// holdOf has each particle's place in Holds, from 1.
	holdOf []int32
	// extent holds the particles, and speed is their greatest.
	extent geom.AABB
	speed  float32
	// form and shape show it to queries.
	form  softshape.Form
	shape solid.Shape
	// changed is set until the game has been sent the form.
	changed bool
	tethers
	surroundings
	solver
}

// Bodies are a simulation's.
type Bodies struct {
	sim.NoListener
	sim.Roster[*Body]
	// named says, by slot, whether a hold or a list of partners may name a body.
	named []bool

	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	islands  *sim.Islands
	graph    *graph.Graph
	out      *sim.Output
	features *sim.Features
	kernels  *kernel.Table
	pool     *tasks.Pool
	stage
}

// New returns the soft bodies of an empty simulation.
func New(s *sim.State) sim.Feature {
	t := &Bodies{
		settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, islands: &s.Islands,
		graph: &s.Graph, out: &s.Out, features: &s.Features, kernels: s.Kernels, pool: s.Pool,
	}
	t.surveyTask, t.fitTask = t.surveyPatch, t.fitTree
	s.Bodies.SoftForm = func(slot int32) *solid.Shape {
		if b := t.At(slot); b != nil {
			return &b.shape
		}
		return t.bodies.Shape(slot).AtRest()
	}
	return t
}

// Of returns a simulation's soft bodies.
func Of(s *sim.State) *Bodies { return sim.Find[*Bodies](s.Features) }

// Slot returns that of its body.
func (b *Body) Slot() int32 { return b.ID.Slot() }

// Form returns it as the latest step left it.
func (b *Body) Form() *softshape.Form { return &b.form }

func (b *Body) isAwake() bool { return b.table.bodies.IsAwake(b.Slot()) }

// newBody makes all the memory that a body's steps need, and leaves its particles at the centre.
func (t *Bodies) newBody(id body.ID, m *softshape.Model) *Body {
	n := len(m.Rest)
	b := &Body{State: State{ID: id, Model: m}, table: t, Particles: make([]Particle, n, buffer.Blocks(n, runSize)*runSize), holdOf: make([]int32, n)}
	b.Torn, b.marked, b.Partners = tearBits(m, len(m.Faces)), tearBits(m, len(m.Edges)), make([]body.ID, 0, 8)
	b.form = softshape.Form{Model: m, Points: make([]geom.Vec3, n), Torn: b.Torn}
	b.makeBatches()
	b.makePatches()
	t.Set(id.Slot(), b)
	return b
}

func (t *Bodies) add(slot int32, m *softshape.Model) {
	b, rotation := t.newBody(t.bodies.Slots[slot].ID, m), t.bodies.Pose(slot).Rotation
	for i, p := range m.Rest {
		b.Particles[i].Position = rotation.Rotate(p.Sub(m.Center))
	}
	b.measure()
	b.changed = true
	t.Enter(t.bodies, b)
}

func (t *Bodies) remove(slot int32) {
	if b := t.At(slot); b != nil {
		t.islands.Wake(slot)
		if t.bodies.Slots[slot].Kind.Dynamic() {
			t.islands.MarkForSplit(slot)
		}
		t.Drop(t.bodies, slot)
	}
}

// measure brings what follows from the particles up to date.
func (b *Body) measure() {
	b.table.kernels.BoundParticles(b.links, b.summaries)
	b.extent, b.speed, b.fitted = geom.AABB{Min: b.Particles[0].Position, Max: b.Particles[0].Position}, 0, false
	for i := range b.runs {
		r, lanes := &b.runs[i], &b.summaries[i]
		r.box.Min, r.box.Max = geom.V(least(&lanes.Min.X), least(&lanes.Min.Y), least(&lanes.Min.Z)), geom.V(most(&lanes.Max.X), most(&lanes.Max.Y), most(&lanes.Max.Z))
		r.speed = geom.Sqrt(most(&lanes.Greatest))
		b.extent, b.speed = b.extent.Union(r.box), max(b.speed, r.speed)
	}
	bounds := b.extent.Translate(b.Model.Center)
	if rotation := b.table.bodies.Pose(b.Slot()).Rotation; rotation != geom.Identity() {
		back := rotation.Inverse().Mat3()
		for i := range b.Particles {
			b.form.Points[i] = back.MulVec(b.Particles[i].Position).Add(b.Model.Center)
		}
		bounds = pointset.Bounds(b.form.Points)
	} else {
		for i := range b.Particles {
			b.form.Points[i] = b.Particles[i].Position.Add(b.Model.Center)
		}
	}
	b.shape.SetForm(&b.form, bounds.Expand(b.Model.Radius))
}

// name notes that a soft body must hear of changes to another body.
func (t *Bodies) name(id body.ID) {
	if id != 0 {
		t.named = buffer.Extend(t.named, int(id.Slot())+1)
		t.named[id.Slot()] = true
	}
}

// part wakes the soft bodies that depend on a body which is changing, and has them forget it as a partner.
func (t *Bodies) part(slot int32, letGo bool) {
	if int(slot) >= len(t.named) || !t.named[slot] {
		return
	}
	id := t.bodies.Slots[slot].ID
	t.named[slot] = !letGo
	for _, b := range t.All {
		if i := slices.Index(b.Partners, id); i >= 0 {
			b.Partners = slices.Delete(b.Partners, i, i+1)
			t.islands.Wake(b.Slot())
			t.islands.MarkForSplit(b.Slot())
		}
		if slices.Contains(b.listHolders(), id) {
			if t.islands.Wake(b.Slot()); letGo {
				b.releaseFrom(id)
			}
		}
	}
}

// RemovingBody removes its particles, and lets go of those that it holds.
func (t *Bodies) RemovingBody(slot int32) {
	t.remove(slot)
	t.part(slot, true)
}

// RefitBody gives a body the particles of its shape. It keeps those that it has of the same one.
func (t *Bodies) RefitBody(slot int32) {
	t.part(slot, false)
	m := t.bodies.Shape(slot).Soft()
	if b := t.At(slot); b != nil && b.Model == m {
		return
	}
	if t.remove(slot); m != nil {
		t.part(slot, true)
		t.add(slot, m)
	}
}

// TeleportedBody carries a soft body along as it is, with the pins that it has in the world.
func (t *Bodies) TeleportedBody(slot int32, from geom.Pose) {
	t.part(slot, false)
	b := t.At(slot)
	if b == nil {
		return
	}
	to := t.bodies.Transform(slot)
	for i := range b.Holds {
		if h := &b.Holds[i]; h.Body == 0 {
			h.Point = to.Apply(from.Unapply(h.Point))
		}
	}
	if to.Rotation != from.Rotation {
		turn := to.Rotation.Mul(from.Rotation.Inverse())
		for i, p := range b.Particles {
			b.Particles[i] = Particle{Position: turn.Rotate(p.Position), Velocity: turn.Rotate(p.Velocity.Sub(b.Mean)).Add(b.Mean)}
		}
		b.measure()
	}
}

// ShiftOrigin restates the holds in the world.
func (t *Bodies) ShiftOrigin(to geom.Vec3) {
	for _, b := range t.All {
		for i := range b.Holds {
			b.Holds[i].shift(to)
		}
	}
}

// Hash sums up the particles and the tears.
func (t *Bodies) Hash() (total uint64) {
	for _, b := range t.All {
		h := uint64(t.bodies.Slots[b.Slot()].Serial)
		for _, p := range b.Particles {
			h = sim.MixVector(sim.MixVector(h, p.Position), p.Velocity)
		}
		for _, word := range b.Torn {
			h = sim.Mix(h, word)
		}
		total += h
	}
	return total
}
