package joint

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func (spec *Spec) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &spec.A)
	c.ID(sim.BodyIDs, &spec.B)
	d := &spec.Def
	wire.U8(c.Coder, &d.Type)
	c.Flags(&d.Collide, &d.Limit.Enabled, &d.Swing.Enabled)
	c.Transform(&d.FrameA)
	c.Transform(&d.FrameB)
	c.Floats(&d.Limit.Min, &d.Limit.Max, &d.Swing.Min, &d.Swing.Max, &d.Motor.Speed, &d.Motor.MaxForce)
	c.Floats(&d.Spring.Hertz, &d.Spring.DampingRatio, &d.Spring.MaxForce, &d.Spring.Target)
	c.Quat(&d.Spring.TargetRotation)
	c.Floats(&d.Friction, &d.BreakForce, &d.BreakTorque)
	if c.Reading {
		// A shift of the origin may have taken a frame in the world beyond the limit on input.
		checked := *d
		checked.FrameA = components.Transform{}
		c.Fail(checkDef(&checked))
	}
}

type saved struct {
	id     body.ID
	serial uint64
	Spec
	// coordinate counts a hinge's whole turns, which its bodies' poses do not show.
	coordinate float32
}

func (j *saved) code(c *sim.Codec) {
	c.ID(IDs, &j.id)
	wire.U64(c.Coder, &j.serial)
	j.Spec.code(c)
	c.Within("the coordinate", sim.MaxSavedPlace, &j.coordinate)
}

// bySerial returns the joints' slots, as A, from the oldest on.
func (s *Joints) bySerial(c *sim.Codec) []radix.Item {
	return c.Sorted(func(items []radix.Item) []radix.Item {
		for slot := range s.links.All {
			if l := &s.links.All[slot]; l.ID != 0 {
				items = append(items, radix.Item{Key: l.Serial, A: int32(slot)})
			}
		}
		return items
	})
}

// Write writes the joints' section.
func (s *Joints) Write(c *sim.Codec) {
	c.Counter(&s.links.LastSerial)
	order := s.bySerial(c)
	c.Each("joint", len(order), func(i int) {
		slot := order[i].A
		l := &s.links.All[slot]
		j := saved{l.ID, l.Serial, s.SpecOf(slot), s.links.Rows[slot].Coordinate}
		j.code(c)
	})
}

// Read reads it.
func (s *Joints) Read(c *sim.Codec) {
	c.Counter(&s.links.LastSerial)
	var last uint64
	c.Each("joint", 0, func(i int) {
		var j saved
		j.code(c)
		slot := j.id.Slot()
		l, found := s.linkOf(j.id, &j.Spec)
		switch {
		case j.serial > s.links.LastSerial || i > 0 && j.serial <= last:
			c.Fail(fmt.Errorf("serial %d is out of order", j.serial))
		case !found:
			c.Fail(fmt.Errorf("%#x and %#x are not two bodies", uint64(j.A), uint64(j.B)))
		case c.Claim(IDs, j.id, int(slot) < len(s.links.All) && s.links.All[slot].ID != 0):
			l.Serial = j.serial
			s.add(l, &j.Def, j.coordinate)
			if l.Holds {
				c.Fail(s.islands.Connect(l.A, l.B))
			}
		}
		last = j.serial
	})
}

// CodeCache codes the loads and the multipliers.
func (s *Joints) CodeCache(c *sim.Codec) {
	for _, item := range s.bySerial(c) {
		row := &s.links.Rows[item.A]
		c.VecWithin("a joint's load", sim.MaxSavedLoad, &row.Force, &row.Torque)
		for i := range row.Locked {
			c.Within("a joint's multiplier", sim.MaxSavedLoad, &row.Locked[i])
		}
		c.VecWithin("a joint's multiplier", sim.MaxSavedLoad, &row.Free.Spring, &row.Free.Friction)
		c.Within("a joint's multiplier", sim.MaxSavedLoad, &row.Free.Motor, &row.Free.Limit, &row.Free.SwingLimit)
		c.Within("a joint's count", sim.MaxSavedRate, &row.Wedged)
	}
}
