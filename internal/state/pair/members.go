package pair

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Member is the manifold of a child pair that lies flush with many others. The solver gets one
// manifold for them all, which holds what they have in common. Such shared manifolds are a pair's last.
type Member struct {
	Points [4]kernel.ManifoldPoint
	Count  uint32
	LeafB  uint32
	LeafA  [2]uint32
	// Shared is which of the pair's manifolds stands for it. Place is its own index in Unfold's list.
	Shared, Place int32
}

// Members returns a pair's members, in rising order of Shared.
func (s *Store) Members(id int32) []Member {
	if !s.All[id].Composite {
		return nil
	}
	return s.Children.of[id].members
}

// SetMembers gives a composite pair a copy of members.
func (s *Children) SetMembers(id int32, members []Member) {
	s.of[id].members = s.members.Set(s.of[id].members, members)
}

// Split divides a pair's manifolds into those of one child pair each, and the shared ones.
func Split(manifolds []kernel.Manifold, members []Member) (single, shared []kernel.Manifold) {
	if len(members) == 0 {
		return manifolds, nil
	}
	return manifolds[:members[0].Shared], manifolds[members[0].Shared:]
}

// Manifold sets to to the member's own manifold, which bears no load.
func (m *Member) Manifold(to, shared *kernel.Manifold) {
	*to = kernel.Manifold{
		Normal: shared.Normal, Radius: shared.Radius, Frame: shared.Frame, Material: shared.Material, Report: shared.Report,
		Belt: shared.Belt, MaterialA: shared.MaterialA, MaterialB: shared.MaterialB,
		Points: m.Points, Count: m.Count, LeafA: m.LeafA, LeafB: m.LeafB,
	}
}

// Unfold returns the manifolds of all a pair's child pairs, in rising order of LeafB, in place of to's.
func Unfold(to, manifolds []kernel.Manifold, members []Member) []kernel.Manifold {
	single, _ := Split(manifolds, members)
	to = buffer.Resize(to, len(single)+len(members))
	for i := range to {
		to[i].Count = 0
	}
	for i := range members {
		m := &members[i]
		m.Manifold(&to[m.Place], &manifolds[m.Shared])
	}
	for i := range to {
		if to[i].Count == 0 && len(single) > 0 {
			to[i], single = single[0], single[1:]
		}
	}
	return to
}
