package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// MaxManifolds is the most manifolds that one pair of shapes gets.
const MaxManifolds = 8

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

	PartA, PartB, MaterialA, MaterialB int32
	LeafA, LeafB                       int64
}

// Cache is plain data that a pair keeps between calls, to start the next search where the last one
// ended. Any value is valid, and the zero value means a cold start.
type Cache struct {
	Axis     geom.Vec3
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
	// Previous holds the normals that the last call gave for this pair.
	Previous []geom.Vec3
}

// Result is the contact between two shapes. Entries beyond a Count hold stale data.
type Result struct {
	Manifolds [MaxManifolds]Manifold
	Count     int
	// Gap is a lower bound on the distance if Count is 0. It is 0 if a contact was suppressed.
	Gap float32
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
func (m *Manifold) label(a, b *solid.Piece) {
	m.PartA, m.PartB, m.MaterialA, m.MaterialB = a.Part, b.Part, a.Material, b.Material
	m.LeafA, m.LeafB = a.Leaf, b.Leaf
}

// translate moves every point.
func (m *Manifold) translate(offset geom.Vec3) {
	for i := range m.Count {
		m.Points[i].Position = m.Points[i].Position.Add(offset)
	}
}
