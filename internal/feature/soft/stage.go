package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/unionfind"
)

// stage is the memory that a step reuses.
type stage struct {
	// due holds the bodies whose surveys are next, patches their parts, and unfitted those whose trees they need.
	due, unfitted       []*Body
	patches             []*patch
	surveyors           []*surveyor
	surveyTask, fitTask func(worker, index int)
	nearby              []int32

	// running holds the bodies that the solver has in this step.
	running    []*Body
	sets       unionfind.Sets
	partnerAt  []int32
	former     []body.ID
	mechanisms []graph.Mechanism
	ties       []graph.Tie
}

// result holds the forms that a step changed. Their lists lie end to end.
type result struct {
	reports []report
	points  []geom.Vec3
	torn    softshape.Bits
}

type report struct {
	id     body.ID
	model  *softshape.Model
	bounds geom.AABB
	torn   int
}

// Run does the soft bodies' share of a step.
func (t *Bodies) Run(phase sim.Phase) {
	switch {
	case phase == sim.AfterSleep:
		t.report()
	case len(t.All) == 0:
	case phase == sim.AfterInputs:
		for _, b := range t.All {
			b.begin()
		}
		t.bound()
	case phase == sim.Waking:
		t.findContacts()
	case phase == sim.Listing:
		t.list()
	case phase == sim.BeforeSolve:
		for _, b := range t.running {
			b.readBody()
		}
	case phase == sim.AfterSweep:
		for _, b := range t.running {
			b.writeBody()
			b.rebound()
		}
	case phase == sim.BeforeSleep:
		t.raiseEvents()
	}
}

// begin wakes a body that a moving one holds, and passes on what the game has done to its velocity.
func (b *Body) begin() {
	t := b.table
	b.surveyed, b.linked = false, false
	for _, id := range b.listHolders() {
		if slot := id.Slot(); !t.yields(id) && t.isMoving(slot) {
			t.islands.Wake(b.Slot())
		}
	}
	c, row := t.bodies.At(b.Slot())
	v := &c.Velocity[row]
	if v.Linear == b.Mean && v.Angular == (geom.Vec3{}) {
		return
	}
	change := v.Linear.Sub(b.Mean)
	for i := range b.Particles {
		p := &b.Particles[i]
		p.Velocity = p.Velocity.Add(change).Add(v.Angular.Cross(p.Position))
	}
	b.Mean, v.Angular = v.Linear, geom.Vec3{}
	b.measure()
}

// readBody takes what the solver is about to clear or change in the body's columns.
func (b *Body) readBody() {
	t := b.table
	c, row := t.bodies.At(b.Slot())
	b.origin, b.restTime, b.damping = c.Pose[row].Position, c.Velocity[row].RestTime, c.Rigid[row].LinearDamping
	b.push = c.Load[row].Force.Scale(1/b.mass).AddScaled(t.settings.Gravity, sim.GravityScale(&c.Rigid[row]))
	b.twist = sim.Turn(&c.Mass[row], c.Pose[row].Rotation, c.Load[row].Torque)
	b.rotation, c.Load[row].Torque = c.Pose[row].Rotation, geom.Vec3{}
}

// writeBody puts the body where the particles have gone, in place of what the solver made of it.
func (b *Body) writeBody() {
	t := b.table
	c, row := t.bodies.At(b.Slot())
	v := &c.Velocity[row]
	c.Pose[row].Position, v.Linear, v.Angular, v.Carry, v.RestTime = b.origin, b.Mean, geom.Vec3{}, geom.Vec3{}, 0
	if c.Pose[row].Rotation = b.rotation; b.resting {
		v.RestTime = min(b.restTime+t.settings.Step(), t.settings.SleepTime)
	}
	t.graph.CanSleep[row], b.changed = b.resting && v.RestTime >= t.settings.SleepTime, true
}

func (t *Bodies) raiseEvents() {
	for _, b := range t.All {
		if b.surveyed {
			b.reportTouches()
		}
		if b.linked {
			b.reportTears()
			b.cluster.strikeCharacters()
		}
	}
}

func (t *Bodies) report() {
	r := sim.PartOf[result](&t.out.Parts)
	r.reports, r.points, r.torn = r.reports[:0], r.points[:0], r.torn[:0]
	for _, b := range t.All {
		if b.linked && !b.isAwake() {
			for i := range b.Particles {
				b.Particles[i].Velocity = geom.Vec3{}
			}
			b.Mean = geom.Vec3{}
			b.measure()
		}
		if b.changed {
			r.reports = append(r.reports, report{b.ID, b.Model, b.shape.LocalBounds(), len(b.Torn)})
			r.points, r.torn, b.changed = append(r.points, b.form.Points...), append(r.torn, b.Torn...), false
		}
	}
}
