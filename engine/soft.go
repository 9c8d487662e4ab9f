package engine

import (
	"errors"
	"fmt"
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// Hold keeps a vertex of a soft body at a point, or near it.
type Hold struct {
	// Body is the rigid body that the Point is fixed to, in its own axes. Zero is the world.
	Body  BodyID
	Point geom.Vec3
	// Slack is how far the vertex may stray, in m.
	Slack float32
}

// holdOf leaves a vertex that is far out of range out of range.
func holdOf(vertex int, h Hold) soft.Hold {
	return soft.Hold{Body: body.ID(h.Body), Vertex: int32(max(min(vertex, math.MaxInt32), -1)), Point: h.Point, Slack: h.Slack}
}

// PinVertex fixes a vertex of a soft body where it is, to a rigid body or with zero to the world. A
// dynamic body is pulled in turn. Vertices are counted as in the shape's definition.
func (w *World) PinVertex(id BodyID, vertex int, to BodyID) error {
	return w.sendHold(soft.Pin, id, vertex, Hold{Body: to})
}

// HoldVertex replaces what holds a vertex. It gets to a new point in the course of one step, so a game
// animates it by holding it again.
func (w *World) HoldVertex(id BodyID, vertex int, h Hold) error {
	return w.sendHold(soft.SetHold, id, vertex, h)
}

// ReleaseVertex lets go of a vertex, if it is pinned or held.
func (w *World) ReleaseVertex(id BodyID, vertex int) error {
	return w.sendHold(soft.Release, id, vertex, Hold{})
}

func (w *World) sendHold(op *sim.Op[soft.Hold], id BodyID, vertex int, h Hold) error {
	r, err := w.softToEdit(id)
	switch {
	case err != nil:
		return err
	case vertex < 0 || vertex >= len(r.Vertices):
		err = fmt.Errorf("there is no vertex %d: its shape has %d, counted from 0", vertex, len(r.Vertices))
	case r.ParticleOf[vertex] < 0:
		err = fmt.Errorf("vertex %d is in none of its shape's triangles or tetrahedra", vertex)
	case h.Body != 0 && w.view.Bodies.Shown(body.ID(h.Body)) == nil:
		err = fmt.Errorf("the holder is %#x: %w", uint64(h.Body), ErrNoBody)
	case w.view.Bodies.IsSoft(body.ID(h.Body)):
		err = errors.New("the holder is a soft body: want a rigid one, or zero for the world")
	default:
		err = view.Send(w.view, op, body.ID(id), holdOf(vertex, h))
	}
	return id.blame(err)
}

// SetAir gives a soft body wind and drag. A change wakes it.
func (w *World) SetAir(id BodyID, air components.Air) error {
	if _, err := w.softToEdit(id); err != nil {
		return err
	}
	return id.blame(view.Send(w.view, soft.SetAir, body.ID(id), air))
}

func (w *World) softToEdit(id BodyID) (soft.Record, error) {
	_, err := w.recordToEdit(id)
	r, ok := soft.RecordsOf(w.view).Get(body.ID(id))
	if err == nil && !ok {
		err = id.blame(ErrNotSoft)
	}
	return r, err
}

// AppendSoftVertices appends where to draw each vertex of a soft body's shape, between its last two
// steps as in [World.Interpolated]. It appends nothing for another body.
func (w *World) AppendSoftVertices(dst []components.SoftVertex, id BodyID) []components.SoftVertex {
	if r, ok := soft.RecordsOf(w.view).Get(body.ID(id)); ok {
		return r.AppendVertices(dst, sim.PoseOf(w.Interpolated(id)), w.view.Share())
	}
	return dst
}

// AppendSoftFaces appends the indices to draw those with: a cloth's triangles in their order, a solid's
// surface, or a rope's segments as {i, i+1, i+1}. They change only with a [Tore] event, after which those
// that are gone repeat one index. The Part of a query's hit counts them.
func (w *World) AppendSoftFaces(dst [][3]int32, id BodyID) [][3]int32 {
	if r, ok := soft.RecordsOf(w.view).Get(body.ID(id)); ok {
		return r.AppendFaces(dst)
	}
	return dst
}

// SoftVertex returns where a vertex is after the latest step, and its velocity.
func (w *World) SoftVertex(id BodyID, vertex int) (position, velocity geom.Vec3, ok bool) {
	r, ok := soft.RecordsOf(w.view).Get(body.ID(id))
	if !ok || vertex < 0 || vertex >= len(r.Vertices) {
		return position, velocity, false
	}
	b := w.view.Bodies.Shown(body.ID(id))
	now, before := r.Vertex(vertex)
	velocity = w.view.Bodies.Velocity(b).Linear.AddScaled(b.Transform.Rotation.Rotate(now.Sub(before)), float32(1/w.StepTime().Seconds()))
	return geom.Pose(b.Transform).Apply(now), velocity, true
}

// PinVertex fixes a vertex where it is. Like the next three, it does nothing if the body is not soft by
// then, or if the vertex or the holder is not there.
func (c *Commands) PinVertex(id BodyID, vertex int, to BodyID) error {
	return give(c, soft.Pin, id, holdOf(vertex, Hold{Body: to}))
}

// HoldVertex replaces what holds a vertex.
func (c *Commands) HoldVertex(id BodyID, vertex int, h Hold) error {
	return give(c, soft.SetHold, id, holdOf(vertex, h))
}

// ReleaseVertex lets go of a vertex.
func (c *Commands) ReleaseVertex(id BodyID, vertex int) error {
	return give(c, soft.Release, id, holdOf(vertex, Hold{}))
}

// SetAir gives a soft body wind and drag.
func (c *Commands) SetAir(id BodyID, air components.Air) error { return give(c, soft.SetAir, id, air) }
