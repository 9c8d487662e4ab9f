package joint

import (
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

func (spec *Spec) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &spec.A)
	c.ID(sim.BodyIDs, &spec.B)
	d := &spec.Def
	wire.U8(c.Coder, &d.Type)
	byStiffness := d.Spring.Stiffness != 0 || d.Spring.Damping != 0
	c.Flags(&d.Collide, &d.Limit.Enabled, &d.Swing.Enabled, &byStiffness, &d.Follow)
	c.Transform(&d.FrameA)
	c.Transform(&d.FrameB)
	c.Floats(&d.Limit.Min, &d.Limit.Max, &d.Swing.Min, &d.Swing.Max, &d.Motor.Speed, &d.Motor.MaxForce)
	codeSpring(c, &d.Spring)
	c.Floats(&d.Friction, &d.BreakForce, &d.BreakTorque)
	if byStiffness {
		c.Floats(&d.Spring.Stiffness, &d.Spring.Damping)
	}
	switch d.Type {
	case components.Gear:
		c.ID(IDs, &spec.Joints[0])
		c.ID(IDs, &spec.Joints[1])
		c.Floats(&d.Ratio)
	case components.Pulley:
		c.VecWithin("Joint.Over", sim.MaxSavedPlace, &d.Over[0], &d.Over[1])
		c.Floats(&d.Ratio)
	case components.Path:
		c.Shape(&d.Curve)
	}
	if c.Reading {
		// A shift of the origin may have taken a point in the world beyond the limit on input.
		checked := *d
		checked.FrameA, checked.Over = components.Transform{}, [2]geom.Vec3{}
		c.Fail(checkDef(&checked))
	}
}

func codeSpring(c *sim.Codec, s *components.Spring) {
	c.Floats(&s.Hertz, &s.DampingRatio, &s.MaxForce, &s.Target)
	c.Quat(&s.TargetRotation)
}

type saved struct {
	id     body.ID
	serial uint64
	Spec
	// coordinate counts a hinge's whole turns, which its bodies' poses do not show.
	coordinate float32
	// linkage is nil unless the type has one.
	linkage *graph.Linkage
}

func (j *saved) code(c *sim.Codec) {
	c.ID(IDs, &j.id)
	wire.U64(c.Coder, &j.serial)
	j.Spec.code(c)
	c.Within("the coordinate", sim.MaxSavedPlace, &j.coordinate)
	if class, _ := classOf(&j.Def); class.IsLinkage() {
		if c.Reading {
			j.linkage = new(graph.Linkage)
		}
		codeLinkage(c, j.Def.Type, j.linkage)
	}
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
		s.writing = saved{l.ID, l.Serial, s.SpecOf(slot), s.links.Rows[slot].Coordinate, s.Linkages.Find(slot)}
		s.writing.code(c)
	})
	if len(s.Axes.All) == 0 {
		return
	}
	order = slices.DeleteFunc(order, func(item radix.Item) bool { return s.Axes.Find(item.A) == nil })
	c.Each("joint with axes", len(order), func(i int) {
		c.ID(IDs, &s.links.All[order[i].A].ID)
		codeAxes(c, s.Axes.Find(order[i].A))
	})
}

// Read reads it.
func (s *Joints) Read(c *sim.Codec) {
	c.Counter(&s.links.LastSerial)
	var last uint64
	// late holds the linkages, which need their axes or their joints first.
	var late []saved
	c.Each("joint", 0, func(i int) {
		var j saved
		switch j.code(c); {
		case j.serial > s.links.LastSerial || i > 0 && j.serial <= last:
			c.Fail(fmt.Errorf("serial %d is out of order", j.serial))
		case j.linkage != nil:
			late = append(late, j)
		default:
			s.addSaved(c, &j)
		}
		last = j.serial
	})
	if len(c.Data) > 0 {
		s.readAxes(c)
	}
	for i := 0; i < len(late) && c.Err == nil; i++ {
		s.addSaved(c, &late[i])
	}
	for i := range s.Axes.All {
		if _, found := s.links.Find(s.Axes.All[i].ID); !found {
			c.Fail(fmt.Errorf("%#x has axes, but is no joint", uint64(s.Axes.All[i].ID)))
		}
	}
}

func (s *Joints) readAxes(c *sim.Codec) {
	c.Each("joint with axes", 0, func(int) {
		var saved sim.Extra[components.JointAxes]
		c.ID(IDs, &saved.ID)
		if codeAxes(c, &saved.Value); c.Claim(IDs, saved.ID, s.Axes.Find(saved.ID.Slot()) != nil) {
			s.Axes.Set(saved.ID, saved.Value)
		}
	})
}

func (s *Joints) addSaved(c *sim.Codec, j *saved) {
	slot := j.id.Slot()
	l, found := s.linkOf(j.id, &j.Spec)
	if !found {
		c.Fail(fmt.Errorf("%#x and %#x are not two bodies, or a gear's joints or a path's curve are missing", uint64(j.A), uint64(j.B)))
	}
	if !c.Claim(IDs, j.id, int(slot) < len(s.links.All) && s.links.All[slot].ID != 0) {
		return
	}
	l.Serial = j.serial
	if s.add(l, &j.Spec, j.coordinate); l.Holds {
		c.Fail(s.islands.Connect(l.A, l.B))
	}
	if from, to := j.linkage, s.Linkages.Find(slot); from != nil {
		to.Engaged, to.Meshed[0].Last, to.Meshed[1].Last = from.Engaged, from.Meshed[0].Last, from.Meshed[1].Last
		to.Rope, to.Bearing = from.Rope, from.Bearing
		for i := range to.Axes {
			to.Axes[i].Coordinate = from.Axes[i].Coordinate
		}
		s.fit(slot)
	}
}

// CodeCache codes the loads and the multipliers.
func (s *Joints) CodeCache(c *sim.Codec) {
	for _, item := range s.bySerial(c) {
		row := &s.links.Rows[item.A]
		c.VecWithin("a joint's load", sim.MaxSavedLoad, &row.Force, &row.Torque)
		for i := range row.Locked {
			c.Within("a joint's multiplier", sim.MaxSavedLoad, &row.Locked[i])
		}
		codeMultipliers(c, &row.Free)
		c.Within("a joint's count", sim.MaxSavedRate, &row.Wedged)
		if s.links.All[item.A].Class == graph.Generic {
			axes := &s.Linkages.Find(item.A).Axes
			for i := range axes {
				codeMultipliers(c, &axes[i].Multipliers)
			}
		}
	}
}

func codeMultipliers(c *sim.Codec, m *kernel.FreeMultipliers) {
	c.VecWithin("a joint's multiplier", sim.MaxSavedLoad, &m.Spring, &m.Friction)
	c.Within("a joint's multiplier", sim.MaxSavedLoad, &m.Motor, &m.Limit, &m.SwingLimit)
}
