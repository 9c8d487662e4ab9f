package character

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// scratch is the memory that the characters' stage reuses.
type scratch struct {
	// walkers are those that are not idle in this step. walkerAt holds their indices by slot.
	walkers  []walker
	walkerAt buffer.Paged[int32]
	// visitors are the walkers that the solver moves in this step.
	visitors []*walker
	capsules map[*solid.Shape]capsules
	cells    []radix.Item
	blockers []int32

	workers             []*worker
	walkTask, driftTask func(worker, block int)
	probe               probe.Workspace
}

// worker is one worker's memory.
type worker struct {
	*Characters
	mover mover.Mover
	// nearby holds the slots of the obstacles.
	nearby    []int32
	obstacles []mover.Obstacle
	stance    mover.Touch
	oneWay    probe.Workspace
}

// capsules are those that the mover uses for a shape, about its centre.
type capsules struct{ of, skinned, core *solid.Shape }

// walker is a character during one step.
type walker struct {
	*Character
	slot int32
	capsules
	up, gravity        geom.Vec3
	slopeCos, slopeTan float32
	// wish is the level velocity that it tries to add to its drift.
	wish geom.Vec3
	// from is where its walk left it.
	from geom.Vec3
	// launch is its drift before the solve.
	launch geom.Vec3

	// carrier is the body that it stands on, or body.World. foot leads there from its centre.
	carrier int32
	foot    geom.Vec3
	// stride is what came of its walk, and touches what it is to report.
	stride  stride
	touches Touches

	// tethered is set if a joint holds it.
	tethered bool
	progress
}

// progress is the part of a walker that starts each step at zero.
type progress struct {
	// walked and drifted are its two moves.
	walked, drifted geom.Vec3
	crush           Crush
	// heaped is set if it is among too many peers to list.
	heaped bool
	// moving is set if it moves in this step, and drifts if the second move is needed.
	moving, drifts bool
	visit
}

// visit is what a walker that the solver moves has.
type visit struct {
	visiting bool
	// firm is set if only its ground acts on it, so that its feet need never slip.
	firm bool
	// extras is where its own contacts start in the graph's. They run parallel to braced, which indexes its touches.
	extras int
	braced []uint8
	room   [mostTouches]uint8
	// pinned is the body under its foot that may not turn, or body.World, with the row that it had.
	pinned     int32
	pinnedMass kernel.Mass
}

// result holds what each character stood on after a step, and what crushed it.
type result struct{ standing []standing }

type standing struct {
	id     body.ID
	ground Ground
	crush  Crush
}

// Run does the characters' share of a step.
func (s *Characters) Run(phase sim.Phase) {
	switch {
	case phase == sim.AfterSleep:
		s.finish()
	case len(s.All) == 0:
	case phase == sim.AfterInputs:
		s.walk()
	case phase == sim.BeforeGraph:
		s.enterSolver()
	case phase == sim.AfterSweep:
		s.drift()
	case phase == sim.BeforeSleep:
		s.report()
	}
}

// enlist makes walkers of the characters that are not idle.
func (s *Characters) enlist() {
	if s.workers == nil {
		s.hire()
	}
	s.sort()
	s.walkers = buffer.Reserve(s.walkers[:0], len(s.All))
	for i := range s.All {
		c := &s.All[i]
		slot := c.ID.Slot()
		columns, row := s.bodies.At(slot)
		if !walks(s.catalog, columns.Rigid[row], columns.Collider[row]) {
			s.idle(c)
			continue
		}
		*s.walkerAt.At(slot) = int32(len(s.walkers))
		s.walkers = s.walkers[:len(s.walkers)+1]
		w := &s.walkers[len(s.walkers)-1]
		w.progress = progress{}
		w.Character, w.slot, w.capsules = c, slot, s.capsulesOf(s.catalog.Shape(columns.Collider[row].Shape))
		w.up, w.gravity, w.tethered = s.upOf(slot), s.gravityOn(slot), s.isTethered(slot)
		const rounding = 1e-5 // a slope of just MaxSlope is ground
		sin, cos := geom.SinCos(cmp.Or(c.Def.MaxSlope, defaultMaxSlope))
		w.slopeCos, w.slopeTan = cos-rounding, sin/cos
		w.wish, w.carrier = s.limited(w.level(c.Def.Walk)), body.World
		if ground, ok := s.bodies.Find(c.Ground.Body); ok {
			w.carrier = ground
		}
	}
}

func (s *Characters) hire() {
	const room = 64
	s.capsules = map[*solid.Shape]capsules{}
	for range s.pool.Workers() {
		k := &worker{Characters: s, nearby: make([]int32, 0, room), obstacles: make([]mover.Obstacle, 0, room)}
		k.mover.Reserve()
		s.workers = append(s.workers, k)
	}
	task := func(do func(*worker, *walker)) func(worker, block int) {
		return func(worker, block int) {
			first, end := buffer.Block(len(s.walkers), walkerBlock, block)
			for i := first; i < end; i++ {
				do(s.workers[worker], &s.walkers[i])
			}
		}
	}
	s.walkTask, s.driftTask = task((*worker).walk), task((*worker).drift)
}

