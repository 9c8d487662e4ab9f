package archipelago

import (
	"image/color"

	"github.com/archipelago-physics/archipelago/engine"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// Canvas is a renderer that [Physics.Draw] draws on. Coordinates are the world's. Its methods must
// not call the Physics.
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
type Overlays = engine.Overlays

const (
	// DrawStatic draws the shapes of static bodies.
	DrawStatic Overlays = engine.DrawStatic
	// DrawMoving draws the shapes of dynamic and kinematic bodies.
	DrawMoving Overlays = engine.DrawMoving
	// DrawIslands gives the shapes of each island one colour.
	DrawIslands Overlays = engine.DrawIslands
	// DrawSleep makes the shapes of sleeping bodies grey.
	DrawSleep Overlays = engine.DrawSleep
	// DrawBounds draws the boxes by which the broad phase knows dynamic and kinematic bodies.
	DrawBounds Overlays = engine.DrawBounds
	// DrawContacts draws contact points and their normals: red if they touch, else yellow.
	DrawContacts Overlays = engine.DrawContacts
	// DrawJoints draws each joint's anchors, axis and limits.
	DrawJoints Overlays = engine.DrawJoints
	// DrawSweeps draws the path of each body that was fast enough to be swept.
	DrawSweeps Overlays = engine.DrawSweeps
	// DrawTree draws the nodes of the tree of moving bodies, a colour a depth.
	DrawTree Overlays = engine.DrawTree
	// DrawGrid draws the occupied cells of the grid of static bodies, a colour a level.
	DrawGrid Overlays = engine.DrawGrid
	// DrawCenters draws each dynamic body's centre of mass, principal axes and FluidSurface.
	DrawCenters Overlays = engine.DrawCenters

	// DrawShapes draws the shapes of all bodies.
	DrawShapes Overlays = engine.DrawShapes
)

// DrawOptions says what [Physics.Draw] draws.
type DrawOptions struct {
	Overlays Overlays
	// Within leaves out what lies wholly outside a box. The zero box leaves out nothing.
	Within geom.AABB
}

// Draw shows the simulation as the latest step left it, so a body appears after its first step.
// It changes nothing and does not allocate. With a physics thread it waits as [Physics.Wait]
// does, which is shortest just before [Physics.Update].
func (p *Physics) Draw(c Canvas, o DrawOptions) error {
	return p.afterWait(func() error { return p.engine.Draw(c, engine.DrawOptions(o)) })
}
