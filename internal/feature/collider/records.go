package collider

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Record is an attached collider as the game last saw or set it.
type Record struct {
	sim.Attachment
	// Applied is set once the simulation has it.
	Applied bool
}

// Records are the attached colliders as the game sees them. Queries read the bodies' copies.
type Records struct {
	view.Records[Record]
	// of lists each body's, Gone or not, in rising order of slots.
	of      map[body.ID][]body.ID
	members []sim.Member
}

// NewRecords returns those of an empty view.
func NewRecords(v *view.View) view.Table {
	r := &Records{Records: view.NewRecords[Record](v, sim.ColliderIDs), of: map[body.ID][]body.ID{}}
	v.Colliders = r
	return r
}

// RecordsOf returns a view's attached colliders.
func RecordsOf(v *view.View) *Records { return sim.Find[*Records](v.Tables) }

func (r *Records) checkFit(a *sim.Attachment, had components.Collider) error {
	owner, catalog := r.View.Bodies.Shown(a.Body), r.View.Catalog.Current()
	if owner == nil {
		return fmt.Errorf("AttachedCollider.Body is %#x: %w", uint64(a.Body), sim.BodyIDs.Missing)
	}
	if err := cmp.Or(checkChange(catalog, a, had), r.View.Bodies.CheckRigid(a.Body, "an attached collider")); err != nil {
		return err
	}
	if _, solid := catalog.Shape(a.Shape).Mass(); !solid && owner.RigidBody.Type == components.Dynamic && a.Shape != had.Shape {
		return errors.New("Collider.Shape holds a mesh or a heightfield, or is a plane, which a dynamic body cannot have: use a hull or a compound, such as shape.Decompose makes")
	}
	return nil
}

// Make attaches a collider.
func (r *Records) Make(a sim.Attachment) (body.ID, error) {
	if err := r.checkFit(&a, components.Collider{}); err != nil {
		return 0, err
	}
	if len(r.View.Bodies.Members(a.Body)) >= sim.MaxAttached {
		return 0, fmt.Errorf("a body takes at most %d attached colliders: join the shapes that share a material in a compound", sim.MaxAttached)
	}
	id, err := view.Make(r.View, Attach, a)
	if err == nil {
		r.add(id, Record{Attachment: a})
		r.View.Bodies.Rerig(a.Body, r.membersOf(a.Body))
	}
	return id, err
}

// Set changes one.
func (r *Records) Set(e *view.Entry[Record], a sim.Attachment) error {
	a.Body = e.Value.Body
	if err := errors.Join(r.checkFit(&a, e.Value.Collider), r.View.Pending.CheckRoom()); err != nil {
		return err
	}
	Set.Add(&r.View.Pending, e.ID, a)
	e.Value.Attachment, e.From = a, r.View.Submitted
	r.View.Bodies.Rerig(a.Body, r.membersOf(a.Body))
	r.Edited(e.Item)
	return nil
}

// Remove detaches one. Its entry stays until the simulation has confirmed that.
func (r *Records) Remove(e *view.Entry[Record]) {
	Detach.Add(&r.View.Pending, e.ID, sim.None{})
	r.Hide(e, view.ByOwner)
	r.View.Bodies.Rerig(e.Value.Body, r.membersOf(e.Value.Body))
}

func (r *Records) add(id body.ID, record Record) {
	r.Add(id, record)
	list := r.of[record.Body]
	at, _ := slices.BinarySearchFunc(list, id, func(a, b body.ID) int { return int(a.Slot() - b.Slot()) })
	r.of[record.Body] = slices.Insert(list, at, id)
}

// membersOf returns the colliders that the game sees on a body, until the next call.
func (r *Records) membersOf(owner body.ID) []sim.Member {
	r.members = r.members[:0]
	for _, id := range r.of[owner] {
		if e := r.Shown(id); e != nil {
			r.members = append(r.members, sim.Member{ID: id, Tag: e.Tag, Attachment: e.Value.Attachment})
		}
	}
	return r.members
}

func (r *Records) publish(owner body.ID) { r.View.Bodies.SetMembers(owner, r.membersOf(owner)) }

// SetTag also tells the queries.
func (r *Records) SetTag(id body.ID, tag uint64) {
	r.Records.SetTag(id, tag)
	r.publish(r.Find(id).Value.Body)
}

