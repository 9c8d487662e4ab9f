package sim

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// This file codes the logical state of the bodies: what any solver would need to go on. Every later
// release reads these layouts, so they never change; a new fact gets a new section. cache.go has the rest.

// CodeSettings codes the settings and the counters. It comes first.
func (s *State) CodeSettings(c *Codec) {
	settings := &s.Settings
	c.Floats(&settings.Hz)
	c.Int(&settings.Substeps)
	c.Int(&settings.Iterations)
	c.Vec(&settings.Gravity)
	c.Flags(&settings.Sleep)
	c.Floats(&settings.SleepSpeed, &settings.SleepSpin, &settings.SleepTime, &settings.MaxSpeed, &settings.HitSpeed)
	c.Int(&settings.MaxSubsteps)
	c.Fail(settings.Check())
	c.Counter(&s.Steps)
	wire.U32(c.Coder, &s.Bodies.LastSerial)
	c.Flags(&s.InputsBegun)
	if c.Reading && c.Err == nil {
		s.Retune()
	}
}

type savedBody struct {
	id     body.ID
	serial uint32
	Properties
	// aboutCenter is set if pose is that of the centre of mass, and not of the shape's origin.
	asleep, aboutCenter bool
	pose                geom.Pose
	velocity            kernel.Velocity
	load                kernel.Load
	arriving            uint32
}

func (b *savedBody) code(c *Codec) {
	c.ID(BodyIDs, &b.id)
	wire.U32(c.Coder, &b.serial)
	c.properties(&b.RigidBody, &b.Collider)
	c.Flags(&b.asleep, &b.aboutCenter)
	c.VecWithin("the position", MaxSavedPlace, &b.pose.Position)
	c.Rotation("the rotation", &b.pose.Rotation)
	if b.RigidBody.Type == components.Static {
		return
	}
	c.VecWithin("the velocity", MaxSavedRate, &b.velocity.Linear, &b.velocity.Angular)
	c.Within("the time at rest", MaxSavedRate, &b.velocity.RestTime)
	c.VecWithin("the load", MaxLoad, &b.load.Force, &b.load.Torque)
	if b.RigidBody.Type == components.Kinematic {
		wire.U32(c.Coder, &b.arriving)
	}
}

// bySerial returns the bodies' slots, as A, from the oldest on.
func (s *State) bySerial(c *Codec) []radix.Item {
	return c.Sorted(func(items []radix.Item) []radix.Item {
		for slot := range s.Bodies.Slots {
			if at := &s.Bodies.Slots[slot]; at.Kind != body.None {
				items = append(items, radix.Item{Key: uint64(at.Serial), A: int32(slot)})
			}
		}
		return items
	})
}

// WriteBodies writes the bodies, and those whose waking is yet to be reported.
func (s *State) WriteBodies(c *Codec) {
	order := s.bySerial(c)
	c.Each("body", len(order), func(i int) {
		slot := order[i].A
		at := &s.Bodies.Slots[slot]
		columns, row := s.Bodies.At(slot)
		b := savedBody{
			id: at.ID, serial: at.Serial, Properties: Properties{columns.Rigid[row], columns.Collider[row]},
			asleep: at.Kind == body.Asleep, pose: s.Bodies.Transform(slot), arriving: uint32(at.Arriving),
		}
		if at.Kind != body.Static {
			b.velocity, b.load = columns.Velocity[row], columns.Load[row]
		}
		b.code(c)
	})
	s.codeWoken(c)
}

func (s *State) codeWoken(c *Codec) {
	wire.List(c.Coder, "woken body", &s.Islands.Woken, func(_ *wire.Coder, id *body.ID) { c.ID(BodyIDs, id) })
}

// ReadBodies adds the bodies, each to an island of its own. CodeCache or StartCold gives them bounds.
func (s *State) ReadBodies(c *Codec) {
	var last uint32
	c.Each("body", 0, func(int) {
		var b savedBody
		b.code(c)
		switch {
		case b.serial <= last || b.serial > s.Bodies.LastSerial:
			c.Fail(fmt.Errorf("serial %d is out of order", b.serial))
		case b.asleep && b.RigidBody.Type != components.Dynamic:
			c.Fail(fmt.Errorf("it is %v and asleep", b.RigidBody.Type))
		case b.arriving > MaxCatchUp:
			c.Fail(fmt.Errorf("its target is %d steps away: want at most %d", b.arriving, MaxCatchUp))
		case c.Claim(BodyIDs, b.id, s.Bodies.Holds(b.id.Slot())):
			s.addSaved(&b)
		}
		last = b.serial
	})
	s.codeWoken(c)
}

