package systems

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// combineMaterials sets how a manifold's surfaces behave together, and returns the class that can solve
// it. A piece's material of 0 stands for its body's, and radius is that on which B rolls.
func (s *narrowPhase) combineMaterials(m *kernel.Manifold, c *stalePair, pieceA, pieceB int32, radius float32) graph.Class {
	m.MaterialA = cmp.Or(uint32(pieceA), uint32(c.colliderA.Material))
	m.MaterialB = cmp.Or(uint32(pieceB), uint32(c.colliderB.Material))
	a, b := &s.catalog.Materials[m.MaterialA], &s.catalog.Materials[m.MaterialB]
	m.Material = kernel.PairMaterial{
		Friction:    combine(cmp.Or(max(a.FrictionRule, b.FrictionRule), components.CombineGeometricMean), a.Friction, b.Friction),
		Restitution: combine(cmp.Or(max(a.RestitutionRule, b.RestitutionRule), components.CombineMax), a.Restitution, b.Restitution),
	}
	if c.dynamicA && m.Count > 2 {
		m.Material.Frozen = 1
	}

	if a.RollingResistance > 0 || b.RollingResistance > 0 {
		if radius == 0 && c.shapeA.IsConvex() {
			radius = c.shapeA.Piece().Radius
		}
		m.Material.Rolling = max(a.RollingResistance, b.RollingResistance) * radius
	}
	m.Belt = geom.Vec3{}
	if a.SurfaceVelocity != (geom.Vec3{}) || b.SurfaceVelocity != (geom.Vec3{}) {
		m.Belt = a.SurfaceVelocity.Sub(c.cached.Rotation.Rotate(b.SurfaceVelocity)).Scale(s.graph.Tuning.Substep)
	}
	switch {
	case m.Material.Rolling > 0 || m.Belt != (geom.Vec3{}):
		return graph.General
	case m.Count > 2:
		return graph.Patch
	case m.Count == 2:
		return graph.Line
	}
	return graph.Point
}

func combine(rule components.Combine, a, b float32) float32 {
	switch rule {
	case components.CombineGeometricMean:
		return geom.Sqrt(a * b)
	case components.CombineAverage:
		return (a + b) / 2
	case components.CombineMin:
		return min(a, b)
	case components.CombineMultiply:
		return a * b
	}
	return max(a, b)
}
