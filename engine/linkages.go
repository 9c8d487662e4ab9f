package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// AddGear couples two hinges or sliders by def's Ratio, as they stand now. It sets def's Type. The
// gear is a joint, which is lost when one of the two ends, or gets other bodies or another type.
func (w *World) AddGear(first, second JointID, def components.JointDef) (JointID, error) {
	return w.addJoint(gearOf(first, second, def))
}

// SetGear is [World.SetJoint] for a gear.
func (w *World) SetGear(id, first, second JointID, def components.JointDef) error {
	return w.setJoint(id, gearOf(first, second, def))
}

func gearOf(first, second JointID, def components.JointDef) joint.Spec {
	def.Type = components.Gear
	return joint.Spec{Joints: [2]body.ID{body.ID(first), body.ID(second)}, Def: def}
}

// SetJointAxes says what a generic joint leaves free. A new one leaves nothing.
func (w *World) SetJointAxes(id JointID, axes components.JointAxes) error {
	e, err := w.jointEntry(id)
	if err != nil {
		return err
	}
	return id.blame(w.joints.SetAxes(e, &axes))
}

// JointAxes returns a joint's axes, which are zero if it has none or is gone.
func (w *World) JointAxes(id JointID) (axes components.JointAxes) {
	if w.joints.Shown(body.ID(id)) != nil {
		axes = w.joints.Axes(body.ID(id))
	}
	return axes
}

// AddGear couples two hinges or sliders, and reserves the gear's ID. If they are no such joints by
// then, the gear is lost.
func (c *Commands) AddGear(first, second JointID, def components.JointDef) (JointID, error) {
	id, err := c.giveJoint(joint.Add, 0, gearOf(first, second, def))
	return JointID(id), err
}

// SetGear is [Commands.SetJoint] for a gear.
func (c *Commands) SetGear(id, first, second JointID, def components.JointDef) error {
	_, err := c.giveJoint(joint.Set, id, gearOf(first, second, def))
	return err
}

// SetJointAxes says what a joint leaves free while it is generic.
func (c *Commands) SetJointAxes(id JointID, axes components.JointAxes) error {
	return give(c, joint.SetAxes, id, axes)
}
