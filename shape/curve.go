package shape

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Curve returns a tube about a smooth curve through 2 to 4,096 points. A closed one needs 3, and
// joins the last to the first. A path joint follows its centre line. As a collider it is a
// compound of capsules.
func Curve(points []geom.Vec3, closed bool, radius float32) (*Shape, error) {
	return wrap(solid.NewCurve(points, closed, radius))
}

// CurveLength returns the length of a [Curve], or 0 for another shape.
func (s *Shape) CurveLength() float32 {
	if c := s.solid().Spline(); c != nil {
		return float32(c.Length())
	}
	return 0
}

// CurveAt returns the place at a distance along a [Curve], with its X axis pointing onwards. An open
// curve goes straight on from its ends. It returns false for another shape, or a distance that is not finite.
func (s *Shape) CurveAt(distance float32) (geom.Pose, bool) {
	c := s.solid().Spline()
	if c == nil || !geom.IsFinite(distance) {
		return geom.Pose{}, false
	}
	point, _, _ := c.At(float64(distance))
	return geom.Pose{Position: point.Round(), Rotation: c.Frame(float64(distance))}, true
}
