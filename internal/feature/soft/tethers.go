package soft

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// A pass carries a tension only a few edges far. So each particle is also kept within its distance through
// the body from the nearest pin, by a tether (Kim and others, 2012). A tether pulls on nothing, so a
// dynamic body has stays instead: they join its anchors to the next ones, and pull on both.

// tethers follows from a body's holds.
type tethers struct {
	// listed and strung are set while holders, and the rest, are current.
	listed, strung bool
	holders        []body.ID
	// nearest holds each particle's nearest that is held fast, or −1, and lengths the distance.
	nearest []int32
	lengths []float32
	// stays join particles, and taut is those of this step, between anchors.
	stays, taut []stay
	tethered    []kernel.TetherBatch

	// ways holds the ways from each particle, which begin at firstWay.
	ways     []way
	firstWay []int32
	frontier buffer.Heap[way]
}

type stay struct {
	from, to       int32
	length, excess float32
}

type way struct {
	to     int32
	length float32
}

// eachWay visits the edges, and the short cuts across them.
func eachWay(m *softshape.Model, visit func(a, b int32, length float32)) {
	for i := range m.Edges {
		e := &m.Edges[i]
		if visit(e.Ends[0], e.Ends[1], e.Length); e.Across > 0 {
			visit(e.Tips[0], e.Tips[1], e.Across)
		}
	}
}

func (b *Body) mapWays() {
	n := len(b.Particles)
	b.firstWay, b.nearest, b.lengths = make([]int32, n+1), make([]int32, n), make([]float32, n)
	eachWay(b.Model, func(from, to int32, _ float32) { b.firstWay[from]++; b.firstWay[to]++ })
	for i := range n {
		b.firstWay[i+1] += b.firstWay[i]
	}
	b.frontier.Before = func(x, y way) bool { return x.length < y.length }
	b.ways = make([]way, b.firstWay[n])
	eachWay(b.Model, func(from, to int32, length float32) {
		b.firstWay[from]--
		b.firstWay[to]--
		b.ways[b.firstWay[from]], b.ways[b.firstWay[to]] = way{to, length}, way{from, length}
	})
}

// stringTethers finds the nearest holds by Dijkstra's method, and a stay wherever two of their regions meet.
func (b *Body) stringTethers() {
	if b.strung = true; b.ways == nil {
		b.mapWays()
	}
	for p, place := range b.holdOf {
		if b.nearest[p], b.lengths[p] = -1, far; place > 0 && b.Holds[place-1].Slack == 0 {
			b.nearest[p], b.lengths[p] = int32(p), 0
			b.frontier.Push(way{to: int32(p)})
		}
	}
	for b.frontier.Len() > 0 {
		at := b.frontier.Pop()
		for _, w := range b.ways[b.firstWay[at.to]:b.firstWay[at.to+1]] {
			if w.length += at.length; w.length < b.lengths[w.to] {
				b.nearest[w.to], b.lengths[w.to] = b.nearest[at.to], w.length
				b.frontier.Push(w)
			}
		}
	}
	b.stays = b.stays[:0]
	eachWay(b.Model, func(x, y int32, length float32) {
		if from, to := b.nearest[x], b.nearest[y]; from != to && b.Holds[b.holdOf[from]-1].Body != b.Holds[b.holdOf[to]-1].Body {
			b.stays = append(b.stays, stay{from: min(from, to), to: max(from, to), length: b.lengths[x] + length + b.lengths[y]})
		}
	})
	slices.SortFunc(b.stays, func(x, y stay) int {
		return cmp.Or(cmp.Compare(x.from, y.from), cmp.Compare(x.to, y.to), cmp.Compare(x.length, y.length))
	})
	b.stays = slices.CompactFunc(b.stays, func(x, y stay) bool { return x.from == y.from && x.to == y.to })
}

func (b *Body) prepareTethers() {
	if b.tethered, b.taut = b.tethered[:0], b.taut[:0]; !b.Model.IsTaut() || len(b.Holds) == 0 {
		return
	}
	if !b.strung {
		b.stringTethers()
	}
	count := 0
	for p, pin := range b.nearest {
		if pin >= 0 && int(pin) != p && b.anchors[b.holdOf[pin]-1].partner == nil {
			b.addTether(&b.tethered, count, int32(p), &b.anchors[b.holdOf[pin]-1], b.lengths[p], &b.spares[1])
			count++
		}
	}
	for _, s := range b.stays {
		s.from, s.to = b.holdOf[s.from]-1, b.holdOf[s.to]-1
		if from, to := &b.anchors[s.from], &b.anchors[s.to]; from.partner != to.partner {
			// One that is too long shortens at a walk.
			over := max(to.start.Sub(from.start).Length()-s.length, 0)
			s.excess = min(over, recovery*b.table.settings.Step())
			s.length += over - s.excess
			b.taut = append(b.taut, s)
		}
	}
}
