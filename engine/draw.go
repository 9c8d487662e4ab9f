package engine

import (
	"errors"
	"fmt"
	"image/color"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/tool/draw"
	"github.com/archipelago-physics/archipelago/shape"
)

// Canvas is a renderer that [World.Draw] draws on. Coordinates are the world's. Its methods must
// not call the World.
type Canvas interface {
	// Shape draws a body. Shapes are immutable, so a mesh made from [shape.Shape.Triangles] can be
	// kept under the pointer. A sensor's colour is translucent.
	Shape(body BodyID, s *shape.Shape, at components.Transform, c color.NRGBA)
	// Box draws the edges of a box.
	Box(box geom.AABB, c color.NRGBA)
	Line(from, to geom.Vec3, c color.NRGBA)
	Point(at geom.Vec3, c color.NRGBA)
}

// Overlays is a set of things to draw.
type Overlays uint32

const (
	// DrawStatic draws the shapes of static bodies.
	DrawStatic Overlays = 1 << iota
	// DrawMoving draws the shapes of dynamic and kinematic bodies, the edges of soft ones, and the outlines of wheels.
	DrawMoving
	// DrawIslands gives the shapes of each island one colour.
	DrawIslands
	// DrawSleep makes the shapes of sleeping bodies grey.
	DrawSleep
	// DrawBounds draws the boxes by which the broad phase knows dynamic and kinematic bodies.
	DrawBounds
	// DrawContacts draws contact points and their normals: red if they touch, else yellow.
	DrawContacts
	// DrawJoints draws each joint's anchors, axis and limits, and what holds soft bodies' vertices.
	DrawJoints
	// DrawSweeps draws the path of each body that was fast enough to be swept.
	DrawSweeps
	// DrawTree draws the nodes of the tree of moving bodies, a colour a depth.
	DrawTree
	// DrawGrid draws the occupied cells of the grid of static bodies, a colour a level.
	DrawGrid
	// DrawCenters draws each dynamic body's centre of mass, principal axes and FluidSurface, and each liquid's flow.
	DrawCenters

	// DrawShapes draws the shapes of all bodies.
	DrawShapes = DrawStatic | DrawMoving

	allOverlays = DrawCenters<<1 - 1
)

// DrawOptions says what [World.Draw] draws.
type DrawOptions struct {
	Overlays Overlays
	// Within leaves out what lies wholly outside a box. The zero box leaves out nothing.
	Within geom.AABB
}

// Draw shows the simulation as the latest step left it, so a body appears after its first step.
// It changes nothing and does not allocate. With a physics thread it waits as [World.Wait]
// does, which is shortest just before [World.Update].
func (w *World) Draw(c Canvas, o DrawOptions) error {
	if err := refusal(o.check(c)); err != nil {
		return err
	}
	if err := w.Wait(); err != nil {
		return err
	}
	state := w.runner.state
	scene := draw.Scene{State: state, Pen: c, Within: o.Within}
	show := func(collider int32, tint color.NRGBA) {
		bodies := &state.Bodies
		slot := bodies.BodyOf(collider)
		if b := soft.Of(state).At(slot); b != nil && collider == slot {
			scene.Soft(b, tint)
			return
		}
		at := bodies.Transform(slot)
		if a := bodies.FindAttached(body.ID(bodies.IDOf(collider))); a != nil {
			at = at.Mul(sim.PoseOf(a.Offset))
		}
		c.Shape(BodyID(bodies.Slots[slot].ID), w.Shape(bodies.ColliderOf(collider).Shape), components.Transform(at), tint)
	}
	if o.has(DrawStatic) {
		scene.Static(show)
	}
	if o.has(DrawMoving) {
		scene.Moving(o.has(DrawIslands), o.has(DrawSleep), show)
		scene.Wheels()
		scene.Surfaces()
		scene.Rigging()
	}
	if o.has(DrawBounds) {
		scene.Bounds()
	}
	if o.has(DrawContacts) {
		scene.Contacts()
	}
	if o.has(DrawJoints) {
		scene.Joints()
		scene.Holds()
	}
	if o.has(DrawSweeps) {
		scene.Sweeps()
	}
	if o.has(DrawTree) {
		scene.Tree()
	}
	if o.has(DrawGrid) {
		scene.Grid()
	}
	if o.has(DrawCenters) {
		scene.Centers()
	}
	return nil
}

func (o *DrawOptions) has(overlay Overlays) bool { return o.Overlays&overlay != 0 }

func (o *DrawOptions) check(c Canvas) error {
	low, high := o.Within.Min, o.Within.Max
	switch {
	case c == nil:
		return errors.New("the canvas is nil")
	case o.Overlays > allOverlays:
		return fmt.Errorf("DrawOptions.Overlays is %#x: want only bits of %#x", uint32(o.Overlays), uint32(allOverlays))
	case !low.IsFinite() || !high.IsFinite() || low.Min(high) != low:
		return fmt.Errorf("DrawOptions.Within is %v: want finite corners, with Min below Max", o.Within)
	}
	return nil
}