// EachCollider visits them, Gone or not.
func (r *Records) EachCollider(visit func(components.Collider)) {
	r.Entries(func(e *view.Entry[Record]) { visit(e.Value.Collider) })
}

// Show takes in the colliders that came through the queue.
func (r *Records) Show(s *view.Step) {
	for i := range s.Commands.Commands {
		switch c := &s.Commands.Commands[i]; {
		case c.Refused:
		case c.Op == Attach && !c.Queued:
			r.Find(c.ID).Value.Applied = true
		case c.Op == Attach:
			a := Attach.Value(&s.Commands, c)
			r.add(c.ID, Record{*a, true})
			r.publish(a.Body)
			r.Made(c.ID)
		case c.Op == Set && c.Queued && r.Shown(c.ID) != nil:
			e, a := r.Shown(c.ID), Set.Value(&s.Commands, c)
			if r.Editing(e.Item); !e.Gone && s.Number >= e.From {
				e.Value.Offset, e.Value.Collider = a.Offset, a.Collider
				r.publish(e.Value.Body)
				r.Edited(e.Item)
			}
		}
		// A collider moves its body's centre of mass, and the command does not name that body.
		if c := &s.Commands.Commands[i]; c.Op.Describe().IDs == sim.ColliderIDs && r.Find(c.ID) != nil {
			r.View.Changed(r.Find(c.ID).Value.Body)
		}
	}
}

// RemovingBody notes that the body's colliders will go with it.
func (r *Records) RemovingBody(id body.ID) { r.View.Cascades = r.View.Cascades || len(r.of[id]) > 0 }

// Confirm frees the colliders that were detached, that went with their bodies, or that came too late.
func (r *Records) Confirm(s *view.Step) {
	for i := range s.Commands.Commands {
		switch c := &s.Commands.Commands[i]; {
		case c.Op == Detach && !c.Refused, c.Op == Attach && c.Refused:
			r.free(c.ID, view.ByQueue)
		case c.Op == sim.Remove && !c.Refused:
			how := view.WithOwnersBody
			if c.Queued {
				how = view.ByQueue
			}
			for _, id := range slices.Clone(r.of[c.ID]) {
				if r.Find(id).Value.Applied {
					r.free(id, how)
				}
			}
		}
	}
}

func (r *Records) free(id body.ID, how view.Ending) {
	if e := r.Find(id); e != nil {
		owner := e.Value.Body
		if r.of[owner] = slices.DeleteFunc(r.of[owner], func(other body.ID) bool { return other == id }); len(r.of[owner]) == 0 {
			delete(r.of, owner)
		}
		r.publish(owner)
	}
	r.Free(id, how)
}

// Restore lists each body's colliders afresh.
func (r *Records) Restore(from *sim.Parts) {
	r.Records.Restore(from)
	for owner, list := range r.of {
		r.of[owner] = list[:0]
	}
	r.Entries(func(e *view.Entry[Record]) { r.of[e.Value.Body] = append(r.of[e.Value.Body], e.ID) })
	for owner, list := range r.of {
		if r.publish(owner); len(list) == 0 {
			delete(r.of, owner)
		} else if r.View.Bodies.Shown(owner) == nil {
			r.View.Cascades = true
		}
	}
}

// Code codes the records' section.
func (r *Records) Code(c *sim.Codec, s *view.Saved) {
	r.CodeEntries(c, s, "collider", func(c *sim.Codec, record *Record) {
		code(c, &record.Attachment)
		c.Flags(&record.Applied)
	})
}

// Audit checks the saved records against the saved colliders.
func (r *Records) Audit(a *view.Audit) {
	a.Account(sim.ColliderIDs, func(yield func(body.ID) bool) {
		for i := range a.State.Bodies.Attached {
			yield(a.State.Bodies.Attached[i].ID)
		}
	}, r.SavedItems(a))
	for _, e := range r.SavedEntries(a) {
		if held := a.State.Bodies.FindAttached(e.ID); e.Value.Applied != (held != nil) || held != nil && held.Body != e.Value.Body {
			a.Fail("collider %#x has a record that does not agree with the world", uint64(e.ID))
		}
	}
}
