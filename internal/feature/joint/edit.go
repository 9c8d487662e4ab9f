package joint

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/assembly"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// classOf returns the kernels that solve a joint, unless it holds nothing.
func classOf(d *components.JointDef) (class graph.Class, holds bool) {
	switch d.Type {
	case components.Fixed:
		return graph.Fixed, true
	case components.Ball:
		if d.Limit.Enabled || d.Swing.Enabled || d.Spring.Hertz != 0 || d.Friction != 0 {
			return graph.Ball, true
		}
		return graph.Pivot, true
	case components.Hinge:
		return graph.Hinge, true
	case components.Slider:
		return graph.Slider, true
	case components.Distance:
		return graph.Distance, true
	}
	return 0, false
}

// linkOf returns a joint's link without a serial, and whether it names two live bodies.
func (s *Joints) linkOf(id body.ID, spec *Spec) (l link.Link, ok bool) {
	l = link.Link{ID: id, A: body.World}
	if l.B, ok = s.bodies.Find(spec.B); ok && spec.A != 0 {
		l.A, ok = s.bodies.Find(spec.A)
	}
	l.Class, l.Holds = classOf(&spec.Def)
	l.Separates = l.A != body.World && (!spec.Def.Collide || !l.Holds)
	return l, ok && l.A != l.B
}

// SpecOf returns the joint in a slot as it was asked for.
func (s *Joints) SpecOf(slot int32) Spec {
	l := &s.links.All[slot]
	spec := Spec{B: s.bodies.Slots[l.B].ID, Def: s.Defs[slot]}
	if l.A != body.World {
		spec.A = s.bodies.Slots[l.A].ID
	}
	return spec
}

// set adds a joint or changes it. It reports false, and does nothing, if one of its bodies is gone.
func (s *Joints) set(id body.ID, spec *Spec) bool {
	l, ok := s.linkOf(id, spec)
	if !ok {
		return false
	}
	slot, exists := s.links.Find(id)
	if exists {
		old, def := &s.links.All[slot], &s.Defs[slot]
		if old.A == l.A && old.B == l.B && def.Type == spec.Def.Type && def.Collide == spec.Def.Collide {
			s.retune(slot, l.Class, &spec.Def)
			return true
		}
		l.Serial = old.Serial
		s.remove(slot)
	} else {
		s.links.LastSerial++
		l.Serial = s.links.LastSerial
	}

	// A hinge's angle is the one nearest to its last, so it starts within its limits.
	var coordinate float32
	if limit := spec.Def.Limit; limit.Enabled && (limit.Min > 0 || limit.Max < 0) {
		coordinate = max(limit.Min, min(0, limit.Max))
	}
	s.add(l, &spec.Def, coordinate)
	s.connect(&l)
	if l.Separates {
		s.pairs.Separate(l.A, l.B)
	}
	return true
}

func (s *Joints) add(l link.Link, def *components.JointDef, coordinate float32) {
	slot := l.ID.Slot()
	s.links.Add(l)
	s.Defs = buffer.Extend(s.Defs, int(slot)+1)
	s.Defs[slot], s.links.Rows[slot] = *def, kernel.Joint{Coordinate: coordinate}
	s.fit(slot)
}

// retune gives a joint a new target or limit. Its multipliers still hold, and so does its island.
func (s *Joints) retune(slot int32, class graph.Class, def *components.JointDef) {
	l, row := &s.links.All[slot], &s.links.Rows[slot]
	if s.Defs[slot] = *def; class != l.Class {
		row.Free, row.Torque = kernel.FreeMultipliers{}, geom.Vec3{}
		s.links.SetClass(slot, class)
	}
	was := *row
	if s.fit(slot); !assembly.SameShape(class, &was, row) {
		s.links.Stale = true
	}
	s.wake(l)
}

func (s *Joints) wake(l *link.Link) {
	s.islands.Wake(l.A)
	s.islands.Wake(l.B)
}

// connect wakes a joint's bodies and puts them in one island.
func (s *Joints) connect(l *link.Link) {
	if s.wake(l); l.Holds && l.A != body.World {
		s.islands.Link(l.A, l.B)
	}
}

// remove removes a joint and wakes its bodies.
func (s *Joints) remove(slot int32) {
	l := &s.links.All[slot]
	if s.wake(l); l.A != body.World {
		s.islands.Unlink(l.A, l.B)
		s.space.Search(l.B)
	}
	s.links.Remove(slot)
}

// end removes a joint and says why.
func (s *Joints) end(slot int32, why sim.EventKind) {
	l := &s.links.All[slot]
	e := s.out.Emit(why, l.A, l.B)
	e.Joint, e.Order = l.ID, l.Serial
	s.remove(slot)
}

// RemovingBody ends the body's joints.
func (s *Joints) RemovingBody(slot int32) {
	for j := range s.links.Of.At(slot).Edges {
		s.end(j, sim.JointLost)
	}
}

// RefitBody drops the multipliers of the body's joints: they would fling one that has become lighter.
func (s *Joints) RefitBody(slot int32) {
	for j := range s.links.Of.At(slot).Edges {
		s.links.Rows[j].Locked, s.links.Rows[j].Free = [6]float32{}, kernel.FreeMultipliers{}
		s.fit(j)
		s.links.Stale = true
		s.connect(&s.links.All[j])
	}
}

// ShiftOrigin moves the frames that are fixed to the world.
func (s *Joints) ShiftOrigin(to geom.Vec3) {
	for slot := range s.links.All {
		if l := &s.links.All[slot]; l.ID != 0 && l.A == body.World {
			sim.ShiftTransform(&s.Defs[slot].FrameA, to)
			s.fit(int32(slot))
		}
	}
}
