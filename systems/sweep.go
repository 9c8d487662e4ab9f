package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// sweep keeps fast bodies from passing through things. It takes each back along the path that the
// solver gave it, to its first impact, and leaves its velocity; the next step's contact does the
// rest, so momentum is kept. Contacts made ahead by a margin that grows with speed would lose no
// time, but they deflect a body that would have missed.
type sweep struct {
	settings *sim.Settings
	bodies   *sim.Bodies
	space    *sim.Space
	pairs    *sim.Pairs
	links    *link.Table
	graph    *graph.Graph
	out      *sim.Output
	kernels  *kernel.Table
	pool     stagePool

	flights []flight
	// flightOf holds, by awake row, a flight's index from 1.
	flightOf []int32
	workers  []*sweeper
	movers   movers

	staticTask, sensorTask func(worker, block int)
}

// flight is a fast body's path through this step.
type flight struct {
	slot, row int32
	// path is the part of the solver's path up to the time share.
	path  probe.Sweep
	share float32
	// other is the moving body that it meets first, at time when, or body.World.
	other int32
	when  float32
	// carrier is the body that stopped it and goes on moving, from time carriedFrom, or body.World.
	carrier     int32
	carriedFrom float32
	// stoppedIn is the round of stopAtMovers that last cut it. settled is set while no search is due.
	stoppedIn int
	settled   bool
}

// sweeper is one worker's memory.
type sweeper struct {
	probe      probe.Workspace
	candidates []int32
	// crossed holds the sensors that flights passed right through.
	crossed []radix.Item
}

const flightBlock = 8

func newSweep(s *sim.State) *sweep {
	w := &sweep{
		settings: &s.Settings, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, links: &s.Links, graph: &s.Graph, out: &s.Out, kernels: s.Kernels, pool: poolOf(s),
	}
	for range s.Pool.Workers() {
		worker := &sweeper{candidates: make([]int32, 0, 1024), crossed: make([]radix.Item, 0, 256)}
		worker.probe.Reserve()
		w.workers = append(w.workers, worker)
	}
	w.staticTask, w.sensorTask, w.movers.task = w.eachFlight(w.stopAtStatics), w.eachFlight(w.findSensors), w.eachFlight(w.findMover)
	return w
}

func (s *sweep) eachFlight(do func(*sweeper, *flight)) func(worker, block int) {
	return func(worker, block int) {
		first, end := buffer.Block(len(s.flights), flightBlock, block)
		for i := first; i < end; i++ {
			do(s.workers[worker], &s.flights[i])
		}
	}
}

func (s *sweep) all(task func(worker, block int)) {
	s.pool.each(buffer.Blocks(len(s.flights), flightBlock), task)
}

func (s *sweep) update() {
	travelRatio := s.graph.TravelRatio
	s.flights, s.flightOf = s.flights[:0], buffer.Extend(s.flightOf, len(travelRatio))
	// A body need not be fast itself to be passed by a kinematic one.
	threatened := s.bodies.Counts.CCD > 0 && s.anyFastKinematic()
	if threatened || s.kernels.MaxColumn(travelRatio) > 1 {
		s.stopFlights(threatened)
	}
	if s.bodies.Counts.Sensors > 0 {
		s.tripSensors()
	}
	for i := range s.flights {
		s.land(&s.flights[i])
		s.flightOf[s.flights[i].row] = 0
	}
}

func (s *sweep) stopFlights(threatened bool) {
	travelRatio, awake := s.graph.TravelRatio, &s.bodies.Of[body.Awake]
	s.flights = buffer.Reserve(s.flights, len(travelRatio))
	for row, h := range travelRatio {
		if h > 1 || threatened && awake.Rigid[row].CCD {
			s.launch(int32(row))
		}
	}
	if threatened {
		s.launchInKinematicPaths()
	}
	s.out.Stats.Swept = len(s.flights)

	s.all(s.staticTask)
	if s.bodies.Counts.CCD > 0 {
		s.stopAtMovers()
	}
}

