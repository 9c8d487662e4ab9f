package engine

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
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

// AppendInterpolated appends where to draw each body that is in motion: those that AppendMoved gave
// after the latest update that ran a step. The poses have the bits of [World.Interpolated].
func (w *World) AppendInterpolated(dst []Pose) []Pose {
	first := len(dst)
	if w.columns == nil {
		w.columns = new(columns)
	}
	c, share := w.columns, w.view.Share()
	w.view.Bodies.InMotion(func(r *view.Record) {
		dst = append(dst, Pose{BodyID(r.ID), r.Tag, r.Transform})
		if previous := w.view.Bodies.Previous(r); previous != nil && share < 1 && c.add(len(dst)-1-first, previous, &r.Transform) {
			c.blend(&w.runner.state.Kernels.Columns, share, dst[first:])
		}
	})
	c.blend(&w.runner.state.Kernels.Columns, share, dst[first:])
	return dst
}

// columns holds a block of poses for passes over whole columns. It fits the first-level cache.
type columns struct {
	count            int
	place            [poseBlock]int
	from, to         [poseBlock]geom.Vec3
	fromTurn, toTurn [poseBlock]geom.Quat
}

const poseBlock = 256

// add reports whether the block is full.
func (c *columns) add(place int, from, to *components.Transform) bool {
	i, turn := c.count, to.Rotation
	if from.Rotation.Dot(turn) < 0 { // the short way round
		turn = geom.Quat{X: -turn.X, Y: -turn.Y, Z: -turn.Z, W: -turn.W}
	}
	c.place[i], c.from[i], c.to[i], c.fromTurn[i], c.toTurn[i] = place, from.Position, to.Position, from.Rotation, turn
	c.count++
	return c.count == poseBlock
}

// blend empties the block: x = x₀ + (x₁ − x₀)·t, and q = normalise((1 − t)·q₀ + t·q₁).
func (c *columns) blend(passes *kernel.Columns, t float32, poses []Pose) {
	n := c.count
	x0, x1, q0, q1 := kernel.Floats(c.from[:n]), kernel.Floats(c.to[:n]), kernel.Floats(c.fromTurn[:n]), kernel.Floats(c.toTurn[:n])
	passes.SubColumn(x1, x0)
	passes.ScaleColumn(x1, t)
	passes.AddColumn(x1, x0)
	passes.ScaleColumn(q0, 1-t)
	passes.ScaleColumn(q1, t)
	passes.AddColumn(q1, q0)
	for i, place := range c.place[:n] {
		poses[place].Transform = components.Transform{Position: c.to[i], Rotation: c.toTurn[i].Normalize()}
	}
	c.count = 0
}
