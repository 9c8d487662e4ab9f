package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Pose is where a body is.
type Pose struct {
	Body      BodyID
	Tag       uint64
	Transform components.Transform
}

// AppendMoved appends, once each, the bodies that moved in the steps that the latest [World.Update]
// or [World.Step] took in, with where they are now. Those are the ones that were awake or had a
// velocity, and those that [Commands] spawned or placed. After a restore or a load, they are all
// that may have changed. Its cost does not grow with the bodies that are static or asleep.
func (w *World) AppendMoved(dst []Pose) []Pose {
	w.view.Bodies.Moved(func(r *view.Record) { dst = append(dst, Pose{BodyID(r.ID), r.Tag, r.Transform}) })
	return dst
}

// Interpolated returns where to draw a body: between its last two poses, by the share of a step
// that the clock has run since. A body that was teleported is drawn where it is.
func (w *World) Interpolated(id BodyID) components.Transform {
	r := w.view.Bodies.Shown(body.ID(id))
	if r == nil {
		return components.Transform{}
	}
	previous, share := w.view.Bodies.Previous(r), w.view.Share()
	if previous == nil || share == 1 {
		return r.Transform
	}
	return components.Transform{
		Position: previous.Position.Lerp(r.Transform.Position, share),
		Rotation: previous.Rotation.Lerp(r.Transform.Rotation, share),
	}
}

type columns struct{}
