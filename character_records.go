package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// characterTracker ties the game's entities to characters.
type characterTracker struct {
	component ecs.ID
	// records are found by the slots of their bodies.
	records buffer.Paged[characterRecord]
	live    int
	scanner *scan.Scanner
	visit   scan.Visitor
}

// characterRecord is a character as the game last saw or set it.
type characterRecord struct {
	// id is the body's, or zero for an empty slot.
	id        body.ID
	component components.Character
	ground    sim.Ground
	// block is the scan's block that the entity was last seen in.
	block int32
	// from is the step at which the game's latest write applies.
	from uint64
}

func (p *Physics) initCharacters() {
	t := &p.characters
	t.component = ecs.ComponentID[components.Character](p.world)
	t.scanner = scan.New(p.world, []scan.Column{scan.ColumnOf[components.Character](p.world)})
	t.visit = func(e ecs.Entity, block int32) (tracked, sound bool) {
		c, err := p.syncCharacter(e)
		if c != nil {
			c.block = block
		}
		return c != nil, p.note(e, err)
	}
}

// find returns the record of a body that is a character, or nil.
func (t *characterTracker) find(id body.ID) *characterRecord {
	if c := t.records.Peek(id.Slot()); c != nil && c.id == id && id != 0 {
		return c
	}
	return nil
}

// track makes the record of a body that has none.
func (t *characterTracker) track(id body.ID) *characterRecord {
	c := t.records.At(id.Slot())
	*c = characterRecord{id: id}
	t.live++
	return c
}

// forget drops a body's record, and reports whether it had one.
func (t *characterTracker) forget(id body.ID) bool {
	c := t.find(id)
	if c != nil {
		*c = characterRecord{}
		t.live--
		t.scanner.ForgetAll()
	}
	return c != nil
}

// scanCharacters follows the scan of the bodies.
func (p *Physics) scanCharacters() {
	t := &p.characters
	if t.scanner.Scan(t.visit) == t.live {
		return
	}
	for slot := range t.records.Len() {
		if c := t.records.Peek(slot); c != nil && c.id != 0 && p.characterComponent(p.entityOf(c.id)) == nil {
			p.dropCharacter(c.id)
		}
	}
}

func (p *Physics) characterComponent(e ecs.Entity) *components.Character {
	if !p.alive(e) {
		return nil
	}
	return component[components.Character](p, e, p.characters.component)
}

func (p *Physics) dropCharacter(id body.ID) {
	if p.characters.forget(id) {
		p.pending.Add(sim.Command{Op: sim.RemoveCharacter, ID: id})
	}
}

// syncCharacter takes in an entity's Character, after its body has been. It returns a nil record
// if the entity is no character.
func (p *Physics) syncCharacter(e ecs.Entity) (*characterRecord, error) {
	current, r := p.characterComponent(e), p.recordOf(e)
	switch {
	case current == nil:
		if r != nil {
			p.dropCharacter(r.ID)
		}
		return nil, nil
	case r == nil:
		return nil, errIncomplete
	}
	c := p.characters.find(r.ID)
	if c != nil && *current == c.component {
		return c, nil
	}
	if err := sim.CheckCharacter(*current); err != nil {
		if c != nil {
			*current = c.component
		}
		return c, err
	}
	if c == nil {
		catalog := p.currentCatalog()
		if err := catalog.CheckWalker(r.Rigid, r.Collider); err != nil {
			return nil, err
		}
		c = p.characters.track(r.ID)
	}
	p.writeCharacter(r, c, *current)
	return c, nil
}

// writeCharacter sends the simulation a Character that has been checked, and shows it.
func (p *Physics) writeCharacter(r *view.Record, c *characterRecord, def components.Character) {
	c.component, c.from = def, p.runner.submitted
	p.pending.Add(sim.Command{Op: sim.SetCharacter, ID: r.ID, Character: def})
	p.showCharacter(r.Entity, c)
}

// showCharacter copies a record to the component of its entity, which has one.
func (p *Physics) showCharacter(e ecs.Entity, c *characterRecord) {
	*p.characterComponent(e) = c.component
	p.characters.scanner.Forget(c.block)
}

// showWalk shows a walk that came through the queue, unless the game has written since.
func (p *Physics) showWalk(step uint64, command *sim.Command) {
	if p.characters.find(command.ID) == nil {
		return
	}
	e := p.entityOf(command.ID)
	c, err := p.syncCharacter(e)
	if p.note(e, err); c != nil && step >= c.from {
		c.component.Walk = command.Vector
		p.showCharacter(e, c)
	}
}

func (p *Physics) showGrounds(states []sim.CharacterState) {
	for i := range states {
		if c := p.characters.find(states[i].ID); c != nil {
			c.ground = states[i].Ground
		}
	}
}
