package sim

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// EachTouch visits a contact for each of a pair's manifolds that touched in the last step. One that is
// shared gives a contact for each member that touches, with an equal part of its impulse.
func (s *Pairs) EachTouch(id int32, visit func(Contact)) {
	p, members := &s.All[id], s.Members(id)
	manifolds := s.ManifoldsOf(p)
	single, _ := pair.Split(manifolds, members)
	for i := range single {
		if single[i].Report.Touching != 0 {
			visit(s.ContactOf(p, &single[i]))
		}
	}
	for len(members) > 0 {
		count := 1
		for count < len(members) && members[count].Shared == members[0].Shared {
			count++
		}
		if shared := &manifolds[members[0].Shared]; shared.Report.Touching != 0 {
			s.eachMember(p, shared, members[:count], visit)
		}
		members = members[count:]
	}
}

func (s *Pairs) eachMember(p *pair.Pair, shared *kernel.Manifold, members []pair.Member, visit func(Contact)) {
	a, b := s.bodies.Pose(p.A), s.bodies.Pose(p.B)
	center, rotation := a.Rotation.Unrotate(b.Position.Sub(a.Position)), a.Rotation.Inverse().Mul(b.Rotation)
	var m kernel.Manifold
	separation := func(i int) float32 {
		members[i].Manifold(&m, shared)
		return m.Separation(center, rotation)
	}
	// After a bounce, those that touched are the nearest.
	least, touching := separation(0), float32(0)
	for i := range members {
		least = min(least, separation(i))
	}
	limit := max(least, 0) + Slop
	for i := range members {
		if separation(i) <= limit {
			touching++
		}
	}
	for i := range members {
		if gap := separation(i); gap <= limit {
			m.Report.Separation, m.Report.Pushed = gap, m.Report.Pushed/touching
			visit(s.ContactOf(p, &m))
		}
	}
}
