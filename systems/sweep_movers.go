package systems

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// movers is the memory for sweeping CCD bodies against those that are not static.
type movers struct {
	// tree holds the paths of the fast and the moving kinematic bodies. The others have not gone
	// far from the fat bounds that they began the step in.
	tree broadphase.Tree
	// slack is the furthest that one of those others moved.
	slack float32
	// stopped holds where the last round left the flights that it cut.
	stopped broadphase.Tree
	impacts []*flight
	task    func(worker, block int)
}

// mostRounds bounds the pile-ups that one step follows: each round can stop one more body of a queue.
const mostRounds = 16

// stopAtMovers cuts flights where they meet moving bodies. One that is cut comes to rest in the
// path of those behind it, so they search again.
func (s *sweep) stopAtMovers() {
	m := &s.movers
	s.indexMovers()
	for round := 1; round <= mostRounds; round++ {
		s.all(m.task)
		m.stopped.Clear()
		for _, f := range s.impactsInOrder() {
			s.meet(f, round)
		}
		if m.stopped.Len() == 0 {
			break
		}
		m.stopped.Optimize()
	}
	for i := range s.flights {
		s.carry(&s.flights[i])
	}
}

func (s *sweep) indexMovers() {
	m, awake := &s.movers, &s.bodies.Of[body.Awake]
	m.tree.Clear()
	for i := range s.flights {
		m.tree.Set(s.flights[i].slot, boundsOf(&s.flights[i].path))
	}
	for _, identity := range s.bodies.Of[body.Kinematic].Identity {
		if s.bodies.Slots[identity.Slot].Moving {
			path := s.pathOf(identity.Slot)
			m.tree.Set(identity.Slot, boundsOf(&path))
		}
	}
	m.tree.Optimize()
	m.slack = 0
	for row, travelRatio := range s.graph.TravelRatio {
		if travelRatio <= 1 {
			m.slack = max(m.slack, travelRatio/awake.Mass[row].PerSafeMove)
		}
	}
}

func (s *sweep) impactsInOrder() []*flight {
	m := &s.movers
	m.impacts = buffer.Reserve(m.impacts[:0], cap(s.flights))
	for i := range s.flights {
		if s.flights[i].other != body.World {
			m.impacts = append(m.impacts, &s.flights[i])
		}
	}
	slices.SortFunc(m.impacts, func(a, b *flight) int {
		return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(s.bodies.Slots[a.slot].Serial, s.bodies.Slots[b.slot].Serial))
	})
	return m.impacts
}

// flightAt returns a body's flight, or nil if it is not fast.
func (s *sweep) flightAt(slot int32) *flight {
	if at := &s.bodies.Slots[slot]; at.Kind == body.Awake && s.flightOf[at.Row] != 0 {
		return &s.flights[s.flightOf[at.Row]-1]
	}
	return nil
}

func (s *sweep) findMover(w *sweeper, f *flight) {
	isCCD := s.bodies.IsCCD(f.slot)
	// A cast visits far fewer bodies than the bounds of a long diagonal path hold.
	w.candidates = w.candidates[:0]
	length := f.path.Move.Length()
	start := geom.AABB{Min: f.path.From.Position, Max: f.path.From.Position}.Expand(f.path.Shape.Reach())
	collect := func(other int32) float32 {
		w.candidates = append(w.candidates, other)
		return length
	}
	direction := cmp.Or(f.path.Move.Normalize(), geom.V(1, 0, 0))
	if f.settled {
		s.movers.stopped.Cast(start, direction, length, collect)
	} else {
		s.movers.tree.Cast(start, direction, length, collect)
		s.space.Tree.Cast(start.Expand(s.movers.slack), direction, length, collect)
	}

	f.when, f.other, f.settled = 1, body.World, true
	for _, other := range slices.Compact(s.bodies.SortBySerial(w.candidates)) {
		if !isCCD && !s.bodies.IsCCD(other) || !s.blocks(f.slot, other) {
			continue
		}
		if t := s.impactWith(w, f, other); t < f.when {
			f.when, f.other = t, other
		}
	}
}

// impactWith returns when a flight meets another body, or no less than f.when. A body that has been
// stopped keeps its speed until then, and rests from then on.
func (s *sweep) impactWith(w *sweeper, f *flight, other int32) float32 {
	mine, theirs, theirShare := s.pathOf(f.slot), s.pathOf(other), float32(1)
	if fast := s.flightAt(other); fast != nil {
		theirShare = fast.share
	}
	first, last := min(f.share, theirShare), max(f.share, theirShare)
	if t, at, hit := w.probe.TimeOfImpact(&theirs, &mine, min(first, f.when)); hit && !s.isStuck(f.slot, other, &mine, &theirs, t, at.Distance) {
		return t
	}
	if first >= min(last, f.when) {
		return f.when
	}
	mine, theirs = between(&mine, first, f.share), between(&theirs, first, theirShare)
	if t, _, hit := w.probe.TimeOfImpact(&theirs, &mine, 1); hit {
		return first + float32(t*(last-first))
	}
	return f.when
}

// isStuck reports whether two bodies overlap so deeply that the sweep allows them no motion at all,
// and the next step would be no different: one is inside the other, they move almost as one, or
// the solver found nothing to stop. They must go on, or they would hang in the air for ever.
func (s *sweep) isStuck(a, b int32, pathA, pathB *probe.Sweep, t, gap float32) bool {
	const atOnce, together = 1e-3, 2 * sim.MaxPushOut // a share of the step; m/s
	if t >= atOnce || gap >= 0 {
		return false
	}
	id, paired := s.pairs.Find(a, b)
	return gap < -pathA.Shape.InnerRadius() || pathA.Move.Sub(pathB.Move).Length() < together*s.settings.Step() || !paired || !s.pushed(id)
}

// between returns the part of a path from one time to another.
func between(path *probe.Sweep, from, to float32) probe.Sweep {
	part := *path
	part.From, part.Move, part.Turn = path.At(from), path.Move.Scale(to-from), path.Turn.Scale(to-from)
	return part
}

// meet stops a flight at its impact, unless an earlier one of this round has changed either path.
func (s *sweep) meet(f *flight, round int) {
	fast := s.flightAt(f.other)
	switch {
	case f.stoppedIn == round:
	case fast == nil:
		s.stop(f, f.when, round)
		f.carrier, f.carriedFrom = f.other, f.when
	case fast.stoppedIn == round && fast.share < f.when && round < mostRounds:
		f.settled = false
	default:
		s.stop(f, f.when, round)
		s.stop(fast, f.when, round)
	}
}

func (s *sweep) stop(f *flight, when float32, round int) {
	if when < f.share {
		f.cut(when)
		f.stoppedIn, f.carrier = round, body.World
		end := f.path.From.Position.Add(f.path.Move)
		s.movers.stopped.Set(f.slot, geom.AABB{Min: end, Max: end}.Expand(f.path.Shape.Reach()))
	}
}

// carry takes a flight along with the body that stopped it. Left behind, it would catch up in every
// step and never be in touch at the start of one.
func (s *sweep) carry(f *flight) {
	if f.carrier == body.World {
		return
	}
	other, at := s.pathOf(f.carrier), f.path.At(1)
	carried := other.At(1).Mul(other.At(f.carriedFrom).Relative(at))
	ride := f.path
	ride.From, ride.Move, ride.Turn = at, carried.Position.Sub(at.Position), geom.Vec3{}
	f.path.Move = f.path.Move.AddScaled(ride.Move, s.firstStatic(s.workers[0], f.slot, &ride))
}
