package persist

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// edition is how a catalog has changed.
type edition struct {
	materials  []components.Material
	geometries []geometry
	// shapes holds the geometry of each shape.
	shapes []uint32
	// Format 1 has none of the rest: its handles count up, and last.
	materialHandles, shapeHandles handles
	// forgotten holds the geometries that no later frame names.
	forgotten []uint32
}

// handles is how one table's have changed.
type handles struct {
	last uint32
	// given runs parallel to the values in the frame. A restore may give a handle its value again.
	given, removed, freed []uint32
}

func (e *edition) code(c *wire.Coder, format uint32) {
	wire.List(c, "material", &e.materials, func(c *wire.Coder, m *components.Material) { codeMaterial(c, m, format) })
	wire.List(c, "geometry", &e.geometries, codeGeometry)
	wire.List(c, "shape", &e.shapes, wire.U32)
	if format == 1 {
		return
	}
	for _, h := range [...]*handles{&e.materialHandles, &e.shapeHandles} {
		wire.U32(c, &h.last)
		wire.List(c, "given handle", &h.given, wire.U32)
		wire.List(c, "removed handle", &h.removed, wire.U32)
		wire.List(c, "freed handle", &h.freed, wire.U32)
	}
	wire.List(c, "forgotten geometry", &e.forgotten, wire.U32)
}

func codeMaterial(c *wire.Coder, m *components.Material, format uint32) {
	c.Floats(&m.Friction, &m.Restitution, &m.RollingResistance, &m.Density)
	c.Vec(&m.SurfaceVelocity)
	wire.U8(c, &m.FrictionRule)
	if wire.U8(c, &m.RestitutionRule); format > 1 {
		c.Vec(&m.OneWay)
		c.Flags(&m.Editable)
	}
	c.Fail(sim.CheckMaterial(*m))
}

func changedHandles[T any](from, to handle.Table[T]) handles {
	changed := handles{last: to.Last}
	handle.Diff(from, to, func(h uint32, was, now handle.Entry[T]) {
		switch {
		case h == 0:
		case now.Value == nil:
			changed.freed = append(changed.freed, h)
		case was.Value == nil || !now.Removed:
			changed.given = append(changed.given, h)
		}
		if now.Removed {
			changed.removed = append(changed.removed, h)
		}
	})
	slices.Sort(changed.given)
	return changed
}

// catalogWriter writes each shape and material once. The zero value has written none.
type catalogWriter struct {
	written sim.Catalog
	// geometries holds those that the written shapes are made of, and issued counts all that there have been.
	geometries map[*solid.Shape]*writtenGeometry
	issued     uint32
}

type writtenGeometry struct {
	number uint32
	// users counts the handles and the parents that have it.
	users    int
	children []*solid.Shape
}

// write writes a frame of what has changed, if anything has.
func (cw *catalogWriter) write(w *wire.Writer, catalog *sim.Catalog) {
	was := cw.written
	if was == *catalog || cmp.Or(catalog.Shapes.Last, catalog.Materials.Last) == 0 {
		return
	}
	if cw.written = *catalog; cw.geometries == nil {
		cw.geometries = map[*solid.Shape]*writtenGeometry{}
	}
	e := edition{materialHandles: changedHandles(was.Materials, catalog.Materials), shapeHandles: changedHandles(was.Shapes, catalog.Shapes)}
	for _, h := range e.materialHandles.given {
		e.materials = append(e.materials, *catalog.Materials.At(h).Value)
	}
	for _, h := range e.shapeHandles.given {
		e.shapes = append(e.shapes, cw.use(catalog.Shapes.At(h).Value, &e))
	}
	for _, h := range slices.Concat(e.shapeHandles.given, e.shapeHandles.freed) {
		if shape := was.Shapes.At(h).Value; shape != nil {
			cw.release(shape, &e)
		}
	}
	e.code(w.Begin(catalogFrame), Format)
	w.End()
}

// use returns the number of a shape's geometry.
func (cw *catalogWriter) use(shape *solid.Shape, e *edition) uint32 {
	written := cw.geometries[shape]
	if written == nil {
		g := geometry{Description: shape.Describe()}
		written = &writtenGeometry{}
		for _, child := range g.Children {
			g.children, written.children = append(g.children, cw.use(child.Shape, e)), append(written.children, child.Shape)
		}
		written.number = cw.issued
		cw.issued++
		e.geometries, cw.geometries[shape] = append(e.geometries, g), written
	}
	written.users++
	return written.number
}

func (cw *catalogWriter) release(shape *solid.Shape, e *edition) {
	written := cw.geometries[shape]
	if written.users--; written.users > 0 {
		return
	}
	delete(cw.geometries, shape)
	e.forgotten = append(e.forgotten, written.number)
	for _, child := range written.children {
		cw.release(child, e)
	}
}
