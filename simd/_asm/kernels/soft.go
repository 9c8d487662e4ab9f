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
	// Substep is h, and Decay the share of a velocity that outlasts it. Push and Twist are the body's
	// acceleration and its angular one, times h².
	Substep, Decay, PerMass Float
	Push, Twist             Vec3
	// MaxSpeed and MaxMove bound a velocity and a step's displacement. Shift is that of the body's centre.
	MaxSpeed, MaxMove Float
	Shift             Vec3
}

// Triads are eight times three particles and the edges between them, which then share their loads and
// stores. Edge i runs from end i to the next.
type Triads struct {
	Ends [3]Ref[Particle]
	// Offsets lead from the first end to the others as the step begins.
	Offsets       [2]Vec3
	Length, Share [3]Float
}

// EdgeBatch has 16 that share no particle. Eight alone would leave the processor waiting for their results.
type EdgeBatch struct{ Of [2]Triads }

// EdgeTraits is what the substeps do not need of Triads. Live is 1, or 0 for an edge that is torn or not there.
type EdgeTraits struct {
	Compliance, Live [3]Float
	Tearing          [3]Mask
}

// EdgeTraitsBatch runs parallel to an EdgeBatch.
type EdgeTraitsBatch struct{ Of [2]EdgeTraits }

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

func softKernels() []Definition {
	kernel := func(name string, body func(*Kernel), doc string) Definition {
		return Definition{Name: name, Group: "soft", Body: body, Doc: doc}
	}
	return []Definition{
		kernel("StartParticles", startParticles, "starts the step of a soft body's particles."),
		kernel("AdvanceParticles", advanceParticles, "starts a substep."),
		kernel("FinishParticles", finishParticles, "stores their velocities, and sums up their motion."),
		kernel("MoveParticles", moveParticles, "stores their positions."),
		kernel("BoundParticles", boundParticles, "finds their bounds and their greatest speed."),
		kernel("BeginProbes", beginProbes, "readies particles for a search of the shapes around them."),
		kernel("ProbeBox", probeBox, "offers them the planes of a box, a sphere or a capsule."),
		kernel("ProbeTriangle", probeTriangle, "offers them the planes of a triangle."),
		kernel("ForgivePlanes", forgivePlanes, "has planes undo an overlap slowly."),
		kernel("PrepareEdges", prepareEdges, "starts the step of a soft body's edges."),
		kernel("ProjectEdges", projectEdges, "corrects their lengths."),
		kernel("ProjectTautEdges", projectTautEdges, "does so where they hardly stretch."),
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

// share returns λ/C for the inverse mass w and the compliance α. One pass a substep gives way by w·h²/2
// of its own accord, so XPBD's 1/(w + α/h²) would be too soft by that much.
func share(w, compliance, live Float, t *SoftClock) Float {
	return live.Over(w.Max(compliance.Mul(t.PerSubstepSq).Add(w.Times(0.5))))
}

// eachEdge takes the two halves of a batch in turn.
func (b *EdgeBatch) eachEdge(visit func(half, edge int, from, to *Particle)) {
	for edge := range 3 {
		for half := range b.Of {
			visit(half, edge, b.Of[half].Ends[edge].Gather(), b.Of[half].Ends[(edge+1)%3].Gather())
		}
	}
}

func prepareEdges(k *Kernel) {
	k.PrefetchBatches()
	edges, all, t := Batch[EdgeBatch](k, "edges"), Batch[EdgeTraitsBatch](k, "traits"), Uniform[SoftClock](k, "clock")
	edges.eachEdge(func(half, i int, a, b *Particle) {
		e, traits, d := &edges.Of[half], &all.Of[half], b.Move.Sub(a.Move)
		if i == 0 {
			e.Offsets = [2]Vec3{d, e.Ends[2].Gather().Move.Sub(a.Move)}
		}
		e.Share[i] = share(a.InverseMass.Add(b.InverseMass), traits.Compliance[i], traits.Live[i], t)
		traits.Tearing[i] = d.Dot(d).Greater(e.Length[i].Mul(t.Tear).Square()).And(traits.Live[i].Positive())
	})
}

// projectEdges: C = |d| − L, for d along the edge.
func projectEdges(k *Kernel) {
	pullEdges(k, func(lengthSq, rest, share Float) Float {
		length := lengthSq.Sqrt()
		return length.Sub(rest).Mul(share).Div(length.Max(Const(1e-9)))
	})
}

// projectTautEdges takes (d² − L²)/(d² + L²) for C/|d|, which is right to first order (Jakobsen, 2001).
func projectTautEdges(k *Kernel) {
	pullEdges(k, func(lengthSq, rest, share Float) Float {
		return lengthSq.Sub(rest.Square()).Mul(share).Div(lengthSq.Add(rest.Square()))
	})
}

func pullEdges(k *Kernel, perLength func(lengthSq, rest, share Float) Float) {
	k.PrefetchBatches()
	edges := Batch[EdgeBatch](k, "edges")
	edges.eachEdge(func(half, i int, a, b *Particle) {
		e := &edges.Of[half]
		d := [...]Vec3{e.Offsets[0], e.Offsets[1].Sub(e.Offsets[0]), e.Offsets[1].Neg()}[i].Add(b.Move.Sub(a.Move))
		scale := perLength(d.Dot(d), e.Length[i], e.Share[i])
		a.Move = a.Move.AddScaled(d, scale.Mul(a.InverseMass))
		b.Move = b.Move.Sub(d.Scale(scale.Mul(b.InverseMass)))
	})
}

// dampEdges diffuses velocity, once a step, while the rows hold just one substep's. A ripple of wave number k
// decays at ν·k², so wrinkles settle and a swing goes on.
func dampEdges(k *Kernel) {
	k.PrefetchBatches()
	edges, traits, t := Batch[EdgeBatch](k, "edges"), Batch[EdgeTraitsBatch](k, "traits"), Uniform[SoftClock](k, "clock")
	edges.eachEdge(func(half, i int, a, b *Particle) {
		square := edges.Of[half].Length[i].Square()
		share := t.Viscosity.Times(2).Min(square.Times(0.5)).Mul(traits.Of[half].Live[i])
		impulse := b.Move.Sub(a.Move).Scale(share.Div(square.Mul(a.InverseMass.Add(b.InverseMass)).Max(tiny())))
		a.push(impulse)
		b.push(impulse.Neg())
	})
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
	k.PrefetchBatches()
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
	k.PrefetchBatches()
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
	k.PrefetchBatches()
	b, t := Batch[TetherBatch](k, "tethers"), Uniform[SoftClock](k, "clock")
	row := b.Row.Gather()
	d := b.Offset.Add(row.Move.Sub(b.Travel.Scale(t.Time)))
	length := d.Length()
	row.Move = row.Move.Sub(d.Scale(length.Sub(b.Length).Max(Const(0)).Div(length.Max(Const(1e-9)))))
}
