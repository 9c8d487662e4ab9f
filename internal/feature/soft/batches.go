package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// batches is a model's particles and constraints in lanes. They point at the rows of one body.
type batches struct {
	rows []kernel.Particle
	// links, particles, summaries and runs have an element for each run of particles.
	links     []kernel.ParticleLinks
	particles []kernel.ParticleRun
	summaries []kernel.RunSummary
	runs      []run

	edges      []kernel.EdgeBatch
	traits     []kernel.EdgeTraitsBatch
	hinges     []kernel.HingeBatch
	tetrahedra []kernel.TetrahedronBatch
	// colours are in the order in which they are solved.
	colours, edgeColours []span
}

// run is the bounds and the greatest speed of some particles.
type run struct {
	box   geom.AABB
	speed float32
}

// edgeWidth is the number of triads in a batch.
const edgeWidth = len(kernel.EdgeBatch{}.Of) * kernel.Width

// eachEdge visits the edges, with their places in the lanes.
func (b *Body) eachEdge(visit func(edge int, to *kernel.TriadsLanes, traits *kernel.EdgeTraitsLanes, side, lane int)) {
	eachLane(&b.Model.Triads, edgeWidth, func(t *softshape.Triad, batch, lane int) {
		for side, edge := range t.Edges {
			if edge >= 0 {
				visit(int(edge), &b.edges[batch].Of[lane/kernel.Width], &b.traits[batch].Of[lane/kernel.Width], side, lane%kernel.Width)
			}
		}
	})
}

// laneOf returns a particle's.
func (b *Body) laneOf(particle int) (*kernel.ParticlesLanes, int) {
	return &b.particles[particle/runSize].Of[particle%runSize/kernel.Width], particle % kernel.Width
}

// eachLane visits the constraints with their batches and lanes. Each colour begins a batch.
func eachLane[T any](c *softshape.Coloured[T], width int, visit func(item *T, batch, lane int)) {
	first, batch := 0, 0
	for _, end := range c.Ends {
		for i := range end - first {
			visit(&c.All[first+i], batch+i/width, i%width)
		}
		first, batch = end, batch+buffer.Blocks(end-first, width)
	}
}

// addColours returns the number of their batches.
func (b *Body) addColours(ends []int, width int, pass func(b *Body, first, end int)) (batches int) {
	first := 0
	for _, end := range ends {
		next := batches + buffer.Blocks(end-first, width)
		b.colours, first, batches = append(b.colours, span{batches, next, pass}), end, next
	}
	return batches
}

// fillIdle points the idle lanes of a batch at a row of its own, which has no inverse mass.
func fillIdle(refs ...*[kernel.Width]*kernel.Particle) {
	var spare *kernel.Particle
	for _, ref := range refs {
		for lane, row := range ref {
			if row == nil && spare == nil {
				spare = new(kernel.Particle)
			}
			if row == nil {
				ref[lane] = spare
			}
		}
	}
}

func (b *Body) makeBatches() {
	// The last run is filled up with particles that have no share of the mass, and that nothing moves.
	states := b.Particles[:cap(b.Particles)]
	n := len(states) / runSize
	b.links, b.particles, b.summaries, b.runs = make([]kernel.ParticleLinks, n), make([]kernel.ParticleRun, n), make([]kernel.RunSummary, n), make([]run, n)
	b.rows = make([]kernel.Particle, len(states))
	for i := range states {
		links, part := &b.links[i/runSize], i%runSize/kernel.Width
		batch, lane := b.laneOf(i)
		if batch.Row[lane], links.State[part][lane] = &b.rows[i], &states[i]; i < len(b.Particles) {
			links.Share[part][lane] = b.Model.Shares[i]
		}
	}
	b.shared.task = b.runPart
	b.makeHinges()
	b.makeEdges()
	b.makeTetrahedra()
	b.markTorn()
}

func (b *Body) makeEdges() {
	ends := b.Model.Triads.Ends
	b.edges = make([]kernel.EdgeBatch, b.addColours(ends, edgeWidth, (*Body).projectEdges))
	b.traits, b.edgeColours = make([]kernel.EdgeTraitsBatch, len(b.edges)), b.colours[len(b.colours)-len(ends):]
	eachLane(&b.Model.Triads, edgeWidth, func(t *softshape.Triad, batch, lane int) {
		for i, end := range t.Ends {
			if end >= 0 {
				b.edges[batch].Of[lane/kernel.Width].Ends[i][lane%kernel.Width] = &b.rows[end]
			}
		}
	})
	for i := range b.edges {
		for half := range b.edges[i].Of {
			to, ones := &b.edges[i].Of[half], kernel.Lanes{1, 1, 1, 1, 1, 1, 1, 1}
			to.Length = [3]kernel.Lanes{ones, ones, ones}
			fillIdle(&to.Ends[0], &to.Ends[1], &to.Ends[2])
		}
	}
	b.eachEdge(func(edge int, to *kernel.TriadsLanes, traits *kernel.EdgeTraitsLanes, side, lane int) {
		e := &b.Model.Edges[edge]
		to.Length[side][lane], traits.Compliance[side][lane] = e.Length, e.Compliance
	})
}

