package kernel

import "github.com/archipelago-physics/archipelago/geom"

// SplitLeaf returns a leaf's number as a row holds it.
func SplitLeaf(leaf int64) [2]uint32 { return [2]uint32{uint32(leaf), uint32(leaf >> 32)} }

// JoinLeaf undoes SplitLeaf.
func JoinLeaf(halves [2]uint32) int64 { return int64(halves[0]) | int64(halves[1])<<32 }

// Separation returns the least of the points', with B's centre of mass and rotation as seen from A's.
func (m *Manifold) Separation(center geom.Vec3, rotation geom.Quat) float32 {
	normal := rotation.Unrotate(m.Normal)
	least := normal.Dot(m.Points[0].Anchor) - m.Points[0].Offset
	for _, p := range m.Points[1:m.Count] {
		least = min(least, normal.Dot(p.Anchor)-p.Offset)
	}
	return least + m.Normal.Dot(center)
}

// Unload clears the multipliers, so that the next solve has no warm start.
func (m *Manifold) Unload() {
	m.Tangent, m.Twist, m.Roll, m.Lambda = geom.Vec3{}, 0, geom.Vec3{}, [4]float32{}
}
