package persist

import (
	"cmp"
	"fmt"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// catalogReader builds a catalog from a file's frames.
type catalogReader struct {
	sim.Catalog
	geometries map[uint32]builtGeometry
	issued     uint32
	// freed is set once a shape has been, for the player to check that no body has it.
	freed bool
	// merger is set if the shapes and materials are to join those of a running world.
	merger *merger
}

type builtGeometry struct {
	shape           *solid.Shape
	highestMaterial uint32
}

func newCatalogReader() *catalogReader {
	return &catalogReader{Catalog: sim.NewCatalog(), geometries: map[uint32]builtGeometry{}}
}

// read takes in a frame.
func (cr *catalogReader) read(c *wire.Coder, format uint32) {
	var e edition
	if e.code(c, format); c.Err != nil {
		return
	}
	if format == 1 {
		e.materialHandles, e.shapeHandles = following(cr.Materials.Last, len(e.materials)), following(cr.Shapes.Last, len(e.shapes))
	}
	c.Fail(cr.take(&e))
}

// following returns the n handles that come after last.
func following(last uint32, n int) (h handles) {
	for h.last = last; len(h.given) < n; h.given = append(h.given, h.last) {
		h.last++
	}
	return h
}

func (cr *catalogReader) take(e *edition) error {
	var materials []*components.Material
	for _, m := range e.materials {
		materials = append(materials, &m)
	}
	err := cmp.Or(
		edit(&cr.Materials, "material", e.materialHandles, materials, func(a, b *components.Material) bool { return *a == *b }),
		cr.merger.addMaterials(e.materialHandles.given, e.materials))
	for i := 0; i < len(e.geometries) && err == nil; i++ {
		if err = cr.build(&e.geometries[i]); err != nil {
			err = fmt.Errorf("geometry %d: %w", i, err)
		}
	}
	if err != nil {
		return err
	}
	var shapes []*solid.Shape
	for i, number := range e.shapes {
		g, ok := cr.geometries[number]
		if !ok {
			return fmt.Errorf("shape %d is geometry %d of %d", i, number, cr.issued)
		}
		if g.highestMaterial > cr.Materials.Last {
			return fmt.Errorf("shape %d has material %d of %d", i, g.highestMaterial, cr.Materials.Last+1)
		}
		shapes = append(shapes, g.shape)
	}
	for _, number := range e.forgotten {
		delete(cr.geometries, number)
	}
	cr.freed = cr.freed || len(e.shapeHandles.freed) > 0
	return edit(&cr.Shapes, "shape", e.shapeHandles, shapes, func(a, b *solid.Shape) bool { return a == b })
}

// edit applies changes to a table. A handle never changes its meaning.
func edit[T any](table *handle.Table[T], name string, changes handles, values []*T, same func(a, b *T) bool) error {
	if changes.last < table.Last || len(changes.given) != len(values) {
		return fmt.Errorf("it has %d handles up to %d for %d of a %s", len(changes.given), changes.last, len(values), name)
	}
	table.Last = changes.last
	for i, h := range changes.given {
		if old := table.At(h).Value; h == 0 || h > table.Last || old != nil && !same(old, values[i]) {
			return fmt.Errorf("%s %d is taken, or yet to be issued", name, h)
		}
		table.Set(h, handle.Entry[T]{Value: values[i]})
	}
	for i, list := range [...][]uint32{changes.removed, changes.freed} {
		for _, h := range list {
			e := handle.Entry[T]{Value: table.At(h).Value, Removed: true}
			if h == 0 || e.Value == nil {
				return fmt.Errorf("there is no %s %d to remove", name, h)
			}
			table.Set(h, [...]handle.Entry[T]{e, {}}[i])
		}
	}
	return nil
}

func (cr *catalogReader) build(g *geometry) (err error) {
	if len(g.children) != len(g.Children) {
		return fmt.Errorf("it has %d children and %d poses", len(g.children), len(g.Children))
	}
	var built builtGeometry
	for i, number := range g.children {
		child, ok := cr.geometries[number]
		if !ok {
			return fmt.Errorf("child %d is geometry %d, which does not come before it", i, number)
		}
		g.Children[i].Shape, built.highestMaterial = child.shape, max(built.highestMaterial, child.highestMaterial)
	}
	for _, materials := range [...][]uint32{g.Mesh.Materials, g.Heightfield.Materials} {
		for i, m := range materials {
			if built.highestMaterial = max(built.highestMaterial, m); cr.merger != nil {
				materials[i] = cr.merger.Materials[m]
			}
		}
	}
	if built.shape, err = solid.Build(g.Description); err != nil {
		return err
	}
	cr.geometries[cr.issued] = built
	cr.issued++
	return nil
}
