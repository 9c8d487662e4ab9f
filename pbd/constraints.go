package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/body"
	"github.com/archipelago-physics/archipelago/internal/buffer"
	"github.com/archipelago-physics/archipelago/internal/graph"
	"github.com/archipelago-physics/archipelago/internal/kernel"
)

// Kernels write both ends of an edge, and no two workers may write one row. So every span has
// motions of its own for ends that are not dynamic: one at rest, one for unused lanes, and then
// one for each kinematic end.
const spareMotions = 2

// end is the rows of one of an edge's bodies.
type end struct {
	motion   *kernel.Motion
	pose     *kernel.Pose
	response *kernel.Response
}

func (s *span) batches() (first, end int) {
	return int(s.batch), int(s.batch) + buffer.Blocks(int(s.count), lanes)
}

func (r *run) edgesOf(s *span) []edge { return r.group.coloured[s.first : s.first+int32(s.count)] }

func (r *run) contactsOf(s *span) []kernel.ContactBatch {
	first, end := s.batches()
	return r.contactBatches[first:end]
}

func (r *run) jointsOf(s *span) []kernel.JointBatch {
	first, end := s.batches()
	return r.jointBatches[first:end]
}

// outsider returns the rows of a body that is not dynamic. spare counts the span's motions in use.
func (r *run) outsider(w *worker, s *span, slot int32, spare *int32) end {
	if slot == body.World {
		return end{&r.motions[s.spare], &w.origin, &w.unyielding}
	}
	c, row := r.graph.Bodies.At(slot)
	if r.graph.Bodies.Slots[slot].Kind == body.Static {
		return end{&r.motions[s.spare], &c.Pose[row], &w.unyielding}
	}
	v, h := &c.Velocity[row], r.graph.Tuning.Substep
	d := kernel.Displacement{Move: v.Linear.Scale(h), Turn: v.Angular.Scale(h)}
	motion := &r.motions[s.spare+*spare]
	*motion = kernel.Motion{Current: d, Committed: d}
	*spare++
	return end{motion, &c.Pose[row], &w.unyielding}
}

func (r *run) prepare(w *worker, span int) {
	s := &r.group.spans[span]
	clear(r.motions[s.spare : s.spare+spareMotions])
	edges, poses, spare := r.edgesOf(s), r.graph.Bodies.Of[body.Awake].Pose, int32(spareMotions)
	unused := end{&r.motions[s.spare+1], &w.origin, &w.unyielding}
	member := func(i int32) end { return end{&r.motions[i], &poses[r.group.rows[i]], &r.responses[i]} }

	for i := range bodyMotions(len(edges)) {
		a, b := unused, unused
		if i < len(edges) {
			switch e := edges[i]; {
			case e.a < 0:
				a, b = r.outsider(w, s, r.graph.Edges[e.index].A, &spare), member(e.b)
			case e.b < 0:
				a, b = member(e.a), r.outsider(w, s, r.graph.Edges[e.index].B, &spare)
			default:
				a, b = member(e.a), member(e.b)
			}
		}
		if batch, lane := int(s.batch)+i/lanes, i%lanes; s.class.IsJoint() {
			j, l := &r.jointBatches[batch], &w.jointLinks[i/lanes]
			j.MotionA[lane], l.PoseA[lane], l.ResponseA[lane] = a.motion, a.pose, a.response
			j.MotionB[lane], l.PoseB[lane], l.ResponseB[lane] = b.motion, b.pose, b.response
		} else {
			c, l := &r.contactBatches[batch], &w.contactLinks[i/lanes]
			c.MotionA[lane], l.PoseA[lane], l.ResponseA[lane] = a.motion, a.pose, a.response
			c.MotionB[lane], l.PoseB[lane], l.ResponseB[lane] = b.motion, b.pose, b.response
		}
	}
	if s.class.IsJoint() {
		r.jointKernels(s.class).prepare(r.jointsOf(s), r.linkJoints(w, edges), &r.graph.Tuning)
	} else {
		r.contacts[s.class].prepare(r.contactsOf(s), r.linkManifolds(w, edges), &r.graph.Tuning)
	}
}

func (r *run) linkManifolds(w *worker, edges []edge) []kernel.ContactLinks {
	for i, e := range edges {
		w.contactLinks[i/lanes].Manifold[i%lanes] = &r.graph.Manifolds[e.row]
	}
	for i := len(edges); i%lanes != 0; i++ {
		w.contactLinks[i/lanes].Manifold[i%lanes] = &w.padding.manifold
	}
	return w.contactLinks[:]
}

func (r *run) linkJoints(w *worker, edges []edge) []kernel.JointLinks {
	for i, e := range edges {
		w.jointLinks[i/lanes].Joint[i%lanes] = &r.graph.Joints[e.row]
	}
	for i := len(edges); i%lanes != 0; i++ {
		w.jointLinks[i/lanes].Joint[i%lanes] = &w.padding.joint
	}
	return w.jointLinks[:]
}

func (r *run) project(_ *worker, span int) {
	if s := &r.group.spans[span]; s.class.IsJoint() {
		r.jointKernels(s.class).project(r.jointsOf(s), &r.graph.Tuning)
	} else {
		r.contacts[s.class].project(r.contactsOf(s), &r.graph.Tuning)
	}
}

func (r *run) relax(_ *worker, span int) {
	if s := &r.group.spans[span]; s.class.IsJoint() {
		r.jointKernels(s.class).relax(r.jointsOf(s), &r.graph.Tuning)
	} else {
		r.contacts[s.class].relax(r.contactsOf(s), &r.graph.Tuning)
	}
}

// relaxAndFinish stores a span's results while its batches are still in the cache.
func (r *run) relaxAndFinish(w *worker, span int) {
	r.relax(w, span)
	s := &r.group.spans[span]
	edges, outcomes := r.edgesOf(s), r.graph.Outcomes
	if s.class.IsJoint() {
		batches := r.jointsOf(s)
		r.jointKernels(s.class).finish(batches, r.linkJoints(w, edges), &r.graph.Tuning)
		for i, e := range edges {
			record(&outcomes[e.index], graph.Broken*bit(batches[i/lanes].Broken, i))
		}
		return
	}
	batches := r.contactsOf(s)
	r.contacts[s.class].finish(batches, r.linkManifolds(w, edges), &r.graph.Tuning)
	s.bouncy = false
	for b := range batches {
		batch := &batches[b]
		s.bouncy = s.bouncy || batch.Bouncy != 0
		if batch.Changed|batch.Hit == 0 {
			continue
		}
		for i, e := range edges[b*lanes : min(len(edges), (b+1)*lanes)] {
			record(&outcomes[e.index], graph.Changed*bit(batch.Changed, i)|graph.Hit*bit(batch.Hit, i))
		}
	}
}

func bit(mask uint8, i int) graph.Outcome { return graph.Outcome(mask >> (i % lanes) & 1) }

// record writes only what is not zero already, so that workers seldom contend for a cache line.
func record(to *graph.Outcome, outcome graph.Outcome) {
	if outcome != 0 {
		*to = outcome
	}
}

func (r *run) bounce(w *worker, span int) {
	if s := &r.group.spans[span]; s.bouncy {
		r.contacts[s.class].bounce(r.contactsOf(s), r.linkManifolds(w, r.edgesOf(s)), &r.graph.Tuning)
	}
}
