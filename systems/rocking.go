package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// rockingRadius returns the radius of curvature of B at its contact, along the way that it is rolling,
// if it is an unevenly scaled ball, capsule or cylinder, or else 0. Treated as a corner instead,
// the contact would trail behind the rolling and feed it energy. The normal is in A's axes, and
// several is set if they touch at more than one point.
func (s *narrowPhase) rockingRadius(c *stalePair, normal geom.Vec3, several bool) float32 {
	piece := c.shapeB.Piece()
	rolls := piece.Kind == solid.Sphere || piece.Kind == solid.Capsule || piece.Kind == solid.Cylinder && several
	if !rolls || piece.Placement != solid.Skewed || !c.shapeB.IsConvex() {
		return 0
	}
	columns, row := s.bodies.At(c.entry.B)
	normal = c.cached.Rotation.Unrotate(normal)
	const levelSin = 0.05
	if piece.Kind == solid.Cylinder && geom.Abs(piece.Basis.Y.Normalize().Dot(normal)) > levelSin {
		return 0 // on its rim
	}
	along := normal.Cross(c.b.Rotation.Unrotate(columns.Velocity[row].Angular)).Normalize()
	// For the image M·x of a ball of radius r, it is r·|Mᵀt × Mᵀn|²/|Mᵀn|³.
	stretch := piece.Basis.Transpose()
	t, n := stretch.MulVec(along), stretch.MulVec(normal)
	height := n.Length()
	if several && piece.Kind == solid.Sphere {
		return piece.Half.X * height // further points hold it along its flat ways
	}
	return piece.Half.X * t.Cross(n).LengthSq() / (height * height * height)
}
