package soft

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The commands. They do nothing to a rigid body, or for a vertex or a holder that is not there. Pin and
// Release use only what they need of a Hold.
var (
	SetHold = holdOp(func(b *Body, h *Hold) bool { return b.mayHold(h) && b.hold(*h) })
	Pin     = holdOp(func(b *Body, h *Hold) bool { return b.mayHold(h) && b.hold(b.pin(h.Vertex, h.Body)) })
	Release = holdOp(func(b *Body, h *Hold) bool { return b.release(h.Vertex) })
	SetAir  = &sim.Op[components.Air]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, a components.Air) error { return checkAir(&a) },
		Code:  codeAir,
		Apply: onSoftBody(func(b *Body, a *components.Air) bool {
			changed := b.Air != *a
			b.Air = *a
			return changed
		}),
	}
)

// onSoftBody wakes the body if the edit reports a change.
func onSoftBody[T any](edit func(*Body, *T) bool) func(*sim.State, *sim.Command, *T) bool {
	return sim.OnBody(func(s *sim.State, slot int32, value *T) {
		if b := Of(s).At(slot); b != nil && edit(b, value) {
			s.Islands.Wake(slot)
		}
	})
}

func holdOp(edit func(*Body, *Hold) bool) *sim.Op[Hold] {
	return &sim.Op[Hold]{
		About: sim.ToBody,
		Check: func(_ sim.Catalog, h Hold) error { return h.check(sim.MaxCoordinate) },
		Code:  codeHold,
		Apply: onSoftBody(edit),
		Shift: func(h *Hold, to geom.Vec3) { h.shift(to) },
	}
}

func (h *Hold) check(farthest float32) error {
	return cmp.Or(
		sim.Within("the vertex", float32(h.Vertex), 0, softshape.MaxVertices-1),
		sim.CheckVector("Hold.Point", h.Point, farthest), sim.Within("Hold.Slack", h.Slack, 0, sim.MaxCoordinate),
	)
}

func codeHold(c *sim.Codec, h *Hold) {
	c.ID(sim.BodyIDs, &h.Body)
	wire.U32(c.Coder, &h.Vertex)
	c.Vec(&h.Point)
	c.Floats(&h.Slack)
	c.Fail(h.check(sim.MaxSavedPlace))
}

func checkAir(a *components.Air) error {
	return cmp.Or(sim.CheckVector("Air.Wind", a.Wind, sim.MaxRate), sim.Within("Air.Drag", a.Drag, 0, 1e4))
}

func codeAir(c *sim.Codec, a *components.Air) {
	c.Vec(&a.Wind)
	c.Floats(&a.Drag)
	c.Fail(checkAir(a))
}
