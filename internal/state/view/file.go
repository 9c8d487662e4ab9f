package view

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Saved is a view as a save holds it. Every later release reads these layouts, so they never change.
type Saved struct {
	pools []*pool
	// generations runs parallel to the pools.
	generations [][]uint32
	bodies      []image
	keys        []key
	common
}

// key is the game's lasting name for the things that have a tag.
type key struct{ tag, key uint64 }

// NewSaved returns the save of an empty view like v, to read into.
func (v *View) NewSaved() *Saved {
	n := len(v.pools)
	return &Saved{pools: v.pools, generations: make([][]uint32, n), common: common{orders: make([]body.Order, n)}}
}

// Save copies the view, while no step is under way.
func (v *View) Save() *Saved {
	v.Collect(true)
	s := v.NewSaved()
	if v.Keys != nil {
		keys := v.Keys()
		for _, tag := range slices.Sorted(maps.Keys(keys)) {
			s.keys = append(s.keys, key{tag, keys[tag]})
		}
	}
	v.Bodies.Records(func(r *Record) { s.bodies = append(s.bodies, v.Bodies.capture(r.ID.Slot()).image) })
	v.Queue.mu.Lock()
	defer v.Queue.mu.Unlock()
	v.captureCommon(&s.common)
	for i, p := range v.pools {
		s.generations[i] = p.Generations()
	}
	return s
}

// Slots returns how many slots of each kind the save has.
func (s *Saved) Slots() map[*sim.IDSpace]int {
	slots := map[*sim.IDSpace]int{}
	for i, p := range s.pools {
		slots[p.space] = len(s.generations[i])
	}
	return slots
}

func (s *Saved) indexOf(space *sim.IDSpace) int {
	return slices.IndexFunc(s.pools, func(p *pool) bool { return p.space == space })
}

func (s *Saved) codeSlots(c *sim.Codec, space *sim.IDSpace) {
	i := s.indexOf(space)
	wire.List(c.Coder, "generation", &s.generations[i], wire.U32)
	wire.List(c.Coder, "unused slot", &s.orders[i].Unused, wire.U32)
	s.orders[i].Issued = len(s.generations[i])
}

// CodeBodies codes the bodies' slots and records.
func (s *Saved) CodeBodies(c *sim.Codec) {
	s.codeSlots(c, sim.BodyIDs)
	wire.List(c.Coder, "body", &s.bodies, func(_ *wire.Coder, r *image) {
		c.ID(sim.BodyIDs, &r.ID)
		wire.U64(c.Coder, &r.Tag)
		c.Flags(&r.Gone, &r.Asleep)
		c.Body(&r.Body)
	})
}

// CodeKeys codes the keys.
func (s *Saved) CodeKeys(c *sim.Codec) {
	wire.List(c.Coder, "key", &s.keys, func(c *wire.Coder, k *key) {
		wire.U64(c, &k.tag)
		wire.U64(c, &k.key)
	})
}

// CodeCommands codes the commands that are waiting.
func (s *Saved) CodeCommands(c *sim.Codec) {
	c.Batch(&s.pending, false)
	wire.List(c.Coder, "producer", &s.producers, func(_ *wire.Coder, p *producer) {
		c.Int(&p.number)
		c.Batch(&p.batch, true)
	})
	for i := 1; i < len(s.producers); i++ {
		if s.producers[i].number <= s.producers[i-1].number {
			c.Fail(fmt.Errorf("producer %d is out of order", s.producers[i].number))
		}
	}
}

// CodeEvents codes the events that are shown, and those for the next update.
func (s *Saved) CodeEvents(c *sim.Codec) {
	event := func(_ *wire.Coder, e *Event) { e.code(c) }
	wire.List(c.Coder, "event", &s.events.Shown, event)
	wire.List(c.Coder, "arriving event", &s.events.arriving, event)
}

func (e *Event) code(c *sim.Codec) {
	if wire.U8(c.Coder, &e.Kind); e.Kind > sim.Tore {
		c.Fail(fmt.Errorf("kind is %d: there is no such event", e.Kind))
	}
	for _, number := range [...]*uint64{&e.Step, &e.TagA, &e.TagB, &e.JointTag} {
		wire.U64(c.Coder, number)
	}
	for _, id := range [...]*body.ID{&e.A, &e.B, &e.Joint} {
		c.ID(sim.BodyIDs, id) // the range is the same for every kind
	}
	if contact := &e.Contact; e.Kind == sim.Hit || e.Kind == sim.Tore {
		c.VecWithin("the contact", math.MaxFloat32, &contact.Point, &contact.Normal)
		c.Within("the contact", math.MaxFloat32, &contact.Impulse, &contact.Speed, &contact.Separation)
		c.Material(&contact.MaterialA)
		c.Material(&contact.MaterialB)
		wire.U32(c.Coder, &contact.PartA)
		wire.U32(c.Coder, &contact.PartB)
		wire.U64(c.Coder, &contact.LeafA)
		wire.U64(c.Coder, &contact.LeafB)
	}
	attached := e.Colliders != [2]components.ColliderID{}
	c.Flags(&attached)
	for i := 0; attached && i < len(e.Colliders); i++ {
		c.ID(sim.ColliderIDs, (*body.ID)(&e.Colliders[i]))
		wire.U64(c.Coder, &e.ColliderTags[i])
	}
	if e.Kind == sim.Hit {
		e.Contact.ColliderA, e.Contact.ColliderB = e.Colliders[0], e.Colliders[1]
	}
}
