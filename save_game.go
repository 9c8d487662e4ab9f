package archipelago

import (
	"fmt"
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/persist/archive"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// savedGame is the game's side of a world, as a save holds it.
type savedGame struct {
	bodyGenerations, jointGenerations []uint32
	records                           []view.Image
	gameState
}

func (g *savedGame) code(c *wire.Coder, catalog *sim.Catalog) {
	codeSlots(c, &g.bodyGenerations, &g.bodyOrder)
	codeSlots(c, &g.jointGenerations, &g.jointOrder)
	wire.List(c, "body", &g.records, func(c *wire.Coder, r *view.Image) {
		archive.CodeID(c, &r.ID)
		codeEntities(c, &r.Entity)
		c.Flags(&r.Gone, &r.Asleep)
		archive.CodeBody(c, catalog, &r.Body)
	})
	wire.List(c, "joint", &g.joints, func(c *wire.Coder, j *jointImage) {
		archive.CodeID(c, &j.id)
		codeEntities(c, &j.entity, &j.component.A, &j.component.B)
		c.Flags(&j.gone)
		archive.CodeJointDef(c, &j.component.JointDef)
		c.Within("the coordinate", math.MaxFloat32, &j.state.Coordinate)
		c.VecWithin("the load", math.MaxFloat32, &j.state.Force, &j.state.Torque)
	})
	wire.List(c, "character", &g.characters, func(c *wire.Coder, r *characterRecord) {
		archive.CodeID(c, &r.id)
		archive.CodeCharacter(c, catalog, &r.component, &r.ground)
	})
	archive.CodeBatch(c, catalog, &g.pending, false)
	wire.List(c, "producer", &g.producers, func(c *wire.Coder, w *waiting) {
		c.Int(&w.producer)
		archive.CodeBatch(c, catalog, &w.batch, true)
	})
	wire.List(c, "event", &g.events.shown, codeEvent)
	wire.List(c, "arriving event", &g.events.arriving, codeEvent)
}

func codeSlots(c *wire.Coder, generations *[]uint32, order *body.Order) {
	wire.List(c, "generation", generations, wire.U32)
	wire.List(c, "unused slot", &order.Unused, wire.U32)
	order.Issued = len(*generations)
}

func codeEntities(c *wire.Coder, entities ...*ecs.Entity) {
	for _, e := range entities {
		number, generation := e.ID(), e.Generation()
		wire.U32(c, &number)
		wire.U32(c, &generation)
		if c.Reading {
			// JSON is arche's only way to make an entity from its numbers.
			c.Fail(e.UnmarshalJSON(fmt.Appendf(nil, "[%d,%d]", number, generation)))
		}
	}
}

func codeEvent(c *wire.Coder, e *Event) {
	if wire.U8(c, &e.Kind); e.Kind > JointLost {
		c.Fail(fmt.Errorf("kind is %d: there is no such event", e.Kind))
	}
	wire.U64(c, &e.Step)
	codeEntities(c, &e.A, &e.B, &e.Joint)
	archive.CodeID(c, &e.BodyA)
	archive.CodeID(c, &e.BodyB)
	archive.CodeID(c, &e.JointID)
	if contact := &e.Contact; e.Kind == Hit {
		c.VecWithin("the contact", math.MaxFloat32, &contact.Point, &contact.Normal)
		c.Within("the contact", math.MaxFloat32, &contact.Impulse, &contact.Speed, &contact.Separation)
		wire.U32(c, &contact.MaterialA)
		wire.U32(c, &contact.MaterialB)
		wire.U32(c, &contact.PartA)
		wire.U32(c, &contact.PartB)
	}
}
