package persist

import (
	"crypto/sha256"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// merger gives a save's shapes and materials handles in a running world: those of equal ones if it
// has any, so that loading again and again adds nothing.
type merger struct {
	sim.Renaming
	view *view.View
	// before is the world's catalog at the start.
	before sim.Catalog
	// likeness numbers shapes so that equal ones get the same number.
	likeness map[*solid.Shape]uint32
	digests  map[[sha256.Size]byte]uint32
}

func newMerger(v *view.View) *merger {
	return &merger{
		Renaming: sim.Renaming{Shapes: map[uint32]uint32{}, Materials: map[uint32]uint32{}},
		view:     v, before: *v.Catalog.Current(),
		likeness: map[*solid.Shape]uint32{}, digests: map[[sha256.Size]byte]uint32{},
	}
}

func (m *merger) addMaterials(handles []uint32, materials []components.Material) error {
	for i := 0; m != nil && i < min(len(handles), len(materials)); i++ {
		id, err := m.view.Catalog.AddMaterial(materials[i])
		if err != nil {
			return err
		}
		m.Materials[handles[i]] = uint32(id)
	}
	return nil
}

func (m *merger) addShapes(saved handle.Table[solid.Shape]) (err error) {
	known := map[uint32]uint32{}
	m.before.Shapes.Each(func(h uint32, e handle.Entry[solid.Shape]) {
		if like := m.likenessOf(e.Value); e.Usable() && (known[like] == 0 || h < known[like]) {
			known[like] = h
		}
	})
	saved.Each(func(h uint32, e handle.Entry[solid.Shape]) {
		like := m.likenessOf(e.Value)
		if own := m.before.Shapes.At(h); own.Usable() && m.likenessOf(own.Value) == like {
			m.Shapes[h] = h
			return
		}
		if known[like] == 0 && err == nil {
			var id components.ShapeID
			id, err = m.view.Catalog.AddShape(e.Value)
			known[like] = uint32(id)
		}
		m.Shapes[h] = known[like]
	})
	return err
}

func (m *merger) likenessOf(shape *solid.Shape) uint32 {
	if m.likeness[shape] == 0 {
		g := geometry{Description: shape.Describe()}
		for _, child := range g.Children {
			g.children = append(g.children, m.likenessOf(child.Shape))
		}
		var c wire.Coder
		codeGeometry(&c, &g)
		digest := sha256.Sum256(c.Data)
		if m.digests[digest] == 0 {
			m.digests[digest] = uint32(len(m.digests) + 1)
		}
		m.likeness[shape] = m.digests[digest]
	}
	return m.likeness[shape]
}

// finish removes what was added for the save and is not usable in it.
func (m *merger) finish(saved *sim.Catalog) {
	for _, h := range surplus(m.Shapes, saved.Shapes, m.before.Shapes.Last) {
		_ = m.view.RemoveShape(components.ShapeID(h))
	}
	for _, h := range surplus(m.Materials, saved.Materials, m.before.Materials.Last) {
		_ = m.view.RemoveMaterial(components.MaterialID(h))
	}
}

func surplus[T any](renamed map[uint32]uint32, saved handle.Table[T], lastOld uint32) (list []uint32) {
	wanted := map[uint32]bool{}
	for from, to := range renamed {
		wanted[to] = wanted[to] || saved.At(from).Usable()
	}
	for h, ok := range wanted {
		if !ok && h > lastOld {
			list = append(list, h)
		}
	}
	return list
}
