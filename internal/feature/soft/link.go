package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// findContacts surveys the bodies that are awake, or near one that is. A contact wakes an island, which
// may hold another soft body.
func (t *Bodies) findContacts() {
	for progress := true; progress; {
		progress, t.due = false, buffer.Reserve(t.due[:0], len(t.All))
		for _, b := range t.All {
			if !b.surveyed && (b.isAwake() || b.hasActivePair()) {
				b.surveyed, t.due = true, append(t.due, b)
			}
		}
		t.survey()
		for _, b := range t.due {
			if !b.isAwake() && b.isDisturbed() {
				t.islands.Wake(b.Slot())
			}
		}
		for _, b := range t.All {
			if progress = progress || b.isAwake() && !b.linked; b.surveyed && !b.linked && b.isAwake() {
				b.link()
			}
		}
	}
}

func (b *Body) hasActivePair() bool {
	for id := range b.table.pairs.Of.At(b.Slot()).Edges {
		if b.table.pairs.All[id].Listed {
			return true
		}
	}
	return false
}

// isDisturbed reports whether something moves against a body that sleeps, or has appeared in it.
func (b *Body) isDisturbed() bool {
	return slices.ContainsFunc(b.obstacles, func(o obstacle) bool {
		p := &b.table.pairs.All[o.pair]
		return !p.Sensor && o.meeting >= near && (b.table.isMoving(o.slot) || o.meeting == touched && p.Listed && !p.Touching)
	})
}

// link puts a body in one island with the dynamic ones that it has contacts with, or is held by.
func (b *Body) link() {
	t := b.table
	t.former, b.Partners, b.linked = append(t.former[:0], b.Partners...), b.Partners[:0], true
	t.partnerAt = buffer.Extend(t.partnerAt, len(t.bodies.Slots))
	join := func(id body.ID) {
		slot := id.Slot()
		if !t.yields(id) || t.partnerAt[slot] != 0 {
			return
		}
		t.partnerAt[slot], b.Partners = 1, append(b.Partners, id)
		if t.name(id); !t.bodies.IsAwake(slot) {
			t.islands.Wake(slot)
		}
		if t.islands.Of(slot) != t.islands.Of(b.Slot()) {
			t.islands.Link(b.Slot(), slot)
		}
	}
	for _, id := range b.listHolders() {
		join(id)
	}
	for i := range b.obstacles {
		if o := &b.obstacles[i]; !o.sensor && o.meeting >= near {
			if join(t.bodies.Slots[o.slot].ID); o.meeting == touched && !t.yields(t.bodies.Slots[o.slot].ID) && t.isMoving(o.slot) {
				t.islands.Wake(b.Slot())
			}
		}
	}
	for _, id := range t.former {
		if t.partnerAt[id.Slot()] == 0 {
			t.islands.Unlink(b.Slot(), id.Slot())
		}
	}
	for _, id := range b.Partners {
		t.partnerAt[id.Slot()] = 0
	}
}

// list hands the solver a cluster for each set of bodies. The oldest leads it.
func (t *Bodies) list() {
	t.running = buffer.Reserve(t.running[:0], len(t.All))
	t.mechanisms, t.ties = buffer.Reserve(t.mechanisms[:0], len(t.All)), buffer.Reserve(t.ties[:0], 8*len(t.All))
	for _, b := range t.All {
		if b.linked {
			b.number, b.lead, b.cluster.members = int32(len(t.running)), nil, b.cluster.members[:0]
			b.mass, _ = t.bodies.Weigh(b.Slot())
			t.running = append(t.running, b)
		}
	}
	t.findSets()
	for _, b := range t.running {
		root := t.running[t.sets.Find(b.number)]
		if root.lead == nil {
			root.lead, t.mechanisms = &b.cluster, append(t.mechanisms, &b.cluster)
		}
		root.lead.members = append(root.lead.members, b)
	}
	for _, b := range t.running {
		b.cluster.findPartners(t)
	}
	t.graph.Offer(t.mechanisms, t.ties)
}

// findSets joins the bodies that touch each other, or push one rigid body. With a copy of that each, they
// would answer each other's pull a substep late, and fling it.
func (t *Bodies) findSets() {
	t.sets.Reset(len(t.running))
	for _, b := range t.running {
		for _, id := range b.Partners {
			slot := id.Slot()
			if other := t.At(slot); other != nil {
				t.sets.Union(b.number, other.number)
			} else if first := t.partnerAt[slot]; first != 0 {
				t.sets.Union(b.number, first-1)
			} else {
				t.partnerAt[slot] = b.number + 1
			}
			t.ties = append(t.ties, graph.Tie{A: b.Slot(), B: slot}, graph.Tie{A: slot, B: b.Slot()})
		}
	}
	for _, tie := range t.ties {
		t.partnerAt[tie.B] = 0
	}
}

// reportTouches raises the events of a body's pairs. Two soft bodies leave theirs to the older.
func (b *Body) reportTouches() {
	t := b.table
	for i := range b.obstacles {
		o := &b.obstacles[i]
		touching, p := o.meeting == touched, &t.pairs.All[o.pair]
		if o.soft != nil && o.soft.surveyed {
			if t.bodies.Slots[o.slot].Serial < t.bodies.Slots[b.Slot()].Serial {
				continue
			}
			touching = touching || slices.ContainsFunc(o.soft.obstacles, func(its obstacle) bool { return its.pair == o.pair && its.meeting == touched })
		}
		if !b.linked && !o.sensor && (o.soft == nil || !o.soft.linked) || touching == p.Touching {
			continue
		}
		if t.pairs.SetTouching(p, touching); touching && !o.sensor && o.hit.speed > t.settings.HitSpeed {
			t.out.Emit(sim.Hit, b.Slot(), o.collider).Contact = b.describe(o)
		}
	}
}

// describe sums up how the body has struck an obstacle.
func (b *Body) describe(o *obstacle) sim.Contact {
	t, h := b.table, &o.hit
	return sim.Contact{
		Point: b.began.Add(h.point), Normal: h.normal.Neg(), Impulse: o.pushed / b.substep, Speed: h.speed,
		MaterialA: t.bodies.Collider(b.Slot()).Material, MaterialB: t.bodies.ColliderOf(o.collider).Material,
		PartA: -1, PartB: -1, LeafA: -1, LeafB: -1, ColliderB: t.bodies.IDOf(o.collider),
	}
}
