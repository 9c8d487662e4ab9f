package systems

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/body"
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/probe"
	"github.com/archipelago-physics/archipelago/internal/sim"
)

// movers is the memory for sweeping CCD bodies against those that are not static.
type movers struct {
	// tree holds the paths of the fast and the moving kinematic bodies. The others have not gone
	// far from the fat bounds that they began the step in.
	tree broadphase.Tree
	// slack is the furthest that one of those others moved.
	slack   float32
	impacts []*flight
	task    func(worker, block int)
}

func (s *sweep) stopAtMovers() {
	m, awake := &s.movers, &s.Bodies.Of[body.Awake]
	m.tree.Clear()
	for i := range s.flights {
		m.tree.Set(s.flights[i].slot, boundsOf(&s.flights[i].path))
	}
	for _, identity := range s.Bodies.Of[body.Kinematic].Identity {
		if s.Bodies.Slots[identity.Slot].Moving {
			path := s.pathOf(identity.Slot)
			m.tree.Set(identity.Slot, boundsOf(&path))
		}
	}
	m.tree.Optimize()
	m.slack = 0
	for row, haste := range s.Graph.Haste {
		if haste <= 1 {
			m.slack = max(m.slack, haste/awake.Mass[row].PerSafeMove)
		}
	}
	s.all(m.task)

	m.impacts = buffer.Reserve(m.impacts[:0], cap(s.flights))
	for i := range s.flights {
		if s.flights[i].other != body.World {
			m.impacts = append(m.impacts, &s.flights[i])
		}
	}
	slices.SortFunc(m.impacts, func(a, b *flight) int {
		return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(s.Bodies.Slots[a.slot].Serial, s.Bodies.Slots[b.slot].Serial))
	})
	for _, f := range m.impacts {
		s.meet(f)
	}
}

// flightAt returns a body's flight, or nil if it is not fast.
func (s *sweep) flightAt(slot int32) *flight {
	if at := &s.Bodies.Slots[slot]; at.Kind == body.Awake && s.flightOf[at.Row] != 0 {
		return &s.flights[s.flightOf[at.Row]-1]
	}
	return nil
}

func (s *sweep) findMover(w *sweeper, f *flight) {
	isCCD := s.IsCCD(f.slot)
	// A cast visits far fewer bodies than the bounds of a long diagonal path hold.
	w.candidates = w.candidates[:0]
	length := f.path.Move.Length()
	start := geom.AABB{Min: f.path.From.Position, Max: f.path.From.Position}.Expand(f.path.Shape.Reach())
	collect := func(other int32) float32 {
		w.candidates = append(w.candidates, other)
		return length
	}
	direction := cmp.Or(f.path.Move.Normalize(), geom.V(1, 0, 0))
	s.movers.tree.Cast(start, direction, length, collect)
	s.Tree.Cast(start.Expand(s.movers.slack), direction, length, collect)

	f.when = 1
	for _, other := range slices.Compact(s.bySerial(w.candidates)) {
		if !isCCD && !s.IsCCD(other) || !s.blocks(f.slot, other) {
			continue
		}
		if t := s.impactWith(w, f, other); t < f.when {
			f.when, f.other = t, other
		}
	}
}

// impactWith returns when a flight meets another body, or no less than f.when. A body that a static
// one has stopped keeps its speed until then, and rests from then on.
func (s *sweep) impactWith(w *sweeper, f *flight, other int32) float32 {
	mine, theirs, theirShare := s.pathOf(f.slot), s.pathOf(other), float32(1)
	if fast := s.flightAt(other); fast != nil {
		theirShare = fast.share
	}
	first, last := min(f.share, theirShare), max(f.share, theirShare)
	if t, _, hit := w.probe.TimeOfImpact(&theirs, &mine, min(first, f.when)); hit {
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

// between returns the part of a path from one time to another.
func between(path *probe.Sweep, from, to float32) probe.Sweep {
	part := *path
	part.From, part.Move, part.Turn = path.At(from), path.Move.Scale(to-from), path.Turn.Scale(to-from)
	return part
}

// meet stops a flight at its impact, unless an earlier one has stopped it.
func (s *sweep) meet(f *flight) {
	if f.stopped {
		return
	}
	f.cut(f.when)
	f.stopped = true
	if fast := s.flightAt(f.other); fast != nil {
		if !fast.stopped {
			fast.cut(f.when)
			fast.stopped = true
		}
		return
	}
	// The other body moves on for the rest of the step. Left behind, this one would catch up in
	// every step and never be in touch at the start of one; so it is carried along.
	other, at := s.pathOf(f.other), f.path.At(1)
	carried := other.At(1).Mul(other.At(f.when).Relative(at))
	ride := f.path
	ride.From, ride.Move, ride.Turn = at, carried.Position.Sub(at.Position), geom.Vec3{}
	f.path.Move = f.path.Move.AddScaled(ride.Move, s.firstStatic(s.workers[0], f.slot, &ride))
}

// kinematicReach returns the box that a kinematic body sweeps in this step, if it moves further
// than contacts are made ahead.
func kinematicReach(s *sim.State, row int) (geom.AABB, bool) {
	c := &s.Bodies.Of[body.Kinematic]
	pose, move := &c.Pose[row], c.Velocity[row].Linear.Scale(s.Settings.Step())
	if move.Length()+float32(c.Velocity[row].Angular.Length()*pose.Reach*s.Settings.Step()) <= sim.Margin {
		return geom.AABB{}, false
	}
	return boundsOf(&probe.Sweep{Shape: s.Shape(c.Identity[row].Slot), From: geom.Pose{Position: pose.Position}, Move: move}), true
}

func anyFastKinematic(s *sim.State) bool {
	for row := range s.Bodies.Of[body.Kinematic].Identity {
		if _, fast := kinematicReach(s, row); fast {
			return true
		}
	}
	return false
}
