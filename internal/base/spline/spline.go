// Package spline has smooth curves through points: cubic splines with continuous curvature, whose
// parameter is the distance along them. That is exact at the points, and close between them.
package spline

import (
	"math"
	"slices"
	"sort"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Spline is an immutable curve.
type Spline struct {
	// knots ends with the first again if the curve is closed.
	knots  []knot
	closed bool
	// roll is the twist that makes a closed curve's frames meet, in rad/m.
	roll float64
}

type knot struct {
	// bend is the second derivative.
	point, bend vec64.Vec
	distance    float64
	frame       geom.Quat
}

// New returns the curve through at least two points, or three if it is closed. No two neighbours may be equal.
func New(points []geom.Vec3, closed bool) *Spline {
	s := &Spline{closed: closed}
	if closed {
		points = append(slices.Clip(points), points[0])
	}
	for _, p := range points {
		s.knots = append(s.knots, knot{point: vec64.From(p)})
	}
	// The first fit goes by the chords, and each later one by the arcs of the last.
	const fits = 4
	for fit := range fits {
		s.measure(fit == 0)
		s.fit()
	}
	s.carryFrames()
	return s
}

// measure sets the knots' distances.
func (s *Spline) measure(byChords bool) {
	const samples = 16
	lengths := make([]float64, len(s.knots)-1)
	for i := range lengths {
		if byChords {
			lengths[i] = s.knots[i+1].point.Sub(s.knots[i].point).Length()
			continue
		}
		step := (s.knots[i+1].distance - s.knots[i].distance) / samples
		for k := range samples {
			_, slope, _ := s.within(i, float64((float64(k)+0.5)*step))
			lengths[i] += float64(slope.Length() * step)
		}
	}
	for i, length := range lengths {
		s.knots[i+1].distance = s.knots[i].distance + length
	}
}

// fit finds the second derivatives M by Gauss-Seidel sweeps, each of which halves the error at least.
// An open curve has none at its ends. With spans h and slopes d of the chords before and after a knot:
//
//	h₀M₋ + 2(h₀ + h₁)M + h₁M₊ = 6(d₁ − d₀)
func (s *Spline) fit() {
	const sweeps = 48
	k, last := s.knots, len(s.knots)-1
	for range sweeps {
		for i := 1; i < last || i == last && s.closed; i++ {
			from, to := &k[i%last], &k[i%last+1]
			h0, h1 := k[i].distance-k[i-1].distance, to.distance-from.distance
			turn := to.point.Sub(from.point).Scale(6/h1).AddScaled(k[i].point.Sub(k[i-1].point), -6/h0)
			k[i].bend = turn.AddScaled(k[i-1].bend, -h0).AddScaled(to.bend, -h1).Scale(0.5 / (h0 + h1))
		}
		k[0].bend = k[last].bend
	}
}

// carryFrames takes a frame from knot to knot by the least turn.
func (s *Spline) carryFrames() {
	frame := geom.Identity()
	for i := range s.knots {
		_, slope, _ := s.At(s.knots[i].distance)
		frame = turned(frame, slope)
		s.knots[i].frame = frame
	}
	if s.closed {
		q := frame.Inverse().Mul(s.knots[0].frame)
		if q.W < 0 {
			q.X, q.W = -q.X, -q.W
		}
		s.roll = float64(2*geom.Atan2(q.X, q.W)) / s.Length()
	}
}

// turned returns a frame with its X axis swung onto a direction.
func turned(frame geom.Quat, to vec64.Vec) geom.Quat {
	return geom.Between(frame.Rotate(geom.V(1, 0, 0)).Normalize(), to.Unit().Round()).Mul(frame).Normalize()
}

// Length is in m.
func (s *Spline) Length() float64 { return s.knots[len(s.knots)-1].distance }

// Closed reports whether the curve is a loop.
func (s *Spline) Closed() bool { return s.closed }

// Spans counts the stretches between points.
func (s *Spline) Spans() int { return len(s.knots) - 1 }

// Distance returns how far along a point is, from 0 to Spans.
func (s *Spline) Distance(point int) float64 { return s.knots[point].distance }

// locate returns the span that a distance lies in, and the distance within one lap.
func (s *Spline) locate(distance float64) (span int, lapped float64) {
	if s.closed {
		distance -= float64(s.Length() * math.Floor(distance/s.Length()))
	}
	return sort.Search(len(s.knots)-2, func(i int) bool { return s.knots[i+1].distance > distance }), distance
}

// At returns the point at a distance, and the first two derivatives there. An open curve goes
// straight on from its ends, and a closed one round again.
func (s *Spline) At(distance float64) (point, slope, bend vec64.Vec) {
	span, distance := s.locate(distance)
	inside := max(0, min(distance, s.Length()))
	point, slope, bend = s.within(span, inside-s.knots[span].distance)
	return point.AddScaled(slope, distance-inside), slope, bend
}

func (s *Spline) within(span int, t float64) (point, slope, bend vec64.Vec) {
	a, b := &s.knots[span], &s.knots[span+1]
	h := b.distance - a.distance
	jerk := b.bend.Sub(a.bend).Scale(1 / h)
	start := b.point.Sub(a.point).Scale(1/h).AddScaled(a.bend.Scale(2).Add(b.bend), -h/6)
	point = a.point.AddScaled(start.AddScaled(a.bend.AddScaled(jerk, t/3), t/2), t)
	return point, start.AddScaled(a.bend.AddScaled(jerk, t/2), t), a.bend.AddScaled(jerk, t)
}

// Frame returns axes whose X is along the curve, and which twist about it no more than they must.
func (s *Spline) Frame(distance float64) geom.Quat {
	_, slope, _ := s.At(distance)
	span, lapped := s.locate(distance)
	return turned(s.knots[span].frame, slope).Mul(geom.AxisAngle(geom.V(1, 0, 0), float32(lapped*s.roll)))
}

// Follow returns the distance of the place nearest to p, among those close to a guess.
func (s *Spline) Follow(p vec64.Vec, distance float64) float64 {
	const rounds, close = 12, 1e-9
	for range rounds {
		point, slope, bend := s.At(distance)
		// Newton's method, kept from leaping where p is near the centre of the curve's bend.
		away := p.Sub(point)
		step := away.Dot(slope) / max(0.25, slope.Dot(slope)-away.Dot(bend))
		if distance += step; math.Abs(step) < close {
			break
		}
	}
	return distance
}

// Nearest returns the distance of the place nearest to p on the whole curve.
func (s *Spline) Nearest(p vec64.Vec) (distance float64) {
	const samples = 4
	least := math.Inf(1)
	for i := range s.Spans() {
		from, to := s.knots[i].distance, s.knots[i+1].distance
		for k := range samples {
			at := s.Follow(p, from+float64((to-from)*(float64(k)/samples)))
			if _, at = s.locate(at); s.closed && s.Length()-at < 1e-6*s.Length() {
				at = 0
			}
			at = max(0, min(at, s.Length()))
			point, _, _ := s.At(at)
			if apart := point.Sub(p).Length(); apart < least-1e-7 {
				distance, least = at, apart
			}
		}
	}
	return distance
}
