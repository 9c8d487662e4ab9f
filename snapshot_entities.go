package archipelago

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// rehousing is the memory for giving the restored bodies and joints their entities.
type rehousing struct {
	restored Restored
	// foreign is set if the moment's entities are not of this arche world, or from before its reset.
	foreign bool
	// homeless bodies need an entity. kept ones have one, but not that of the moment.
	homeless, kept []lodger
	// vacated holds the entities that have lost their body or joint.
	vacated    []ecs.Entity
	jointHomes []ecs.Entity
	// walkers holds the entities that were characters before the restore.
	walkers []ecs.Entity
	// broken holds the entities of the moment's broken joints.
	broken map[ecs.Entity]bool
	empty  stillSlot
}

// lodger is a body and the entity that it had at the moment.
type lodger struct {
	id  body.ID
	old ecs.Entity
}

func (h *rehousing) begin(foreign bool) {
	h.foreign, h.homeless, h.kept, h.vacated = foreign, h.homeless[:0], h.kept[:0], h.vacated[:0]
	if h.broken == nil {
		h.broken = map[ecs.Entity]bool{}
	}
	clear(h.broken)
}

// formerHome returns an entity of the moment if it can still mean the same, or else the zero entity.
func (h *rehousing) formerHome(old ecs.Entity) ecs.Entity {
	if h.foreign {
		return ecs.Entity{}
	}
	return old
}

func (h *rehousing) replace(old, e ecs.Entity) {
	if (e != old || h.foreign) && !old.IsZero() {
		h.restored.Replaced[old] = e
	}
}

// current returns the entity that stands for one of the moment.
func (h *rehousing) current(old ecs.Entity) ecs.Entity {
	if e, ok := h.restored.Replaced[old]; ok {
		return e
	}
	return h.formerHome(old)
}

func (p *Physics) rehouse(m *moment) {
	h := &p.history
	for _, l := range h.kept {
		h.replace(l.old, p.view.Find(l.id).Entity)
		h.stale.add(l.id.Slot())
	}
	for _, l := range h.homeless {
		r := p.view.Find(l.id)
		p.house(r.Entity, p.recordOf(r.Entity) != nil, p.bodies.components, func(e ecs.Entity) {
			p.houseBody(r, e)
			h.replace(l.old, e)
		})
		h.stale.add(l.id.Slot())
	}
	p.restoreCharacters(m.characters)
	for i := range m.joints {
		if saved := &m.joints[i]; !saved.gone {
			p.houseJoint(saved.entity, h.jointHomes[i], func(e ecs.Entity) {
				component := h.currentJoint(saved.component)
				j := p.trackJoint(saved.id, e, &component)
				*p.joints.states.At(saved.id.Slot()) = saved.state
				p.showJoint(j)
			})
		}
	}
	for i := range m.broken {
		saved := &m.broken[i]
		p.houseJoint(saved.entity, h.formerHome(saved.entity), func(e ecs.Entity) {
			*p.jointComponent(e), h.broken[e] = h.currentJoint(saved.component), true
		})
	}
	for _, events := range [...][]Event{p.events.shown, p.events.arriving} {
		for i := range events {
			e := &events[i]
			e.A, e.B, e.Joint = h.current(e.A), h.current(e.B), h.current(e.Joint)
		}
	}
	p.removeVacated()
	p.removeNewCharacters()
}

func (h *rehousing) currentJoint(j components.Joint) components.Joint {
	j.A, j.B = h.current(j.A), h.current(j.B)
	return j
}

// house calls fill with home, or with a new entity if that is dead or taken, once it has the
// components. The game's listener hears of them after that.
func (p *Physics) house(home ecs.Entity, taken bool, ids []ecs.ID, fill func(ecs.Entity)) {
	if taken || !p.alive(home) {
		p.world.NewEntityFn(fill, ids...)
		return
	}
	if !p.hasAll(home, ids) {
		var missing []ecs.ID
		for _, id := range ids {
			if !p.world.HasUnchecked(home, id) && id != p.ids.velocity {
				missing = append(missing, id)
			}
		}
		p.world.AddFn(home, fill, missing...)
		return
	}
	fill(home)
}

// hasAll does not ask for a Velocity, which a body may lack.
func (p *Physics) hasAll(e ecs.Entity, ids []ecs.ID) bool {
	for _, id := range ids {
		if id != p.ids.velocity && !p.world.HasUnchecked(e, id) {
			return false
		}
	}
	return true
}

func (p *Physics) houseBody(r *view.Record, e ecs.Entity) {
	// Under NoScan, arche may have reused the number of an entity whose removal was not reported.
	if slot := p.bodies.slotOf(e); slot >= 0 {
		p.dropBody(p.view.Records.At(slot))
	}
	p.bodies.tie(e, r.ID)
	p.view.Lock()
	r.Entity, r.Gone = e, false
	p.view.Touch(r)
	p.view.Unlock()
	p.show(r)
}

// houseJoint keeps a joint with the body that it shared an entity with.
func (p *Physics) houseJoint(old, home ecs.Entity, fill func(ecs.Entity)) {
	h := &p.history
	if e, ok := h.restored.Replaced[old]; ok {
		home = e
	}
	p.house(home, p.isJoint(home) || h.broken[home], p.joints.components, func(e ecs.Entity) {
		fill(e)
		h.replace(old, e)
	})
}

// removeVacated removes the entities of what was made since. One that is still a body or still a
// joint only loses the components of the other.
func (p *Physics) removeVacated() {
	h, w := &p.history, p.world
	p.eachUntrackedJoint(func(e ecs.Entity, _ *components.Joint) {
		if !h.broken[e] {
			h.vacated = append(h.vacated, e)
		}
	})
	for _, e := range h.vacated {
		if !p.alive(e) {
			continue
		}
		switch isBody, isJoint := p.recordOf(e) != nil, p.isJoint(e) || h.broken[e]; {
		case !isBody && !isJoint:
			w.RemoveEntity(e)
			h.restored.Removed = append(h.restored.Removed, e)
		case !isBody && p.isBody(e):
			w.Remove(e, p.ids.rigid, p.ids.collider)
		case !isJoint && p.jointComponent(e) != nil:
			w.Remove(e, p.ids.joint)
		}
	}
}
