package shape

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/decompose"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// ReducedHull is [Hull] with at most maxVertices vertices, which must be 4 or more. It keeps the
// points that stand out most, so it lies within the full hull.
func ReducedHull(points []geom.Vec3, maxVertices int) (*Shape, error) {
	return wrap(solid.NewReducedHull(points, maxVertices))
}

// DecomposeOptions say how closely convex pieces follow a mesh. The zero value is the default.
type DecomposeOptions struct {
	// MaxPieces is at most 256, and wins over Tolerance. Zero means 32.
	MaxPieces int
	// Tolerance is how far the pieces' surface may be from the solid, in metres. Zero means 1% of
	// the diagonal of the mesh's bounds.
	Tolerance float32
	// MaxVertices limits each piece, and wins over Tolerance. Zero means as many as that needs.
	MaxVertices int
}

// Decompose returns a compound of hulls that follows a concave mesh, and so can be dynamic.
//
// The mesh may be open, cross itself and face either way. What it encloses is solid, and small holes
// are patched unless it is TwoSided. Any other surface becomes a thin wall. Materials are ignored.
// The result has the same bits on every platform. It can take seconds: see [ConvexPieces].
func Decompose(def MeshDef, options DecomposeOptions) (*Shape, error) {
	pieces, _, err := ConvexPieces(def, options)
	if err != nil {
		return nil, err
	}
	children := make([]Child, len(pieces))
	for i, points := range pieces {
		if children[i].Shape, err = Hull(points); err != nil {
			return nil, fmt.Errorf("decompose: piece %d: %w", i, err)
		}
	}
	return Compound(children)
}

// ConvexPieces returns the points of each hull that [Decompose] makes, to store with a game's assets.
// deviation is the tolerance that they reach, in metres, which is above the one asked for if a limit won.
func ConvexPieces(def MeshDef, options DecomposeOptions) (pieces [][]geom.Vec3, deviation float32, err error) {
	mesh := solid.MeshDef{Vertices: def.Vertices, Triangles: def.Triangles, TwoSided: def.TwoSided}
	if pieces, deviation, err = decompose.Pieces(mesh, decompose.Options(options)); err != nil {
		return nil, 0, fmt.Errorf("decompose: %w", err)
	}
	return pieces, deviation, nil
}
