// Package joints says how joints look in components: a Joint, and for a generic one its JointAxes.
package joints

import (
	"cmp"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/mirror"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Tracker ties entities to joints.
type Tracker struct {
	*mirror.Tracker
	mirror *mirror.Mirror
	engine *engine.World
	bodies *mirror.Tracker
	// hasAxes is false if the world has no room for their component.
	hasAxes     bool
	joint, axes ecs.ID
}

// Track adds the tracker to a mirror. With withAxes set it registers JointAxes.
func Track(m *mirror.Mirror, w *engine.World, table *joint.Records, bodies *mirror.Tracker, withAxes func() bool) *Tracker {
	t, column := &Tracker{mirror: m, engine: w, bodies: bodies}, scan.ColumnOf[components.Joint](m.World)
	kind := mirror.Kind{
		Table: table, Required: []scan.Column{column},
		Admit: func(e ecs.Entity) (body.ID, error) { return t.Admit(t.jointOf(e), t.axesOf(e)) },
		Drop:  func(id body.ID) { _ = w.RemoveJoint(engine.JointID(id)) },
		Take:  t.take, Show: t.show,
		Ended: func(e ecs.Entity) *bool { return &t.jointOf(e).Broken },
		Rename: func(e ecs.Entity, current func(ecs.Entity) ecs.Entity) {
			j := t.jointOf(e)
			j.A, j.B = current(j.A), current(j.B)
		},
		Lacks: func(id body.ID) bool { return table.Find(id).Value.Def.Type != components.Generic },
	}
	if t.joint, t.hasAxes = column.ID, withAxes(); t.hasAxes {
		kind.Optional = []scan.Column{scan.ColumnOf[components.JointAxes](m.World)}
		t.axes = kind.Optional[0].ID
	}
	t.Tracker = m.Track(kind)
	return t
}

func (t *Tracker) jointOf(e ecs.Entity) *components.Joint {
	return mirror.Get[components.Joint](t.mirror.World, e, t.joint)
}

func (t *Tracker) axesOf(e ecs.Entity) *components.JointAxes {
	if !t.hasAxes {
		return nil
	}
	return mirror.Get[components.JointAxes](t.mirror.World, e, t.axes)
}

// Admit makes a joint. axes may be nil.
func (t *Tracker) Admit(j *components.Joint, axes *components.JointAxes) (body.ID, error) {
	a, b, err := t.ends(j)
	if err == nil && axes != nil {
		err = joint.CheckAxesFor(j.Type, axes)
	}
	if err != nil {
		return 0, err
	}
	var id engine.JointID
	if j.Type == components.Gear {
		id, err = t.engine.AddGear(engine.JointID(a), engine.JointID(b), j.JointDef)
	} else {
		id, err = t.engine.AddJoint(engine.BodyID(a), engine.BodyID(b), j.JointDef)
	}
	if err == nil && axes != nil && *axes != (components.JointAxes{}) {
		if err = t.engine.SetJointAxes(id, *axes); err != nil {
			_ = t.engine.RemoveJoint(id) // it was made just now
		}
	}
	if err != nil {
		return 0, mirror.Cause(err)
	}
	return body.ID(id), nil
}

func (t *Tracker) take(e ecs.Entity, id body.ID) (err error) {
	// Each edit shows both components afresh, so the axes are copied first.
	var axes components.JointAxes
	written := t.axesOf(e)
	changed := written != nil && *written != t.engine.JointAxes(engine.JointID(id))
	if changed {
		axes = *written
	}
	if j := *t.jointOf(e); j != t.shown(id, &j) {
		err = t.set(engine.JointID(id), &j)
	}
	if err == nil && changed {
		err = mirror.Cause(t.engine.SetJointAxes(engine.JointID(id), axes))
	}
	return err
}

func (t *Tracker) set(id engine.JointID, j *components.Joint) error {
	a, b, err := t.ends(j)
	switch {
	case err != nil:
		return err
	case j.Type == components.Gear:
		return mirror.Cause(t.engine.SetGear(id, engine.JointID(a), engine.JointID(b), j.JointDef))
	}
	return mirror.Cause(t.engine.SetJoint(id, engine.BodyID(a), engine.BodyID(b), j.JointDef))
}

func (t *Tracker) show(e ecs.Entity, id body.ID) {
	*t.jointOf(e) = t.shown(id, t.jointOf(e))
	if axes := t.axesOf(e); axes != nil {
		*axes = t.engine.JointAxes(engine.JointID(id))
	}
}

// shown returns what a joint's component should hold, given what it holds.
func (t *Tracker) shown(id body.ID, now *components.Joint) components.Joint {
	j, _ := t.engine.Joint(engine.JointID(id))
	of, a, b := t.bodies, body.ID(j.A), body.ID(j.B)
	if j.Type == components.Gear {
		of, a, b = t.Tracker, body.ID(j.Joints[0]), body.ID(j.Joints[1])
	}
	// An end may be gone, with its tag, a step before the joint that the game has made since is lost.
	end := func(id body.ID, now ecs.Entity) ecs.Entity {
		if e := of.Entity(id); !e.IsZero() || id == 0 || of == t.bodies && of.Has(now) {
			return e
		}
		return now
	}
	return components.Joint{A: end(a, now.A), B: end(b, now.B), JointDef: j.JointDef}
}

// ends returns the IDs of a joint's bodies, or of a gear's joints.
func (t *Tracker) ends(j *components.Joint) (a, b body.ID, err error) {
	if b, err = t.end(j, "Joint.B", j.B); err == nil && (!j.A.IsZero() || j.Type == components.Gear) {
		a, err = t.end(j, "Joint.A", j.A)
	}
	return a, b, err
}

var errNoMesh = fmt.Errorf("%w: a gear's A and B are the entities of two hinges or sliders", engine.ErrNoJoint)

func (t *Tracker) end(j *components.Joint, field string, e ecs.Entity) (id body.ID, err error) {
	missing := engine.ErrNoBody
	if j.Type != components.Gear {
		id, err = t.bodies.Sync(e)
	} else if missing = errNoMesh; t.Has(e) && joint.Meshes(t.jointOf(e).Type) {
		id, err = t.Sync(e)
	}
	if id == 0 {
		return 0, fmt.Errorf("%s is %s: %w", field, mirror.Name(e), cmp.Or(err, missing))
	}
	if err != nil {
		t.mirror.Report(e, err)
	}
	return id, nil
}
