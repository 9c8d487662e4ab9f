package manifold

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
)

// Lists holds what lies under a child's fat bounds.
type Lists struct {
	// Pairs is in rising order of its leaves.
	Pairs []ChildPair
	// Planes holds the plane that last separated each triangle from the child, about Fat's centre.
	Planes []kernel.Planes
	// Nearby holds those triangles. They follow from Fat, and are found again if it is emptied.
	Nearby []kernel.Triangle
	// suspects has a bit for each of the first triangles that the last call read. It is only a hint.
	suspects uint64
}

// Prefetch asks for the memory that the child's next call is likely to read.
func (l *Lists) Prefetch() {
	const most = 1024 // bytes
	prefetch.Slice(l.Pairs, most)
	prefetch.Slice(l.Planes, most)
	for rest := l.suspects; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); i < len(l.Nearby) {
			prefetch.Row(&l.Nearby[i].Corners)
		}
	}
}

// Pools lends children their lists. Its zero value is ready, and workers may share it.
type Pools struct {
	pairs     buffer.Pool[ChildPair]
	planes    buffer.Pool[kernel.Planes]
	triangles buffer.Pool[kernel.Triangle]
}

// Set gives a child's lists a copy of all that cannot be found again.
func (p *Pools) Set(l *Lists, pairs []ChildPair, planes []kernel.Planes) {
	l.Pairs, l.Planes, l.Nearby = p.pairs.Set(l.Pairs, pairs), p.planes.Set(l.Planes, planes), l.Nearby[:0]
}

// Release takes back a child's lists.
func (p *Pools) Release(l *Lists) {
	l.Pairs, l.Planes, l.Nearby = p.pairs.Resize(l.Pairs, 0), p.planes.Resize(l.Planes, 0), p.triangles.Resize(l.Nearby, 0)
}
