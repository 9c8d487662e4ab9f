package engine

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/query"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// SetCharacterShape gives a character another capsule along Y, to crouch or to stand up, and leaves its
// feet where they are. Where that does not fit it changes nothing, and the error's cause is [ErrNoRoom].
func (w *World) SetCharacterShape(id BodyID, capsule components.ShapeID) error {
	r, err := w.recordToEdit(id)
	if err != nil {
		return err
	}
	def, err := w.character(id)
	if err != nil || capsule == r.Collider.Shape {
		return err
	}
	catalog := w.view.Catalog.Current()
	if err = cmp.Or(view.Check(w.view, character.Reshape, capsule), character.CheckBody(catalog, r.RigidBody, r.Collider)); err != nil {
		return id.blame(err)
	}
	pose, from, to := geom.Pose(r.Transform), catalog.Shape(r.Collider.Shape), catalog.Shape(capsule)
	if room, at := character.Headroom(pose, from, to); room != nil {
		var blocker body.ID
		w.view.Bodies.Open()
		w.view.Bodies.Query.Overlap(room, at, query.Filter{Ignore: r.Collider.Ignore, Exclude: r.ID}, func(h query.Hit) {
			if blocker == 0 && w.blocks(w.view.Bodies.Find(h.ID), h.ColliderID, r, &def) {
				blocker = h.ID
			}
		})
		if w.view.Bodies.Close(); blocker != 0 {
			return id.blame(fmt.Errorf("%w for shape %d: body %#x is in the way", ErrNoRoom, capsule, uint64(blocker)))
		}
	}
	if err = view.Send(w.view, character.Reshape, r.ID, capsule); err == nil {
		w.view.Bodies.SetShape(r, capsule, components.Transform(character.Refooted(pose, from, to)))
	}
	return id.blame(err)
}

// blocks reports whether a body that a character does not ignore keeps it from standing up.
func (w *World) blocks(other *view.Record, collider ColliderID, of *view.Record, def *components.Character) bool {
	ignore := other.Collider.Ignore
	if attached, ok := w.AttachedCollider(collider); ok {
		ignore = attached.Ignore
	}
	blocks := cmp.Or(of.Collider.Layer, 1)&^ignore != 0
	if mass, _ := w.MassProperties(BodyID(other.ID)); other.RigidBody.Type == components.Dynamic {
		blocks = blocks && !character.CanLift(def, mass.Mass)
	}
	w.joints.Entries(func(e *view.Entry[joint.Record]) {
		if j := &e.Value; !e.Gone && (!j.Def.Collide || j.Def.Type == components.NoCollision) && (j.A == of.ID && j.B == other.ID || j.A == other.ID && j.B == of.ID) {
			blocks = false
		}
	})
	return blocks
}

// SetCharacterShape gives a character another capsule if there is room by then, and else does nothing.
func (c *Commands) SetCharacterShape(id BodyID, capsule components.ShapeID) error {
	return give(c, character.TryReshape, id, capsule)
}
