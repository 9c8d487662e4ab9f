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
	// index is the entry's in the active list.
	index uint32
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

// rebuild runs collision detection on a pair of convex shapes.
func (s *narrowPhase) rebuild(w *collider, c *stalePair) {
	p := &s.pairs.All[c.entry.Pair]
	in, old := w.describe(c), s.pairs.ManifoldsOf(p)
	in.Previous = w.normalsOf(old)
	if w.workspace.Collide(in, &p.Cache, &w.result); len(w.result.Manifolds) == 0 {
		s.setApart(c, w.result.Gap)
		return
	}
	m, own := s.rowOf(w, c.entry, 1)
	found, size := &w.result.Manifolds[0], c.shapeB.InnerRadius()
	old = w.before[:copy(w.before[:], old)]
	s.build(m, c, c.shapeB.Piece(), found, p.Touching)
	inherit(m, old, size)
	c.cached.Budget = c.budget(size, found.Count == 4, found.Flat)
	if setFound(c.entry, 1); own {
		s.setClass(c.entry, 0, m)
	}
}

// describe returns a pair as package manifold takes it.
func (w *collider) describe(c *stalePair) *manifold.Input {
	in := &w.input
	in.A, in.B, in.Pose, in.Margin, in.Seams, in.Material = c.shapeA, c.shapeB, c.shapePose(), sim.Margin, !c.dynamicA, int32(c.colliderA.Material)
	return in
}

// normalsOf lists the manifolds' normals. A run of equal ones, as on a tiled floor, counts once.
func (w *collider) normalsOf(manifolds []kernel.Manifold) []geom.Vec3 {
	w.normals = w.normals[:0]
	for i := range manifolds {
		if i == 0 || manifolds[i].Normal != manifolds[i-1].Normal {
			w.normals = append(w.normals, manifolds[i].Normal)
		}
	}
	return w.normals
}

// build makes a manifold on a piece of B. It bears no load yet.
func (s *narrowPhase) build(m *kernel.Manifold, c *stalePair, piece *solid.Piece, found *manifold.Manifold, touching bool) {
	if found.RadiusB == 0 {
		found.RadiusB = s.rockingRadius(c, piece, found)
	}
	label(m, found.Count, found.LeafA, found.LeafB, touching)
	c.store(m, found)
	s.combineMaterials(m, c, uint32(found.MaterialA), found.RadiusB)
}

// setApart leaves a pair without manifolds, and with as much budget as its gap allows.
func (s *narrowPhase) setApart(c *stalePair, gap float32) {
	c.cached.Budget = max(gap-recheckGap, 0)
	s.setEmpty(c)
}

// budget returns how far a piece of B that is in contact, and has the inner radius size, may move
// relative to A before it must be looked at again.
// A full contact has four points between convex shapes, and a flat one only faces' normals.
func (c *stalePair) budget(size float32, full, flat bool) float32 {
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
func label(m *kernel.Manifold, count int32, leafA, leafB int64, touching bool) {
	m.Count, m.LeafA, m.LeafB, m.Report = uint32(count), kernel.SplitLeaf(leafA), uint32(leafB), kernel.ContactReport{}
	if touching {
		m.Report.Touching = 1
	}
}

// store fixes a manifold's plane to A and its points to B. With inherit, it is the twin of the
// kernel StoreContacts.
func (c *stalePair) store(m *kernel.Manifold, found *manifold.Manifold) {
	m.Normal, m.Radius, m.Frame = found.Normal, found.RadiusB, c.a.Rotation
	m.Unload()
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

func anyTouching(manifolds []kernel.Manifold) bool {
	for i := range manifolds {
		if manifolds[i].Report.Touching != 0 {
			return true
		}
	}
	return false
}
