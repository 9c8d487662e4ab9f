package archipelago

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Tick is what [Config.Hook] may use, and only until it returns. Its commands apply to the step
// that is about to run. Its queries and readings show the simulation as the last step left it,
// whatever the game's goroutine is doing; they name bodies by ID alone.
type Tick struct {
	*Commands
	Queries
	state *sim.State
}

// Steps counts the steps before the one that is about to run.
func (t *Tick) Steps() uint64 { return t.state.Steps }

// Body returns a body's components. It reports false for one that is gone or has had no step yet.
func (t *Tick) Body(id BodyID) (Body, bool) {
	s := t.state
	slot, ok := s.Bodies.Find(body.ID(id))
	if !ok {
		return Body{}, false
	}
	c, row := s.Bodies.At(slot)
	b := Body{Transform: components.Transform(s.Bodies.Transform(slot)), RigidBody: c.Rigid[row], Collider: c.Collider[row]}
	if b.RigidBody.Type != components.Static {
		b.Velocity = components.Velocity{Linear: c.Velocity[row].Linear, Angular: c.Velocity[row].Angular}
	}
	return b, true
}

// AppendTouches appends what a body touched in the last step, oldest body first.
func (t *Tick) AppendTouches(dst []Touch, id BodyID) []Touch {
	s, first := t.state, len(dst)
	slot, ok := s.Bodies.Find(body.ID(id))
	if !ok {
		return dst
	}
	for number := range s.Pairs.Of.At(slot).Edges {
		pair := &s.Pairs.All[number]
		manifolds := s.Pairs.ManifoldsOf(pair)
		for i := range manifolds {
			if manifolds[i].Report.Touching == 0 {
				continue
			}
			c := s.Pairs.ContactOf(pair, &manifolds[i])
			if pair.A != slot {
				c.Normal, c.MaterialA, c.MaterialB, c.PartA, c.PartB = c.Normal.Neg(), c.MaterialB, c.MaterialA, c.PartB, c.PartA
			}
			dst = append(dst, Touch{OtherBody: BodyID(s.Bodies.Slots[pair.Other(slot)].ID), Contact: Contact(c)})
		}
	}
	serial := func(t Touch) uint32 { return s.Bodies.Slots[body.ID(t.OtherBody).Slot()].Serial }
	slices.SortStableFunc(dst[first:], func(a, b Touch) int { return cmp.Compare(serial(a), serial(b)) })
	return dst
}
