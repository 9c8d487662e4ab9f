package solid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/spline"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Curve is the kind of a curve's Description. The Shape is a Compound of capsules.
const Curve Kind = 32

// MaxCurvePoints is the most that a curve goes through, and MinCurveSpan how far apart they are at least, in m.
const MaxCurvePoints, MinCurveSpan = 4096, 1e-3

type curve struct {
	*spline.Spline
	points []geom.Vec3
	radius float32
}

// NewCurve returns a tube about the smooth curve through some points.
func NewCurve(points []geom.Vec3, closed bool, radius float32) (*Shape, error) {
	if last := len(points) - 1; closed && last > 0 && points[last].Sub(points[0]).Length() < MinCurveSpan {
		points = points[:last] // a loop is often given with its first point again
	}
	if err := cmp.Or(checkCurve(points, closed), checkSize("radius", radius)); err != nil {
		return nil, fmt.Errorf("curve: %w", err)
	}
	c := &curve{spline.New(points, closed), slices.Clone(points), radius}
	var children []Child
	for span := range c.Spans() {
		from, length := c.Distance(span), c.Distance(span+1)-c.Distance(span)
		start, _, bend := c.At(from)
		_, _, endBend := c.At(from + length)
		// A chord of length l strays by κ·l²/8, which is kept to a quarter of the radius.
		const most = 16
		pieces := 1 + int(min(most-1, length*math.Sqrt(max(bend.Length(), endBend.Length())/float64(2*radius))))
		for i := range pieces {
			end, _, _ := c.At(from + float64(length*(float64(i+1)/float64(pieces))))
			child, err := capsuleBetween(start, end, radius)
			if err != nil {
				return nil, fmt.Errorf("curve: after point %d: %w", span, err)
			}
			children, start = append(children, child), end
		}
	}
	s, err := NewCompound(children)
	if err != nil {
		return nil, fmt.Errorf("curve: %w", err)
	}
	s.curve = c
	return s, nil
}

func checkCurve(points []geom.Vec3, closed bool) error {
	least, chords := 2, len(points)-1
	if closed {
		least, chords = 3, len(points)+1 // the first chord again, for the corner before it
	}
	if len(points) < least || len(points) > MaxCurvePoints {
		return fmt.Errorf("points has %d entries: it needs %d to %d", len(points), least, MaxCurvePoints)
	}
	if err := checkPoints("point", points); err != nil {
		return err
	}
	var last geom.Vec3
	for i := range chords {
		from, to := i%len(points), (i+1)%len(points)
		chord := points[to].Sub(points[from])
		if chord.Length() < MinCurveSpan {
			return fmt.Errorf("points %d and %d are %v m apart: want at least %v", from, to, chord.Length(), MinCurveSpan)
		}
		const reversed = -0.999
		if chord = chord.Normalize(); chord.Dot(last) < reversed {
			return fmt.Errorf("it turns straight back at point %d, where it would have no direction", from)
		}
		last = chord
	}
	return nil
}

func capsuleBetween(a, b vec64.Vec, radius float32) (Child, error) {
	along := b.Sub(a)
	capsule, err := NewCapsule(radius, max(MinSize, float32(along.Length()/2)))
	return Child{capsule, a.AddScaled(along, 0.5).Round(), geom.Between(geom.V(0, 1, 0), along.Unit().Round())}, err
}

// Spline returns the centre line of a shape that NewCurve made, or nil. The shape may be nil.
func (s *Shape) Spline() *spline.Spline {
	if s == nil || s.curve == nil {
		return nil
	}
	return s.curve.Spline
}
