package engine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/tasks"
)

// RaycastBatch appends the nearest hit of each ray, found or not, in the order of the rays. The
// workers share them unless they are busy, so [Selector.Accept] may be called from several at once.
func (q *Queries) RaycastBatch(dst []QueryHit, rays []Ray, f Filter) ([]QueryHit, error) {
	if err := q.open(checkRays(rays)); err != nil {
		return dst, err
	}
	defer q.close()
	b := q.rays.borrow()
	defer q.rays.giveBack(b)
	first := len(dst)
	dst = slices.Grow(dst, len(rays))[:first+len(rays)]
	b.scene, b.rays, b.hits, b.filter = q.scene, rays, dst[first:], f.internal()
	q.rays.pool.For(buffer.Blocks(len(rays), rayBlock), b.task)
	return dst, nil
}

func checkRays(rays []Ray) error {
	for i, r := range rays {
		if err := r.check(); err != nil {
			return fmt.Errorf("ray %d: %w", i, err)
		}
	}
	return nil
}

// rayBlock rays take some tens of microseconds, which is worth a task.
const rayBlock = 64

// rayBatch is a call of RaycastBatch. It is kept, since making its task allocates.
type rayBatch struct {
	scene  *query.Scene
	rays   []Ray
	hits   []QueryHit
	filter query.Filter
	task   func(worker, block int)
}

func (b *rayBatch) cast(_, block int) {
	first, end := buffer.Block(len(b.rays), rayBlock, block)
	for i, r := range b.rays[first:end] {
		_ = r.check() // it has passed; this gives it a unit direction
		b.hits[first+i] = publicHit(b.scene.Nearest(query.Ray(r), b.filter))
	}
}

// rayBatches lends a batch to each goroutine that asks.
type rayBatches struct {
	pool *tasks.Pool
	mu   sync.Mutex
	idle []*rayBatch
}

func (l *rayBatches) borrow() (b *rayBatch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.idle) - 1; last >= 0 {
		b, l.idle = l.idle[last], l.idle[:last]
		return b
	}
	b = new(rayBatch)
	b.task = b.cast
	return b
}

func (l *rayBatches) giveBack(b *rayBatch) {
	*b = rayBatch{task: b.task}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idle = append(l.idle, b)
}
