package sim

import (
	"errors"
	"iter"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Pairs are made of colliders, which the stages know by number. A body's own has the body's slot, so
// a body with no other pays nothing. Every collider's shape is in its body's axes and about that
// body's centre of mass, so the solver knows only of bodies.
//
// The broad phase holds bodies too. It looks at the colliders of two that overlap.

// ColliderIDs names attached colliders.
var ColliderIDs = &IDSpace{"collider", "attached colliders", MaxColliders, errors.New("no such collider")}

// firstAttached is the number of the attached collider in slot 0.
const firstAttached = MaxBodies

// NumberOf returns that of an attached collider.
func NumberOf(id body.ID) int32 { return firstAttached + id.Slot() }

// IsAttached reports whether a collider is not its body's own.
func IsAttached(collider int32) bool { return collider >= firstAttached }

// Attachment is a collider as it was attached.
type Attachment struct {
	Body   body.ID
	Offset components.Transform
	components.Collider
}

// Member is an attachment with its names. The simulation knows no tags.
type Member struct {
	ID  body.ID
	Tag uint64
	Attachment
}

// Attached is an attached collider in the simulation.
type Attached struct {
	Member
	// Serial comes from the bodies' count.
	Serial uint32
	Fat    kernel.FatBounds
	// Shape is never written, so snapshots share it.
	Shape *solid.Shape
	// idle is set for a shape without mass on a dynamic body, which meets nothing.
	idle bool
}

// Members returns a body's attached colliders, oldest first. They must not be written.
func (s *Bodies) Members(slot int32) []Member {
	if r := s.Rigs.Get(slot); r != nil {
		return r.Members
	}
	return nil
}

// HasAttached reports whether a body has several colliders.
func (s *Bodies) HasAttached(slot int32) bool { return s.Rigs.Find(slot) != nil }

// Colliders visits the numbers of a body's colliders: its own, and then the others from the oldest.
func (s *Bodies) Colliders(slot int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		members := s.Members(slot)
		for i, more := 0, yield(slot); more && i < len(members); i++ {
			more = yield(NumberOf(members[i].ID))
		}
	}
}

// FindAttached returns a live attached collider, or nil.
func (s *Bodies) FindAttached(id body.ID) *Attached {
	if slot := int(id.Slot()); id != 0 && slot < len(s.Attached) && s.Attached[slot].ID == id {
		return &s.Attached[slot]
	}
	return nil
}

func (s *Bodies) attached(collider int32) *Attached { return &s.Attached[collider-firstAttached] }

// BodyOf returns the slot of a collider's body.
func (s *Bodies) BodyOf(collider int32) int32 {
	if IsAttached(collider) {
		return s.attached(collider).Body.Slot()
	}
	return collider
}

// IDOf returns an attached collider's ID, or zero for a body's own.
func (s *Bodies) IDOf(collider int32) components.ColliderID {
	if IsAttached(collider) {
		return components.ColliderID(s.attached(collider).ID)
	}
	return 0
}

// ColliderOf returns a collider's material and filter.
func (s *Bodies) ColliderOf(collider int32) *components.Collider {
	if IsAttached(collider) {
		return &s.attached(collider).Collider
	}
	return s.Collider(collider)
}

// ShapeOf returns a collider's shape.
func (s *Bodies) ShapeOf(collider int32) *solid.Shape {
	if IsAttached(collider) {
		return s.attached(collider).Shape
	}
	return s.Shape(collider)
}

// FatOf returns a collider's fat bounds. Those of a body's own hold all the others.
func (s *Bodies) FatOf(collider int32) *kernel.FatBounds {
	if IsAttached(collider) {
		return &s.attached(collider).Fat
	}
	c, row := s.At(collider)
	return &c.Fat[row]
}

// BoxOf is FatOf as a box.
func (s *Bodies) BoxOf(collider int32) geom.AABB {
	fat := s.FatOf(collider)
	return geom.AABB{Min: fat.Min, Max: fat.Max}
}

// IsIdleCollider reports whether a collider meets nothing, for being a mesh on a dynamic body, or on a body that has turned soft.
func (s *Bodies) IsIdleCollider(collider int32) bool {
	return IsAttached(collider) && s.attached(collider).idle
}

func (s *Bodies) serialOf(collider int32) *uint32 {
	if IsAttached(collider) {
		return &s.attached(collider).Serial
	}
	return &s.Slots[collider].Serial
}

// KeyOf is Key for two colliders.
func (s *Bodies) KeyOf(a, b int32) uint64 {
	x, y := *s.serialOf(a), *s.serialOf(b)
	return uint64(min(x, y))<<32 | uint64(max(x, y))
}
