package character

import (
	"errors"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// ErrMissing is the error for a body that is no character.
var ErrMissing = errors.New("no such character")

// Record is a character as the game last saw or set it.
type Record struct {
	Def    components.Character
	Ground Ground
	Crush  Crush
}

// Records are the characters as the game sees them. They go by their bodies' IDs.
type Records struct{ view.Records[Record] }

// NewRecords returns those of an empty view.
func NewRecords(v *view.View) view.Table {
	r := &Records{view.NewRecords[Record](v, nil)}
	v.Bodies.ShowingOther = r.showReshape
	v.Bodies.WritingVelocity = func(id body.ID, shown geom.Vec3) {
		if r.Find(id) != nil {
			Seen.Add(&v.Pending, id, shown)
		}
	}
	return r
}

// RecordsOf returns a view's characters.
func RecordsOf(v *view.View) *Records { return sim.Find[*Records](v.Tables) }

// Set makes a body a character, or changes one.
func (r *Records) Set(b *view.Record, def components.Character) error {
	if err := view.Check(r.View, Set, def); err != nil {
		return err
	}
	e := r.Find(b.ID)
	if e == nil {
		if err := CheckBody(r.View.Catalog.Current(), b.RigidBody, b.Collider); err != nil {
			return err
		}
		e = r.Add(b.ID, Record{})
	}
	Set.Add(&r.View.Pending, b.ID, def)
	e.Value.Def, e.From = def, r.View.Submitted
	r.Edited(e.Item)
	return nil
}

// Remove makes a character an ordinary body.
func (r *Records) Remove(id body.ID) {
	Remove.Add(&r.View.Pending, id, sim.None{})
	r.Free(id, view.ByOwner)
}

// RemovingBody forgets the body's character.
func (r *Records) RemovingBody(id body.ID) { r.Free(id, view.ByOwner) }

// Show takes in the commands that came through the queue, and what each character stands on.
func (r *Records) Show(s *view.Step) {
	for c := range s.Queued {
		r.showCommand(s, c)
	}
	if s.Ahead {
		return
	}
	for _, standing := range sim.PartOf[result](&s.Result.Parts).standing {
		if e := r.Find(standing.id); e != nil {
			e.Value.Ground, e.Value.Crush = standing.ground, standing.crush
		}
	}
}

func (r *Records) showCommand(s *view.Step, c *sim.Command) {
	switch e := r.Find(c.ID); {
	case c.Op == Set && e == nil && r.View.Bodies.Shown(c.ID) != nil:
		r.Add(c.ID, Record{Def: *Set.Value(&s.Commands, c)})
		r.Made(c.ID)
	case c.Op == Walk && e != nil:
		if r.Editing(e.Item); e.ID == c.ID && s.Number >= e.From {
			e.Value.Def.Walk = *Walk.Value(&s.Commands, c)
			r.Edited(e.Item)
		}
	}
}

// showReshape comes before the step's results, which lack the body if a later command has made it static.
func (r *Records) showReshape(s *view.Step, c *sim.Command) {
	if c.Op != TryReshape {
		return
	}
	shape, catalog := *TryReshape.Value(&s.Commands, c), r.View.Catalog.Current()
	r.View.Bodies.ShowShape(s.Number, c.ID, shape, func(b *view.Record) components.Transform {
		return components.Transform(Refooted(geom.Pose(b.Transform), catalog.Shape(b.Collider.Shape), catalog.Shape(shape)))
	})
}

// Code codes the records' section.
func (r *Records) Code(c *sim.Codec, s *view.Saved) {
	r.CodeEntries(c, s, "character", func(c *sim.Codec, record *Record) {
		codeDef(c, &record.Def)
		record.Ground.code(c)
		record.Crush.code(c)
	})
}

// Audit checks that each saved record has a body.
func (r *Records) Audit(a *view.Audit) {
	for t := range r.SavedItems(a) {
		if t.Gone || !a.ShowsBody(t.ID) {
			a.Fail("body %#x has a character's record, but is gone", uint64(t.ID))
		}
	}
}
