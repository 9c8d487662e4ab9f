package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// These kernels take soft bodies through small substeps of one pass each (Macklin and others, 2019). They
// work on displacements since the step began: gravity adds less in a substep than a position's rounding.

// Particle is the row that a soft body's constraints read and write. While they are being prepared,
// Move holds the particle's position.
type Particle struct {
	Move        Vec3
	InverseMass Float
}

// SoftClock describes a soft body's substep.
type SoftClock struct {
	// Time is the share of the step that has passed at its end.
	Time Float
	// PerSubstepSq is 1/h², and Mu and Kappa are a solid's μ·h² and (λ + μ)·h².
	PerSubstepSq, Mu, Kappa Float
	// Tear is the stretch at which an edge tears, as a factor on its length.
	Tear Float
	// Viscosity is ν times the step, in m².
	Viscosity Float
}

// ParticleBatch carries eight particles through the substeps.
type ParticleBatch struct {
	Row Ref[Particle]
	// Velocity is δ, and Predicted the row's Move before the constraints touched it.
	Velocity, Predicted Vec3
	// External is added to δ in each substep, and Decay is the share of δ that outlasts one.
	External Vec3
	Decay    Float
}

// EdgeBatch keeps eight pairs of particles at their distances.
type EdgeBatch struct {
	A, B Ref[Particle]
	// Offset leads from A to B as the step begins.
	Offset        Vec3
	Length, Share Float
}

// EdgeTraits is what only the preparing of an EdgeBatch needs. Live is 1, or 0 for a torn or an idle lane.
type EdgeTraits struct {
	Compliance, Live Float
	Tearing          Mask
}

// HingeBatch keeps eight hinges at their angles.
type HingeBatch struct {
	A, B, C, D       Ref[Particle]
	Weights          [4]Float
	Bend             Vec3
	Rest, Share      Float
	Compliance, Live Float
}

// TetrahedronBatch holds eight elements of a solid.
type TetrahedronBatch struct {
	A, B, C, D Ref[Particle]
	// Edges lead from A to the others as the step begins.
	Edges [3]Vec3
	// Metric holds the products Gᵢ·Gⱼ of the shape functions' gradients.
	Metric [3]Vec3
	// PerVolume is 1/(6·Volume). Shear and Bulk are μ and λ + μ, times the volume and h².
	Volume, PerVolume, Shear, Bulk Float
}

// TetherBatch keeps eight particles within reach of points that they cannot move.
type TetherBatch struct {
	Row Ref[Particle]
	// Offset leads from the point to the particle as the step begins, and the point moves by Travel in it.
	Offset, Travel Vec3
	Length         Float
}

// PlaneBatch keeps eight particles in front of planes that they cannot move.
type PlaneBatch struct {
	Row Ref[Particle]
	// Gap is that as the step begins, and the surface moves by Travel in it.
	Normal, Travel Vec3
	Gap, Friction  Float
	// Grip is how far the particle has come over the surface, and Pushed how far the plane has moved it.
	Grip   Vec3
	Pushed Float
}

func softKernels() []Definition {
	kernel := func(name string, body func(*Kernel), doc string) Definition {
		return Definition{Name: name, Group: "soft", Body: body, Doc: doc}
	}
	return []Definition{
		kernel("AdvanceParticles", advanceParticles, "starts a soft body's substep."),
		kernel("PrepareEdges", prepareEdges, "starts the step of a soft body's edges."),
		kernel("ProjectEdges", projectEdges, "corrects their lengths."),
		kernel("DampEdges", dampEdges, "evens out the velocities of their ends."),
		kernel("PrepareHinges", prepareHinges, "starts the step of a soft body's hinges."),
		kernel("ProjectHinges", projectHinges, "corrects their angles."),
		kernel("PrepareTetrahedra", prepareTetrahedra, "starts the step of a solid's elements."),
		kernel("ProjectTetrahedra", projectTetrahedra, "applies their elastic forces."),
		kernel("ProjectTethers", projectTethers, "pulls back the particles that are out of reach."),
		kernel("ProjectPlanes", projectPlanes, "pushes particles out of planes, with friction."),
	}
}

