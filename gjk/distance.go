package gjk

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/simplex"
)

// Convex is a convex shape.
type Convex interface {
	// Support returns a point of the shape that lies farthest along the unit vector dir.
	Support(dir geom.Vec3) geom.Vec3
}

// Result describes where two shapes come nearest.
type Result struct {
	// Distance is 0 if the shapes touch or overlap. Both points then lie in both shapes.
	Distance float32
	// Normal is the unit direction from A to B. It is only a guess if Distance is 0.
	Normal         geom.Vec3
	PointA, PointB geom.Vec3
}

// Distance returns the nearest points of a and b. The search starts from axis, a guess at the
// direction from a to b such as the Normal of an earlier result. It may be zero.
func Distance(a, b Convex, axis geom.Vec3) Result {
	result, _ := Within(a, b, axis, math.MaxFloat32)
	return result
}

// Within is like [Distance], but gives up as soon as the shapes prove to be more than limit
// apart. It then returns false, with a Normal along which a gap of Distance separates them.
func Within(a, b Convex, axis geom.Vec3, limit float32) (Result, bool) {
	var s simplex.Simplex
	distance, normal, _ := s.Descend(a, b, vec64.From(axis), float64(limit))
	pointA, pointB := s.Points()
	return Result{float32(distance), normal.Round(), pointA.Round(), pointB.Round()}, distance <= float64(limit)
}