const walkerBlock = 4

// each runs a task for all the walkers. It may write only to its own.
func (s *Characters) each(task func(worker, block int)) {
	s.pool.ForLabelled(s.graph.Labels, buffer.Blocks(len(s.walkers), walkerBlock), task)
}

// idle keeps a character whose body cannot walk ready to set off at that body's velocity.
func (s *Characters) idle(c *Character) {
	slot := c.ID.Slot()
	s.wakeGround(c)
	s.replaceTouches(c, &Touches{})
	*c = Character{ID: c.ID, Def: c.Def, Placed: true}
	columns, row := s.bodies.At(slot)
	if s.bodies.Slots[slot].Moving {
		c.Drift = columns.Velocity[row].Linear
	}
	if s.bodies.Slots[slot].Kind == body.Kinematic {
		columns.Load[row] = kernel.Load{}
	}
}

// walkerOf returns the walker of a body, or nil.
func (s *Characters) walkerOf(slot int32) *walker {
	if s.bodies.Slots[slot].Character {
		if i := s.walkerAt.Peek(slot); i != nil && int(*i) < len(s.walkers) && s.walkers[*i].slot == slot {
			return &s.walkers[*i]
		}
	}
	return nil
}

// isLoose reports whether a body is dynamic in its own right, unlike a character that visits the solver.
func (s *Characters) isLoose(slot int32) bool {
	columns, row := s.bodies.At(slot)
	return columns.Rigid[row].Type == components.Dynamic
}

// finish gives the characters their whole velocities, once the solver is done with them.
func (s *Characters) finish() {
	s.leaveSolver()
	for i := range s.walkers {
		w := &s.walkers[i]
		columns, row := s.bodies.At(w.slot)
		v := components.Velocity{Linear: w.walked.Add(w.drifted).Scale(s.settings.Hz), Angular: columns.Velocity[row].Angular}
		if s.bodies.Slots[w.slot].Moving || v != (components.Velocity{}) {
			s.setVelocity(w.slot, v)
		}
	}
	if s.walkers = s.walkers[:0]; s.pairs.HasIncoming() {
		s.pairs.Merge()
	}
	r := sim.PartOf[result](&s.out.Parts)
	r.standing = r.standing[:0]
	for i := range s.All {
		c := &s.All[i]
		r.standing = append(r.standing, standing{c.ID, c.Ground, c.Crush})
	}
}

// request returns the part of a request that is the same for both of a walker's moves.
func (s *Characters) request(w *walker) mover.Request {
	return mover.Request{
		Capsule: w.skinned, Core: w.core, Rotation: s.bodies.Pose(w.slot).Rotation,
		SlopeCos: w.slopeCos, SlopeTan: w.slopeTan, StepHeight: w.stepHeight(),
		Height: w.Ground.Height, Grounded: w.carrier != body.World,
		Placed: w.Placed, Passing: w.Passing, Crushed: w.Crush.Body != 0 || w.crush.Body != 0,
	}
}

func (s *Characters) upOf(slot int32) geom.Vec3 {
	return s.bodies.Pose(slot).Rotation.Rotate(geom.V(0, 1, 0))
}

func (s *Characters) gravityOn(slot int32) geom.Vec3 {
	columns, row := s.bodies.At(slot)
	return s.settings.Gravity.Scale(sim.GravityScale(&columns.Rigid[row]))
}

// limited applies the world's speed cap.
func (s *Characters) limited(v geom.Vec3) geom.Vec3 { return sim.Capped(v, s.settings.MaxSpeed) }

// level returns the part of v at right angles to up.
func level(v, up geom.Vec3) geom.Vec3 { return v.AddScaled(up, -v.Dot(up)) }

func (w *walker) level(v geom.Vec3) geom.Vec3 { return level(v, w.up) }

func (s *Characters) capsulesOf(shape *solid.Shape) capsules {
	c, known := s.capsules[shape]
	if !known {
		// Those of shapes that are gone must not pile up.
		if len(s.capsules) > 2*len(s.All)+64 {
			clear(s.capsules)
		}
		radius := shape.Piece().Radius
		c = capsules{shape, withRadius(shape, radius+mover.Skin), withRadius(shape, max(radius-mover.Sink, radius/2))}
		s.capsules[shape] = c
	}
	return c
}

// withRadius returns a capsule about its centre, with another radius.
func withRadius(capsule *solid.Shape, radius float32) *solid.Shape {
	bottom, top := capsule.Piece().Segment()
	// Both sizes are within the limits, so there is no error.
	shape, _ := solid.NewCapsule(min(max(radius, solid.MinSize), solid.MaxCoordinate), min(top.Sub(bottom).Length()/2, solid.MaxCoordinate))
	return shape
}
