package shape

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Shape is an immutable collision shape. Only the constructors make a usable one.
type Shape solid.Shape

// MaterialID is a world's handle for a material. 0 is the default: on a triangle, the body's own.
type MaterialID uint32

// Mass holds the mass properties of a solid of even density.
type Mass struct {
	Volume  float32   // m³
	Center  geom.Vec3 // the centre of mass, in the shape's frame
	Inertia geom.Vec3 // the principal moments about Center for a mass of 1 kg, in kg·m²
	Axes    geom.Quat // turns the principal axes into the shape's frame
}

// RayHit is where a ray first meets a shape.
type RayHit struct {
	Distance float32
	Normal   geom.Vec3  // of unit length, on the side that the ray came from
	Part     int32      // the index of the triangle or of the top-level child; −1 for a convex shape
	Material MaterialID // the triangle's, or 0
	Leaf     int64      // the triangle or convex child at any depth: see [Shape.AppendPath]
}

func (s *Shape) solid() *solid.Shape { return (*solid.Shape)(s) }

// Bounds returns a box around the shape placed at pose. It is tight for a convex shape.
func (s *Shape) Bounds(pose geom.Pose) geom.AABB {
	pose.Rotation = pose.Rotation.Normalize()
	return s.solid().Bounds(pose)
}

// Mass returns the mass properties, or false if the shape is a plane, or is or holds a mesh or a heightfield.
// Where the children of a compound overlap, each counts in full.
func (s *Shape) Mass() (Mass, bool) {
	m, ok := s.solid().Mass()
	return Mass(m), ok
}

// Support returns a point of the shape that lies farthest along dir, which may have any length.
// It is quick for a convex shape, and visits every child and vertex of any other.
func (s *Shape) Support(dir geom.Vec3) geom.Vec3 { return s.solid().Support(dir) }

// Raycast returns the nearest hit within maxDistance of origin, in the shape's frame. dir may have
// any length but zero. A ray that starts inside a convex solid does not hit that solid, and a
// one-sided triangle is hit only from its front.
func (s *Shape) Raycast(origin, dir geom.Vec3, maxDistance float32) (RayHit, bool) {
	if lengthSq := dir.LengthSq(); geom.Abs(lengthSq-1) > 1e-6 {
		dir = vec64.From(dir).Normalize().Round()
	}
	hit, ok := s.solid().Ray(origin, dir, maxDistance)
	return RayHit{hit.Distance, hit.Normal, hit.Part, MaterialID(hit.Material), hit.Leaf}, ok
}

// AppendPath appends the way down to the Leaf of a hit or a contact: the index of the child in each
// compound, from the outermost, and then that of the triangle, if the leaf is one. It appends
// nothing for a convex shape, or a leaf that the shape does not have.
func (s *Shape) AppendPath(dst []int32, leaf int64) []int32 { return s.solid().AppendPath(dst, leaf) }

// Triangles returns the surface for drawing, counter-clockwise from outside. Round shapes are
// faceted here, though not in collisions.
func (s *Shape) Triangles() [][3]geom.Vec3 { return s.solid().AppendTriangles(nil) }
