package gjk

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/simplex"
)

// Hit describes the first touch of a cast.
type Hit struct {
	Distance float32   // how far B moved, in lengths of the direction
	Point    geom.Vec3 // on A
	Normal   geom.Vec3 // unit, out of A; zero if the shapes themselves overlap at the start
}

// Cast moves b along dir, by at most maxDistance times dir, until it comes within radius of a.
// For rounded shapes pass their cores and the sum of their radii. Shapes that start within radius
// hit at distance 0, whichever way b moves.
//
// Every separating plane found on the way lets b advance to that plane, so the cast never
// overshoots (van den Bergen, 2004).
func Cast(a, b Convex, dir geom.Vec3, maxDistance, radius float32) (Hit, bool) {
	var (
		s      simplex.Simplex
		v      simplex.Vertex
		travel float64
	)
	motion, reach := vec64.From(dir), float64(radius)
	axis := motion.Scale(-1).Unit()
	normal, distance := axis, math.MaxFloat64
	for range 2 * simplex.MaxIterations {
		v.Set(a, b, axis)
		v.W = v.W.AddScaled(motion, travel)
		tolerance := float64(4*v.Noise()) + float64(simplex.Precision*reach)
		gap := v.W.Dot(axis) - reach
		fresh := s.Push(&v)
		advances := gap > float64(tolerance/4)
		if advances {
			step := gap / -axis.Dot(motion)
			if travel += step; !(step > 0 && travel <= float64(maxDistance) && travel <= math.MaxFloat32) {
				return Hit{}, false
			}
			for i := range s.Count {
				s.Vertices[i].W = s.Vertices[i].W.AddScaled(motion, step)
			}
			normal = axis
		}
		s.Reduce()
		nearer := s.Nearest.Length()
		if nearer-reach <= tolerance || !advances && (!fresh || !(nearer < distance)) {
			break
		}
		distance, axis = nearer, s.Nearest.Scale(1/nearer)
	}
	if travel == 0 {
		start := Distance(a, b, s.Nearest.Round())
		if start.Distance == 0 {
			start.Normal = geom.Vec3{}
		}
		return Hit{Point: start.PointA, Normal: start.Normal}, start.PointA.IsFinite()
	}
	if reach > 0 && s.Nearest.Length() > float64(reach/2) && reach > 1000*v.Noise() {
		normal = s.Nearest.Unit()
	}
	point, _ := s.Points()
	return Hit{float32(travel), point.Round(), normal.Round()}, true
}
