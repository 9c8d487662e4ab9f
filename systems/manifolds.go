package systems

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// stalePair is a pair whose manifolds are being built again.
type stalePair struct {
	entry *pair.Entry
	// cached holds B's centre of mass and rotation as seen from A's, once the pair is culled.
	cached               *kernel.CachedPose
	a, b                 *kernel.Pose
	colliderA, colliderB *components.Collider
	shapeA, shapeB       *solid.Shape
	// index is the entry's within its run.
	index uint16
	// fresh is set for a pair that has not been looked at before.
	dynamicA, fresh bool
}

const (
	// absent is the Offset of a point that is not there: it puts the plane far out of reach.
	absent = -1e6
	// recheckGap is how near what was beyond the margin may come before it is looked at again.
	recheckGap = sim.Margin / 2
)

func (c *stalePair) isSensor() bool { return c.colliderA.Sensor || c.colliderB.Sensor }

// shapePose returns the frame of B's shape in that of A's.
func (c *stalePair) shapePose() geom.Pose {
	return sim.ShapePose(&kernel.Pose{Position: c.cached.Position.Add(c.shapeA.Center()), Rotation: c.cached.Rotation}, c.shapeB)
}

// rebuild runs collision detection on a pair of any shapes.
func (s *narrowPhase) rebuild(w *collider, c *stalePair) {
	p := &s.pairs.All[c.entry.Pair]
	if p.Sensor {
		c.cached.Budget, c.entry.Change = 0, pair.Same
		if _, overlaps := w.probe.Overlap(c.shapeA, c.shapeB, c.shapePose()); overlaps != p.Touching {
			c.entry.Change = pair.Dirty
		}
		return
	}

	old := s.pairs.ManifoldsOf(p)
	for i := range old {
		w.normals[i] = old[i].Normal
	}
	in := &w.input
	in.A, in.B, in.Pose, in.Margin, in.Seams, in.Previous = c.shapeA, c.shapeB, c.shapePose(), sim.Margin, !c.dynamicA, w.normals[:len(old)]
	w.workspace.Collide(in, &p.Cache, &w.result)
	found := w.result.Manifolds[:min(w.result.Count, int(p.Room))]
	if len(found) == 0 {
		s.setApart(c, w.result.Gap)
		return
	}

	old = w.old[:copy(w.old[:], old)]
	var classes pair.Classes
	flat := true
	for i := range found {
		m, f := &s.pairs.Manifolds[int(p.First)+i], &found[i]
		if f.Count == 1 && f.RadiusB == 0 {
			f.RadiusB = s.rockingRadius(c, f.Normal)
		}
		label(m, f.Count, f.PartA, f.PartB, p.Touching)
		c.store(m, f)
		old = inherit(m, old, c.shapeB.InnerRadius())
		classes |= pair.Classes(s.combineMaterials(m, c, f.MaterialA, f.MaterialB, f.RadiusB)) << (2 * i)
		flat = flat && f.Flat
	}
	c.cached.Budget = c.budget(found[0].Count == 4 && c.shapeA.IsConvex() && c.shapeB.IsConvex(), flat)
	setFound(c.entry, uint8(len(found)), classes)
}

// setApart leaves a pair without manifolds, and with as much budget as its gap allows.
func (s *narrowPhase) setApart(c *stalePair, gap float32) {
	c.cached.Budget = max(gap-recheckGap, 0)
	s.setEmpty(c)
}

// budget returns how far B may move relative to A before a pair in contact must be looked at
// again. A full contact has four points between convex shapes, and a flat one only faces' normals.
func (c *stalePair) budget(full, flat bool) float32 {
	size := c.shapeB.InnerRadius()
	if inner := c.shapeA.InnerRadius(); c.dynamicA && inner < size {
		size = inner
	}
	budget, share := float32(recheckGap), float32(sim.CurvedDriftShare)
	if full {
		budget = sim.MaxDrift
	}
	if flat {
		share = sim.FlatDriftShare
	}
	return min(budget, share*size)
}

// label starts a manifold's report, and notes what it is made of.
func label(m *kernel.Manifold, count, partA, partB int32, touching bool) {
	m.Count, m.PartA, m.PartB, m.Report = uint32(count), uint32(partA), uint32(partB), kernel.ContactReport{}
	if touching {
		m.Report.Touching = 1
	}
}

// store fixes a manifold's plane to A and its points to B. With inherit, it is the twin of the
// kernel StoreContacts.
func (c *stalePair) store(m *kernel.Manifold, found *manifold.Manifold) {
	m.Normal, m.Radius, m.Frame = found.Normal, found.RadiusB, c.a.Rotation
	m.Tangent, m.Twist, m.Roll, m.Lambda = geom.Vec3{}, 0, geom.Vec3{}, [4]float32{}
	intoB, center := c.cached.Rotation.Inverse(), c.cached.Position
	height := found.Normal.Dot(center)
	for i := range m.Points {
		if i >= int(found.Count) {
			m.Points[i] = kernel.ManifoldPoint{Anchor: m.Points[0].Anchor, Offset: absent}
			continue
		}
		point := &found.Points[i]
		arm := point.Position.Sub(c.shapeA.Center()).Sub(center).AddScaled(found.Normal, found.RadiusB)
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
	m.Tangent, m.Twist, m.Roll = from.Tangent, from.Twist, from.Roll
	for i, point := range from.Points[:from.Count] {
		nearest, distance := -1, float32(size*size)
		for j := range m.Points[:m.Count] {
			if d := m.Points[j].Anchor.Sub(point.Anchor).LengthSq(); d < distance {
				nearest, distance = j, d
			}
		}
		if nearest >= 0 {
			m.Lambda[nearest] += from.Lambda[i]
		}
	}
	if last := len(old) - 1; best != last {
		old[best] = old[last]
	}
	return old[:len(old)-1]
}