func (s *State) addSaved(b *savedBody) {
	slot, kind := b.id.Slot(), kindOf(b.RigidBody.Type)
	if b.asleep {
		kind = body.Asleep
	}
	s.Bodies.Store.Add(b.id, b.serial, kind)
	s.Fit(slot, b.RigidBody, b.Collider)
	c, row := s.Bodies.At(slot)
	if !b.aboutCenter {
		b.pose.Position = b.pose.Apply(s.Bodies.Shape(slot).Center())
	}
	c.Pose[row].Position, c.Pose[row].Rotation = b.pose.Position, b.pose.Rotation
	if kind != body.Static {
		c.Velocity[row], c.Load[row] = b.velocity, b.load
	}
	if at := &s.Bodies.Slots[slot]; kind == body.Kinematic {
		at.Arriving, at.Moving = uint16(b.arriving), b.velocity.Linear != geom.Vec3{} || b.velocity.Angular != geom.Vec3{}
	}
	if kind.Dynamic() {
		s.Islands.Add(slot)
	}
}

// byKey returns the numbers, as A, of the pairs that are wanted, in the order of their colliders.
func (s *State) byKey(c *Codec, wanted func(*pair.Pair) bool) []radix.Item {
	return c.Sorted(func(items []radix.Item) []radix.Item {
		for id := range s.Pairs.All {
			if p := &s.Pairs.All[id]; p.Live() && wanted(p) {
				items = append(items, radix.Item{Key: s.Bodies.KeyOf(p.ColliderA, p.ColliderB), A: int32(id)})
			}
		}
		return items
	})
}

// WriteTouches writes the pairs that have had a Begin or an Enter and nothing to close it: those of two
// bodies' own colliders, or those with an attached one.
func (s *State) WriteTouches(c *Codec, attached bool) {
	order := s.byKey(c, func(p *pair.Pair) bool { return p.Touching && p.IsAttached() == attached })
	c.Each("touch", len(order), func(i int) { s.writeEnds(c, order[i].A, attached) })
}

// ReadTouches reads them, and makes the pairs that no cache has.
func (s *State) ReadTouches(c *Codec, attached bool) {
	c.Each("touch", 0, func(int) {
		if id, _ := s.readEnds(c, attached); c.Err == nil {
			s.Pairs.All[id].Touching = true
		}
	})
}

func (s *State) writeEnds(c *Codec, id int32, attached bool) {
	p := &s.Pairs.All[id]
	for _, collider := range [...]int32{p.ColliderA, p.ColliderB} {
		if c.ID(BodyIDs, &s.Bodies.Slots[s.Bodies.BodyOf(collider)].ID); attached {
			id := body.ID(s.Bodies.IDOf(collider))
			c.ID(ColliderIDs, &id)
		}
	}
}

func (s *State) readEnd(c *Codec, attached bool) (collider int32) {
	var owner, id body.ID
	if c.ID(BodyIDs, &owner); attached {
		c.ID(ColliderIDs, &id)
	}
	collider, found := s.Bodies.Find(owner)
	if a := s.Bodies.FindAttached(id); id != 0 {
		collider, found = NumberOf(id), a != nil && a.Body == owner
	}
	if !found {
		c.Fail(fmt.Errorf("there is no body %#x with the collider %#x", uint64(owner), uint64(id)))
	}
	return collider
}

// readEnds returns the pair of the next two colliders, and whether it is new and has them in that order.
func (s *State) readEnds(c *Codec, attached bool) (id int32, asWritten bool) {
	a, b := s.readEnd(c, attached), s.readEnd(c, attached)
	if c.Err == nil && !s.Pairs.MayPair(a, b) {
		c.Fail(fmt.Errorf("the bodies in slots %d and %d cannot pair", s.Bodies.BodyOf(a), s.Bodies.BodyOf(b)))
	}
	if c.Err != nil {
		return 0, false
	}
	id, known := s.Pairs.Find(a, b)
	if !known {
		asWritten = s.Pairs.AddPair(a, b).ColliderA == a
		id, _ = s.Pairs.Find(a, b)
	}
	return id, asWritten
}

// StartCold stands in for the cache: it gives every body fresh bounds, and has it look for its pairs.
func (s *State) StartCold() {
	for slot := range int32(len(s.Bodies.Slots)) {
		if s.Bodies.Holds(slot) {
			s.bound(slot, s.Bodies.Transform(slot))
		}
	}
}
