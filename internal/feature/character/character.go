package character

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Character is all that a character carries from one step to the next. It holds no position, so
// a shift of the origin leaves it alone.
type Character struct {
	// ID is its body's.
	ID  body.ID
	Def components.Character
	// Drift is its velocity apart from walking, in m/s: what has its mass. Pace is what its walk added
	// to that in the last step.
	Drift, Pace geom.Vec3
	// Jump is the speed of the jump that this step's commands ask for.
	Jump float32
	// Knocked is set from a blow or a throw until its feet have stopped it. Otherwise they grip at once.
	// Placed is set from a spawn or a teleport until the next step. Passing is set while it is partly
	// through a one-sided surface.
	Knocked, Placed, Passing bool

	Ground Ground
	Crush  Crush
	// Squeeze is the force that pressed it from both sides in the last step, in N.
	Squeeze float32
	Touches Touches
}

// Ground is what a character stands on. It is zero for one that stands on nothing.
type Ground struct {
	Body body.ID
	// Velocity is that of the surface under the character.
	Normal, Velocity geom.Vec3
	// Height is that of the point of support above the capsule's lowest point, in m.
	Height   float32
	Material components.MaterialID
}

// Characters are a simulation's.
type Characters struct {
	sim.NoListener
	// All are in the order of their bodies' serials, unless unsorted is set. The next step sorts them.
	All      []Character
	unsorted bool

	// indices holds, by slot, where each is in All.
	indices buffer.Paged[int32]
	// touched counts, by slot, the touches that characters have of a body.
	touched buffer.Paged[int32]

	settings *sim.Settings
	pairs    *sim.Pairs
	graph    *graph.Graph
	pool     *tasks.Pool
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	space    *sim.Space
	links    *link.Table
	islands  *sim.Islands
	out      *sim.Output
	// setVelocity is sim.State.SetVelocity.
	setVelocity func(slot int32, v components.Velocity)
	// refit fills a body's columns again.
	refit func(slot int32)
	scratch
}

// New returns the characters of an empty simulation.
func New(s *sim.State) sim.Feature {
	c := &Characters{
		settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, space: &s.Space, links: &s.Links,
		islands: &s.Islands, out: &s.Out, setVelocity: s.SetVelocity, pairs: &s.Pairs, graph: &s.Graph, pool: s.Pool,
	}
	c.refit = func(slot int32) {
		columns, row := s.Bodies.At(slot)
		s.Fit(slot, columns.Rigid[row], columns.Collider[row])
	}
	s.Pairs.TouchesSkin = c.touchesSkin
	s.Bodies.CharacterWalk = func(slot int32) (walked geom.Vec3) {
		if w := c.walkerOf(slot); w != nil {
			walked = w.walked
		}
		return walked
	}
	s.Bodies.CharacterMass = func(slot int32) float32 { return c.At(slot).mass() }
	return c
}

// Of returns a simulation's characters.
func Of(s *sim.State) *Characters { return sim.Find[*Characters](s.Features) }

// At returns a live body's character, or nil.
func (s *Characters) At(slot int32) *Character {
	if !s.bodies.Slots[slot].Character {
		return nil
	}
	return &s.All[*s.indices.Peek(slot)]
}

// insert adds a character.
func (s *Characters) insert(c *Character) {
	last := len(s.All) - 1
	s.unsorted = s.unsorted || last >= 0 && s.serialOf(&s.All[last]) > s.serialOf(c)
	s.All = append(s.All, *c)
	s.reindex(last + 1)
	s.count(&c.Touches, +1)
}

func (s *Characters) serialOf(c *Character) uint32 { return s.bodies.Slots[c.ID.Slot()].Serial }

// sort puts the characters in the order of their bodies' serials.
func (s *Characters) sort() {
	if s.unsorted {
		slices.SortFunc(s.All, func(a, b Character) int { return cmp.Compare(s.serialOf(&a), s.serialOf(&b)) })
		s.reindex(0)
		s.unsorted = false
	}
}

