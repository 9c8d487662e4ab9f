package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// bodySpan returns the batches of a span of bodies, and the number of the first body.
func (r *run) bodySpan(span int) (batches []kernel.BodyBatch, first int) {
	first, end := buffer.Block(len(r.group.rows), spanLength, span)
	return r.bodies[first/lanes : buffer.Blocks(end, lanes)], first
}

// linkBodies points the worker's links at the columns of the bodies from first on.
func (r *run) linkBodies(w *worker, first, batches int) []kernel.BodyLinks {
	c, pad := &r.graph.Bodies.Of[r.group.kind], &w.padding
	for i := range batches {
		l, at := &w.bodyLinks[i], first+i*lanes
		rows := r.group.rows[at:min(at+lanes, len(r.group.rows))]
		for lane, row := range rows {
			l.Pose[lane], l.Velocity[lane], l.Load[lane] = &c.Pose[row], &c.Velocity[row], &c.Load[row]
			l.Mass[lane], l.Travel[lane], l.Response[lane] = &c.Mass[row], &c.Travel[row], &r.responses[at+lane]
		}
		for lane := len(rows); lane < lanes; lane++ {
			l.Pose[lane], l.Velocity[lane], l.Load[lane] = &pad.pose, &pad.velocity, &pad.load
			l.Mass[lane], l.Travel[lane], l.Response[lane] = &pad.mass, &pad.travel, &pad.response
		}
	}
	return w.bodyLinks[:batches]
}

func (r *run) prepareBodies(w *worker, span int) {
	batches, first := r.bodySpan(span)
	for i := range len(batches) * lanes {
		batches[i/lanes].Motion[i%lanes] = &r.motions[first+i]
	}
	links := r.linkBodies(w, first, len(batches))
	if r.group.level > 0 {
		r.refineMasses(w, links)
	}
	r.kernels.PrepareBodies(batches, links, &r.tuning)
}

func (r *run) predictBodies(_ *worker, span int) {
	batches, _ := r.bodySpan(span)
	for i := range batches {
		if batches[i].Uneven != 0 {
			r.kernels.PredictBodies(batches, &r.tuning)
			return
		}
	}
	r.kernels.PredictEvenBodies(batches, &r.tuning)
}

func (r *run) commitBodies(_ *worker, span int) {
	batches, _ := r.bodySpan(span)
	r.kernels.CommitBodies(batches, &r.tuning)
}

func (r *run) finishBodies(w *worker, span int) {
	batches, first := r.bodySpan(span)
	r.kernels.FinishBodies(batches, r.linkBodies(w, first, len(batches)), &r.tuning)
	if r.group.kind != body.Awake {
		return
	}
	for i, row := range r.group.rows[first:min(first+spanLength, len(r.group.rows))] {
		batch, lane := &batches[i/lanes], i%lanes
		r.graph.TravelRatio[row], r.graph.CanSleep[row] = batch.TravelRatio[lane], batch.CanSleep>>lane&1 != 0
	}
}

// bodyMotions returns how many motions n bodies take, unused lanes included.
func bodyMotions(n int) int { return buffer.Blocks(n, lanes) * lanes }
