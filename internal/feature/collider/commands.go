package collider

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The commands. Set ignores its value's Body.
var (
	Attach = &sim.Op[sim.Attachment]{
		About: sim.About{IDs: sim.ColliderIDs, Role: sim.Makes},
		Check: checkNew,
		Code:  code,
		Apply: func(s *sim.State, c *sim.Command, a *sim.Attachment) bool {
			// In a replay by another version, the slot's last collider may still be there.
			if slot := int(c.ID.Slot()); slot < len(s.Bodies.Attached) && s.Bodies.Attached[slot].ID != 0 {
				s.Detach(&s.Bodies.Attached[slot])
			}
			return s.Attach(c.ID, a)
		},
	}
	Set = &sim.Op[sim.Attachment]{
		About: sim.About{IDs: sim.ColliderIDs},
		Check: checkNew,
		Code:  code,
		Apply: func(s *sim.State, c *sim.Command, a *sim.Attachment) bool {
			old := s.Bodies.FindAttached(c.ID)
			if old != nil {
				s.Reattach(old, *a)
			}
			return old != nil
		},
	}
	Detach = &sim.Op[sim.None]{
		About: sim.About{IDs: sim.ColliderIDs, Role: sim.Removes},
		Apply: func(s *sim.State, c *sim.Command, _ *sim.None) bool {
			old := s.Bodies.FindAttached(c.ID)
			if old != nil {
				s.Detach(old)
			}
			return old != nil
		},
	}
)

func checkNew(c sim.Catalog, a sim.Attachment) error {
	return checkChange(&c, &a, components.Collider{})
}

func checkChange(c *sim.Catalog, a *sim.Attachment, had components.Collider) error {
	return cmp.Or(c.CheckUsable(a.Collider, had), check(c, a))
}

func check(c *sim.Catalog, a *sim.Attachment) error {
	if shape := c.Shape(a.Shape); shape != nil && shape.Soft() != nil {
		return errors.New("Collider.Shape is soft, which only a body's own can be")
	}
	err := cmp.Or(
		c.CheckProperties(components.RigidBody{Type: components.Static}, a.Collider),
		sim.CheckVector("Offset.Position", a.Offset.Position, sim.MaxCoordinate), sim.CheckRotation("Offset.Rotation", a.Offset.Rotation),
	)
	if err != nil {
		return err
	}
	if _, err := c.Place(a); err != nil {
		return fmt.Errorf("the shape cannot stand at its Offset: %w", err)
	}
	return nil
}

func code(c *sim.Codec, a *sim.Attachment) {
	c.ID(sim.BodyIDs, &a.Body)
	c.Transform(&a.Offset)
	c.Flags(&a.Sensor)
	c.Shape(&a.Shape)
	c.Material(&a.Material)
	wire.U32(c.Coder, &a.Layer)
	wire.U32(c.Coder, &a.Ignore)
	if c.Reading && c.Err == nil {
		c.Fail(check(c.Catalog, a))
	}
}
