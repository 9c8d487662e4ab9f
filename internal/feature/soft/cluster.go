package soft

import (
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// cluster is soft bodies that touch each other or share a partner, as a mechanism of the solver.
type cluster struct {
	members  []*Body
	partners []partner
	// substeps is their number in the step, inner that in one of the solver's, and done those that are past.
	substeps, inner, done int
	// due is set until the position pass has had its turn in the solver's substep.
	due bool
}

// Body returns the slot of the oldest member.
func (c *cluster) Body() int32 { return c.members[0].Slot() }

// Effort makes a cluster of 8,000 particles a large island, and one of 3,000 a task of its own.
func (c *cluster) Effort() (effort int) {
	for _, b := range c.members {
		effort += len(b.Particles) / 12
	}
	return effort
}

// findPartners gives the members one partner for each rigid body that they push.
func (c *cluster) findPartners(t *Bodies) {
	room := 0
	for _, b := range c.members {
		room += cap(b.obstacles) + len(b.holders)
	}
	c.partners = slices.Grow(c.partners[:0], room)
	find := func(slot int32) *partner {
		if t.partnerAt[slot] == 0 {
			p := partner{slot: slot}
			if t.bodies.IsWalking(slot) {
				p.move = t.motionOf(slot, geom.Vec3{}).move
			}
			c.partners = append(c.partners, p)
			t.partnerAt[slot] = int32(len(c.partners))
		}
		return &c.partners[t.partnerAt[slot]-1]
	}
	for _, b := range c.members {
		b.placeAnchors(find)
		for i := range b.obstacles {
			if o := &b.obstacles[i]; o.yields && o.soft == nil && !o.sensor && o.meeting >= near {
				o.partner = find(o.slot)
			}
		}
	}
	for i := range c.partners {
		t.partnerAt[c.partners[i].slot] = 0
	}
}

// Prepare chooses the substeps, and readies the members for them.
func (c *cluster) Prepare(group graph.Group) {
	t := c.members[0].table
	outer := int(float32(t.settings.Step()/group.Substep()) + 0.5)
	var rate float32
	for _, b := range c.members {
		rate = max(rate, b.rate())
	}
	most := max(t.settings.MaxSubsteps, leastMaxSubsteps) / outer
	c.inner = max(int(min(math.Ceil(float64(rate*group.Substep())), float64(most))), 1)
	c.substeps, c.done, c.due = outer*c.inner, 0, true
	for i := range c.partners {
		c.partners[i].prepare(t, group, c.substeps, c.inner)
	}
	for _, b := range c.members {
		b.prepare(c.substeps)
	}
	for _, b := range c.members {
		b.eachContact((*contact).prepare)
	}
}

func (b *Body) eachContact(visit func(*contact)) {
	for i := range b.patches {
		for j := range b.patches[i].contacts {
			visit(&b.patches[i].contacts[j])
		}
	}
}

// Project takes the members through one of the solver's substeps. What comes later in a small substep
// prevails: a particle would rather stretch its edges than enter a body, and enter that than the ground.
func (c *cluster) Project() {
	if !c.due {
		return
	}
	c.due = false
	for i := range c.partners {
		c.partners[i].begin(float32(c.inner))
	}
	for range c.inner {
		c.done++
		time := float32(c.done) / float32(c.substeps)
		for i := range c.partners {
			c.partners[i].advance()
		}
		for _, b := range c.members {
			b.clock.Time = time
			b.projectShape(c.done == 1)
			b.projectAnchors()
		}
		for _, b := range c.members {
			b.eachContact(func(c *contact) { c.project(time) })
		}
		for _, b := range c.members {
			b.sharePatches((*Body).projectPlanes)
		}
	}
	for i := range c.partners {
		c.partners[i].end(float32(c.inner), c.members[0].clock.MaxMove/float32(c.substeps))
	}
}

// Relax gives the partners their velocities.
func (c *cluster) Relax() {
	c.due = true
	for i := range c.partners {
		c.partners[i].relax(float32(c.inner))
	}
}

// Finish ends the members' step.
func (c *cluster) Finish() {
	for _, b := range c.members {
		b.tally()
	}
	for _, b := range c.members {
		b.finish()
	}
}

func (c *cluster) strikeCharacters() {
	for i := range c.partners {
		if p := &c.partners[i]; p.rows.Motion == nil && p.kicked.move != (geom.Vec3{}) {
			b := c.members[0]
			for _, f := range *b.table.features {
				f.StruckCharacter(p.slot, p.kicked.move.Scale(1/(p.inverse.X*b.substep)))
			}
		}
	}
}
