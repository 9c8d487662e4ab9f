package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// run takes one group through a step, on one worker or on all.
type run struct {
	*Solver
	// owner is nil for the run that all workers share.
	owner *worker
	group *group
	// tuning and substeps are the world's, unless the group is refined.
	tuning   kernel.Tuning
	substeps int

	bodies         []kernel.BodyBatch
	motions        []kernel.Motion
	responses      []kernel.Response
	contactBatches []kernel.ContactBatch
	jointBatches   []kernel.JointBatch
	deep           []deepContact

	// pass and firstSpan tell task what to do.
	pass      pass
	firstSpan int
	task      func(worker, index int)
}

// pass does one span's share of a stage.
type pass func(r *run, w *worker, span int)

func newRun(s *Solver, owner *worker) *run {
	r := &run{Solver: s, owner: owner, deep: buffer.Reserve([]deepContact(nil), 1)}
	r.task = func(worker, index int) { r.pass(r, s.workers[worker], r.firstSpan+index) }
	return r
}

func (r *run) reserve(n needs) {
	r.bodies = buffer.Resize(r.bodies, max(len(r.bodies), buffer.Blocks(n.bodies, lanes)))
	r.motions = buffer.Resize(r.motions, max(len(r.motions), n.motions))
	r.responses = buffer.Resize(r.responses, max(len(r.responses), n.bodies))
	r.contactBatches = buffer.Resize(r.contactBatches, max(len(r.contactBatches), n.contactBatches))
	r.jointBatches = buffer.Resize(r.jointBatches, max(len(r.jointBatches), n.jointBatches))
}

// solve is the substep loop.
func (r *run) solve(g *group) {
	r.group = g
	r.enterLevel()
	r.eachBody((*run).prepareBodies)
	r.eachColour((*run).prepare)
	r.prepareAssemblies()
	for _, m := range g.mechanisms {
		m.Prepare(r)
	}
	for substep := range r.substeps {
		if substep > 0 {
			r.eachBody((*run).predictBodies)
		}
		for range r.graph.Iterations {
			r.eachMechanism(graph.Mechanism.Project)
			r.eachColour((*run).project)
			r.eachAssembly((*run).projectAssembly)
		}
		r.eachBody((*run).commitBodies)
		r.eachMechanism(graph.Mechanism.Relax)
		if substep < r.substeps-1 {
			r.eachColour((*run).relax)
			r.eachAssembly((*run).relaxAssembly)
		} else {
			r.eachColour((*run).relaxAndFinish)
			r.eachAssembly((*run).finishAssembly)
		}
	}
	r.eachMechanism(graph.Mechanism.Finish)
	r.eachBody((*run).finishBodies)
	r.leaveLevel()
}

func (r *run) eachBody(p pass) { r.each(p, 0, buffer.Blocks(len(r.group.rows), spanLength)) }

func (r *run) eachColour(p pass) {
	first := 0
	for i := range r.group.spans {
		if r.group.spans[i].endsColour {
			r.each(p, first, i+1)
			first = i + 1
		}
	}
}

func (r *run) each(p pass, first, end int) {
	if r.owner == nil {
		r.pass, r.firstSpan = p, first
		r.pool.ForLabelled(r.graph.Labels, end-first, r.task)
		return
	}
	for span := first; span < end; span++ {
		p(r, r.owner, span)
	}
}
