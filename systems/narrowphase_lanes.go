package systems

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// plainKind names the kernel that can collide a pair.
type plainKind uint8

const (
	boxAndBox plainKind = iota
	boxAndBall
	bothRound
	plainKinds
)

// plainKind returns the pair's kernel, or plainKinds if it has none. A body that is not dynamic may
// lie flush with others, and only package manifold knows about seams.
func (c *stalePair) plainKind() plainKind {
	isRound := func(k solid.Kind) bool { return k == solid.Sphere || k == solid.Capsule }
	switch a, b := c.shapeA.Plain(), c.shapeB.Plain(); {
	case !c.dynamicA:
	case a == solid.Box && b == solid.Box:
		return boxAndBox
	case a == solid.Box && b == solid.Sphere:
		return boxAndBall
	case isRound(a) && isRound(b):
		return bothRound
	}
	return plainKinds
}

// laneMemory holds the batches of one kind of plain pair, and rows for idle lanes to write to.
type laneMemory struct {
	contacts        [runBatches]kernel.CollideBatch
	stores          [runBatches]kernel.StoreBatch
	spareCachedPose kernel.CachedPose
	spareManifold   kernel.Manifold
}

// collidePlain rebuilds the queued pairs of one kind, and passes on those that its kernel is not sure of.
func (s *narrowPhase) collidePlain(w *collider, kind plainKind) {
	queue := w.plain[kind].drain()
	if len(queue) == 0 {
		return
	}
	collide := [...]func([]kernel.CollideBatch, *kernel.Tolerances){
		boxAndBox: s.kernels.CollideBoxes, boxAndBall: s.kernels.CollideBoxBall, bothRound: s.kernels.CollideRound,
	}[kind]
	contacts, stores := w.lanes.contacts[:buffer.Blocks(len(queue), kernel.Width)], w.lanes.stores[:]
	for i := range contacts {
		found, store := &contacts[i], &stores[i]
		for lane := range kernel.Width {
			c := &w.stale[queue[min(i*kernel.Width+lane, len(queue)-1)]]
			found.CachedPose[lane], found.ExtentA[lane], found.ExtentB[lane] = c.cached, c.shapeA.Extent(), c.shapeB.Extent()
			store.Manifold[lane], store.PoseA[lane] = &w.lanes.spareManifold, c.a
			store.Inherit[lane] = float32(min(c.entry.Count, 1)) * c.shapeB.InnerRadius()
			s.prefetch(c.entry)
		}
		// One batch at a time, so that the rows arrive while the kernel computes.
		collide(contacts[i:i+1], &s.limits)
	}

	for i, at := range queue {
		c, found, lane := &w.stale[at], &contacts[i/kernel.Width], uint(i)%kernel.Width
		switch {
		case found.Sure>>lane&1 == 0:
			w.general.push(int(at))
		case found.Count[lane] == 0:
			s.setApart(c, found.Gap[lane])
		default:
			m, own := s.rowOf(w, c.entry, len(queue)-i)
			count := int32(found.Count[lane])
			stores[i/kernel.Width].Manifold[lane] = m
			c.cached.Budget = c.budget(c.shapeB.InnerRadius(), count == 4, found.Flat>>lane&1 != 0)
			label(m, count, 0, 0, s.pairs.All[c.entry.Pair].Touching)
			s.combineMaterials(m, c, uint32(c.colliderA.Material), found.Radius[lane])
			if setFound(c.entry, 1); own {
				s.setClass(c.entry, 0, m)
			}
		}
	}
	s.kernels.StoreContacts(contacts, stores)
}
