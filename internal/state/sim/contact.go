package sim

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// ContactPoint returns a manifold's point on B's surface, in the world.
func (s *Pairs) ContactPoint(p *pair.Pair, m *kernel.Manifold, i int) geom.Vec3 {
	a, b := s.bodies.Pose(p.A), s.bodies.Pose(p.B)
	return b.Position.Add(b.Rotation.Rotate(m.Points[i].Anchor).AddScaled(a.Rotation.Rotate(m.Normal), -m.Radius))
}

// ContactOf sums up one of a pair's manifolds. Its point is the middle of those nearest to touching.
func (s *Pairs) ContactOf(p *pair.Pair, m *kernel.Manifold) Contact {
	return s.contactAt(p, m, s.bodies.Pose(p.A), s.bodies.Pose(p.B))
}

// HitOf is ContactOf during the step of a blow. Bodies that have parted again were struck near where they began it.
func (s *Pairs) HitOf(p *pair.Pair, m *kernel.Manifold) Contact {
	if m.Report.Separation <= 0 {
		return s.ContactOf(p, m)
	}
	a, b := s.startOf(p.A), s.startOf(p.B)
	hit := s.contactAt(p, m, &a, &b)
	from := geom.Pose{Position: a.Position, Rotation: a.Rotation}.Relative(geom.Pose{Position: b.Position, Rotation: b.Rotation})
	hit.Point = hit.Point.AddScaled(hit.Normal, -m.Separation(from.Position, from.Rotation))
	return hit
}

func (s *Pairs) startOf(slot int32) kernel.Pose {
	c, row := s.bodies.At(slot)
	if !s.bodies.Slots[slot].Moving {
		return c.Pose[row]
	}
	return kernel.Pose{Position: c.Pose[row].Position.Sub(c.Travel[row].Move), Rotation: c.Travel[row].From}
}

func (s *Pairs) contactAt(p *pair.Pair, m *kernel.Manifold, a, b *kernel.Pose) Contact {
	normal := a.Rotation.Rotate(m.Normal)
	normalInB := b.Rotation.Unrotate(normal)
	var heights [4]float32
	lowest := float32(Unbounded)
	for i, point := range m.Points[:m.Count] {
		heights[i] = normalInB.Dot(point.Anchor) - point.Offset
		lowest = min(lowest, heights[i])
	}
	var sum geom.Vec3
	var count float32
	for i, point := range m.Points[:m.Count] {
		if heights[i] <= lowest+Slop {
			sum, count = sum.Add(point.Anchor), count+1
		}
	}
	perSubstep := s.graph.Tuning.PerSubstep
	return Contact{
		Point:   b.Position.Add(b.Rotation.Rotate(sum.Scale(1/count)).AddScaled(normal, -m.Radius)),
		Normal:  normal,
		Impulse: m.Report.Pushed * perSubstep, Speed: m.Report.Approach * perSubstep, Separation: m.Report.Separation,
		MaterialA: components.MaterialID(m.MaterialA), MaterialB: components.MaterialID(m.MaterialB),
		PartA: s.bodies.ShapeOf(p.ColliderA).Part(kernel.JoinLeaf(m.LeafA)), PartB: s.bodies.ShapeOf(p.ColliderB).Part(int64(m.LeafB)),
		LeafA: kernel.JoinLeaf(m.LeafA), LeafB: int64(m.LeafB),
		ColliderA: s.bodies.IDOf(p.ColliderA), ColliderB: s.bodies.IDOf(p.ColliderB),
	}
}
