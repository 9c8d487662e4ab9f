package systems

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/kernel"
	"github.com/archipelago-physics/archipelago/internal/manifold"
	"github.com/archipelago-physics/archipelago/internal/sim"
	"github.com/archipelago-physics/archipelago/internal/solid"
)

// contactFrame is a pair as the narrow phase sees it while it turns what collision detection
// found into the manifolds that are kept.
type contactFrame struct {
	a, b                 *kernel.Pose
	colliderA, colliderB *components.Collider
	shapeA, shapeB       *solid.Shape
	// centerA is A's centre of mass in its shape's frame, and relative is B's as seen from it.
	centerA  geom.Vec3
	relative geom.Pose
	dynamicA bool
}

// absent is the Offset of a point that is not there: it puts the plane far out of reach.
const absent = -1e6

// budget returns how far B may move relative to A before the pair must be looked at again.
func (c *contactFrame) budget(found []manifold.Manifold, gap float32) float32 {
	// What was beyond the margin must not come to touch unseen.
	const unseen = sim.Margin / 2
	if len(found) == 0 {
		return max(gap-unseen, 0)
	}
	size := c.shapeB.InnerRadius()
	if inner := c.shapeA.InnerRadius(); c.dynamicA && inner < size {
		size = inner
	}
	budget := float32(unseen)
	if found[0].Count == 4 && c.shapeA.IsConvex() && c.shapeB.IsConvex() {
		budget = sim.MaxDrift
	}
	share := float32(sim.FlatDriftShare)
	for i := range found {
		if !found[i].Flat {
			share = sim.CurvedDriftShare
		}
	}
	return min(budget, share*size)
}

// store fixes a manifold's plane to A and its points to B.
func (c *contactFrame) store(m *kernel.Manifold, found *manifold.Manifold, touching bool) {
	*m = kernel.Manifold{
		Normal: found.Normal, Radius: found.RadiusB, Frame: c.a.Rotation,
		Count: uint32(found.Count), PartA: uint32(found.PartA), PartB: uint32(found.PartB),
	}
	if touching {
		m.Report.Touching = 1
	}
	intoB := c.relative.Rotation.Inverse()
	height := found.Normal.Dot(c.relative.Position)
	for i := range m.Points {
		if i >= int(found.Count) {
			m.Points[i] = kernel.ManifoldPoint{Anchor: m.Points[0].Anchor, Offset: absent}
			continue
		}
		point := &found.Points[i]
		arm := point.Position.Sub(c.centerA).Sub(c.relative.Position).AddScaled(found.Normal, found.RadiusB)
		m.Points[i] = kernel.ManifoldPoint{Anchor: intoB.Rotate(arm), Offset: height + (found.Normal.Dot(arm) - point.Separation)}
	}
}

// inherit gives a manifold the multipliers of the old one that faces most like it, and returns
// the old ones that are left. Each old point hands its load to the nearest new point.
func inherit(m *kernel.Manifold, old []kernel.Manifold, size float32) []kernel.Manifold {
	const leastAlignment = 0.9 // the cosine of 26°
	best, alignment := -1, float32(leastAlignment)
	for i := range old {
		if a := old[i].Normal.Dot(m.Normal); a > alignment {
			best, alignment = i, a
		}
	}
	if best < 0 {
		return old
	}
	from := &old[best]
	m.Grip, m.Twist, m.Roll = from.Grip, from.Twist, from.Roll
	for i, point := range from.Points[:from.Count] {
		nearest, distance := -1, float32(size*size)
		for j := range m.Points[:m.Count] {
			if d := m.Points[j].Anchor.Sub(point.Anchor).LengthSq(); d < distance {
				nearest, distance = j, d
			}
		}
		if nearest >= 0 {
			m.Push[nearest] += from.Push[i]
		}
	}
	if last := len(old) - 1; best != last {
		old[best] = old[last]
	}
	return old[:len(old)-1]
}
