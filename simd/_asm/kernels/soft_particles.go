package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// These kernels take a run of 32 particles at a time, so that what they sum up has few lanes left to add.

// ParticleState is what outlasts a step.
type ParticleState struct {
	Position Vec3
	_        Float
	Velocity Vec3
	_        Float
}

// ParticleLinks points at the states of a run. An idle lane has no Share of the mass.
type ParticleLinks struct {
	State [4]Ref[ParticleState]
	Share [4]Float
}

// Particles carries eight through the substeps.
type Particles struct {
	Row Ref[Particle]
	// Velocity is δ, and Predicted the row's Move before the constraints touched it.
	Velocity, Predicted Vec3
	// External is added to δ in each substep, and Decay is the share of δ that outlasts one.
	External Vec3
	Decay    Float
}

// ParticleRun carries a run.
type ParticleRun struct{ Of [4]Particles }

// RunSummary sums up a run, lane by lane.
type RunSummary struct {
	// Move and Velocity are weighted by the shares of the mass.
	Move, Velocity, Min, Max Vec3
	// Greatest is a squared length.
	Greatest Float
}

// startParticles leaves the positions in the rows, for the constraints to prepare.
func startParticles(k *Kernel) {
	k.PrefetchBatches()
	run, links, t := Batch[ParticleRun](k, "run"), Batch[ParticleLinks](k, "links"), Uniform[SoftClock](k, "clock")
	for i := range run.Of {
		b, state := &run.Of[i], links.State[i].Gather()
		*b.Row.Gather() = Particle{state.Position, t.PerMass.Over(links.Share[i])}
		b.Velocity, b.Predicted, b.Decay = state.Velocity.Scale(t.Substep), Vec3{}, t.Decay
		b.External = links.Share[i].Positive().SelectVec(t.Push.Add(t.Twist.Cross(state.Position)), Vec3{})
	}
}

// velocity returns δ with the last substep's corrections.
func (b *Particles) velocity() Vec3 { return b.Velocity.Add(b.Row.Gather().Move.Sub(b.Predicted)) }

// advanceParticles predicts a substep.
//
//	δ ← decay·(δ + Δ − P) + external    Δ, P ← Δ + δ
func advanceParticles(k *Kernel) {
	k.PrefetchBatches()
	run := Batch[ParticleRun](k, "run")
	for i := range run.Of {
		b := &run.Of[i]
		b.Velocity = b.External.AddScaled(b.velocity(), b.Decay)
		b.Predicted = b.Row.Gather().Move.Add(b.Velocity)
		b.Row.Gather().Move = b.Predicted
	}
}

// tamed caps a vector, stops one that has overflowed, and spares later sums a denormal.
func tamed(v Vec3, limit Float) Vec3 {
	return v.Dot(v).Less(Const(1e30)).SelectVec(v.Flush(Const(1e-12)).Limit(limit), Vec3{})
}

func finishParticles(k *Kernel) {
	k.PrefetchBatches()
	run, links, sum := Batch[ParticleRun](k, "run"), Batch[ParticleLinks](k, "links"), Batch[RunSummary](k, "summaries")
	t := Uniform[SoftClock](k, "clock")
	sum.Move, sum.Velocity, sum.Greatest = Vec3{}, Vec3{}, Float{}
	for i := range run.Of {
		b := &run.Of[i]
		velocity, move := tamed(b.velocity().Scale(t.Substep.Inverse()), t.MaxSpeed), tamed(b.Row.Gather().Move, t.MaxMove)
		links.State[i].Gather().Velocity, b.Predicted = velocity, move
		sum.Move, sum.Velocity = sum.Move.AddScaled(move, links.Share[i]), sum.Velocity.AddScaled(velocity, links.Share[i])
		sum.Greatest = sum.Greatest.Max(move.Dot(move))
	}
}

// moveParticles takes the displacements that finishParticles has left in Predicted.
func moveParticles(k *Kernel) {
	run, links, t := Batch[ParticleRun](k, "run"), Batch[ParticleLinks](k, "links"), Uniform[SoftClock](k, "clock")
	for i := range run.Of {
		state := links.State[i].Gather()
		state.Position = links.Share[i].Positive().SelectVec(state.Position.Add(run.Of[i].Predicted.Sub(t.Shift)), Vec3{})
	}
}

func boundParticles(k *Kernel) {
	links, sum := Batch[ParticleLinks](k, "links"), Batch[RunSummary](k, "summaries")
	sum.Min, sum.Max, sum.Greatest = Splat(far()), Splat(far().Neg()), Float{}
	for i := range links.State {
		state, live := links.State[i].Gather(), links.Share[i].Positive()
		sum.Min = live.SelectVec(sum.Min.Zip(state.Position, Float.Min), sum.Min)
		sum.Max = live.SelectVec(sum.Max.Zip(state.Position, Float.Max), sum.Max)
		sum.Greatest = sum.Greatest.Max(state.Velocity.Dot(state.Velocity))
	}
}
