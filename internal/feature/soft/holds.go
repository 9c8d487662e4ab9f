package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Hold keeps a vertex within Slack of a point, which is in a body's axes, or with no body in the world's.
type Hold struct {
	Body   body.ID
	Vertex int32
	Point  geom.Vec3
	Slack  float32
}

func (h *Hold) shift(to geom.Vec3) {
	if h.Body == 0 {
		h.Point = h.Point.Sub(to)
	}
}

// particleOf returns −1 for a vertex that the body does not have.
func (b *Body) particleOf(vertex int32) int32 {
	if vertex < 0 || int(vertex) >= len(b.Model.ParticleOf) {
		return -1
	}
	return b.Model.ParticleOf[vertex]
}

// mayHold reports whether a hold names one of the body's vertices, and the world or a rigid body.
func (b *Body) mayHold(h *Hold) bool {
	slot, found := b.table.bodies.Find(h.Body)
	return b.particleOf(h.Vertex) >= 0 && (h.Body == 0 || found && !b.table.bodies.IsSoft(slot))
}

// hold replaces the one that a vertex has, and reports whether that is a change.
func (b *Body) hold(h Hold) bool {
	place := &b.holdOf[b.particleOf(h.Vertex)]
	if b.table.name(h.Body); *place == 0 {
		b.Holds = append(b.Holds, h)
		*place = int32(len(b.Holds))
		b.rehold(&h)
		return true
	}
	old := &b.Holds[*place-1]
	if old.Body != h.Body || (old.Slack == 0) != (h.Slack == 0) {
		b.rehold(old)
		b.rehold(&h)
	}
	changed := *old != h
	*old = h
	return changed
}

// pin holds a vertex where it is.
func (b *Body) pin(vertex int32, to body.ID) Hold {
	bodies := b.table.bodies
	h := Hold{Body: to, Vertex: vertex, Point: bodies.Pose(b.Slot()).Position.Add(b.Particles[b.particleOf(vertex)].Position)}
	if to != 0 {
		h.Point = bodies.Transform(to.Slot()).Unapply(h.Point)
	}
	return h
}

// release reports whether the vertex was held.
func (b *Body) release(vertex int32) bool {
	particle := b.particleOf(vertex)
	if particle < 0 || b.holdOf[particle] == 0 {
		return false
	}
	place, last := b.holdOf[particle], b.Holds[len(b.Holds)-1]
	b.rehold(&b.Holds[place-1])
	b.Holds[place-1], b.holdOf[b.particleOf(last.Vertex)] = last, place
	b.Holds, b.holdOf[particle] = b.Holds[:len(b.Holds)-1], 0
	return true
}

func (b *Body) releaseFrom(id body.ID) {
	for i := len(b.Holds) - 1; i >= 0; i-- {
		if b.Holds[i].Body == id {
			b.release(b.Holds[i].Vertex)
		}
	}
}

// rehold notes that a hold comes or goes.
func (b *Body) rehold(h *Hold) { b.listed, b.strung = false, b.strung && h.Slack > 0 }

// listHolders returns the bodies that hold it, in the order of their first holds.
func (b *Body) listHolders() []body.ID {
	if !b.listed {
		b.listed, b.holders = true, b.holders[:0]
		for i := range b.Holds {
			if id := b.Holds[i].Body; id != 0 && !slices.Contains(b.holders, id) {
				b.holders = append(b.holders, id)
			}
		}
	}
	return b.holders
}

// isPinned reports whether a particle is held fast by something that it cannot move.
func (b *Body) isPinned(particle int32) bool {
	if b.holdOf[particle] == 0 {
		return false
	}
	h := &b.Holds[b.holdOf[particle]-1]
	return h.Slack == 0 && !b.table.yields(h.Body)
}

// yields reports whether an ID names a dynamic body. A character that visits the solver is none.
func (t *Bodies) yields(id body.ID) bool {
	return id != 0 && t.bodies.Slots[id.Slot()].Kind.Dynamic() && !t.bodies.IsWalking(id.Slot())
}