// tiny keeps a quotient finite where its numerator is zero too.
func tiny() Float { return Const(1e-20) }

func (p *Particle) push(impulse Vec3) { p.Move = p.Move.AddScaled(impulse, p.InverseMass) }

// advanceParticles turns the last substep's corrections into velocity, and predicts the next.
//
//	δ ← decay·(δ + Δ − P) + external    Δ, P ← Δ + δ
func advanceParticles(k *Kernel) {
	b := Batch[ParticleBatch](k, "particles")
	row := b.Row.Gather()
	b.Velocity = b.External.AddScaled(b.Velocity.Add(row.Move.Sub(b.Predicted)), b.Decay).Flush(Const(1e-15))
	b.Predicted = row.Move.Add(b.Velocity)
	row.Move = b.Predicted
}

// share returns λ/C for the inverse mass w and the compliance α. One pass a substep gives way by w·h²/2
// of its own accord, so XPBD's 1/(w + α/h²) would be too soft by that much.
func share(w, compliance, live Float, t *SoftClock) Float {
	return live.Over(w.Max(compliance.Mul(t.PerSubstepSq).Add(w.Times(0.5))))
}

func prepareEdges(k *Kernel) {
	e, traits, t := Batch[EdgeBatch](k, "edges"), Batch[EdgeTraits](k, "traits"), Uniform[SoftClock](k, "clock")
	a, b := e.A.Gather(), e.B.Gather()
	e.Offset, e.Share = b.Move.Sub(a.Move), share(a.InverseMass.Add(b.InverseMass), traits.Compliance, traits.Live, t)
	traits.Tearing = e.Offset.Dot(e.Offset).Greater(e.Length.Mul(t.Tear).Square()).And(traits.Live.Positive())
}

// projectEdges: C = |d| − L, for d from A to B.
func projectEdges(k *Kernel) {
	e := Batch[EdgeBatch](k, "edges")
	a, b := e.A.Gather(), e.B.Gather()
	d := e.Offset.Add(b.Move.Sub(a.Move))
	length := d.Length()
	scale := length.Sub(e.Length).Mul(e.Share).Div(length.Max(Const(1e-9)))
	a.Move = a.Move.AddScaled(d, scale.Mul(a.InverseMass))
	b.Move = b.Move.Sub(d.Scale(scale.Mul(b.InverseMass)))
}

// dampEdges diffuses velocity, once a step, while the rows hold just one substep's. A ripple of wave number k
// decays at ν·k², so wrinkles settle and a swing goes on.
func dampEdges(k *Kernel) {
	e, traits, t := Batch[EdgeBatch](k, "edges"), Batch[EdgeTraits](k, "traits"), Uniform[SoftClock](k, "clock")
	a, b := e.A.Gather(), e.B.Gather()
	share := t.Viscosity.Times(2).Div(e.Length.Square().Max(tiny())).Min(Const(0.5))
	impulse := b.Move.Sub(a.Move).Scale(share.Mul(traits.Live).Over(a.InverseMass.Add(b.InverseMass)))
	a.push(impulse)
	b.push(impulse.Neg())
}

func (h *HingeBatch) gather() (ends [4]*Particle, sum Vec3) {
	ends = [4]*Particle{h.A.Gather(), h.B.Gather(), h.C.Gather(), h.D.Gather()}
	for i := 1; i < 4; i++ { // the weights add up to zero
		sum = sum.AddScaled(ends[i].Move.Sub(ends[0].Move), h.Weights[i])
	}
	return ends, sum
}

func prepareHinges(k *Kernel) {
	h, t := Batch[HingeBatch](k, "hinges"), Uniform[SoftClock](k, "clock")
	ends, bend := h.gather()
	var w Float
	for i, p := range ends {
		w = w.Add(h.Weights[i].Square().Mul(p.InverseMass))
	}
	h.Bend, h.Share = bend, share(w, h.Compliance, h.Live, t)
}

// projectHinges: C = |K| − rest, for K = Σ weight·x.
func projectHinges(k *Kernel) {
	h := Batch[HingeBatch](k, "hinges")
	ends, change := h.gather()
	bend := h.Bend.Add(change)
	impulse := bend.Scale(h.Rest.Div(bend.Length().Max(Const(1e-9))).Sub(Const(1)).Mul(h.Share))
	for i, p := range ends {
		p.push(impulse.Scale(h.Weights[i]))
	}
}

