package persist

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// geometry is a shape whose children are numbers of earlier geometries in the file.
type geometry struct {
	solid.Description
	children []uint32
}

// codeGeometry leaves the checks to solid.Build.
func codeGeometry(c *wire.Coder, g *geometry) {
	switch wire.U8(c, &g.Kind); g.Kind {
	case solid.Sphere:
		c.Floats(&g.Radius)
	case solid.Box:
		c.Vec(&g.HalfExtents)
	case solid.Capsule, solid.Cylinder, solid.Cone:
		c.Floats(&g.Radius, &g.HalfHeight)
	case solid.TaperedCapsule:
		c.Floats(&g.Radius, &g.TopRadius, &g.HalfHeight)
	case solid.Plane:
	case solid.Soft:
		codeSoft(c, &g.Soft)
	case solid.Hull:
		wire.List(c, "point", &g.Points, (*wire.Coder).Vec)
	case solid.Curve:
		wire.List(c, "point", &g.Points, (*wire.Coder).Vec)
		c.Flags(&g.Closed)
		c.Floats(&g.Radius)
	case solid.Mesh:
		wire.List(c, "vertex", &g.Mesh.Vertices, (*wire.Coder).Vec)
		wire.List(c, "triangle", &g.Mesh.Triangles, codeTriangle)
		wire.List(c, "material", &g.Mesh.Materials, wire.U32)
		c.Flags(&g.Mesh.TwoSided)
	case solid.Heightfield:
		wire.List(c, "row", &g.Heightfield.Heights, func(c *wire.Coder, row *[]float32) {
			wire.List(c, "height", row, func(c *wire.Coder, height *float32) { c.Floats(height) })
		})
		c.Floats(&g.Heightfield.CellX, &g.Heightfield.CellZ)
		wire.List(c, "material", &g.Heightfield.Materials, wire.U32)
		c.Flags(&g.Heightfield.TwoSided)
	case solid.Compound, solid.Scaled, solid.Transformed:
		wire.List(c, "child", &g.children, wire.U32)
		wire.List(c, "pose", &g.Children, func(c *wire.Coder, child *solid.Child) {
			c.Vec(&child.Position)
			c.Quat(&child.Rotation)
		})
		c.Vec(&g.Scale)
	default:
		c.Fail(fmt.Errorf("kind is %d: there is no such shape", g.Kind))
	}
}

func codeIndices(c *wire.Coder, indices []int32) {
	for i := range indices {
		wire.U32(c, &indices[i])
	}
}

func codeTriangle(c *wire.Coder, corners *[3]int32) { codeIndices(c, corners[:]) }

func codeSoft(c *wire.Coder, d *softshape.Def) {
	wire.U8(c, &d.Kind)
	wire.List(c, "vertex", &d.Vertices, (*wire.Coder).Vec)
	wire.List(c, "triangle", &d.Triangles, codeTriangle)
	wire.List(c, "tetrahedron", &d.Tetrahedra, func(c *wire.Coder, corners *[4]int32) { codeIndices(c, corners[:]) })
	c.Floats(&d.Radius, &d.Stretch, &d.Shear, &d.Bend, &d.Pressure, &d.Young, &d.Poisson, &d.Tear)
	c.Flags(&d.SelfCollision)
}
