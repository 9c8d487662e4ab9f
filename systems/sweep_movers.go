package systems

import (
	"cmp"
	"math"
	"sync"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// traffic is the memory for sweeping CCD bodies against those that are not static.
type traffic struct {
	// tree holds the paths of the flights, by index, and after them those of the others: the moving
	// kinematic bodies, and all the rest if they are few.
	tree    broadphase.Tree
	entries []broadphase.Entry
	others  []probe.Path
	// complete is set if the rest are in the tree. If not, they are within slack of the fat bounds
	// that they began the step in.
	complete bool
	slack    float32
	// stopped holds the flights that the last round cut, and diverted those whose impact it undid.
	stopped, diverted []*flight
	// carried holds those that met a body which is no flight.
	carried                        []*flight
	loadTask, firstTask, laterTask func(worker, block int)
}

// impacts lists the flights that have one, each as its index A.
type impacts struct {
	sync.Mutex
	list []radix.Item
}

// mostRounds bounds the pile-ups that one step follows: each round can stop one more body of a queue.
const mostRounds = 16

// stopAtMovers cuts flights where they meet moving bodies. One that is cut comes to rest in the
// path of those behind it, so the next round looks at those pairs again.
func (s *sweep) stopAtMovers() {
	m := &s.traffic
	s.impacts.list, m.carried = buffer.Reserve(s.impacts.list, cap(s.flights)), buffer.Reserve(m.carried[:0], cap(s.flights))
	s.share(len(s.flights), m.firstTask)
	for round := int32(1); ; round++ {
		m.stopped, m.diverted = buffer.Reserve(m.stopped[:0], cap(s.flights)), buffer.Reserve(m.diverted[:0], cap(s.flights))
		for _, impact := range s.impactsInOrder() {
			s.meet(&s.flights[impact.A], round)
		}
		if len(m.stopped) == 0 || round == mostRounds {
			break
		}
		s.share(len(m.stopped)+len(m.diverted), m.laterTask)
	}
	s.share(len(m.carried), s.carryTask)
}

func (s *sweep) loadTraffic() {
	// Putting a body in the tree costs about a third of what a flight's search of the other tree does.
	const mostPerFlight = 3
	m, awake := &s.traffic, &s.bodies.Of[body.Awake]
	m.complete, m.slack = s.space.Tree.Len() <= mostPerFlight*len(s.flights), 0
	m.others, m.entries = buffer.Reserve(m.others[:0], s.space.Tree.Len()), buffer.Reserve(m.entries[:0], s.space.Tree.Len())[:len(s.rows)]
	for i, row := range s.rows {
		e := &m.entries[i]
		probe.SetSweptBounds(&e.Box, &awake.Pose[row].Position, &awake.Travel[row].Move, -1, awake.Extent[row].Radius)
		e.ID, e.Group = int32(i), s.space.Tree.Group(awake.Identity[row].Slot)
	}
	for _, identity := range s.bodies.Of[body.Kinematic].Identity {
		if m.complete || s.bodies.Slots[identity.Slot].Moving {
			s.addOther(identity.Slot)
		}
	}
	for row, travelRatio := range s.graph.TravelRatio {
		switch {
		case s.flightOf[row] != 0:
		case m.complete:
			s.addOther(awake.Identity[row].Slot)
		case travelRatio <= 1:
			m.slack = max(m.slack, travelRatio/awake.Mass[row].PerSafeMove)
		}
	}
	if m.complete {
		for _, identity := range s.bodies.Of[body.Asleep].Identity {
			s.addOther(identity.Slot)
		}
	}
	m.tree.Load(m.entries)
}

func (s *sweep) addOther(slot int32) {
	m := &s.traffic
	m.others = m.others[:len(m.others)+1]
	path, box := &m.others[len(m.others)-1], s.bodies.FatBounds(slot)
	if s.setPath(path, slot); s.bodies.Slots[slot].Moving {
		box = path.Bounds()
	}
	m.entries = append(m.entries, broadphase.Entry{Box: box, ID: int32(len(m.entries)), Group: s.space.Tree.Group(slot)})
}

// pathAt returns the path of an id of the tree.
func (s *sweep) pathAt(id int32) *probe.Path {
	if int(id) < len(s.flights) {
		return &s.flights[id].Path
	}
	return &s.traffic.others[int(id)-len(s.flights)]
}

// firstRound tries a share of all the pairs whose paths' bounds overlap.
func (w *sweeper) firstRound(first, end int) {
	m, parts := &w.traffic, int64(w.traffic.tree.Parts())
	for part := parts * int64(first) / int64(len(w.flights)); part < parts*int64(end)/int64(len(w.flights)); part++ {
		m.tree.EachPair(int(part), &w.space.Filters.Obstacles, w.visit)
	}
	for i := first; i < end && !m.complete; i++ {
		w.tryRest(&w.flights[i])
	}
	w.flush()
}

func (w *sweeper) tryIDs(a, b int32) {
	if int(min(a, b)) < len(w.flights) {
		w.try(&w.flights[min(a, b)].Path, w.pathAt(max(a, b)))
	}
}

// tryRest tries a flight with the bodies that are neither static nor in the tree of paths.
func (w *sweeper) tryRest(f *flight) {
	// A cast visits far fewer bodies than the bounds of a long diagonal path hold.
	start := geom.AABB{Min: f.From, Max: f.From}.Expand(f.Radius + w.traffic.slack)
	w.candidates = w.space.Tree.AppendCastAmong(w.candidates[:0], start, cmp.Or(f.Move, geom.V(1, 0, 0)), f.Share, f.obstacles)
	for _, other := range w.candidates {
		if at := &w.bodies.Slots[other]; w.flightAt(other) == nil && (at.Kind != body.Kinematic || !at.Moving) {
			w.tryBody(&f.Path, other)
		}
	}
}

// laterRound tries a share of the pairs that the last round has changed.
func (w *sweeper) laterRound(first, end int) {
	m := &w.traffic
	for i := first; i < end; i++ {
		if i < len(m.stopped) {
			w.tryThoseBehind(m.stopped[i])
		} else {
			w.tryAll(m.diverted[i-len(m.stopped)])
		}
	}
	w.flush()
}

// tryThoseBehind tries a flight that has been cut with the flights that move for longer, and
// with the kinematic bodies, which nothing stops.
func (w *sweeper) tryThoseBehind(f *flight) {
	end := f.From.AddScaled(f.Move, f.Share)
	w.candidates = w.traffic.tree.AppendOverlapsAmong(w.candidates[:0], geom.AABB{Min: end, Max: end}.Expand(f.Radius), f.obstacles)
	for _, id := range w.candidates {
		other := w.pathAt(id)
		if other.Share > f.Share && (int(id) < len(w.flights) || f.carrier == body.World && w.bodies.Slots[other.ID].Kind == body.Kinematic) {
			w.try(&f.Path, other)
		}
	}
}

func (w *sweeper) tryAll(f *flight) {
	w.candidates = w.traffic.tree.AppendOverlapsAmong(w.candidates[:0], f.Bounds(), f.obstacles)
	for _, id := range w.candidates {
		w.try(&f.Path, w.pathAt(id))
	}
	if !w.traffic.complete {
		w.tryRest(f)
	}
}

// report tells a body, if it is a flight, of an impact. It keeps the first, in whatever order they come.
func (s *sweep) report(slot, other int32, when float32) {
	f, slots := s.flightAt(slot), s.bodies.Slots
	switch {
	case f == nil || when >= f.Share && s.flightAt(other) != nil:
		return
	case f.other == body.World:
		if slots[other].Kind != body.Static {
			s.impacts.list = append(s.impacts.list, radix.Item{A: s.flightOf[slots[slot].Row] - 1})
		}
	case when > f.when || when == f.when && slots[other].Serial > slots[f.other].Serial:
		return
	}
	f.when, f.other = when, other
}

// impactsInOrder empties the list, and returns it by time and then by age.
func (s *sweep) impactsInOrder() []radix.Item {
	list := s.impacts.list
	for i := range list {
		f := &s.flights[list[i].A]
		list[i].Key = uint64(math.Float32bits(geom.Abs(f.when)))<<32 | uint64(s.bodies.Slots[f.ID].Serial)
	}
	radix.Sort(list)
	s.impacts.list = list[:0]
	return list
}

// meet stops a flight at its impact, unless an earlier one of this round has changed either path.
func (s *sweep) meet(f *flight, round int32) {
	switch fast := s.flightAt(f.other); {
	case f.stoppedIn == round:
	case fast == nil:
		s.stop(f, f.when, round)
		if !f.listed {
			f.listed, s.traffic.carried = true, append(s.traffic.carried, f)
		}
		f.carrier, f.carriedFrom = f.other, f.when
	case fast.stoppedIn == round && fast.Share < f.when && round < mostRounds:
		s.traffic.diverted = append(s.traffic.diverted, f)
	default:
		s.stop(f, f.when, round)
		s.stop(fast, f.when, round)
	}
	f.other = body.World
}

func (s *sweep) stop(f *flight, when float32, round int32) {
	if when < f.Share {
		f.Share, f.stoppedIn, f.carrier = when, round, body.World
		s.traffic.stopped = append(s.traffic.stopped, f)
	}
}

// carry takes flights along with the bodies that stopped them. Left behind, one would catch up in
// every step and never be in touch at the start of one.
func (w *sweeper) carry(first, end int) {
	for _, f := range w.traffic.carried[first:end] {
		if f.carrier != body.World {
			other, ride := w.sweepOf(f.carrier), f.travelled()
			ride.From, ride.Turn = ride.At(1), geom.Vec3{}
			ride.Move = other.At(1).Mul(other.At(f.carriedFrom).Relative(ride.From)).Position.Sub(ride.From.Position)
			f.ride = ride.Move.Scale(w.firstStatic(f, &ride))
		}
	}
}

// firstStatic returns when a flight's body, on another path, first meets a static one, or 1.
func (w *sweeper) firstStatic(f *flight, path *probe.Sweep) float32 {
	first := float32(1)
	w.candidates = w.space.Statics.Grid.AppendOverlapsAmong(w.candidates[:0], boundsAbout(path, f.Radius), f.obstacles)
	for _, other := range w.candidates {
		for x, y := range blocking(w.bodies, w.pairs, f.ID, other) {
			mover, obstacle := *path, w.sweepOf(y)
			mover.Shape = w.bodies.ShapeOf(x)
			t, _ := w.probe.Stop(&obstacle, &mover, 1, 0)
			first = min(first, t)
		}
	}
	return first
}
