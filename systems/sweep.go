package systems

import (
	"iter"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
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
	editing  *editing

	// fast finds the bodies to sweep. With threatened set, one need not be fast itself to be passed by a kinematic one.
	fast       *sieve.Sieve
	threatened bool
	flights    []flight
	// rows holds each flight's awake row, and flightOf each row's flight, counted from 1.
	rows, flightOf []int32
	workers        []*sweeper
	impacts        impacts
	traffic        traffic
	// held has the stopped flights whose joints are still to be followed.
	held []*flight

	// items are being shared out in blocks of the given size.
	items, block                                int
	staticTask, carryTask, sensorTask, landTask func(worker, block int)
}

// flight is a fast body's way through this step: the path that the solver gave it, up to the time Share.
type flight struct {
	probe.Path
	obstacles broadphase.Groups
	// other is the body that it meets first, at time when, or body.World.
	other int32
	when  float32
	// carrier is the body that stopped it and goes on moving, or body.World. It takes the flight
	// along from time carriedFrom, by ride.
	carrier     int32
	carriedFrom float32
	ride        geom.Vec3
	// lift takes it out of the static body that stops it, if it has sunk there.
	lift geom.Vec3
	// stoppedIn is the round of stopAtMovers that last cut it.
	stoppedIn int32
	// strays is set if it must be put at the end of its path though nothing stops it.
	strays bool
	listed bool // among the carried
	pulls  bool // among the held
}

func newSweep(s *sim.State, editing *editing) *sweep {
	w := &sweep{
		editing:  editing,
		settings: &s.Settings, bodies: &s.Bodies, space: &s.Space, pairs: &s.Pairs, links: &s.Links, graph: &s.Graph, out: &s.Out, kernels: s.Kernels, pool: poolOf(s),
	}
	for range s.Pool.Workers() {
		worker := &sweeper{sweep: w, candidates: make([]int32, 0, 1024), crossed: make([]radix.Item, 0, 256)}
		worker.probe.Reserve()
		worker.visit = worker.tryIDs
		w.workers = append(w.workers, worker)
	}
	w.fast = w.pool.sieve(w.findFast)
	w.staticTask, w.carryTask = w.task((*sweeper).stopAtStatics), w.task((*sweeper).carry)
	w.sensorTask, w.landTask = w.task((*sweeper).sense), w.task((*sweeper).land)
	w.traffic.firstTask, w.traffic.laterTask = w.task((*sweeper).firstRound), w.task((*sweeper).laterRound)
	w.traffic.loadTask = func(worker, block int) {
		if block == 0 {
			w.loadTraffic()
		} else {
			w.staticTask(worker, block-1)
		}
	}
	return w
}

// task makes a task for share.
func (s *sweep) task(do func(w *sweeper, first, end int)) func(worker, block int) {
	return func(worker, block int) {
		first, end := buffer.Block(s.items, s.block, block)
		do(s.workers[worker], first, end)
	}
}

// share runs a task over some items.
func (s *sweep) share(items int, task func(worker, block int)) { s.pool.each(s.divide(items), task) }

// divide cuts some items into blocks. Long ones keep the lanes full, and several for each worker even out the work.
func (s *sweep) divide(items int) (blocks int) {
	const leastBlock, aloneBlock, blocksPerWorker = 4, 256, 6
	if s.items, s.block = items, max(items, 1); len(s.workers) > 1 || items > aloneBlock {
		s.block = max(leastBlock, buffer.Blocks(items, blocksPerWorker*len(s.workers)))
	}
	return buffer.Blocks(items, s.block)
}

func (s *sweep) update() {
	travelRatio := s.graph.TravelRatio
	s.flights, s.flightOf = s.flights[:0], buffer.Extend(s.flightOf, len(travelRatio))
	s.fast.Reserve(len(travelRatio))
	s.threatened = s.bodies.Counts.CCD > 0 && s.anyFastKinematic()
	if s.threatened || s.kernels.MaxColumn(travelRatio) > 1 {
		s.stopFlights()
	}
	if len(s.links.Active) > 0 {
		s.holdBackJoined()
	}
	if s.bodies.Counts.Sensors > 0 {
		s.tripSensors()
	}
	if len(s.flights) > 0 {
		s.share(len(s.flights), s.landTask)
	}
}

func (s *sweep) findFast(first, end int) (fast uint64) {
	rigid := s.bodies.Of[body.Awake].Rigid
	for row := first; row < end; row++ {
		fast |= uint64(oneIf(s.graph.TravelRatio[row] > 1)|oneIf(s.threatened && rigid[row].CCD)) << (row % 64)
	}
	return fast
}

func (s *sweep) stopFlights() {
	travelRatio := s.graph.TravelRatio
	s.rows = buffer.Reserve(s.rows[:0], len(travelRatio))
	s.fast.Run(len(travelRatio))
	for row := range s.fast.Passed {
		s.launch(int32(row))
	}
	if s.threatened {
		s.launchInKinematicPaths()
	}
	s.flights = buffer.Reserve(s.flights, len(travelRatio))[:len(s.rows)]
	if s.out.Stats.Swept = len(s.flights); len(s.flights) == 0 {
		return
	}
	if s.bodies.Counts.CCD == 0 {
		s.share(len(s.flights), s.staticTask)
		return
	}
	// Building the tree of paths cannot be divided, so it runs beside the sweeps against static bodies.
	s.pool.each(1+s.divide(len(s.flights)), s.traffic.loadTask)
	s.stopAtMovers()
}

