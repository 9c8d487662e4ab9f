package engine

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/feature/collider"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// ColliderID names an attached collider for as long as it lives. Zero stands for a body's own Collider.
type ColliderID = components.ColliderID

// AttachedCollider is one more collider of a body. Offset is where its shape stands in the body's axes.
type AttachedCollider struct {
	Body   BodyID
	Offset components.Transform
	components.Collider
}

func attachment(id BodyID, offset components.Transform, c components.Collider) sim.Attachment {
	return sim.Attachment{Body: body.ID(id), Offset: offset, Collider: c}
}

// AttachCollider gives a body one more collider, with its own material, filter and sensor flag. A
// solid one adds to a dynamic body's mass. It lasts until it is detached, or the body is removed.
func (w *World) AttachCollider(id BodyID, offset components.Transform, c components.Collider) (ColliderID, error) {
	if err := w.beginEdit(); err != nil {
		return 0, err
	}
	made, err := w.colliders.Make(attachment(id, offset, c))
	return ColliderID(made), refusal(err)
}

// SetAttachedCollider replaces an attached collider's offset and properties.
func (w *World) SetAttachedCollider(id ColliderID, offset components.Transform, c components.Collider) error {
	e, err := w.colliderToEdit(id)
	if err != nil {
		return err
	}
	return blame("collider", uint64(id), w.colliders.Set(e, attachment(0, offset, c)))
}

// DetachCollider removes an attached collider.
func (w *World) DetachCollider(id ColliderID) error {
	e, err := w.colliderToEdit(id)
	if err == nil {
		w.colliders.Remove(e)
	}
	return err
}

// AttachedCollider returns an attached collider's body, offset and properties.
func (w *World) AttachedCollider(id ColliderID) (AttachedCollider, bool) {
	if e := w.colliders.Shown(body.ID(id)); e != nil {
		return AttachedCollider{BodyID(e.Value.Body), e.Value.Offset, e.Value.Collider}, true
	}
	return AttachedCollider{}, false
}

// AppendColliders appends the IDs of the colliders that are attached to a body.
func (w *World) AppendColliders(dst []ColliderID, id BodyID) []ColliderID {
	for _, m := range w.view.Bodies.Members(body.ID(id)) {
		dst = append(dst, ColliderID(m.ID))
	}
	return dst
}

// SetColliderTag is [World.SetTag] for an attached collider.
func (w *World) SetColliderTag(id ColliderID, tag uint64) error {
	_, err := w.colliderToEdit(id)
	if err == nil {
		w.colliders.SetTag(body.ID(id), tag)
	}
	return err
}

// ColliderTag returns an attached collider's tag, or zero.
func (w *World) ColliderTag(id ColliderID) uint64 { return w.colliders.Tag(body.ID(id)) }

func (w *World) colliderToEdit(id ColliderID) (*view.Entry[collider.Record], error) {
	if err := w.beginEdit(); err != nil {
		return nil, err
	}
	if e := w.colliders.Shown(body.ID(id)); e != nil {
		return e, nil
	}
	return nil, blame("collider", uint64(id), ErrNoCollider)
}

// AttachCollider gives a body one more collider, and reserves its ID. If the body has all that it
// may by then, the command does nothing.
func (c *Commands) AttachCollider(id BodyID, offset components.Transform, def components.Collider) (ColliderID, error) {
	if v := c.queue.View(); !v.IsReserved(sim.BodyIDs, body.ID(id)) && !v.Gate.Closed.Load() {
		return 0, refusal(fmt.Errorf("AttachedCollider.Body is %#x: %w", uint64(id), ErrNoBody))
	}
	made, err := enqueue(c, collider.Attach, 0, attachment(id, offset, def))
	return ColliderID(made), err
}

// SetAttachedCollider replaces an attached collider's offset and properties.
func (c *Commands) SetAttachedCollider(id ColliderID, offset components.Transform, def components.Collider) error {
	return give(c, collider.Set, id, attachment(0, offset, def))
}

// DetachCollider removes an attached collider.
func (c *Commands) DetachCollider(id ColliderID) error {
	return give(c, collider.Detach, id, sim.None{})
}
