package character

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// brace gives the solver the contacts of a visitor that no pair has: its ground, which it hovers over,
// and the walls and peers that it touches.
//
// The ground's normal is up, so that a slope holds it and a round body is not squeezed out sideways.
func (s *Characters) brace(w *walker) {
	w.extras, w.braced = len(s.graph.Extras), w.room[:0]
	for i, t := range w.touches.All() {
		slot := t.Other.Slot()
		switch {
		case i == 0 && w.carrier != body.World:
			m := s.addExtra(w, slot, w.foot, w.up, t.Load)
			belt := s.beltOf(slot, &w.Ground)
			if w.tethered {
				belt = belt.Add(w.Pace)
			}
			m.Belt = s.bodies.Pose(slot).Rotation.Unrotate(belt).Scale(s.graph.Tuning.Substep)
			if m.Material.Friction = w.grip(); w.firm {
				m.Material.Friction = firmGrip
			}
		case s.isLoose(slot) || w.carrier != body.World && (w.isWalkable(t.Normal) || w.tethered && w.isLow(&t)):
			continue
		default:
			s.addExtra(w, slot, t.Point, t.Normal, t.Load)
		}
		w.braced = append(w.braced, uint8(i))
	}
}

// addExtra adds a closed contact of one point, at arm from a visitor's centre, that starts at a load in N.
func (s *Characters) addExtra(w *walker, other int32, arm, normal geom.Vec3, load float32) *kernel.Manifold {
	const absent = -1e6 // puts the plane far out of reach
	a, b, h := s.bodies.Pose(other), s.bodies.Pose(w.slot), s.graph.Tuning.Substep
	s.graph.Extras = append(s.graph.Extras, graph.Extra{A: other, B: w.slot})
	m := &s.graph.Extras[len(s.graph.Extras)-1].Manifold
	m.Count, m.Normal, m.Frame, m.Lambda[0] = 1, a.Rotation.Unrotate(normal), a.Rotation, load*h*h
	m.LeafA = kernel.SplitLeaf(-1) // it is no piece's true gap
	for i := range m.Points {
		m.Points[i] = kernel.ManifoldPoint{Anchor: b.Rotation.Unrotate(arm), Offset: absent}
	}
	// As the kernel computes it, so that the two cancel however far apart the centres are.
	m.Points[0].Offset = m.Normal.Dot(a.Rotation.Inverse().Rotate(b.Position.Sub(a.Position))) + normal.Dot(arm)
	return m
}

// takeLoads copies what the solver did at a visitor's own contacts to its touches.
func (s *Characters) takeLoads(w *walker) {
	solved, perSubstep := s.graph.Manifolds[len(s.graph.Manifolds)-len(s.graph.Extras)+w.extras:], s.graph.Tuning.PerSubstep
	for i := range w.touches.All() {
		w.touches.list[i].Load = 0
	}
	for i, index := range w.braced {
		t, m := &w.touches.list[index], &solved[i]
		t.Impulse, t.Load = m.Report.Pushed*perSubstep, m.Lambda[0]*perSubstep*perSubstep
	}
}
