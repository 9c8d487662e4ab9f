package joint

import (
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A gear's link is between a body of each of its two joints, its wheel. The joints tie the other two,
// the carriers, to the same island.

// Meshes reports whether a gear can couple a type of joint.
func Meshes(t components.JointType) bool { return t == components.Hinge || t == components.Slider }

// wheelsOf returns the ends of a gear's link, and whether it names two live hinges or sliders.
func (s *Joints) wheelsOf(id body.ID, spec *Spec) (a, b int32, ok bool) {
	var wheels [2]int32
	for i, joint := range spec.Joints {
		slot, found := s.links.Find(joint)
		if !found || joint == id || !Meshes(s.Defs[slot].Type) {
			return 0, 0, false
		}
		if l := &s.links.All[slot]; l.A != body.World && s.mobility(l.A) > s.mobility(l.B) {
			wheels[i] = l.A
		} else {
			wheels[i] = l.B
		}
	}
	if wheels[0] == wheels[1] {
		wheels[0] = body.World
	}
	return wheels[0], wheels[1], true
}

// mobility ranks a body as a wheel: the link must be awake whenever one of the four is moved.
func (s *Joints) mobility(slot int32) int {
	c, row := s.bodies.At(slot)
	return slices.Index([]components.BodyType{components.Static, components.Kinematic, components.Dynamic}, c.Rigid[row].Type)
}

// mesh points a gear's linkage at its joints.
func (s *Joints) mesh(to *graph.Linkage, joints [2]body.ID) {
	for i, id := range joints {
		l := &s.links.All[id.Slot()]
		to.Meshed[i].Edge = graph.Edge{A: l.A, B: l.B, Row: id.Slot(), Class: l.Class}
	}
}

// jointsOf returns those that a gear couples.
func (s *Joints) jointsOf(gear int32) [2]body.ID {
	m := &s.Linkages.Find(gear).Meshed
	return [2]body.ID{s.links.All[m[0].Row].ID, s.links.All[m[1].Row].ID}
}

// appendGearsOn appends the slots of the gears that couple a joint.
func (s *Joints) appendGearsOn(dst []int32, joint int32) []int32 {
	l := &s.links.All[joint]
	if len(s.Linkages.All) == 0 || !Meshes(s.Defs[joint].Type) {
		return dst
	}
	for _, end := range [...]int32{l.A, l.B} {
		if end == body.World {
			continue
		}
		for slot := range s.links.Of.At(end).Edges {
			if s.links.All[slot].Class != graph.Gear || slices.Contains(dst, slot) {
				continue
			}
			if m := &s.Linkages.Find(slot).Meshed; m[0].Row == joint || m[1].Row == joint {
				dst = append(dst, slot)
			}
		}
	}
	return dst
}

// loseGearsOn ends the gears of a joint that is about to go.
func (s *Joints) loseGearsOn(joint int32) {
	s.gears = s.appendGearsOn(s.gears[:0], joint)
	slices.SortFunc(s.gears, func(a, b int32) int { return int(s.links.All[a].Serial) - int(s.links.All[b].Serial) })
	for _, slot := range s.gears {
		s.end(slot, sim.JointLost)
	}
}

// disengageGearsOn has a joint's gears mesh anew, as the bodies stand.
func (s *Joints) disengageGearsOn(joint int32) {
	s.gears = s.appendGearsOn(s.gears[:0], joint)
	for _, slot := range s.gears {
		s.Linkages.Find(slot).Engaged = false
	}
}

// refitGearsAt picks the wheels again for the gears on a body's joints, since its type may have changed.
func (s *Joints) refitGearsAt(slot int32) {
	s.gears = s.gears[:0]
	for joint := range s.links.Of.At(slot).Edges {
		s.gears = s.appendGearsOn(s.gears, joint)
	}
	for _, gear := range s.gears {
		was, spec := s.links.All[gear], s.SpecOf(gear)
		is, _ := s.linkOf(was.ID, &spec)
		if is.Serial, s.links.Rows[gear].Locked = was.Serial, [6]float32{}; is != was {
			s.unlink(gear)
			s.links.Add(is)
			s.separate(&is)
		}
		s.connect(&is)
	}
}

func (s *Joints) separate(l *link.Link) {
	if l.Separates {
		s.pairs.Separate(l.A, l.B)
	}
}
