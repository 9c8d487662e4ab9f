package shape

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/collide/tetra"
)

// RopeDef describes a rope. At the default density it weighs what water would in its place.
type RopeDef struct {
	// Vertices are joined in order. If the last is in the place of the first, they make a loop.
	Vertices []geom.Vec3
	// Radius is how far it keeps from other things, in m. Zero means 0.01.
	Radius float32
	// Stretch is the force that would double its length, EA, in N. Zero means that it does not stretch.
	Stretch float32
	// Bend is its bending stiffness, EI, in N·m². Zero means that it bends freely.
	Bend float32
	// Tear is the strain at which it parts: 0.2 is a fifth longer. Zero means never.
	Tear float32
	// SelfCollision makes it collide with itself, and with other soft bodies that have it.
	SelfCollision bool
}

// Rope returns a soft shape. A dynamic body that has one is a soft body: see docs/soft-bodies.md.
// A soft shape cannot be part of another shape.
func Rope(def RopeDef) (*Shape, error) {
	return wrap(solid.NewSoft(softshape.Def{
		Kind: softshape.Rope, Vertices: def.Vertices,
		Radius: def.Radius, Stretch: def.Stretch, Bend: def.Bend, Tear: def.Tear, SelfCollision: def.SelfCollision,
	}))
}

// ClothDef describes a cloth. At the default density it weighs 250 g/m².
type ClothDef struct {
	// Vertices that share a position are welded, so a mesh with seams is one cloth. They keep their indices.
	Vertices  []geom.Vec3
	Triangles [][3]int32
	// Radius is how far it keeps from other things, in m. Zero means 0.01.
	Radius float32
	// Stretch is the tension that would double its length, in N/m. Zero means that it does not stretch.
	Stretch float32
	// Shear is its shear modulus in N/m, and acts on the diagonals of a mesh of rectangles. Zero leaves
	// them to Stretch.
	Shear float32
	// Bend is its bending stiffness, in N·m. Zero means that it bends freely.
	Bend float32
	// Pressure is that of the air in a closed cloth at its first volume, in Pa above the outside.
	Pressure float32
	// Tear is the strain at which an edge parts: 0.2 is a fifth longer. Zero means never.
	Tear float32
	// SelfCollision makes it collide with itself, and with other soft bodies that have it.
	SelfCollision bool
}

// Cloth returns a soft shape, as [Rope] does.
func Cloth(def ClothDef) (*Shape, error) {
	if len(def.Vertices) == 0 {
		return nil, fmt.Errorf("cloth: it has no vertices: want 3 to %d, which also bounds the cells of a Sheet", softshape.MaxVertices)
	}
	return wrap(solid.NewSoft(softshape.Def{
		Kind: softshape.Cloth, Vertices: def.Vertices, Triangles: def.Triangles, Radius: def.Radius,
		Stretch: def.Stretch, Shear: def.Shear, Bend: def.Bend, Pressure: def.Pressure, Tear: def.Tear, SelfCollision: def.SelfCollision,
	}))
}

// Sheet returns a level cloth that faces up, centred on the origin. Vertex (x, z) has the index
// z·(cellsX + 1) + x. It has no vertices if the cells are too few or too many, which [Cloth] refuses.
func Sheet(sizeX, sizeZ float32, cellsX, cellsZ int) (def ClothDef) {
	if min(cellsX, cellsZ) < 1 || (float64(cellsX)+1)*(float64(cellsZ)+1) > softshape.MaxVertices {
		return def
	}
	place := func(i, cells int, size float32) float32 { return float32(float32(2*i-cells) / float32(2*cells) * size) }
	for z := range cellsZ + 1 {
		for x := range cellsX + 1 {
			def.Vertices = append(def.Vertices, geom.V(place(x, cellsX, sizeX), 0, place(z, cellsZ, sizeZ)))
			a, c := int32(z*(cellsX+1)+x), int32((z+1)*(cellsX+1)+x)
			switch {
			case x == cellsX || z == cellsZ:
			case (x+z)%2 == 0: // The diagonals alternate, so that it folds as readily either way.
				def.Triangles = append(def.Triangles, [3]int32{a, c, c + 1}, [3]int32{a, c + 1, a + 1})
			default:
				def.Triangles = append(def.Triangles, [3]int32{a, c, a + 1}, [3]int32{a + 1, c, c + 1})
			}
		}
	}
	return def
}

// SoftSolidDef describes an elastic solid.
type SoftSolidDef struct {
	// Vertices that share a position are welded. A tetrahedron's corners may come in any order.
	Vertices   []geom.Vec3
	Tetrahedra [][4]int32
	// Young is its modulus, in Pa: jelly has about 1e4, and rubber 1e6.
	Young float32
	// Poisson is its ratio, from 0 for foam to 0.499 for what keeps its volume.
	Poisson float32
	// Radius is how far it keeps from other things, in m. Zero means 0.01.
	Radius float32
	// SelfCollision makes it collide with itself, and with other soft bodies that have it.
	SelfCollision bool
}

// SoftSolid returns a soft shape, as [Rope] does.
func SoftSolid(def SoftSolidDef) (*Shape, error) {
	return wrap(solid.NewSoft(softshape.Def{
		Kind: softshape.Solid, Vertices: def.Vertices, Tetrahedra: def.Tetrahedra,
		Young: def.Young, Poisson: def.Poisson, Radius: def.Radius, SelfCollision: def.SelfCollision,
	}))
}

// Fill returns the vertices and tetrahedra that fill a closed mesh. They come from a grid whose cells are
// about as wide as asked, and whose outside is moved onto the surface. What is thinner than a cell is lost.
func Fill(mesh MeshDef, cell float32) (def SoftSolidDef, err error) {
	def.Vertices, def.Tetrahedra, err = tetra.Fill(mesh.Vertices, mesh.Triangles, cell)
	return def, err
}

// IsSoft reports whether the shape is a rope, a cloth or a soft solid.
func (s *Shape) IsSoft() bool { return s.solid().Soft() != nil }
