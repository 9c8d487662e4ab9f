package manifold

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Point is one point of contact.
type Point struct {
	Position   geom.Vec3 // on B's surface, in A's frame
	Separation float32   // along the normal; negative is overlap
}

// Manifold is a patch of contact with one normal.
type Manifold struct {
	Normal geom.Vec3 // unit, in A's frame, from A to B
	Points [4]Point
	Count  int32
	// RadiusB is how far behind each point, along Normal, B's rolling centre or axis lies: the
	// radius of a sphere, a capsule or the side of a cylinder, and otherwise 0.
	RadiusB float32
	// Flat says that Normal is that of a flat face of A or of B, so that it stays right while the
	// bodies slide a little.
	Flat bool

	// MaterialA and LeafA are those of the deepest piece of A, and LeafB that of B.
	MaterialA    int32
	LeafA, LeafB int64
}

// Cache is plain data that a pair keeps between calls, to start the next search where the last one
// ended. Any value is valid, and the zero value means a cold start.
type Cache struct {
	Axis geom.Vec3
	// Features names the corners that touched (tracker.go), or the place on a rim (curved.go).
	Features [2]uint32
}

// Input describes a pair.
type Input struct {
	// A and B may be of any kinds, except that B holds no mesh or heightfield. A should be the
	// immovable or larger one; its faces win ties.
	A, B   *solid.Shape
	Pose   geom.Pose // B's frame in A's
	Margin float32   // points closer than this are reported
	Seams  bool      // A may lie flush with other bodies
	// Material is that of A, where a triangle has none of its own.
	Material int32
	// Previous holds the normals that the last call gave for this pair, or for this child.
	Previous []geom.Vec3
}

// Result is the contact between A and a convex piece of B. Its slices are used again by the next call.
type Result struct {
	Manifolds []Manifold
	// Gap is a lower bound on the distance. It is below the margin if a contact was suppressed.
	Gap float32
	// Child is the piece of B that CollideChild was given, in B's frame. InnerRadius is its own.
	Child       *solid.Piece
	InnerRadius float32
}

// least returns the least separation among the points.
func (m *Manifold) least() float32 {
	least := m.Points[0].Separation
	for i := int32(1); i < m.Count; i++ {
		least = lesser(least, m.Points[i].Separation)
	}
	return least
}

// label records which pieces made the manifold.
func (m *Manifold) label(in *Input, a, b *solid.Piece) {
	m.LeafA, m.LeafB, m.MaterialA = a.Leaf, b.Leaf, cmp.Or(a.Material, in.Material)
}

// translate moves every point.
func (m *Manifold) translate(offset geom.Vec3) {
	for i := range m.Count {
		m.Points[i].Position = m.Points[i].Position.Add(offset)
	}
}
