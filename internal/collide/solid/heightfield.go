package solid

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// HeightfieldDef describes terrain. Sample [0][0] lies above the origin.
type HeightfieldDef struct {
	Heights      [][]float32 // [z][x]
	CellX, CellZ float32
	Materials    []uint32 // none, or two a cell, row by row
	TwoSided     bool
}

// blockSide is the number of cells along each side of a leaf of the tree.
const blockSide = 4

// heightfield splits cell (x, z) along the diagonal from (x+1, z) to (x, z+1), into the triangles
// 2·(z·columns + x), which holds the corner (x, z), and the next.
type heightfield struct {
	heights       []float32
	columns, rows int // of cells
	cellX, cellZ  float32
	blocks        []int32 // the first cell of each leaf
	active        []uint8 // by triangle
	materials     []uint32
	twoSided      bool
}

// cells is a rectangle of cells, without x1 and z1.
type cells struct{ x0, x1, z0, z1 int }

// NewHeightfield returns terrain that faces up.
func NewHeightfield(def HeightfieldDef) (*Shape, error) {
	if err := def.check(); err != nil {
		return nil, err
	}
	f := &heightfield{
		columns: len(def.Heights[0]) - 1, rows: len(def.Heights) - 1, cellX: def.CellX, cellZ: def.CellZ,
		heights:   make([]float32, 0, len(def.Heights)*len(def.Heights[0])),
		materials: append([]uint32(nil), def.Materials...), twoSided: def.TwoSided,
	}
	for _, row := range def.Heights {
		f.heights = append(f.heights, row...)
	}
	if far := f.vertex(f.columns, f.rows); !inRange(far) {
		return nil, rangeError(fmt.Sprintf("heightfield: with a cell of %v by %v, the far corner", f.cellX, f.cellZ), far)
	}
	var items []bvh.Item
	for z := 0; z < f.rows; z += blockSide {
		for x := 0; x < f.columns; x += blockSide {
			first := int32(z*f.columns + x)
			items = append(items, bvh.Item{Bounds: f.boundsOf(f.block(first)), Index: first})
		}
	}
	s := newLeaf(Heightfield)
	s.pieces = 2 * int64(f.columns) * int64(f.rows)
	s.field, s.tree, f.blocks = f, bvh.Build(items), make([]int32, len(items))
	for i, item := range items {
		f.blocks[i] = item.Index
	}
	f.findCreases()
	s.setSurface()
	return s, nil
}

func (def *HeightfieldDef) check() error {
	rows, columns := len(def.Heights), 0
	if rows > 0 {
		columns = len(def.Heights[0])
	}
	if rows < 2 || columns < 2 {
		return fmt.Errorf("heightfield: heights has %d rows of %d samples: it needs at least 2 of 2", rows, columns)
	}
	triangles := 2 * int64(rows-1) * int64(columns-1)
	if triangles > MaxTriangles {
		return fmt.Errorf("heightfield: heights makes %d triangles: the limit is %d", triangles, MaxTriangles)
	}
	for z, row := range def.Heights {
		if len(row) != columns {
			return fmt.Errorf("heightfield: heights[%d] has %d samples, but heights[0] has %d", z, len(row), columns)
		}
		for x, height := range row {
			if !inRange(geom.V(0, height, 0)) {
				return rangeError(fmt.Sprintf("heightfield: heights[%d][%d]", z, x), height)
			}
		}
	}
	if err := checkSize("heightfield: cellX", def.CellX); err != nil {
		return err
	}
	if err := checkSize("heightfield: cellZ", def.CellZ); err != nil {
		return err
	}
	return checkMaterials("heightfield", def.Materials, int(triangles))
}

func (f *heightfield) vertex(x, z int) geom.Vec3 {
	return geom.V(float32(float32(x)*f.cellX), f.heights[z*(f.columns+1)+x], float32(float32(z)*f.cellZ))
}

func (f *heightfield) block(first int32) cells {
	x, z := int(first)%f.columns, int(first)/f.columns
	return cells{x, min(x+blockSide, f.columns), z, min(z+blockSide, f.rows)}
}

// under returns the cells below a box, and perhaps their neighbours.
func (f *heightfield) under(box *geom.AABB) cells {
	span := func(low, high, size float32, count int) (int, int) {
		from, to := float32(low/size*(1-roundingPad)), float32(high/size*(1+roundingPad))
		return int(max(0, min(from, float32(count)))), min(int(max(0, min(to, float32(count))))+1, count)
	}
	var c cells
	c.x0, c.x1 = span(box.Min.X, box.Max.X, f.cellX, f.columns)
	c.z0, c.z1 = span(box.Min.Z, box.Max.Z, f.cellZ, f.rows)
	return c
}

func (f *heightfield) boundsOf(c cells) geom.AABB {
	box := geom.AABB{Min: f.vertex(c.x0, c.z0), Max: f.vertex(c.x1, c.z1)}
	box.Max.Y = box.Min.Y
	for z := c.z0; z <= c.z1; z++ {
		for _, height := range f.heights[z*(f.columns+1):][c.x0 : c.x1+1] {
			if height < box.Min.Y {
				box.Min.Y = height
			}
			if height > box.Max.Y {
				box.Max.Y = height
			}
		}
	}
	return box
}

func (f *heightfield) part(x, z, half int) int32 { return int32(2*(z*f.columns+x) + half) }

func (f *heightfield) corners(x, z, half int) [3]geom.Vec3 {
	if half == 0 {
		return [3]geom.Vec3{f.vertex(x, z), f.vertex(x, z+1), f.vertex(x+1, z)}
	}
	return [3]geom.Vec3{f.vertex(x+1, z), f.vertex(x, z+1), f.vertex(x+1, z+1)}
}

func (f *heightfield) patch(x, z, half int) patch {
	t := patch{corners: f.corners(x, z, half)}
	ghosts := [3][2]int{{x - 1, z + 1}, {x + 1, z + 1}, {x + 1, z - 1}}
	if half == 1 {
		ghosts = [3][2]int{{x, z}, {x, z + 2}, {x + 2, z}}
	}
	for i, w := range ghosts {
		t.front[i] = t.corners[(i+2)%3]
		if w[0] >= 0 && w[0] <= f.columns && w[1] >= 0 && w[1] <= f.rows {
			t.front[i] = f.vertex(w[0], w[1])
		}
	}
	t.back = t.front
	return t
}
