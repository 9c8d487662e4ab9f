package sim

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/broadphase"
	"github.com/archipelago-physics/archipelago/components"
)

// Filters sorts bodies into the broad phase's groups by what they can pair with, so that a search
// passes over a crowd of those that it cannot. A group may mix layers, so Pairs.MayPair decides,
// and no result depends on which group is which.
type Filters struct {
	// Partners holds, for each group, those that it may pair with. Obstacles holds those among them
	// that a sweep can stop at.
	Partners, Obstacles [broadphase.GroupCount]broadphase.Groups
	// Sensors holds the groups of sensors, and Characters those of characters.
	Sensors, Characters broadphase.Groups

	of    [broadphase.GroupCount]filter
	count int
}

// filter is what the bodies of a group have in common.
type filter struct {
	layer, ignore uint32
	bodyType      components.BodyType
	sensor, ccd   bool
	character     bool
	// mixed is set for a body with several colliders, which may pair with anything.
	mixed bool
}

// layeredGroups is how many groups tell layers apart. Some are kept for the bodies that come later: for
// each type and CCD flag a solid, a sensor and a mixed one, and four for characters.
const layeredGroups = broadphase.GroupCount - 3*2*3 - 4

// groupOf returns a body's group, and makes it if need be.
func (s *Filters) groupOf(r *components.RigidBody, c *components.Collider, character, mixed bool) broadphase.Group {
	f := filter{cmp.Or(c.Layer, 1), c.Ignore, r.Type, c.Sensor, r.CCD, character && r.Type == components.Kinematic && !c.Sensor, mixed}
	if mixed {
		f.layer, f.ignore, f.sensor = math.MaxUint32, 0, false
	}
	at := slices.Index(s.of[:s.count], f)
	if at < 0 && s.count >= layeredGroups {
		f.layer, f.ignore = math.MaxUint32, 0
		at = slices.Index(s.of[:s.count], f)
	}
	if at < 0 {
		return s.add(f)
	}
	return broadphase.Group(at)
}

func (s *Filters) add(f filter) broadphase.Group {
	group := broadphase.Group(s.count)
	s.of[group] = f
	s.count++
	if f.sensor || f.mixed {
		s.Sensors |= group.Only()
	}
	if f.character {
		s.Characters |= group.Only()
	}
	for other := range group + 1 {
		link := func(table *[broadphase.GroupCount]broadphase.Groups) {
			table[group] |= other.Only()
			table[other] |= group.Only()
		}
		if g := s.of[other]; f.admits(g) && g.admits(f) {
			link(&s.Partners)
			if !f.sensor && !g.sensor && (f.stopsAnything() || g.stopsAnything()) {
				link(&s.Obstacles)
			}
		}
	}
	return group
}

// CharactersIgnoring returns the groups of characters that a collider's layers let it pass through.
func (s *Filters) CharactersIgnoring(c *components.Collider) (groups broadphase.Groups) {
	for rest := uint64(s.Characters); rest != 0; rest &= rest - 1 {
		group := broadphase.Group(bits.TrailingZeros64(rest))
		if f := &s.of[group]; f.layer&^c.Ignore == 0 || cmp.Or(c.Layer, 1)&^f.ignore == 0 {
			groups |= group.Only()
		}
	}
	return groups
}

// admits reports whether f has no objection to a pair with g.
func (f filter) admits(g filter) bool {
	switch {
	case g.layer&^f.ignore == 0:
		return false
	case f.mixed || g.mixed:
		return f.bodyType != components.Static || g.bodyType != components.Static
	case f.sensor:
		return !g.sensor && g.bodyType != components.Static
	}
	return g.sensor || f.bodyType == components.Dynamic || g.bodyType == components.Dynamic
}

func (f filter) stopsAnything() bool { return f.ccd || f.bodyType == components.Static }