func (b *TetrahedronBatch) gather() (ends [4]*Particle, edges [3]Vec3) {
	ends = [4]*Particle{b.A.Gather(), b.B.Gather(), b.C.Gather(), b.D.Gather()}
	for i := range edges {
		edges[i] = ends[i+1].Move.Sub(ends[0].Move)
	}
	return ends, edges
}

// prepareTetrahedra softens an element whose forces would overshoot in one substep.
func prepareTetrahedra(k *Kernel) {
	b, t := Batch[TetrahedronBatch](k, "tetrahedra"), Uniform[SoftClock](k, "clock")
	ends, edges := b.gather()
	var w Float
	for i, row := range b.Metric {
		w = Sum(w, row.Array()[i].Mul(ends[i+1].InverseMass), Sum(row.X, row.Y, row.Z).Mul(ends[0].InverseMass))
	}
	b.Edges, b.Shear, b.Bulk = edges, t.Mu.Mul(b.Volume).Min(Const(0.3).Div(w.Max(tiny()))), t.Kappa.Mul(b.Volume)
}

// projectTetrahedra applies the forces of the stable neo-Hookean energy (Smith and others, 2018), which
// also right an element that is inside out. J is det F.
//
//	Ψ = μ/2·(|F|² − 3) − μ·(J − 1) + (λ + μ)/2·(J − 1)²
func projectTetrahedra(k *Kernel) {
	b := Batch[TetrahedronBatch](k, "tetrahedra")
	ends, e := b.gather()
	for i := range e {
		e[i] = e[i].Add(b.Edges[i])
	}
	var gradients [3]Vec3
	var first Vec3
	var w Float
	for i := range gradients {
		gradients[i] = e[(i+1)%3].Cross(e[(i+2)%3]).Scale(b.PerVolume)
		first, w = first.Add(gradients[i]), w.Add(gradients[i].Dot(gradients[i]).Mul(ends[i+1].InverseMass))
	}
	bulk := b.Bulk.Min(Const(0.6).Div(w.Add(first.Dot(first).Mul(ends[0].InverseMass)).Max(tiny())))
	shear := b.Shear.Min(bulk)
	pressure := shear.Sub(bulk.Mul(e[0].Dot(gradients[0]).Sub(Const(1))))
	var sum Vec3
	for i := range gradients {
		impulse := gradients[i].Scale(pressure).Sub(Basis(e).Out(b.Metric[i]).Scale(shear))
		ends[i+1].push(impulse)
		sum = sum.Sub(impulse)
	}
	ends[0].push(sum)
}

// projectTethers: C = |d| − L ≤ 0 (Kim and others, 2012).
func projectTethers(k *Kernel) {
	b, t := Batch[TetherBatch](k, "tethers"), Uniform[SoftClock](k, "clock")
	row := b.Row.Gather()
	d := b.Offset.Add(row.Move.Sub(b.Travel.Scale(t.Time)))
	length := d.Length()
	row.Move = row.Move.Sub(d.Scale(length.Sub(b.Length).Max(Const(0)).Div(length.Max(Const(1e-9)))))
}

// projectPlanes: C = gap + n·Δ ≥ 0. Friction takes back the substep's slip, up to μ times the push.
func projectPlanes(k *Kernel) {
	b, t := Batch[PlaneBatch](k, "planes"), Uniform[SoftClock](k, "clock")
	row := b.Row.Gather()
	moved := row.Move.Sub(b.Travel.Scale(t.Time))
	depth := b.Gap.Add(b.Normal.Dot(moved)).Neg().Max(Const(0))
	slip := moved.Sub(b.Grip)
	slip = slip.Sub(b.Normal.Scale(b.Normal.Dot(slip)))
	correction := b.Normal.Scale(depth).Sub(slip.Scale(b.Friction.Mul(depth).Div(slip.Length().Max(tiny())).Min(Const(1))))
	row.Move, b.Grip, b.Pushed = row.Move.Add(correction), moved.Add(correction), b.Pushed.Add(depth)
}
