package shape

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Sphere returns a ball about the origin.
func Sphere(radius float32) (*Shape, error) { return wrap(solid.NewSphere(radius)) }

// Box returns a box that reaches halfExtents from the origin along each axis.
func Box(halfExtents geom.Vec3) (*Shape, error) { return wrap(solid.NewBox(halfExtents)) }

// Capsule returns the points within radius of the Y axis from −halfHeight to halfHeight.
func Capsule(radius, halfHeight float32) (*Shape, error) {
	return wrap(solid.NewCapsule(radius, halfHeight))
}

// Cylinder returns a true, unfaceted cylinder along Y from −halfHeight to halfHeight.
func Cylinder(radius, halfHeight float32) (*Shape, error) {
	return wrap(solid.NewCylinder(radius, halfHeight))
}

// Cone returns a true, unfaceted cone along Y, with its base at −halfHeight and its apex at halfHeight.
func Cone(radius, halfHeight float32) (*Shape, error) { return wrap(solid.NewCone(radius, halfHeight)) }

// TaperedCapsule returns the convex hull of two balls on the Y axis: one of bottomRadius at
// −halfHeight, and one of topRadius at halfHeight. Neither may hold the other.
func TaperedCapsule(bottomRadius, topRadius, halfHeight float32) (*Shape, error) {
	return wrap(solid.NewTaperedCapsule(bottomRadius, topRadius, halfHeight))
}

// Plane returns solid ground below y = 0, for static and kinematic bodies. It reaches 131 km to each
// side and 512 m down. It cannot be part of another shape: turn and place its body.
func Plane() *Shape { return (*Shape)(solid.NewPlane()) }

// Hull returns the convex hull of a cloud of points, which must not lie in one plane. Repeated and
// inner points do no harm. The points keep their place: the hull is not centred.
func Hull(points []geom.Vec3) (*Shape, error) { return wrap(solid.NewHull(points)) }

// MeshDef describes a triangle mesh.
type MeshDef struct {
	Vertices  []geom.Vec3
	Triangles [][3]int32   // indices into Vertices, counter-clockwise from the front
	Materials []MaterialID // none, or one a triangle
	TwoSided  bool         // the backs of the triangles collide too
}

// Mesh returns a surface of triangles, for static and kinematic bodies. It welds vertices that
// share a position and ignores degenerate and repeated triangles; the others keep their indices.
func Mesh(def MeshDef) (*Shape, error) {
	return wrap(solid.NewMesh(solid.MeshDef{
		Vertices: def.Vertices, Triangles: def.Triangles, Materials: handles(def.Materials), TwoSided: def.TwoSided,
	}))
}

// HeightfieldDef describes terrain. Sample [z][x] lies at (x·CellX, Heights[z][x], z·CellZ).
//
// With c cells in a row, cell (x, z) holds the triangles 2·(z·c + x), which has the corner (x, z),
// and the next, which has the corner (x+1, z+1).
type HeightfieldDef struct {
	Heights      [][]float32
	CellX, CellZ float32
	Materials    []MaterialID // none, or one a triangle
	TwoSided     bool         // the underside collides too
}

// Heightfield returns terrain that faces up, for static and kinematic bodies.
func Heightfield(def HeightfieldDef) (*Shape, error) {
	return wrap(solid.NewHeightfield(solid.HeightfieldDef{
		Heights: def.Heights, CellX: def.CellX, CellZ: def.CellZ, Materials: handles(def.Materials), TwoSided: def.TwoSided,
	}))
}

// Child is a shape placed in a compound.
type Child struct {
	Shape    *Shape
	Position geom.Vec3
	Rotation geom.Quat // zero is the identity
}

// Compound joins any shapes, other compounds included, into one rigid shape.
func Compound(children []Child) (*Shape, error) {
	inner := make([]solid.Child, len(children))
	for i, c := range children {
		inner[i] = solid.Child{Shape: c.Shape.solid(), Position: c.Position, Rotation: c.Rotation}
	}
	return wrap(solid.NewCompound(inner))
}

// Scaled returns s stretched about its origin. An uneven scale is exact: a sphere becomes an
// ellipsoid. A negative factor mirrors, and the outside stays outside.
func Scaled(s *Shape, scale geom.Vec3) (*Shape, error) {
	return wrap(solid.NewScaled(s.solid(), scale))
}

// Transformed returns s placed at pose. A zero rotation is the identity.
func Transformed(s *Shape, pose geom.Pose) (*Shape, error) {
	return wrap(solid.NewTransformed(s.solid(), pose))
}

func wrap(s *solid.Shape, err error) (*Shape, error) { return (*Shape)(s), err }

func handles(materials []MaterialID) []uint32 {
	out := make([]uint32, len(materials))
	for i, m := range materials {
		out[i] = uint32(m)
	}
	return out
}
