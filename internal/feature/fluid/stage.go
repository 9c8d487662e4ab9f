package fluid

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// scratch is the stage's memory. Nothing in it outlasts a step.
type scratch struct {
	dips     []dip
	floaters []floater
	workers  []immersion
	task     func(worker, block int)
	slots    []int32
}

// dip is a body that may be in a liquid.
type dip struct {
	slot int32
	// volume is the slot that holds the liquid, or body.World for the body's own surface.
	volume int32
	serial uint32
	fluid  *components.Fluid
}

// floater is a body and all its dips.
type floater struct {
	dips []dip
	// wet is set if any of it is submerged, and dry is then its row as it was.
	wet bool
	dry kernel.Mass
}

const floaterBlock = 16

// Run does the liquids' share of a step.
func (s *Volumes) Run(phase sim.Phase) {
	if len(s.All)+len(s.surfaces.All) == 0 {
		return
	}
	switch phase {
	case sim.AfterInputs:
		s.stir()
	case sim.BeforeSolve:
		s.listDips()
		s.floatAll()
	case sim.AfterSweep:
		for i := range s.floaters {
			s.finish(&s.floaters[i])
		}
	}
}

// listDips sorts by body, and then from the densest liquid on, since that one counts where they overlap.
func (s *Volumes) listDips() {
	s.dips = buffer.Reserve(s.dips[:0], len(s.bodies.Of[body.Awake].Identity))
	add := func(d dip) {
		if c, row := s.bodies.At(d.slot); s.bodies.IsAwake(d.slot) && c.Rigid[row].Type == components.Dynamic {
			s.dips = append(s.dips, d)
		}
	}
	for i := range s.surfaces.All {
		add(dip{slot: s.surfaces.All[i].ID.Slot(), volume: body.World, fluid: &s.surfaces.All[i].Value.Fluid})
	}
	for i := 0; i < len(s.pairs.Active) && len(s.All) > 0; i++ {
		// Of a dynamic body and another, the other is A.
		e := &s.pairs.Active[i]
		if f := s.In(e.A); f != nil && s.pairs.All[e.Pair].Live() && s.pairs.All[e.Pair].ColliderA == e.A {
			add(dip{e.B, e.A, s.bodies.Slots[e.A].Serial, f})
		}
	}
	slices.SortFunc(s.dips, func(a, b dip) int {
		if a.slot != b.slot {
			return cmp.Compare(a.slot, b.slot)
		}
		return cmp.Or(cmp.Compare(b.fluid.Density, a.fluid.Density), cmp.Compare(a.serial, b.serial))
	})
	s.dips = slices.Compact(s.dips) // each of a body's colliders has a pair
}

func (s *Volumes) floatAll() {
	s.floaters = buffer.Reserve(s.floaters[:0], len(s.bodies.Of[body.Awake].Identity))
	first := 0
	for i, d := range s.dips {
		if i+1 == len(s.dips) || s.dips[i+1].slot != d.slot {
			s.floaters, first = append(s.floaters, floater{dips: s.dips[first : i+1]}), i+1
		}
	}
	if s.task == nil {
		s.workers, s.task = make([]immersion, s.pool.Workers()), s.floatBlock
	}
	s.pool.ForLabelled(s.graph.Labels, buffer.Blocks(len(s.floaters), floaterBlock), s.task)
}

func (s *Volumes) floatBlock(worker, block int) {
	first, end := buffer.Block(len(s.floaters), floaterBlock, block)
	for i := first; i < end; i++ {
		s.float(&s.workers[worker], &s.floaters[i])
	}
}

// isSettling reports whether a body has been slow for half the time after which a dry one sleeps.
func (s *Volumes) isSettling(v *kernel.Velocity) bool {
	return s.settings.Sleep && v.RestTime >= s.settings.SleepTime/2
}

// finish gives a wet body its own mass back. It goes on from settling to sleep only if it is all but
// still: a boat is slow for long at the top of a swing, and so is a body that barely sinks, or drifts.
func (s *Volumes) finish(f *floater) {
	if !f.wet {
		return
	}
	const calm = 0.1
	c, row := s.bodies.At(f.dips[0].slot)
	c.Mass[row] = f.dry
	v := &c.Velocity[row]
	spin := v.Angular.Length()
	if max(v.Linear.Length(), spin*c.Pose[row].Reach) > calm*s.settings.SleepSpeed || spin > calm*s.settings.SleepSpin {
		v.RestTime = min(v.RestTime, s.settings.SleepTime/2)
	}
}
