package character

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Character is all that a character carries from one step to the next. It holds no position, so
// a shift of the origin leaves it alone.
type Character struct {
	// ID is its body's.
	ID  body.ID
	Def components.Character
	// Drift is its velocity apart from walking, while it is off the ground, in m/s.
	Drift geom.Vec3
	// Jump is the speed of the jump that this step's commands ask for.
	Jump   float32
	Ground Ground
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
	// All are in the order of their bodies' serials.
	All []Character

	settings *sim.Settings
	catalog  *sim.Catalog
	bodies   *sim.Bodies
	space    *sim.Space
	links    *link.Table
	islands  *sim.Islands
	out      *sim.Output
	// setVelocity is sim.State.SetVelocity.
	setVelocity func(slot int32, v components.Velocity)
	scratch
}

// New returns the characters of an empty simulation.
func New(s *sim.State) sim.Feature {
	return &Characters{
		settings: &s.Settings, catalog: &s.Catalog, bodies: &s.Bodies, space: &s.Space, links: &s.Links,
		islands: &s.Islands, out: &s.Out, setVelocity: s.SetVelocity,
	}
}

// Of returns a simulation's characters.
func Of(s *sim.State) *Characters { return sim.Find[*Characters](s.Features) }

// index returns where a live body is in All, or where it would go.
func (s *Characters) index(slot int32) (int, bool) {
	slots := s.bodies.Slots
	return slices.BinarySearchFunc(s.All, slots[slot].Serial, func(c Character, serial uint32) int {
		return cmp.Compare(slots[c.ID.Slot()].Serial, serial)
	})
}

// At returns a live body's character, or nil.
func (s *Characters) At(slot int32) *Character {
	if i, ok := s.index(slot); ok {
		return &s.All[i]
	}
	return nil
}

// set makes a body a character, which sets off at the body's velocity, or changes one.
func (s *Characters) set(slot int32, def components.Character) {
	i, ok := s.index(slot)
	if !ok {
		c := Character{ID: s.bodies.Slots[slot].ID}
		if columns, row := s.bodies.At(slot); s.bodies.Slots[slot].Kind != body.Static {
			c.Drift = columns.Velocity[row].Linear
		}
		s.All = slices.Insert(s.All, i, c)
	}
	s.All[i].Def = def
}

// remove makes a body an ordinary one, and reports whether it was a character.
func (s *Characters) remove(slot int32) bool {
	i, ok := s.index(slot)
	if ok {
		s.All = slices.Delete(s.All, i, i+1)
	}
	return ok
}

// Hash sums up the characters' motion.
func (s *Characters) Hash() (total uint64) {
	for i := range s.All {
		c := &s.All[i]
		h := sim.Mix(1, uint64(s.bodies.Slots[c.ID.Slot()].Serial))
		total += sim.MixVector(sim.MixVector(sim.MixVector(h, c.Def.Walk), c.Drift), c.Ground.Normal)
	}
	return total
}

type image struct{ all []Character }

// Capture copies the characters.
func (s *Characters) Capture(to *sim.Parts) { buffer.Copy(&sim.PartOf[image](to).all, s.All) }

// Restore copies them back.
func (s *Characters) Restore(from *sim.Parts) { buffer.Copy(&s.All, sim.PartOf[image](from).all) }
