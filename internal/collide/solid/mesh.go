package solid

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

// MeshDef describes a triangle mesh.
type MeshDef struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32 // counter-clockwise from the front
	Materials []uint32   // none, or one a triangle
	TwoSided  bool
}

// mesh holds the welded triangles in the order of the tree's items.
type mesh struct {
	vertices  []geom.Vec3
	triangles []meshTriangle
	// The ghost vertices (see patch) as vertices. The two are one slice unless they differ.
	front, back [][3]int32
	materials   []uint32 // by part; may be empty
	given       int      // triangles in the definition, the dropped ones included
	twoSided    bool
}

type meshTriangle struct {
	corners                 [3]int32
	normal                  geom.Vec3
	part                    int32
	activeFront, activeBack uint8
	// A sliver's normal is rounding noise, so only rays see it. Its neighbours close the gap.
	sliver bool
}

// NewMesh welds a mesh, drops its degenerate and repeated triangles, and builds its tree.
func NewMesh(def MeshDef) (*Shape, error) {
	if err := def.Check(); err != nil {
		return nil, err
	}
	corners := Weld(def.Vertices, def.Triangles)
	items := distinctTriangles(def.Vertices, corners, def.TwoSided)
	if len(items) == 0 {
		return nil, fmt.Errorf("mesh: all %d triangles are degenerate: none has any area", len(corners))
	}
	s := newLeaf(Mesh)
	s.tree, s.pieces = bvh.Build(items), int64(len(corners))
	s.mesh = &mesh{materials: append([]uint32(nil), def.Materials...), given: len(corners), twoSided: def.TwoSided}
	s.mesh.fill(def.Vertices, corners, items)
	s.mesh.findGhosts(&s.tree)
	for i := range s.mesh.triangles {
		t, p := &s.mesh.triangles[i], s.mesh.patch(i)
		t.activeFront, t.activeBack = p.activeEdges(def.TwoSided)
		t.normal = area(&p.corners).Normalize().Round()
	}
	s.setSurface()
	return s, nil
}

// Check refuses counts, indices and coordinates that are out of range.
func (def *MeshDef) Check() error {
	switch {
	case len(def.Triangles) == 0:
		return errors.New("mesh: triangles is empty")
	case len(def.Triangles) > MaxTriangles:
		return fmt.Errorf("mesh: triangles has %d entries: the limit is %d", len(def.Triangles), MaxTriangles)
	case len(def.Vertices) > MaxVertices:
		return fmt.Errorf("mesh: vertices has %d entries: the limit is %d", len(def.Vertices), MaxVertices)
	}
	for i, t := range def.Triangles {
		for _, index := range t {
			if index < 0 || int(index) >= len(def.Vertices) {
				return fmt.Errorf("mesh: triangle %d: index %d is out of range: there are %d vertices",
					i, index, len(def.Vertices))
			}
		}
	}
	if err := checkPoints("mesh: vertex", def.Vertices); err != nil {
		return err
	}
	return checkMaterials("mesh", def.Materials, len(def.Triangles))
}

// fill stores the triangles in the items' order, and the vertices in order of first use, so that
// what is near in space is near in memory.
func (m *mesh) fill(vertices []geom.Vec3, corners [][3]int32, items []bvh.Item) {
	m.triangles = make([]meshTriangle, len(items))
	ordinal, count := make([]int32, len(vertices)), int32(0) // from 1; 0 for an unused vertex
	for i, item := range items {
		t := &m.triangles[i]
		t.part = item.Index
		for k, v := range corners[item.Index] {
			if ordinal[v] == 0 {
				count++
				ordinal[v] = count
			}
			t.corners[k] = ordinal[v] - 1
		}
	}
	m.vertices = make([]geom.Vec3, count)
	for v, n := range ordinal {
		if n > 0 {
			m.vertices[n-1] = vertices[v]
		}
	}
}

func (m *mesh) positions(v [3]int32) [3]geom.Vec3 {
	return [3]geom.Vec3{m.vertices[v[0]], m.vertices[v[1]], m.vertices[v[2]]}
}

func (m *mesh) patch(i int) patch {
	return patch{m.positions(m.triangles[i].corners), m.positions(m.front[i]), m.positions(m.back[i])}
}

// materialOf returns a triangle's material from a list that may be empty.
func materialOf(materials []uint32, part int32) int32 {
	if len(materials) == 0 {
		return 0
	}
	return int32(materials[part])
}
