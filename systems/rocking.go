package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// rockingRadius returns the radius of curvature of an ellipsoid B at its contact, along the way
// that it is rolling, and 0 for any other shape. Treated as a corner instead, the contact would
// trail behind the rolling and feed it energy. The normal is in A's axes.
func (s *narrowPhase) rockingRadius(c *stalePair, normal geom.Vec3) float32 {
	piece := c.shapeB.Piece()
	if !c.shapeB.IsConvex() || piece.Kind != solid.Sphere {
		return 0
	}
	columns, row := s.bodies.At(c.entry.B)
	normal = c.cached.Rotation.Unrotate(normal)
	along := normal.Cross(c.b.Rotation.Unrotate(columns.Velocity[row].Angular)).Normalize()
	// For the image M·x of a ball of radius r, it is r·|Mᵀt × Mᵀn|²/|Mᵀn|³.
	stretch := piece.Basis.Transpose()
	t, n := stretch.MulVec(along), stretch.MulVec(normal)
	height := n.Length()
	return piece.Half.X * t.Cross(n).LengthSq() / (height * height * height)
}