// launch makes a flight of an awake body, unless it has one or is a sensor. stopAtStatics fills it in.
func (s *sweep) launch(row int32) {
	if s.flightOf[row] == 0 && (s.bodies.Counts.Sensors == 0 || !s.bodies.OnlySenses(s.bodies.Of[body.Awake].Identity[row].Slot)) {
		s.rows = append(s.rows, row)
		s.flightOf[row] = int32(len(s.rows))
	}
}

// flightAt returns a body's flight, or nil if it is not fast.
func (s *sweep) flightAt(slot int32) *flight {
	if at := &s.bodies.Slots[slot]; at.Kind == body.Awake && s.flightOf[at.Row] != 0 {
		return &s.flights[s.flightOf[at.Row]-1]
	}
	return nil
}

// restingPath returns the path of a collider that stays where it is.
func restingPath(bodies *sim.Bodies, collider int32) probe.Sweep {
	shape, pose := bodies.ShapeOf(collider), bodies.Pose(bodies.BodyOf(collider))
	return probe.Sweep{Shape: shape, LocalCenter: shape.Center(), From: geom.Pose{Position: pose.Position, Rotation: pose.Rotation}}
}

// setPath sets the path that the solver gave a body.
func (s *sweep) setPath(to *probe.Path, slot int32) {
	c, row := s.bodies.At(slot)
	shape, pose := s.bodies.Shape(slot), &c.Pose[row]
	to.Shape, to.ID, to.Radius, to.Share = shape, slot, shape.Reach(), 1
	if s.bodies.HasAttached(slot) {
		to.Radius = s.bodies.Reach(slot)
	}
	if s.bodies.Slots[slot].Moving {
		travel := &c.Travel[row]
		to.From, to.Rotation, to.Move, to.Turn = pose.Position.Sub(travel.Move), travel.From, travel.Move, travel.Turn
	} else {
		to.From, to.Rotation, to.Move, to.Turn = pose.Position, pose.Rotation, geom.Vec3{}, geom.Vec3{}
	}
}

func (s *sweep) sweepOf(collider int32) probe.Sweep {
	var path probe.Path
	s.setPath(&path, s.bodies.BodyOf(collider))
	path.Shape = s.bodies.ShapeOf(collider)
	return path.Sweep()
}

// travelled returns the way that a flight is left with, as if it took the whole step.
func (f *flight) travelled() probe.Sweep {
	path := f.Sweep()
	path.Move, path.Turn = path.Move.Scale(f.Share).Add(f.ride), path.Turn.Scale(f.Share)
	return path
}

// boundsOf returns a box that holds the whole of a path.
func boundsOf(path *probe.Sweep) geom.AABB { return boundsAbout(path, path.Shape.Reach()) }

// boundsAbout is boundsOf for a ball on the path.
func boundsAbout(path *probe.Sweep, reach float32) geom.AABB {
	from, to := path.From.Position, path.From.Position.Add(path.Move)
	return geom.AABB{Min: from.Min(to), Max: from.Max(to)}.Expand(reach)
}

// blocking visits the pairs of two bodies' colliders that would collide.
func blocking(bodies *sim.Bodies, pairs *sim.Pairs, a, b int32) iter.Seq2[int32, int32] {
	return func(yield func(x, y int32) bool) {
		for x := range bodies.Colliders(a) {
			for y := range bodies.Colliders(b) {
				if pairs.Blocks(x, y) && !yield(x, y) {
					return
				}
			}
		}
	}
}

// start gives a flight the whole of its body's path.
func (s *sweep) start(f *flight, slot int32) {
	s.setPath(&f.Path, slot)
	f.obstacles, f.other, f.carrier = s.space.ObstaclesOf(slot), body.World, body.World
	f.ride, f.lift, f.stoppedIn, f.strays, f.listed = geom.Vec3{}, geom.Vec3{}, 0, false, false
}

// stopAtStatics starts some flights, and cuts them where they meet static bodies.
func (w *sweeper) stopAtStatics(first, end int) {
	identities := w.bodies.Of[body.Awake].Identity
	for i := first; i < end; i++ {
		f := &w.flights[i]
		w.start(f, identities[w.rows[i]].Slot)
		w.candidates = w.space.Statics.Grid.AppendOverlapsAmong(w.candidates[:0], f.Bounds(), f.obstacles)
		for _, other := range w.candidates {
			w.tryBody(&f.Path, other)
		}
	}
	w.flush()
	for i := first; i < end; i++ {
		if f := &w.flights[i]; f.other != body.World {
			f.lift = w.liftOf(f)
			f.Share, f.other = f.when, body.World
		}
	}
}