// reindex notes where the characters from first on are, and marks their bodies.
func (s *Characters) reindex(first int) {
	for i := first; i < len(s.All); i++ {
		slot := s.All[i].ID.Slot()
		*s.indices.At(slot), s.bodies.Slots[slot].Character = int32(i), true
	}
}

// set makes a body a character, which sets off at the body's velocity, or changes one.
func (s *Characters) set(slot int32, def components.Character) {
	if s.At(slot) == nil {
		c := Character{ID: s.bodies.Slots[slot].ID, Placed: true}
		if columns, row := s.bodies.At(slot); s.bodies.Slots[slot].Kind != body.Static {
			c.Drift = columns.Velocity[row].Linear
		}
		s.insert(&c)
		s.regroup(slot)
	}
	c := s.At(slot)
	if c.Def.Mass != def.Mass {
		s.wakeGround(c)
	}
	c.Def = def
}

// remove makes a body an ordinary one, and reports whether it was a character.
func (s *Characters) remove(slot int32) bool {
	c := s.At(slot)
	if c == nil {
		return false
	}
	s.wakeGround(c)
	s.replaceTouches(c, &Touches{})
	last := &s.All[len(s.All)-1]
	s.unsorted = s.unsorted || c != last
	*s.indices.At(last.ID.Slot()), *c = *s.indices.At(slot), *last
	s.All, s.bodies.Slots[slot].Character = s.All[:len(s.All)-1], false
	s.regroup(slot)
	return true
}

// regroup tells the broad phase that a body has become a character, or ceased to be one.
func (s *Characters) regroup(slot int32) {
	if s.bodies.Slots[slot].Kind != body.Static {
		s.space.SetFatBounds(slot, s.bodies.FatBounds(slot))
	}
}

// wakeGround wakes what a character stands on, whose load is about to change.
func (s *Characters) wakeGround(c *Character) {
	if ground, ok := s.bodies.Find(c.Ground.Body); ok {
		s.islands.Wake(ground)
	}
}

// The values that a Character's zeros stand for.
const (
	defaultMaxSlope   = 50 * math.Pi / 180
	defaultStepHeight = 0.3
	defaultStrength   = 500
	defaultMass       = 80
)

func (c *Character) mass() float32       { return max(cmp.Or(c.Def.Mass, defaultMass), sim.MinMass) }
func (c *Character) strength() float32   { return cmp.Or(c.Def.Strength, defaultStrength) }
func (c *Character) stepHeight() float32 { return cmp.Or(c.Def.StepHeight, defaultStepHeight) }

// Hash sums up the characters' motion.
func (s *Characters) Hash() (total uint64) {
	for i := range s.All {
		c := &s.All[i]
		h := sim.Mix(1, uint64(s.bodies.Slots[c.ID.Slot()].Serial))
		for _, v := range [...]geom.Vec3{c.Def.Walk, c.Drift, c.Pace, c.Ground.Normal, c.Crush.Normal} {
			h = sim.MixVector(h, v)
		}
		total += sim.Mix(h, uint64(c.Touches.Count))
	}
	return total
}

type image struct{ all []Character }

// Capture copies the characters.
func (s *Characters) Capture(to *sim.Parts) {
	s.sort()
	buffer.Copy(&sim.PartOf[image](to).all, s.All)
}

// Restore copies them back.
func (s *Characters) Restore(from *sim.Parts) {
	// The image of a static body does not say whether it is a character.
	for i := range s.All {
		if slot, ok := s.bodies.Find(s.All[i].ID); ok {
			s.bodies.Slots[slot].Character = false
		}
		s.count(&s.All[i].Touches, -1)
	}
	buffer.Copy(&s.All, sim.PartOf[image](from).all)
	s.reindex(0)
	s.unsorted = false
	for i := range s.All {
		s.count(&s.All[i].Touches, +1)
	}
}
