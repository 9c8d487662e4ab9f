package view

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// ColliderTable is what the view needs of the attached colliders' table.
type ColliderTable interface {
	Items
	EachCollider(func(components.Collider))
}

// Members returns the colliders that the game sees attached to a body. They must not be written.
func (b *Bodies) Members(id body.ID) []sim.Member {
	if len(b.members) == 0 {
		return nil
	}
	return b.members[id]
}

// SetMembers gives the queries a copy of a body's attached colliders.
func (b *Bodies) SetMembers(id body.ID, members []sim.Member) {
	b.statics.Lock()
	defer b.statics.Unlock()
	if len(members) == 0 {
		delete(b.members, id)
	} else {
		b.members[id] = append(b.members[id][:0], members...)
	}
	if r := b.Find(id); r != nil {
		b.touch(r)
	}
}

// Rerig is SetMembers for an edit of the owner's, which may move the centre of mass.
func (b *Bodies) Rerig(id body.ID, members []sim.Member) {
	r := b.Shown(id)
	if r == nil {
		b.SetMembers(id, members)
		return
	}
	from := b.centerOf(r.ID, r.RigidBody, r.Collider)
	b.SetMembers(id, members)
	b.followCenter(r, from)
}
