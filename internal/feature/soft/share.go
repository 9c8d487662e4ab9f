package soft

import "github.com/archipelago-physics/archipelago/internal/base/buffer"

const (
	// sharedSize is the number of particles from which a body's passes are worth dividing.
	sharedSize = 2048
	// A worker claims partBatches of constraints at once, or partRuns of particles.
	partBatches, partRuns = 32, 32
)

// span is a pass over the batches from first to end.
type span struct {
	first, end int
	pass       func(b *Body, first, end int)
}

// sharing is the pass that the workers are on, in parts of a size.
type sharing struct {
	span
	size int
	task func(worker, part int)
}

// share runs a pass, on all the workers if the body is large and they are free.
func (b *Body) share(s span, size int) {
	switch pool := b.table.pool; {
	case s.first == s.end:
	case len(b.Particles) < sharedSize || pool.Workers() == 1:
		s.pass(b, s.first, s.end)
	default:
		b.shared.span, b.shared.size = s, size
		pool.ForLabelled(b.table.graph.Labels, buffer.Blocks(s.end-s.first, size), b.shared.task)
	}
}

func (b *Body) runPart(_, part int) {
	s := &b.shared
	first := s.first + part*s.size
	s.pass(b, first, min(first+s.size, s.end))
}

func (b *Body) shareBatches(first, end int, pass func(b *Body, first, end int)) {
	b.share(span{first, end, pass}, partBatches)
}

func (b *Body) shareRuns(pass func(b *Body, first, end int)) {
	b.share(span{0, len(b.runs), pass}, partRuns)
}

func (b *Body) sharePatches(pass func(b *Body, first, end int)) {
	b.share(span{0, len(b.patches), pass}, partRuns*runSize/patchSize)
}
