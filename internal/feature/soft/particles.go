package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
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
	substeps, substep   float32
	clock               kernel.SoftClock
	// inflated is set while it holds its air, and facings holds each particle's area along its normal.
	inflated bool
	facings  []geom.Vec3
	tears    []tear
	resting  bool
	// sums runs parallel to the patches.
	sums []sum

	pass func(b *Body, part int)
	span span
	task func(worker, part int)
}

// sum is a patch's share of the mean displacement and velocity, and its greatest displacement squared.
type sum struct {
	move, velocity geom.Vec3
	farthest       float32
}

// viscosity is the inner friction of rope and cloth, in m²/s. A balloon has none, since it would slow its roll.
const viscosity = 0.01

func (b *Body) prepare(substeps int) {
	m := b.Model
	b.substeps = float32(substeps)
	b.substep = b.table.settings.Step() / b.substeps
	hh := b.substep * b.substep
	mu, lambda := m.Lame()
	b.clock = kernel.SoftClock{PerSubstepSq: 1 / hh, Mu: mu * hh, Kappa: (lambda + mu) * hh, Tear: 1 + m.Tear, Viscosity: viscosity * b.table.settings.Step()}
	b.findFacings()
	b.share(len(b.patches), (*Body).loadPatch)
	b.pinAnchors()
	b.shareBatches(0, len(b.edges), (*Body).prepareEdges)
	b.tear()
	b.shareBatches(0, len(b.hinges), (*Body).prepareHinges)
	b.shareBatches(0, len(b.tetrahedra), (*Body).prepareTetrahedra)
	b.prepareTethers()
	for i := range b.rows {
		b.rows[i].Move = geom.Vec3{}
	}
}

// loadPatch fills the lanes, and for now the rows with positions.
func (b *Body) loadPatch(index int) {
	p, h := &b.patches[index], b.substep
	decay, perMass, uniform := geom.Exp(-b.damping*h), 1/b.mass, b.twist == geom.Vec3{} && !b.feelsAir()
	external := b.push.Scale(h * h)
	for i := p.first; i < p.end; i++ {
		particle, batch, lane := &b.Particles[i], &b.particles[i/kernel.Width], i%kernel.Width
		b.rows[i] = kernel.Particle{Move: particle.Position, InverseMass: perMass / b.Model.Shares[i]}
		if !uniform {
			external = b.push.Add(b.twist.Cross(particle.Position)).Add(b.drag(i)).Scale(h * h)
		}
		batch.Velocity.Set(lane, particle.Velocity.Scale(h))
		batch.Predicted.Set(lane, geom.Vec3{})
		batch.External.Set(lane, external)
		batch.Decay[lane] = decay
	}
}

// projectShape starts a substep, and solves the constraints within the body.
func (b *Body) projectShape(first bool) {
	b.shareBatches(0, len(b.particles), (*Body).advance)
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

func (b *Body) projectPlanes(index int) {
	if planes := b.patches[index].planes; len(planes) > 0 {
		b.table.kernels.ProjectPlanes(planes, &b.clock)
	}
}

// finish moves the particles, and the body's centre with them.
func (b *Body) finish() {
	b.share(len(b.patches), (*Body).storePatch)
	var move, velocity vec64.Vec
	var farthest float32
	for _, s := range b.sums {
		move, velocity, farthest = move.Add(vec64.From(s.move)), velocity.Add(vec64.From(s.velocity)), max(farthest, s.farthest)
	}
	// The origin's move is taken after rounding, so that the particles lose nothing by it.
	origin := b.origin.Add(move.Round())
	shift := origin.Sub(b.origin)
	for i := range b.Particles {
		b.Particles[i].Position = b.Particles[i].Position.Add(b.rows[i].Move.Sub(shift))
	}
	settings := b.table.settings
	b.origin, b.Mean, b.resting = origin, velocity.Round(), geom.Sqrt(farthest)*settings.Hz < settings.SleepSpeed
	b.measure()
}

func (b *Body) storePatch(index int) {
	p, settings, perSubstep := &b.patches[index], b.table.settings, 1/b.substep
	var s sum
	for i := p.first; i < p.end; i++ {
		batch, lane, row := &b.particles[i/kernel.Width], i%kernel.Width, &b.rows[i]
		v := batch.Velocity.At(lane).Add(row.Move.Sub(batch.Predicted.At(lane))).Scale(perSubstep)
		if !(v.LengthSq() <= settings.MaxSpeed*settings.MaxSpeed) {
			v, row.Move = capped(v, settings.MaxSpeed), capped(row.Move, settings.MaxSpeed*settings.Step())
		}
		b.Particles[i].Velocity = v
		s.move, s.velocity = s.move.AddScaled(row.Move, b.Model.Shares[i]), s.velocity.AddScaled(v, b.Model.Shares[i])
		if sq := row.Move.LengthSq(); sq > s.farthest {
			s.farthest = sq
		}
	}
	b.sums[index] = s
}

// capped stops what has overflowed.
func capped(v geom.Vec3, limit float32) geom.Vec3 {
	if !v.IsFinite() {
		return geom.Vec3{}
	}
	return sim.Capped(v, limit)
}
