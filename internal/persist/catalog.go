package persist

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// geometry is a shape whose children are numbers of earlier geometries in the file.
type geometry struct {
	solid.Description
	children []uint32
}

// additions is what a catalog has gained.
type additions struct {
	materials  []components.Material
	geometries []geometry
	// handles holds the geometry of each new ShapeID.
	handles []uint32
}

func (a *additions) code(c *wire.Coder) {
	wire.List(c, "material", &a.materials, codeMaterial)
	wire.List(c, "geometry", &a.geometries, codeGeometry)
	wire.List(c, "shape", &a.handles, wire.U32)
}

func codeMaterial(c *wire.Coder, m *components.Material) {
	c.Floats(&m.Friction, &m.Restitution, &m.RollingResistance, &m.Density)
	c.Vec(&m.SurfaceVelocity)
	wire.U8(c, &m.FrictionRule)
	wire.U8(c, &m.RestitutionRule)
	c.Fail(sim.CheckMaterial(*m))
}

// codeGeometry leaves the checks to solid.Build.
func codeGeometry(c *wire.Coder, g *geometry) {
	switch wire.U8(c, &g.Kind); g.Kind {
	case solid.Sphere:
		c.Floats(&g.Radius)
	case solid.Box:
		c.Vec(&g.HalfExtents)
	case solid.Capsule, solid.Cylinder:
		c.Floats(&g.Radius, &g.HalfHeight)
	case solid.Hull:
		wire.List(c, "point", &g.Points, (*wire.Coder).Vec)
	case solid.Mesh:
		wire.List(c, "vertex", &g.Mesh.Vertices, (*wire.Coder).Vec)
		wire.List(c, "triangle", &g.Mesh.Triangles, func(c *wire.Coder, corners *[3]int32) {
			for i := range corners {
				wire.U32(c, &corners[i])
			}
		})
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

// catalogWriter writes each shape and material once. The zero value has written none.
type catalogWriter struct {
	// shapes and materials count those written, without the two that every catalog starts with.
	shapes, materials int
	numbers           map[*solid.Shape]uint32
}

// behind reports whether the catalog has gained anything since write.
func (cw *catalogWriter) behind(catalog *sim.Catalog) bool {
	return len(catalog.Shapes) > cw.shapes+1 || len(catalog.Materials) > cw.materials+1
}

// write writes a frame of what the catalog has gained.
func (cw *catalogWriter) write(w *wire.Writer, catalog *sim.Catalog) {
	if cw.numbers == nil {
		cw.numbers = map[*solid.Shape]uint32{}
	}
	a := additions{materials: catalog.Materials[cw.materials+1:]}
	for _, shape := range catalog.Shapes[cw.shapes+1:] {
		a.handles = append(a.handles, cw.number(shape, &a))
	}
	cw.shapes, cw.materials = len(catalog.Shapes)-1, len(catalog.Materials)-1
	a.code(w.Begin(catalogFrame))
	w.End()
}

func (cw *catalogWriter) number(shape *solid.Shape, a *additions) uint32 {
	if number, ok := cw.numbers[shape]; ok {
		return number
	}
	g := geometry{Description: shape.Describe()}
	for _, child := range g.Children {
		g.children = append(g.children, cw.number(child.Shape, a))
	}
	number := uint32(len(cw.numbers))
	a.geometries, cw.numbers[shape] = append(a.geometries, g), number
	return number
}

// catalogReader builds a catalog from a file's frames.
type catalogReader struct {
	sim.Catalog
	geometries []builtGeometry
}

type builtGeometry struct {
	shape           *solid.Shape
	highestMaterial uint32
}

// newCatalogReader returns a reader that has read nothing.
func newCatalogReader() *catalogReader { return &catalogReader{Catalog: sim.NewCatalog()} }

// read adds a frame's shapes and materials.
func (cr *catalogReader) read(c *wire.Coder) {
	var a additions
	a.code(c)
	cr.Materials = append(cr.Materials, a.materials...)
	for i := 0; i < len(a.geometries) && c.Err == nil; i++ {
		if err := cr.build(&a.geometries[i]); err != nil {
			c.Fail(fmt.Errorf("geometry %d: %w", i, err))
		}
	}
	for i, number := range a.handles {
		if int64(number) >= int64(len(cr.geometries)) {
			c.Fail(fmt.Errorf("shape %d is geometry %d of %d", i, number, len(cr.geometries)))
			return
		}
		g := cr.geometries[number]
		if int64(g.highestMaterial) >= int64(len(cr.Materials)) {
			c.Fail(fmt.Errorf("shape %d has material %d of %d", i, g.highestMaterial, len(cr.Materials)))
			return
		}
		cr.Shapes = append(cr.Shapes, g.shape)
	}
}

func (cr *catalogReader) build(g *geometry) (err error) {
	if len(g.children) != len(g.Children) {
		return fmt.Errorf("it has %d children and %d poses", len(g.children), len(g.Children))
	}
	var built builtGeometry
	for i, number := range g.children {
		if int64(number) >= int64(len(cr.geometries)) {
			return fmt.Errorf("child %d is geometry %d, which does not come before it", i, number)
		}
		child := cr.geometries[number]
		g.Children[i].Shape, built.highestMaterial = child.shape, max(built.highestMaterial, child.highestMaterial)
	}
	if built.shape, err = solid.Build(g.Description); err != nil {
		return err
	}
	if len(g.children) == 0 {
		built.highestMaterial = built.shape.HighestMaterial()
	}
	cr.geometries = append(cr.geometries, built)
	return nil
}
