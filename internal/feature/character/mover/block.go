package mover

import (
	"math"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// block is a rounded box, and so also a capsule or a sphere.
type block struct {
	center, half vec64.Vec
	axes         [3]vec64.Vec
	radius       float64
}

func (b *block) set(p *solid.Piece, origin vec64.Vec) {
	b.center, b.half, b.radius = vec64.From(p.Position).Sub(origin), vec64.From(p.Half), float64(p.Radius)
	b.axes[0], b.axes[1], b.axes[2] = vec64.From(p.Basis.X), vec64.From(p.Basis.Y), vec64.From(p.Basis.Z)
	switch p.Kind {
	case solid.Capsule:
		b.half.X, b.half.Z = 0, 0
	case solid.Sphere:
		b.half = vec64.Vec{}
	}
}

func (b *block) into(v vec64.Vec) vec64.Vec {
	return vec64.Vec{X: b.axes[0].Dot(v), Y: b.axes[1].Dot(v), Z: b.axes[2].Dot(v)}
}

func (b *block) outOf(v vec64.Vec) vec64.Vec {
	return b.axes[0].Scale(v.X).AddScaled(b.axes[1], v.Y).AddScaled(b.axes[2], v.Z)
}

// beyond returns the way from the box to a point, in its own axes.
func (b *block) beyond(p vec64.Vec) vec64.Vec {
	return vec64.Vec{X: excess(p.X, b.half.X), Y: excess(p.Y, b.half.Y), Z: excess(p.Z, b.half.Z)}
}

func excess(x, half float64) float64 {
	switch {
	case x > half:
		return x - half
	case x < -half:
		return x + half
	}
	return 0
}

// find sets the nearest points to the capsule at p.
func (b *block) find(c *capsule, p vec64.Vec, n *nearest) {
	center, half := b.into(p.Sub(b.center)), b.into(c.half)
	on := center.AddScaled(half, b.nearestAlong(center, half))
	normal := b.beyond(on)
	distance := normal.Length()
	if distance > 1e-9 {
		normal = normal.Scale(1 / distance)
	} else {
		normal, distance = b.wayOut(center, half)
	}
	n.gap, n.normal, n.edge = distance-b.radius-c.radius, b.outOf(normal), 0
	n.point = b.center.Add(b.outOf(on.AddScaled(normal, b.radius-distance)))
	if b.radius == 0 && math.Abs(normal.X)+math.Abs(normal.Y)+math.Abs(normal.Z) < 1+1e-9 {
		n.edge = onFace
	}
}

// nearestAlong returns the t from −1 to 1 at which center + t·half is nearest to the box. The slope
// of the squared distance rises with t, and is linear between the planes of the box's faces.
func (b *block) nearestAlong(center, half vec64.Vec) float64 {
	slope := func(t float64) float64 { return b.beyond(center.AddScaled(half, t)).Dot(half) }
	atMiddle := slope(0)
	if atMiddle == 0 {
		return 0
	}
	// The search runs from the middle, where the slope is negative, towards the end at t = 1.
	sign := -math.Copysign(1, atMiddle)
	half = half.Scale(sign)
	low, high, atLow, atHigh := 0.0, 1.0, -math.Abs(atMiddle), slope(1)
	if atHigh <= 0 {
		return sign
	}
	for axis := range 3 {
		for _, face := range [2]float64{-b.half.At(axis), b.half.At(axis)} {
			// A plane that is never crossed gives no number within the range.
			if t := (face - center.At(axis)) / half.At(axis); t > low && t < high {
				if at := slope(t); at < 0 {
					low, atLow = t, at
				} else {
					high, atHigh = t, at
				}
			}
		}
	}
	return sign * (low + float64((high-low)*(atLow/(atLow-atHigh))))
}

// wayOut returns the face through which a segment that meets the box leaves it soonest, and the negative of how far that is.
func (b *block) wayOut(center, half vec64.Vec) (normal vec64.Vec, distance float64) {
	distance = math.Inf(-1)
	for axis, unit := range [3]vec64.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		if d := math.Abs(center.At(axis)) - math.Abs(half.At(axis)) - b.half.At(axis); d > distance {
			normal, distance = unit.Scale(math.Copysign(1, center.At(axis))), d
		}
	}
	return normal, distance
}
