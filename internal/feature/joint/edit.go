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

// classOf returns how a joint is solved, unless it holds nothing.
func classOf(d *components.JointDef) (class graph.Class, holds bool) {
	switch d.Type {
	case components.Fixed:
		return graph.Fixed, true
	case components.Ball:
		if d.Limit.Enabled || d.Swing.Enabled || isOn(&d.Spring) || d.Friction != 0 {
			return graph.Ball, true
		}
		return graph.Pivot, true
	case components.Hinge:
		return graph.Hinge, true
	case components.Slider:
		return graph.Slider, true
	case components.Distance:
		return graph.Distance, true
	case components.Generic:
		return graph.Generic, true
	case components.Gear:
		return graph.Gear, true
	case components.Pulley:
		return graph.Pulley, true
	case components.Path:
		return graph.Path, true
	}
	return 0, false
}

// linkOf returns a joint's link without a serial, and whether it names two live bodies, and all else that it needs.
func (s *Joints) linkOf(id body.ID, spec *Spec) (l link.Link, ok bool) {
	l = link.Link{ID: id, A: body.World}
	if spec.Def.Type == components.Gear {
		l.A, l.B, ok = s.wheelsOf(id, spec)
	} else if l.B, ok = s.bodies.Find(spec.B); ok && spec.A != 0 {
		l.A, ok = s.bodies.Find(spec.A)
	}
	l.Class, l.Holds = classOf(&spec.Def)
	l.Separates = l.A != body.World && (!spec.Def.Collide || !l.Holds)
	l.Holds = ok && s.holds(&l, &spec.Def)
	return l, ok && l.A != l.B && checkCurve(s.catalog, &spec.Def) == nil
}

// holds reports whether a joint is solved. It rests while one of its bodies is soft, which would not feel it.
func (s *Joints) holds(l *link.Link, d *components.JointDef) bool {
	_, holds := classOf(d)
	return holds && !s.bodies.IsSoft(l.B) && (l.A == body.World || !s.bodies.IsSoft(l.A))
}

// SpecOf returns the joint in a slot as it was asked for.
func (s *Joints) SpecOf(slot int32) Spec {
	l := &s.links.All[slot]
	if l.Class == graph.Gear {
		return Spec{Joints: s.jointsOf(slot), Def: s.Defs[slot]}
	}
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
		if old.A == l.A && old.B == l.B && def.Type == spec.Def.Type && def.Collide == spec.Def.Collide &&
			def.Curve == spec.Def.Curve && (l.Class != graph.Gear || s.jointsOf(slot) == spec.Joints) {
			s.retune(slot, l.Class, &spec.Def)
			return true
		}
		l.Serial = old.Serial
		if old.A != l.A || old.B != l.B || def.Type != spec.Def.Type {
			s.loseGearsOn(slot)
		} else if !sameGeometry(def, &spec.Def) {
			s.disengageGearsOn(slot)
		}
		s.unlink(slot)
	} else {
		s.links.LastSerial++
		l.Serial = s.links.LastSerial
	}

	if s.add(l, spec, startOf(spec.Def.Limit)); l.Class.IsLinkage() {
		s.measure(slot)
	}
	s.connect(&l)
	s.separate(&l)
	return true
}

func (s *Joints) add(l link.Link, spec *Spec, coordinate float32) {
	slot := l.ID.Slot()
	s.links.Add(l)
	s.Defs = buffer.Extend(s.Defs, int(slot)+1)
	s.Defs[slot], s.links.Rows[slot] = spec.Def, kernel.Joint{Coordinate: coordinate}
	if s.Linkages.Remove(slot); l.Class.IsLinkage() {
		linkage := graph.Linkage{Class: l.Class, Curve: s.catalog.Shape(spec.Def.Curve).Spline()}
		if l.Class == graph.Gear {
			s.mesh(&linkage, spec.Joints)
		}
		s.Linkages.Set(l.ID, linkage)
	}
	s.fit(slot)
}

// retune gives a joint a new target or limit. Its multipliers still hold, and so does its island.
func (s *Joints) retune(slot int32, class graph.Class, def *components.JointDef) {
	l, row := &s.links.All[slot], &s.links.Rows[slot]
	reshaped := !sameGeometry(&s.Defs[slot], def)
	if s.Defs[slot] = *def; class != l.Class {
		row.Free, row.Torque = kernel.FreeMultipliers{}, geom.Vec3{}
		s.links.SetClass(slot, class)
	}
	linkage := s.Linkages.Find(slot)
	was := assembly.OutlineOf(class, row, linkage)
	if s.fit(slot); assembly.OutlineOf(class, row, linkage) != was {
		s.links.Stale = true
	}
	if reshaped && class.IsLinkage() {
		s.measure(slot)
		s.links.Stale = true
	} else if reshaped {
		s.disengageGearsOn(slot)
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

// remove removes a joint and its gears, and wakes its bodies.
func (s *Joints) remove(slot int32) {
	if s.links.All[slot].Class != graph.Gear {
		s.loseGearsOn(slot)
	}
	s.unlink(slot)
	s.Axes.Remove(slot)
	s.Linkages.Remove(slot)
}

func (s *Joints) unlink(slot int32) {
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
	// The gears go first, since the list may not lose any but the link that is being visited.
	s.gears = s.gears[:0]
	for j := range s.links.Of.At(slot).Edges {
		s.gears = s.appendGearsOn(s.gears, j)
	}
	for _, gear := range s.gears {
		s.end(gear, sim.JointLost)
	}
	for j := range s.links.Of.At(slot).Edges {
		s.end(j, sim.JointLost)
	}
}

// RefitBody drops the multipliers of the body's joints: they would fling one that has become lighter.
func (s *Joints) RefitBody(slot int32) {
	for j := range s.links.Of.At(slot).Edges {
		s.links.Rows[j].Locked, s.links.Rows[j].Free = [6]float32{}, kernel.FreeMultipliers{}
		if l := s.Linkages.Find(j); l != nil {
			for i := range l.Axes {
				l.Axes[i].Multipliers = kernel.FreeMultipliers{}
			}
		}
		l := &s.links.All[j]
		held := l.Holds
		if l.Holds = s.holds(l, &s.Defs[j]); held && !l.Holds && l.A != body.World {
			s.islands.Unlink(l.A, l.B)
		}
		s.fit(j)
		s.links.Stale = true
		s.connect(l)
	}
	s.refitGearsAt(slot)
}

// ShiftOrigin moves the frames that are fixed to the world.
func (s *Joints) ShiftOrigin(to geom.Vec3) {
	for slot := range s.links.All {
		if s.links.All[slot].ID == 0 {
			continue
		}
		if spec := s.SpecOf(int32(slot)); spec.isPlaced() {
			spec.shift(to)
			s.Defs[slot] = spec.Def
			s.fit(int32(slot))
		}
	}
}
