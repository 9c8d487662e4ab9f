package systems

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// combineMaterials sets how a manifold's surfaces behave together. radius is that on which B rolls.
func (s *narrowPhase) combineMaterials(m *kernel.Manifold, c *stalePair, materialA uint32, radius float32) {
	m.MaterialA, m.MaterialB = materialA, uint32(c.colliderB.Material)
	a, b := s.catalog.Material(components.MaterialID(m.MaterialA)), s.catalog.Material(components.MaterialID(m.MaterialB))
	m.Material = kernel.PairMaterial{
		Friction:    sim.Combine(cmp.Or(max(a.FrictionRule, b.FrictionRule), components.CombineGeometricMean), a.Friction, b.Friction),
		Restitution: sim.Combine(cmp.Or(max(a.RestitutionRule, b.RestitutionRule), components.CombineMax), a.Restitution, b.Restitution),
		Frozen:      c.frozen(m.Count),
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
}

// frozen returns PairMaterial.Frozen for a manifold of so many points.
func (c *stalePair) frozen(points uint32) float32 {
	if c.dynamicA && points > 2 {
		return 1
	}
	return 0
}
