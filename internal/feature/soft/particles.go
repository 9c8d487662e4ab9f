package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// solver is a body's memory for the solve. None of it carries over into a later result.
type solver struct {
	batches
	anchoring
	cluster cluster
	// number is its place among the running bodies, and lead the cluster of the set that it is the root of.
	number int32
	lead   *cluster

	mass, damping, restTime float32
	// origin is its centre in the world. push and twist are its acceleration and its angular one.
	origin, push, twist geom.Vec3
	rotation            geom.Quat
	substeps, substep   float32
	clock               kernel.SoftClock
	forgiving           kernel.ProbeAim
	// inflated is set while it holds its air, and facings holds each particle's area along its normal.
	inflated bool
	facings  []geom.Vec3
	tears    []tear
	// marked is scratch for a set of edges.
	marked  softshape.Bits
	resting bool

	shared sharing
}

// viscosity is the inner friction of rope and cloth, in m²/s. A balloon has none, since it would slow its roll.
const viscosity = 0.01

func (b *Body) prepare(substeps int) {
	m := b.Model
	b.substeps = float32(substeps)
	b.substep = b.table.settings.Step() / b.substeps
	hh := b.substep * b.substep
	mu, lambda := m.Lame()
	settings := b.table.settings
	b.clock = kernel.SoftClock{
		PerSubstepSq: 1 / hh, Mu: mu * hh, Kappa: (lambda + mu) * hh, Tear: 1 + m.Tear, Viscosity: viscosity * settings.Step(),
		Substep: b.substep, Decay: geom.Exp(-b.damping * b.substep), PerMass: 1 / b.mass, Push: b.push.Scale(hh), Twist: b.twist.Scale(hh),
		MaxSpeed: settings.MaxSpeed, MaxMove: settings.MaxSpeed * settings.Step(),
	}
	b.shareRuns((*Body).start)
	b.blow()
	b.pinAnchors()
	b.forgiving.Reach = recovery * settings.Step()
	b.sharePatches((*Body).preparePlanes)
	b.shareBatches(0, len(b.edges), (*Body).prepareEdges)
	b.tear()
	b.shareBatches(0, len(b.hinges), (*Body).prepareHinges)
	b.shareBatches(0, len(b.tetrahedra), (*Body).prepareTetrahedra)
	b.prepareTethers()
	for i := range b.rows {
		b.rows[i].Move = geom.Vec3{}
	}
}

// projectShape starts a substep, and solves the constraints within the body.
func (b *Body) projectShape(first bool) {
	b.shareRuns((*Body).advance)
	if b.inflated {
		b.inflate()
	} else if first {
		for _, c := range b.edgeColours {
			b.shareBatches(c.first, c.end, (*Body).dampEdges)
		}
	}
	for _, c := range b.colours {
		b.shareBatches(c.first, c.end, c.pass)
	}
	b.shareBatches(0, len(b.tethered), (*Body).projectTethers)
	if len(b.leashes) > 0 {
		b.table.kernels.ProjectTethers(b.leashes, &b.clock)
	}
}

func (b *Body) projectPlanes(first, end int) {
	for i := first; i < end; i++ {
		b.table.kernels.ProjectPlanes(b.patches[i].planes, &b.clock)
	}
}

// finish moves the particles, and the body's centre with them.
func (b *Body) finish() {
	b.shareRuns((*Body).stop)
	var move, velocity vec64.Vec
	var farthest float32
	for i := range b.summaries {
		s := &b.summaries[i]
		move, velocity, farthest = move.Add(total(&s.Move)), velocity.Add(total(&s.Velocity)), max(farthest, most(&s.Greatest))
	}
	// The origin's move is taken after rounding, so that the particles lose nothing by it.
	origin, settings := b.origin.Add(move.Round()), b.table.settings
	b.clock.Shift = origin.Sub(b.origin)
	b.shareRuns((*Body).move)
	b.origin, b.Mean, b.resting = origin, velocity.Round(), geom.Sqrt(farthest)*settings.Hz < settings.SleepSpeed
	b.measure()
}
