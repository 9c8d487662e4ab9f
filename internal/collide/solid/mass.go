package solid

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Mass holds the mass properties of a solid of even density.
type Mass struct {
	Volume  float32   // m³
	Center  geom.Vec3 // in the shape's frame
	Inertia geom.Vec3 // principal moments about Center for a mass of 1 kg
	Axes    geom.Quat // from the principal frame to the shape's
}

// moments are mass properties in a form that an affine map changes exactly.
type moments struct {
	volume float64
	center vec64.Vec
	spread vec64.Mat // the mean of (x−center)(x−center)ᵀ
}

// moments returns those of the piece's own geometry.
func (p *Piece) moments() moments {
	half := vec64.From(p.Half)
	sq := half.Mul(half)
	ball := float64(4 * math.Pi / 3 * sq.X * half.X)
	tube := float64(2 * math.Pi * sq.X * half.Y)
	var volume float64
	var spread vec64.Vec
	switch p.Kind {
	case Sphere:
		volume, spread = ball, sq.Scale(1.0/5)
	case Box:
		volume, spread = 8*half.X*half.Y*half.Z, sq.Scale(1.0/3)
	case Cylinder:
		volume, spread = tube, sq.Mul(vec64.Vec{X: 1.0 / 4, Y: 1.0 / 3, Z: 1.0 / 4})
	case Capsule:
		// Each cap's centroid lies 3r/8 beyond the tube's end.
		volume = ball + tube
		caps := sq.Y + float64(0.75*half.X*half.Y) + sq.X/5
		spread.X = sq.X * (ball/5 + float64(tube/4)) / volume
		spread.Y, spread.Z = (float64(ball*caps)+tube*sq.Y/3)/volume, spread.X
		if half.Y == 0 {
			spread.Y = spread.X
		}
	case Cone, TaperedCapsule:
		return p.taperedMoments()
	default:
		var m moments
		m.volume, m.center, m.spread = p.Hull.Moments()
		return m
	}
	return moments{volume: volume, spread: vec64.Diagonal(spread)}
}

// mapped returns the moments of the solid's image under x → linear·x + offset.
func (m moments) mapped(linear vec64.Mat, offset vec64.Vec) moments {
	return moments{
		volume: float64(m.volume * math.Abs(linear.Determinant())),
		center: linear.MulVec(m.center).Add(offset),
		spread: linear.Mul(m.spread).Mul(linear.Transpose()),
	}
}

// combine adds solids up by the parallel axis theorem. Where they overlap, both count.
func combine(parts []moments) moments {
	var sum moments
	var first vec64.Vec
	for _, part := range parts {
		sum.volume += part.volume
		first = first.AddScaled(part.center, part.volume)
	}
	sum.center = first.Scale(1 / sum.volume)
	for _, part := range parts {
		about := part.spread.AddScaled(vec64.Outer(part.center.Sub(sum.center)), 1)
		sum.spread = sum.spread.AddScaled(about, part.volume/sum.volume)
	}
	return sum
}

func (s *Shape) setMass(m moments) { s.massive, s.moments, s.mass = true, m, m.principal() }

// principal derives the principal moments: the moment about one axis is the spread along the other two.
func (m *moments) principal() Mass {
	spread, axes := m.spread.Eigen()
	// Rounding can take a needle's least spreads to zero or below.
	floor := float64(1e-15 * spread.Largest())
	x, y, z := max(spread.X, floor), max(spread.Y, floor), max(spread.Z, floor)
	return Mass{
		Volume:  float32(m.volume),
		Center:  m.center.Round(),
		Inertia: vec64.Vec{X: y + z, Y: x + z, Z: x + y}.Round(),
		Axes:    axes,
	}
}
