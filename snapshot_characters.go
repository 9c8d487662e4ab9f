package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
)

func (p *Physics) captureCharacters(to *[]characterRecord) {
	*to = buffer.Reserve((*to)[:0], p.characters.live)
	p.characters.records.Each(func(c *characterRecord) {
		if c.id != 0 {
			*to = append(*to, *c)
		}
	})
}

// forgetCharacters drops every character's record, while its body's is still there.
func (p *Physics) forgetCharacters() {
	h := &p.history
	h.walkers = h.walkers[:0]
	p.characters.records.Each(func(c *characterRecord) {
		if c.id != 0 {
			h.walkers = append(h.walkers, p.entityOf(c.id))
			p.characters.forget(c.id)
		}
	})
}

// restoreCharacters follows the housing of the bodies.
func (p *Physics) restoreCharacters(saved []characterRecord) {
	t := &p.characters
	for i := range saved {
		c := t.track(saved[i].id)
		c.component, c.ground = saved[i].component, saved[i].ground
		if e := p.entityOf(c.id); p.characterComponent(e) != nil {
			p.showCharacter(e, c)
		} else if p.alive(e) {
			p.world.AddFn(e, func(e ecs.Entity) { p.showCharacter(e, c) }, t.component)
		}
	}
	t.scanner.ForgetAll()
}

// removeNewCharacters takes the component from the bodies that have become characters since.
func (p *Physics) removeNewCharacters() {
	for _, e := range p.history.walkers {
		if r := p.recordOf(e); p.characterComponent(e) != nil && (r == nil || p.characters.find(r.ID) == nil) {
			p.world.Remove(e, p.characters.component)
		}
	}
}
