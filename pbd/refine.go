package pbd

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// A contact gives way in proportion to its load and to h². So a small island that sags too much is
// refined: at level k it takes 2ᵏ times the substeps, and is packed with others of that level. The level is
// chosen after each step (sag.go) and kept in the bodies' slots, so it follows from saved state alone.
//
// Manifolds are kept in the world's substeps, and scaled on the way in and out. By a power of two, that is exact.

const (
	// mostRefined is the size of the largest island that is refined. mostWork bounds an island's size times
	// the factor on its substeps.
	mostRefined, mostWork = 400, 2048
	// trialLevel is that of the one step in which an island has a new body. Nothing is known of its loads yet, and
	// a structure would sag for two steps before they showed.
	trialLevel = 2
)

// effort is an island's level, and what it is chosen from.
type effort struct {
	// settled is the level that it would have without a trial, and ceiling the highest that it may have.
	level, settled, ceiling uint8
	size                    int32
	// mechanisms is their Effort.
	mechanisms int
	sag
}

// findLevels sets the islands' levels: the highest among their bodies.
func (p *plan) findLevels(g *graph.Graph) {
	refinable := false
	for _, id := range p.met {
		e, size := &p.efforts[id], int(p.groupOfIsland[id])
		if size == 1 || size > mostRefined {
			*e = effort{}
			continue
		}
		for e.ceiling < body.MaxRefinement && size<<(e.ceiling+1) <= mostWork && g.Substeps<<(e.ceiling+1) <= g.MaxSubsteps {
			e.ceiling++
		}
		e.size, e.settled, refinable = int32(size), min(e.ceiling, e.settled), true
		e.level = max(min(e.ceiling, e.level), e.settled)
	}
	// Joints are tuned to the world's substeps, and have a solve of their own for heavy loads.
	for _, e := range g.Edges {
		if !refinable || !e.Class.IsJoint() {
			break
		}
		p.keepCoarse(g, e.A)
		p.keepCoarse(g, e.B)
	}
}

// keepCoarse keeps a body's island to the world's substeps.
func (p *plan) keepCoarse(g *graph.Graph, slot int32) {
	if slot != body.World && g.Bodies.Slots[slot].Kind == body.Awake {
		p.efforts[g.Islands.Of(slot)] = effort{}
	}
}

// refined returns the tuning for substeps that are so many times as many.
func refined(t kernel.Tuning, times float32) kernel.Tuning {
	share := 1 / times
	t.Gravity, t.Substep, t.PerSubstep, t.Substeps = t.Gravity.Scale(share*share), t.Substep*share, t.PerSubstep*times, t.Substeps*times
	t.MaxMove, t.MaxTurn, t.MaxPushOut, t.Recovery = t.MaxMove*share, t.MaxTurn*share, t.MaxPushOut*share, t.Recovery*share
	t.MinHit, t.MinBlow, t.MinSlip = t.MinHit*share, t.MinBlow*share, t.MinSlip*share
	t.SleepMove, t.SleepTurn, t.Negligible = t.SleepMove*share, t.SleepTurn*share, t.Negligible*share*share
	return t
}

// enterLevel sets the run's substeps for its group.
func (r *run) enterLevel() {
	times := 1 << r.group.level
	if r.tuning, r.substeps = r.graph.Tuning, r.graph.Substeps*times; times > 1 {
		r.tuning = refined(r.tuning, float32(times))
		r.scaleManifolds(1 / float32(times))
	}
}

func (r *run) leaveLevel() {
	if r.group.leastRefinable > 0 {
		r.chooseLevels()
	}
	if r.group.level > 0 {
		r.unloadJams()
		r.scaleManifolds(float32(int(1) << r.group.level))
	}
}

// scaleManifolds converts the group's manifolds to substeps of a share of the length.
func (r *run) scaleManifolds(share float32) {
	square := share * share
	for _, e := range r.group.edges {
		m := &r.graph.Manifolds[e.row]
		for i := range m.Lambda {
			m.Lambda[i] *= square
		}
		m.Tangent, m.Twist, m.Roll, m.Belt = m.Tangent.Scale(square), m.Twist*square, m.Roll.Scale(square), m.Belt.Scale(share)
		m.Report.Pushed, m.Report.Approach = m.Report.Pushed*share, m.Report.Approach*share
	}
}

// refineMasses points links at copies of their masses, whose damping suits the run's substeps.
func (r *run) refineMasses(w *worker, links []kernel.BodyLinks) {
	for i := range len(links) * lanes {
		link, mass := &links[i/lanes].Mass[i%lanes], &w.masses[i]
		*mass, *link = **link, mass
		for range r.group.level {
			mass.LinearDecay, mass.AngularDecay = geom.Sqrt(mass.LinearDecay), geom.Sqrt(mass.AngularDecay)
		}
	}
}