func (b *Body) makeHinges() {
	hinges := &b.Model.Hinges
	b.hinges = make([]kernel.HingeBatch, b.addColours(hinges.Ends, kernel.Width, (*Body).projectHinges))
	eachLane(hinges, kernel.Width, func(h *softshape.Hinge, batch, lane int) {
		to := &b.hinges[batch]
		for i, end := range h.Particles() {
			[...]*[kernel.Width]*kernel.Particle{&to.A, &to.B, &to.C, &to.D}[i][lane], to.Weights[i][lane] = &b.rows[end], h.Weights[i]
		}
		to.Rest[lane], to.Compliance[lane] = h.Rest, h.Compliance
	})
	for i := range b.hinges {
		fillIdle(&b.hinges[i].A, &b.hinges[i].B, &b.hinges[i].C, &b.hinges[i].D)
	}
}

func (b *Body) makeTetrahedra() {
	all := &b.Model.Tetrahedra
	b.tetrahedra = make([]kernel.TetrahedronBatch, b.addColours(all.Ends, kernel.Width, (*Body).projectTetrahedra))
	eachLane(all, kernel.Width, func(t *softshape.Tetrahedron, batch, lane int) {
		to, g := &b.tetrahedra[batch], &t.Gradients
		to.A[lane], to.B[lane], to.C[lane], to.D[lane] = &b.rows[t.Ends[0]], &b.rows[t.Ends[1]], &b.rows[t.Ends[2]], &b.rows[t.Ends[3]]
		for i := range g {
			to.Metric[i].Set(lane, geom.V(g[i].Dot(g[0]), g[i].Dot(g[1]), g[i].Dot(g[2])))
		}
		to.Volume[lane], to.PerVolume[lane] = t.Volume, 1/(6*t.Volume)
	})
	for i := range b.tetrahedra {
		fillIdle(&b.tetrahedra[i].A, &b.tetrahedra[i].B, &b.tetrahedra[i].C, &b.tetrahedra[i].D)
	}
}

func (b *Body) start(first, end int) {
	b.table.kernels.StartParticles(b.particles[first:end], b.links[first:end], &b.clock)
}

func (b *Body) advance(first, end int) { b.table.kernels.AdvanceParticles(b.particles[first:end]) }

func (b *Body) stop(first, end int) {
	b.table.kernels.FinishParticles(b.particles[first:end], b.links[first:end], b.summaries[first:end], &b.clock)
}

func (b *Body) move(first, end int) {
	b.table.kernels.MoveParticles(b.particles[first:end], b.links[first:end], &b.clock)
}

func (b *Body) prepareEdges(first, end int) {
	b.table.kernels.PrepareEdges(b.edges[first:end], b.traits[first:end], &b.clock)
}

func (b *Body) dampEdges(first, end int) {
	b.table.kernels.DampEdges(b.edges[first:end], b.traits[first:end], &b.clock)
}

func (b *Body) projectEdges(first, end int) {
	if m := b.Model; m.Stretch == 0 && m.Shear == 0 {
		b.table.kernels.ProjectTautEdges(b.edges[first:end])
	} else {
		b.table.kernels.ProjectEdges(b.edges[first:end])
	}
}

func (b *Body) prepareHinges(first, end int) {
	b.table.kernels.PrepareHinges(b.hinges[first:end], &b.clock)
}

func (b *Body) projectHinges(first, end int) { b.table.kernels.ProjectHinges(b.hinges[first:end]) }

func (b *Body) prepareTetrahedra(first, end int) {
	b.table.kernels.PrepareTetrahedra(b.tetrahedra[first:end], &b.clock)
}

func (b *Body) projectTetrahedra(first, end int) {
	b.table.kernels.ProjectTetrahedra(b.tetrahedra[first:end])
}

func (b *Body) projectTethers(first, end int) {
	b.table.kernels.ProjectTethers(b.tethered[first:end], &b.clock)
}
