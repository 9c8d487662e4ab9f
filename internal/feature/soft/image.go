package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// image is the soft bodies' part of a snapshot. Their lists lie end to end.
type image struct {
	states    []savedState
	particles []Particle
	holds     []Hold
	partners  []body.ID
	torn      softshape.Bits
}

type savedState struct {
	State
	holds, partners int
	changed         bool
}

// cut takes the first n from a list.
func cut[List ~[]T, T any](list *List, n int) List {
	first := (*list)[:n:n]
	*list = (*list)[n:]
	return first
}

// Capture copies the soft bodies.
func (t *Bodies) Capture(to *sim.Parts) {
	m := sim.PartOf[image](to)
	*m = image{m.states[:0], m.particles[:0], m.holds[:0], m.partners[:0], m.torn[:0]}
	for _, b := range t.All {
		m.states, m.particles = append(m.states, savedState{b.State, len(b.Holds), len(b.Partners), b.changed}), append(m.particles, b.Particles...)
		m.holds, m.partners, m.torn = append(m.holds, b.Holds...), append(m.partners, b.Partners...), append(m.torn, b.Torn...)
	}
}

// Restore copies them back. The bodies' poses have been.
func (t *Bodies) Restore(from *sim.Parts) {
	for _, b := range t.All {
		b.lead = nil
	}
	m := *sim.PartOf[image](from)
	t.due = t.due[:0]
	for _, saved := range m.states {
		b := t.At(saved.ID.Slot())
		if b == nil || b.Model != saved.Model {
			b = t.newBody(saved.ID, saved.Model)
		}
		b.State, b.changed, b.lead, t.due = saved.State, saved.changed, &b.cluster, append(t.due, b)
		copy(b.Particles, cut(&m.particles, len(b.Particles)))
		b.Partners = append(b.Partners[:0], cut(&m.partners, saved.partners)...)
		b.restore(cut(&m.holds, saved.holds), cut(&m.torn, len(b.Torn)))
	}
	for _, b := range t.All {
		if b.lead == nil && t.At(b.Slot()) == b {
			t.Set(b.Slot(), nil)
		}
	}
	buffer.Copy(&t.All, t.due)
}

// restore keeps the tethers if the holds differ only in their points.
func (b *Body) restore(holds []Hold, torn softshape.Bits) {
	alike := func(x, y Hold) bool { return x.Vertex == y.Vertex && x.Body == y.Body }
	if len(b.Holds) > len(holds) || !slices.EqualFunc(b.Holds, holds[:len(b.Holds)], alike) {
		for len(b.Holds) > 0 {
			b.release(b.Holds[len(b.Holds)-1].Vertex)
		}
	}
	for _, h := range holds {
		b.hold(h)
	}
	for _, id := range b.Partners {
		b.table.name(id)
	}
	if !slices.Equal(b.Torn, torn) {
		copy(b.Torn, torn)
		b.markTorn()
	}
	b.measure()
}
