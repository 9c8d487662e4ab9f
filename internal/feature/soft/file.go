package soft

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// savedBody is a soft body in a file. Its particles are in the order of their first vertices, since their
// order in memory may change from one release to the next, and so are its faces.
type savedBody struct {
	State
	particles []Particle
	holds     []Hold
	partners  []body.ID
	torn      []int32
	changed   bool
}

func (s *savedBody) code(c *sim.Codec) {
	c.ID(sim.BodyIDs, &s.ID)
	codeAir(c, &s.Air)
	c.VecWithin("the mean velocity", sim.MaxSavedRate, &s.Mean)
	c.Within("the squeeze", sim.MaxSavedPlace, &s.Squeeze)
	c.Flags(&s.changed)
	wire.List(c.Coder, "particle", &s.particles, func(c *wire.Coder, p *Particle) {
		c.VecWithin("the position", sim.MaxSavedPlace, &p.Position)
		c.VecWithin("the velocity", sim.MaxSavedRate, &p.Velocity)
	})
	wire.List(c.Coder, "hold", &s.holds, func(_ *wire.Coder, h *Hold) { codeHold(c, h) })
	wire.List(c.Coder, "partner", &s.partners, func(_ *wire.Coder, id *body.ID) { c.ID(sim.BodyIDs, id) })
	wire.List(c.Coder, "torn face", &s.torn, wire.U32)
}

// eachByVertex visits the particles in a file's order.
func eachByVertex(m *softshape.Model, visit func(place int, particle int32)) {
	place := 0
	for vertex, particle := range m.ParticleOf {
		if particle >= 0 && int(m.VertexOf[particle]) == vertex {
			visit(place, particle)
			place++
		}
	}
}

func toFile[T any](m *softshape.Model, list []T) []T {
	saved := make([]T, len(list))
	eachByVertex(m, func(place int, particle int32) { saved[place] = list[particle] })
	return saved
}

func fromFile[T any](m *softshape.Model, to, saved []T) error {
	if len(saved) != len(to) {
		return fmt.Errorf("it has %d of its shape's %d particles", len(saved), len(to))
	}
	eachByVertex(m, func(place int, particle int32) { to[particle] = saved[place] })
	return nil
}

func tornParts(m *softshape.Model, torn softshape.Bits) (parts []int32) {
	for i := range min(len(m.Faces), 64*len(torn)) {
		if torn.Has(i) {
			parts = append(parts, m.Faces[i].Part)
		}
	}
	return parts
}

func tearParts(m *softshape.Model, torn softshape.Bits, parts []int32) error {
	if len(parts) == 0 {
		return nil
	}
	faceOf := make([]int, len(m.Faces))
	for i := range m.Faces {
		faceOf[m.Faces[i].Part] = i
	}
	for _, part := range parts {
		if part < 0 || int(part) >= len(faceOf) || m.Tear == 0 {
			return fmt.Errorf("its shape has no face %d that can tear", part)
		}
		torn.Add(faceOf[part])
	}
	return nil
}

// Write writes the soft bodies' section.
func (t *Bodies) Write(c *sim.Codec) {
	c.Each("soft body", len(t.All), func(i int) {
		b := t.All[i]
		saved := savedBody{b.State, toFile(b.Model, b.Particles), b.Holds, b.Partners, tornParts(b.Model, b.Torn), b.changed}
		saved.code(c)
	})
}

// Read reads it.
func (t *Bodies) Read(c *sim.Codec) {
	c.Each("soft body", 0, func(int) {
		var saved savedBody
		if saved.code(c); c.Err == nil {
			c.Fail(t.adopt(&saved))
		}
	})
}

func (t *Bodies) adopt(saved *savedBody) error {
	slot, found := t.bodies.Find(saved.ID)
	if !found || !t.bodies.IsSoft(slot) || t.PlaceOf(t.bodies, slot) != len(t.All) {
		return fmt.Errorf("%#x is no body with a soft shape, or is out of order", uint64(saved.ID))
	}
	saved.Model = t.bodies.Shape(slot).Soft()
	b := t.newBody(saved.ID, saved.Model)
	b.State, b.Partners, b.changed, t.All = saved.State, saved.partners, saved.changed, append(t.All, b)
	if err := errors.Join(fromFile(b.Model, b.Particles, saved.particles), tearParts(b.Model, b.Torn, saved.torn)); err != nil {
		return err
	}
	for i, h := range saved.holds {
		if !b.mayHold(&h) {
			return fmt.Errorf("hold %d names a vertex or a body that is not there", i)
		}
		b.hold(h)
	}
	for _, id := range b.Partners {
		other, found := t.bodies.Find(id)
		if !found || other == slot {
			return fmt.Errorf("its partner %#x is no other body", uint64(id))
		}
		t.name(id)
		if err := t.islands.Connect(slot, other); err != nil {
			return err
		}
	}
	b.markTorn()
	b.measure()
	return nil
}

// CodeCache has nothing to code: no multiplier outlasts a substep.
func (t *Bodies) CodeCache(*sim.Codec) {}
