package bvh

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Path is the volume that a box sweeps from t = 0 to Limit. A ray is a path of a box with no size.
// Its tests err only towards meeting a box, so that nothing on a boundary is missed.
type Path struct {
	Limit float64 // may be lowered during a walk

	low, high, inverse vec64.Vec
	still, short       bool
	box                geom.AABB // holds all of a short path
}

// Still returns the path of a box that does not move.
func Still(box geom.AABB) Path { return Path{still: true, short: true, box: box} }

// Swept returns the path of a box that is displaced by move.
func Swept(box geom.AABB, move vec64.Vec) Path {
	const shortSizes = 2 // a longer path fills too little of the box around it
	low, high := vec64.From(box.Min), vec64.From(box.Max)
	p := Moving(low, high, move, 1)
	if p.short = move.Largest() <= shortSizes*high.Sub(low).Largest(); p.short {
		rounding := float32(float64(low.Largest()+high.Largest()) * 1e-6)
		p.box = box.Union(box.Translate(move.Round())).Expand(rounding)
	}
	return p
}

// Moving returns the path of the box from low to high, displaced by t·move.
func Moving(low, high, move vec64.Vec, limit float64) Path {
	// The pad puts a path that runs along a side strictly inside it.
	pad := float64(1e-14*(low.Largest()+high.Largest())) + 1e-30
	invert := func(x float64) float64 {
		if x > -1e-100 && x < 1e-100 {
			return 1e100
		}
		return 1 / x
	}
	return Path{
		Limit: limit, low: low.Sub(vec64.Vec{X: pad, Y: pad, Z: pad}), high: high.Add(vec64.Vec{X: pad, Y: pad, Z: pad}),
		inverse: vec64.Vec{X: invert(move.X), Y: invert(move.Y), Z: invert(move.Z)},
	}
}

// Meets reports whether the path touches box.
func (p *Path) Meets(box *geom.AABB) bool {
	if p.still {
		return p.box.Min.X <= box.Max.X && box.Min.X <= p.box.Max.X && p.box.Min.Y <= box.Max.Y && box.Min.Y <= p.box.Max.Y &&
			p.box.Min.Z <= box.Max.Z && box.Min.Z <= p.box.Max.Z // Overlaps would copy both boxes
	}
	_, ok := p.enter(box)
	return ok
}

// enter returns when a moving path reaches box.
func (p *Path) enter(box *geom.AABB) (float64, bool) {
	a, b := vec64.From(box.Min).Sub(p.high).Mul(p.inverse), vec64.From(box.Max).Sub(p.low).Mul(p.inverse)
	first, last := overlap(0, p.Limit, a.X, b.X, p.inverse.X)
	first, last = overlap(first, last, a.Y, b.Y, p.inverse.Y)
	first, last = overlap(first, last, a.Z, b.Z, p.inverse.Z)
	return first, first <= last*(1+1e-12)
}

// overlap narrows the interval from first to last by one slab's.
func overlap(first, last, enter, exit, sign float64) (float64, float64) {
	if sign < 0 {
		enter, exit = exit, enter
	}
	if enter > first {
		first = enter
	}
	if exit < last {
		last = exit
	}
	return first, last
}

// Walk lists the leaves that a path meets, and perhaps some that it nearly meets, in a fixed order:
// for a long path, the nearer child of each branch first. The zero value starts at the root.
type Walk struct {
	started, wide bool
	size          int
	stack         [maxDepth + 1]int32
	box           packed // if wide
}

// Next returns the next leaf's run of items, which is empty at the end.
func (w *Walk) Next(t *Tree, p *Path) (from, to int) {
	if !w.started {
		w.started, w.size = true, 1
		if w.wide = p.short && t.wide.resolves(&p.box) && p.box.Overlaps(t.nodes[0].bounds); w.wide {
			t.wide.pack(&p.box, &w.box)
			w.stack[0] = t.wide.nodes[0].overlaps(&w.box)
		}
	}
	if w.wide {
		return w.nextWide(t.wide.nodes)
	}
	for w.size > 0 {
		w.size--
		for at := w.stack[w.size]; p.Meets(&t.nodes[at].bounds); {
			if !p.still {
				if at = w.descend(t.nodes, at, p); at < 0 {
					break
				}
			}
			n := &t.nodes[at]
			if n.count > 0 {
				return int(n.first), int(n.first + n.count)
			}
			w.push(n.first)
			at++
		}
	}
	return 0, 0
}

func (w *Walk) push(at int32) {
	w.stack[w.size] = at
	w.size++
}

// descend follows the nearer child down to a leaf, or returns −1 if the path meets neither child.
func (w *Walk) descend(nodes []node, at int32, p *Path) int32 {
	for nodes[at].count == 0 {
		left, right := at+1, nodes[at].first
		tLeft, meetsLeft := p.enter(&nodes[left].bounds)
		tRight, meetsRight := p.enter(&nodes[right].bounds)
		switch {
		case meetsLeft && meetsRight:
			if tRight < tLeft {
				left, right = right, left
			}
			w.push(right)
			at = left
		case meetsLeft:
			at = left
		case meetsRight:
			at = right
		default:
			return -1
		}
	}
	return at
}
