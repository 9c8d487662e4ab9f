package solid

import "github.com/archipelago-physics/archipelago/geom"

// A plane is a box whose top holds the origin, so heights above it are exact however wide it is. Its
// sides must be finite for the broad phase, and its depth is rounded into a far body's height.
const (
	PlaneReach = 1 << 17 // m, from the origin to each side
	PlaneDepth = 1 << 9  // m
)

// NewPlane returns the ground below y = 0. It has no mass.
func NewPlane() *Shape {
	s := newLeaf(Plane)
	middle := geom.V(0, -PlaneDepth/2, 0)
	s.setPiece(&Piece{Kind: Box, Placement: Rigid, Half: geom.V(PlaneReach, PlaneDepth/2, PlaneReach), Basis: identity(), Position: middle, Part: -1})
	s.piece.Center = middle
	return s
}

// appendPlane appends the top, as square rings that double in size. Two triangles 262 km wide are more
// than a renderer's floats can clip.
func appendPlane(dst [][3]geom.Vec3) [][3]geom.Vec3 {
	const innermost = 16 // m
	square := []geom.Vec3{{X: 1, Z: 1}, {X: 1, Z: -1}, {X: -1, Z: -1}, {X: -1, Z: 1}}
	for i, from := range square {
		to := square[(i+1)%len(square)]
		dst = append(dst, [3]geom.Vec3{{}, from.Scale(innermost), to.Scale(innermost)})
		for size := float32(innermost); size < PlaneReach; size *= 2 {
			dst = appendFan(dst, []geom.Vec3{from.Scale(size), from.Scale(2 * size), to.Scale(2 * size), to.Scale(size)})
		}
	}
	return dst
}