// launch makes a flight of an awake body, unless it has one or is a sensor.
func (s *sweep) launch(row int32) {
	if awake := &s.bodies.Of[body.Awake]; s.flightOf[row] == 0 && !awake.Collider[row].Sensor {
		s.flights = append(s.flights, flight{slot: awake.Identity[row].Slot, row: row, share: 1, other: body.World, carrier: body.World})
		s.flightOf[row] = int32(len(s.flights))
	}
}

// restingPath returns the path of a body that stays where it is.
func restingPath(bodies *sim.Bodies, slot int32) probe.Sweep {
	shape, pose := bodies.Shape(slot), bodies.Pose(slot)
	return probe.Sweep{Shape: shape, LocalCenter: shape.Center(), From: geom.Pose{Position: pose.Position, Rotation: pose.Rotation}}
}

// pathOf returns the path that the solver gave a body.
func (s *sweep) pathOf(slot int32) probe.Sweep {
	path := restingPath(s.bodies, slot)
	if s.bodies.Slots[slot].Moving {
		c, row := s.bodies.At(slot)
		travel := &c.Travel[row]
		path.From = geom.Pose{Position: path.From.Position.Sub(travel.Move), Rotation: travel.From}
		path.Move, path.Turn = travel.Move, travel.Turn
	}
	return path
}

// boundsOf returns a box that holds the whole of a path.
func boundsOf(path *probe.Sweep) geom.AABB {
	from, to := path.From.Position, path.From.Position.Add(path.Move)
	return geom.AABB{Min: from.Min(to), Max: from.Max(to)}.Expand(path.Shape.Reach())
}

// blocks reports whether other is something that the body would collide with.
func (s *sweep) blocks(slot, other int32) bool {
	return slot != other && !s.bodies.Collider(other).Sensor && s.pairs.MayPair(slot, other)
}

// firstStatic returns when a body on the given path first meets a static one, or 1.
func (s *sweep) firstStatic(w *sweeper, slot int32, path *probe.Sweep) float32 {
	first := float32(1)
	w.candidates = s.space.Statics.Grid.AppendOverlaps(w.candidates[:0], boundsOf(path))
	for _, other := range s.bodies.SortBySerial(w.candidates) {
		if s.blocks(slot, other) {
			obstacle := s.pathOf(other)
			if t, _, hit := w.probe.TimeOfImpact(&obstacle, path, first); hit {
				first = t
			}
		}
	}
	return first
}

func (s *sweep) stopAtStatics(w *sweeper, f *flight) {
	f.path = s.pathOf(f.slot)
	f.cut(s.firstStatic(w, f.slot, &f.path))
}

// cut ends the path at time t of the step, unless it ends earlier.
func (f *flight) cut(t float32) {
	if t < f.share {
		f.path.Move, f.path.Turn, f.share = f.path.Move.Scale(t/f.share), f.path.Turn.Scale(t/f.share), t
	}
}

// land puts a body that was stopped at the end of its path.
func (s *sweep) land(f *flight) {
	if f.share == 1 {
		return
	}
	c := &s.bodies.Of[body.Awake]
	end, pose, v := f.path.At(1), &c.Pose[f.row], &c.Velocity[f.row]
	pose.Position, pose.Rotation, v.Carry = end.Position, end.Rotation.Normalize(), geom.Vec3{}
	c.Travel[f.row].Move, c.Travel[f.row].Turn = f.path.Move, f.path.Turn

	// The speed that it gained by falling the rest of the way would make a bounce gain energy.
	if fall := s.settings.Gravity.Scale(c.Mass[f.row].GravityScale).Mul(sim.Free(c.Rigid[f.row].Lock)); !s.isHeld(f.slot) {
		v.Linear = v.Linear.AddScaled(fall, (f.share-1)*s.settings.Step())
	}
}

// isHeld reports whether something pushed on the body in this step, so that it did not fall freely.
func (s *sweep) isHeld(slot int32) bool {
	for id := range s.pairs.Of.At(slot).Edges {
		if s.pushed(id) {
			return true
		}
	}
	return s.links.Of.Any(slot)
}

// pushed reports whether a pair's bodies pushed on each other in this step.
func (s *sweep) pushed(pair int32) bool {
	manifolds := s.pairs.ManifoldsOf(&s.pairs.All[pair])
	for i := range manifolds {
		if manifolds[i].Report.Pushed > 0 {
			return true
		}
	}
	return false
}
