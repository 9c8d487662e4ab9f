package joint

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// The commands.
var (
	Add = specOp(sim.Makes, func(s *sim.State, c *sim.Command, spec *Spec) bool {
		joints, slot := Of(s), c.ID.Slot()
		// In a replay by another version, the slot's last joint may not have broken.
		if int(slot) < len(s.Links.All) && s.Links.All[slot].ID != 0 {
			joints.remove(slot)
		}
		return joints.set(c.ID, spec)
	})
	Set = specOp(sim.Changes, func(s *sim.State, c *sim.Command, spec *Spec) bool {
		slot, exists := s.Links.Find(c.ID)
		ok := exists && Of(s).set(c.ID, spec)
		if exists && !ok && !c.Queued {
			Of(s).end(slot, sim.JointLost) // the game's record names the body that is gone
		}
		return ok
	})
	SetAxes = &sim.Op[components.JointAxes]{
		About: sim.About{IDs: IDs},
		Check: func(_ sim.Catalog, axes components.JointAxes) error { return checkAxes(&axes) },
		Code:  codeAxes,
		Apply: func(s *sim.State, c *sim.Command, axes *components.JointAxes) bool {
			slot, ok := s.Links.Find(c.ID)
			if ok {
				Of(s).setAxes(slot, axes)
			}
			return ok
		},
	}
	Remove = &sim.Op[sim.None]{
		About: sim.About{IDs: IDs, Role: sim.Removes},
		Apply: func(s *sim.State, c *sim.Command, _ *sim.None) bool {
			slot, ok := s.Links.Find(c.ID)
			if ok {
				Of(s).remove(slot)
			}
			return ok
		},
	}
)

func specOp(role sim.Role, apply func(*sim.State, *sim.Command, *Spec) bool) *sim.Op[Spec] {
	return &sim.Op[Spec]{
		About: sim.About{IDs: IDs, Role: role},
		Check: func(catalog sim.Catalog, spec Spec) error { return spec.check(&catalog) },
		Code:  func(c *sim.Codec, spec *Spec) { spec.code(c) },
		Apply: apply,
		Shift: (*Spec).shift,
	}
}

// isPlaced reports whether the joint has a point that is fixed to the world.
func (spec *Spec) isPlaced() bool {
	return spec.A == 0 && spec.Def.Type != components.Gear || spec.Def.Type == components.Pulley
}

func (spec *Spec) shift(to geom.Vec3) {
	d := &spec.Def
	if spec.A == 0 && d.Type != components.Gear {
		sim.ShiftTransform(&d.FrameA, to)
	}
	if d.Type == components.Pulley {
		d.Over = [2]geom.Vec3{d.Over[0].Sub(to), d.Over[1].Sub(to)}
	}
}
