// Package collider keeps the colliders that a game attaches to its bodies. The simulation's table is
// in sim.Bodies, since pairs and masses follow from it.
//
//   - collider.go: the table in snapshots, files and the hash
//   - commands.go: attaching, changing and detaching
//   - records.go: the game's side
package collider

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

type colliders struct {
	sim.NoListener
	bodies *sim.Bodies
	space  *sim.Space
	// refit is sim.State.Refit.
	refit func(slot int32)
	slots []int32
}

// New returns the colliders of an empty simulation. They must be read before any joint is.
func New(s *sim.State) sim.Feature {
	return &colliders{bodies: &s.Bodies, space: &s.Space, refit: s.Refit}
}

func (s *colliders) Run(sim.Phase) {}

func (s *colliders) RemovingBody(slot int32) { s.bodies.DropRig(slot) }

func (s *colliders) ShiftOrigin(to geom.Vec3) {
	for i := range s.bodies.Attached {
		fat := &s.bodies.Attached[i].Fat
		fat.Min, fat.Max = fat.Min.Sub(to), fat.Max.Sub(to)
	}
}

func (s *colliders) Hash() (total uint64) {
	for i := range s.bodies.Attached {
		if a := &s.bodies.Attached[i]; a.ID != 0 {
			h, q := sim.Mix(uint64(a.Serial), uint64(s.bodies.Slots[a.Body.Slot()].Serial)), a.Offset.Rotation
			total += sim.MixVector(sim.MixVector(h, a.Offset.Position), geom.V(q.X, q.Y, q.Z))
		}
	}
	return total
}

func (s *colliders) Capture(to *sim.Parts) {
	buffer.Copy(sim.PartOf[[]sim.Attached](to), s.bodies.Attached)
	s.bodies.Rigs.Capture(to)
}

// Restore also mends what the bodies' own restore derived from the rigs that it found.
func (s *colliders) Restore(from *sim.Parts) {
	s.slots = s.slots[:0]
	note := func() {
		for _, r := range s.bodies.Rigs.All {
			s.slots = append(s.slots, r.ID.Slot())
		}
	}
	note()
	buffer.Copy(&s.bodies.Attached, *sim.PartOf[[]sim.Attached](from))
	s.bodies.Rigs.Restore(from)
	note()
	for _, slot := range s.slots {
		if s.bodies.DropRecentred(slot); s.bodies.Holds(slot) {
			s.bodies.Recentre(slot)
			s.space.SetFatBounds(slot, s.bodies.FatBounds(slot))
		}
	}
}

// bySerial returns the colliders' slots, as A, from the oldest on.
func (s *colliders) bySerial(c *sim.Codec) []radix.Item {
	return c.Sorted(func(items []radix.Item) []radix.Item {
		for slot := range s.bodies.Attached {
			if a := &s.bodies.Attached[slot]; a.ID != 0 {
				items = append(items, radix.Item{Key: uint64(a.Serial), A: int32(slot)})
			}
		}
		return items
	})
}

func codeSaved(c *sim.Codec, a *sim.Attached) {
	c.ID(sim.ColliderIDs, &a.ID)
	wire.U32(c.Coder, &a.Serial)
	code(c, &a.Attachment)
}

func (s *colliders) Write(c *sim.Codec) {
	order := s.bySerial(c)
	c.Each("collider", len(order), func(i int) { codeSaved(c, &s.bodies.Attached[order[i].A]) })
}

func (s *colliders) Read(c *sim.Codec) {
	var last uint32
	taken := map[uint32]bool{}
	for _, at := range s.bodies.Slots {
		taken[at.Serial] = at.Kind != body.None || taken[at.Serial]
	}
	c.Each("collider", 0, func(int) {
		var a sim.Attached
		codeSaved(c, &a)
		switch slot, found := s.bodies.Find(a.Body); {
		case a.Serial <= last || a.Serial > s.bodies.LastSerial || taken[a.Serial]:
			c.Fail(fmt.Errorf("serial %d is out of order, or a body's", a.Serial))
		case !found || len(s.bodies.Members(slot)) == sim.MaxAttached:
			c.Fail(fmt.Errorf("%#x is no body, or has more than %d colliders attached", uint64(a.Body), sim.MaxAttached))
		case c.Claim(sim.ColliderIDs, a.ID, int(a.ID.Slot()) < len(s.bodies.Attached) && s.bodies.Attached[a.ID.Slot()].ID != 0):
			s.bodies.Enlist(a.ID, a.Serial, &a.Attachment)
		}
		last = a.Serial
	})
	for _, r := range s.bodies.Rigs.All {
		s.refit(r.ID.Slot())
	}
}

func (s *colliders) CodeCache(c *sim.Codec) {
	for _, item := range s.bySerial(c) {
		fat := &s.bodies.Attached[item.A].Fat
		c.VecWithin("a collider's bounds", sim.MaxSavedPlace, &fat.Min, &fat.Max)
	}
}
