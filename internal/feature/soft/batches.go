package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
)

// batches is a model's particles and constraints in lanes. They point at the rows of one body.
type batches struct {
	rows       []kernel.Particle
	particles  []kernel.ParticleBatch
	edges      []kernel.EdgeBatch
	traits     []kernel.EdgeTraits
	hinges     []kernel.HingeBatch
	tetrahedra []kernel.TetrahedronBatch
	// colours are in the order in which they are solved.
	colours, edgeColours []span
}

// eachLane visits the constraints with their batches and lanes. Each colour begins a batch.
func eachLane[T any](c *softshape.Coloured[T], visit func(item *T, batch, lane int)) {
	first, batch := 0, 0
	for _, end := range c.Ends {
		for i := range end - first {
			visit(&c.All[first+i], batch+i/kernel.Width, i%kernel.Width)
		}
		first, batch = end, batch+buffer.Blocks(end-first, kernel.Width)
	}
}

// addColours returns the number of their batches.
func (b *Body) addColours(ends []int, pass func(b *Body, first, end int)) (batches int) {
	first := 0
	for _, end := range ends {
		next := batches + buffer.Blocks(end-first, kernel.Width)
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
	n := len(b.Particles)
	b.particles = make([]kernel.ParticleBatch, buffer.Blocks(n, kernel.Width))
	b.rows, b.sums = make([]kernel.Particle, len(b.particles)*kernel.Width), make([]sum, buffer.Blocks(n, patchSize))
	for i := range b.rows {
		b.particles[i/kernel.Width].Row[i%kernel.Width] = &b.rows[i]
	}
	b.task = func(_, part int) { b.pass(b, part) }
	b.makeHinges()
	b.makeEdges()
	b.makeTetrahedra()
	b.markTorn()
}

func (b *Body) makeEdges() {
	edges := &b.Model.Edges
	b.edges = make([]kernel.EdgeBatch, b.addColours(edges.Ends, (*Body).projectEdges))
	b.traits, b.edgeColours = make([]kernel.EdgeTraits, len(b.edges)), b.colours[len(b.colours)-len(edges.Ends):]
	eachLane(edges, func(e *softshape.Edge, batch, lane int) {
		to := &b.edges[batch]
		to.A[lane], to.B[lane], to.Length[lane], b.traits[batch].Compliance[lane] = &b.rows[e.Ends[0]], &b.rows[e.Ends[1]], e.Length, e.Compliance
	})
	for i := range b.edges {
		fillIdle(&b.edges[i].A, &b.edges[i].B)
	}
}

func (b *Body) makeHinges() {
	hinges := &b.Model.Hinges
	b.hinges = make([]kernel.HingeBatch, b.addColours(hinges.Ends, (*Body).projectHinges))
	eachLane(hinges, func(h *softshape.Hinge, batch, lane int) {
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
	b.tetrahedra = make([]kernel.TetrahedronBatch, b.addColours(all.Ends, (*Body).projectTetrahedra))
	eachLane(all, func(t *softshape.Tetrahedron, batch, lane int) {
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

func (b *Body) advance(first, end int) { b.table.kernels.AdvanceParticles(b.particles[first:end]) }

func (b *Body) prepareEdges(first, end int) {
	b.table.kernels.PrepareEdges(b.edges[first:end], b.traits[first:end], &b.clock)
}

func (b *Body) dampEdges(first, end int) {
	b.table.kernels.DampEdges(b.edges[first:end], b.traits[first:end], &b.clock)
}

func (b *Body) projectEdges(first, end int) { b.table.kernels.ProjectEdges(b.edges[first:end]) }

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
