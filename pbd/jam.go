package pbd

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
)

// Two bodies are jammed if deep contacts between them face each other. Refined, those bear huge loads
// that cancel. If one then lost its warm start, as when its points move, the other would throw the
// bodies apart. So a jam starts each step unloaded.

// deepContact is one that overlaps by more than the slop. Its ends are in rising order.
type deepContact struct {
	edge
	separation float32
	normal     geom.Vec3
}

// unloadJams clears the multipliers of the group's jams.
func (r *run) unloadJams() {
	r.findDeep()
	slices.SortFunc(r.deep, func(x, y deepContact) int {
		return cmp.Or(cmp.Compare(x.a, y.a), cmp.Compare(x.b, y.b), cmp.Compare(x.separation, y.separation), cmp.Compare(x.index, y.index))
	})
	const opposed = -0.9 // the cosine of 154°
	for rest := r.deep; len(rest) > 0; {
		deepest, end, jammed := &rest[0], 1, false
		for ; end < len(rest) && rest[end].a == deepest.a && rest[end].b == deepest.b; end++ {
			jammed = jammed || rest[end].normal.Dot(deepest.normal) < opposed
		}
		for i := 0; jammed && i < end; i++ {
			r.graph.Manifolds[rest[i].row].Unload()
		}
		rest = rest[end:]
	}
}

func (r *run) findDeep() {
	r.deep = r.deep[:0]
	for i := range r.group.spans {
		s := &r.group.spans[i]
		if s.class.IsJoint() {
			continue
		}
		batches := r.contactsOf(s)
		for j, e := range r.edgesOf(s) {
			if separation := r.graph.Manifolds[e.row].Report.Separation; separation < -r.tuning.Slop {
				c := deepContact{e, separation, batches[j/lanes].Normal.At(j % lanes)}
				if c.a > c.b {
					c.a, c.b, c.normal = c.b, c.a, c.normal.Neg()
				}
				r.deep = append(r.deep, c)
			}
		}
	}
}
