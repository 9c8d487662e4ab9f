package systems

import (
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// constraintGraph acts on what the narrow phase found: it joins and wakes islands, and lists the
// edges for the solver.
type constraintGraph struct {
	*sim.State
	narrow *narrowPhase
	// owners runs parallel to the graph's edges: each one's joint slot or pair number.
	owners []int32
	// firstEdge holds where the edges of each block of the active list begin.
	firstEdge            []int
	countTask, writeTask func(worker, block int)
	byAge                []radix.Item
	nearby               []int32
	probe                probe.Workspace
}

func newConstraintGraph(s *sim.State, narrow *narrowPhase) *constraintGraph {
	g := &constraintGraph{State: s, narrow: narrow}
	g.countTask, g.writeTask = g.countEdges, g.writeEdges
	return g
}

func (s *constraintGraph) update() {
	for block, changed := range s.narrow.changed {
		for ; changed != 0; changed &= changed - 1 {
			s.apply(&s.Pairs.Active[block*pairBlock+bits.TrailingZeros64(changed)])
		}
	}
	// A kinematic body that moves, however slowly, keeps what it touches awake.
	for row, identity := range s.Bodies.Of[body.Kinematic].Identity {
		if s.Bodies.Slots[identity.Slot].Moving {
			s.Disturb(identity.Slot)
			s.wakeInPath(row)
		}
	}
	// Parted pairs can wait for the next broad phase, which has to merge anyway.
	if s.Pairs.HasIncoming() {
		s.Pairs.Merge()
	}
	s.announceWoken()

	if s.Joints.Stale {
		s.listJoints()
	}
	s.Graph.Manifolds, s.Graph.Joints = s.Pairs.Manifolds, s.Joints.Rows
	if s.Graph.Dirty {
		s.listEdges()
	}
	s.Solver.Plan()
}

// wakeInPath wakes the bodies that a kinematic body is about to strike, if either asks for CCD,
// since only an awake body is swept.
func (s *constraintGraph) wakeInPath(row int) {
	if s.Counts.CCD == 0 || !isFastKinematic(s.State, row) {
		return
	}
	c := &s.Bodies.Of[body.Kinematic]
	slot, dt := c.Identity[row].Slot, s.Settings.Step()
	path := restingPath(s.State, slot)
	path.Move, path.Turn = c.Velocity[row].Linear.Scale(dt), c.Velocity[row].Angular.Scale(dt)
	s.nearby = s.Tree.AppendOverlaps(s.nearby[:0], boundsOf(&path))
	// Waking one would change the answer for the others of its island, so all are judged first.
	s.nearby = slices.DeleteFunc(s.nearby, func(other int32) bool {
		if s.Bodies.Slots[other].Kind != body.Asleep || !s.IsCCD(other) && !s.IsCCD(slot) || !s.MayPair(slot, other) || c.Collider[row].Sensor {
			return true
		}
		target := restingPath(s.State, other)
		_, _, hit := s.probe.TimeOfImpact(&path, &target, 1)
		return !hit
	})
	for _, other := range s.nearby {
		s.Wake(other)
	}
}

func (s *constraintGraph) apply(e *pair.Entry) {
	p := &s.Pairs.All[e.Pair]
	switch {
	case e.Change == pair.Parted:
		s.RemovePair(e.Pair)
		e.Count = 0
		return
	case p.Sensor:
		s.SetTouching(p, !p.Touching)
		return
	case e.Count == 0:
		s.SetTouching(p, false)
		s.Unlink(p.A, p.B)
	case p.Count == 0:
		for _, slot := range [2]int32{p.A, p.B} {
			if s.Bodies.Slots[slot].Kind == body.Asleep {
				s.Wake(slot)
			}
		}
		s.Link(p.A, p.B)
	}
	p.Count, p.Classes = e.Count, e.Classes
	s.Graph.Dirty = true
}

func (s *constraintGraph) announceWoken() {
	s.byAge = buffer.Reserve(s.byAge[:0], cap(s.Woken))
	for _, id := range s.Woken {
		if slot, ok := s.Bodies.Find(id); ok {
			s.byAge = append(s.byAge, radix.Item{Key: uint64(s.Bodies.Slots[slot].Serial), A: slot})
		}
	}
	s.Woken = s.Woken[:0]
	radix.Sort(s.byAge)
	for _, woken := range s.byAge {
		s.Emit(sim.Woke, woken.A, body.World)
	}
}

func (s *constraintGraph) isAwake(slot int32) bool {
	return slot != body.World && s.Bodies.Slots[slot].Kind == body.Awake
}

func (s *constraintGraph) listJoints() {
	joints := &s.Joints
	joints.Active, s.byAge = buffer.Reserve(joints.Active[:0], len(joints.All)), buffer.Reserve(s.byAge[:0], len(joints.All))
	for _, identity := range s.Bodies.Of[body.Awake].Identity {
		for slot := range joints.Of.At(identity.Slot).Edges {
			j := &joints.All[slot]
			if _, holds := j.Class(); holds && (j.B == identity.Slot || !s.isAwake(j.B)) {
				s.byAge = append(s.byAge, radix.Item{Key: j.Serial, A: slot})
			}
		}
	}
	radix.Sort(s.byAge)
	for _, j := range s.byAge {
		joints.Active = append(joints.Active, j.A)
	}
	joints.Stale, s.Graph.Dirty = false, true
}
