package systems

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// rockingRadius returns the radius of curvature of a piece of B at its contact, along the way that it
// is rolling, if it is round and unevenly scaled, or else 0. Treated as a corner instead, the contact
// would trail behind the rolling and feed it energy.
func (s *narrowPhase) rockingRadius(c *stalePair, piece *solid.Piece, found *manifold.Manifold) float32 {
	if piece.Placement != solid.Skewed || !piece.IsRound() {
		return 0
	}
	columns, row := s.bodies.At(c.entry.B)
	normal, several := c.cached.Rotation.Unrotate(found.Normal), found.Count > 1
	along := normal.Cross(c.b.Rotation.Unrotate(columns.Velocity[row].Angular)).Normalize()
	// For the image M·x of a ball of radius r, it is r·|Mᵀt × Mᵀn|²/|Mᵀn|³.
	stretch := piece.Basis.Transpose()
	t, n := stretch.MulVec(along), stretch.MulVec(normal)
	height := n.Length()
	if several && piece.Kind == solid.Sphere {
		return piece.Half.X * height // further points hold it along its flat ways
	}
	return ballRadius(piece, normal, height, several) * t.Cross(n).LengthSq() / (height * height * height)
}

// ballRadius returns the radius, before scaling, of the ball that a round piece rolls on, or 0 on a rim
// or a point. The scaling stretches it by height along the normal.
func ballRadius(piece *solid.Piece, normal geom.Vec3, height float32, several bool) float32 {
	if piece.Kind == solid.Sphere || piece.Kind == solid.Capsule {
		return piece.Half.X
	}
	bottom, top := piece.Ends(normal.Neg())
	rise := top.Sub(bottom).Normalize().Dot(normal)
	switch level := several && geom.Abs(rise) < manifold.LevelSin; {
	case level && piece.Kind == solid.Cylinder:
		return piece.Half.X
	case piece.Kind == solid.Cone && piece.Basis.Y.Dot(normal) > 0:
		return 0 // on its base, however flat it is
	case level:
		return max(piece.Center.Sub(bottom).Dot(normal), 0) / height // the one about the centroid
	case piece.Kind != solid.TaperedCapsule:
		return 0
	case rise > 0:
		return piece.Half.X
	}
	return piece.Half.Z
}
