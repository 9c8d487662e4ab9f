package manifold

import (
	"cmp"
	"slices"
)

// ranked is a contact, as merge sorts it.
type ranked struct {
	surface  int64
	material int32
	depth    float32
	*contact
}

// merge turns the contacts into manifolds, in rising order of A's surface and then of its material.
// Those with convex leaves stay as they are.
func (w *Workspace) merge(in *Input, out *Result) {
	w.ranks, out.Manifolds = w.ranks[:0], out.Manifolds[:0]
	if len(w.contacts) == 1 && w.contacts[0].Count > 0 {
		out.Manifolds = append(out.Manifolds, w.contacts[0].Manifold)
		out.Manifolds[0].translate(in.Pose.Position)
		return
	}
	for i := range w.contacts {
		if c := &w.contacts[i]; c.Count > 0 {
			w.ranks = append(w.ranks, ranked{in.A.Surface(c.LeafA), c.MaterialA, c.depth, c})
		}
	}
	slices.SortFunc(w.ranks, func(a, b ranked) int {
		switch {
		case a.surface != b.surface:
			return cmp.Compare(a.surface, b.surface)
		case a.material != b.material:
			return cmp.Compare(a.material, b.material)
		case a.depth != b.depth:
			return cmp.Compare(a.depth, b.depth)
		}
		return cmp.Compare(a.LeafA, b.LeafA)
	})
	for rest := w.ranks; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].surface == rest[0].surface && rest[count].material == rest[0].material {
			count++
		}
		for group := rest[:count]; len(group) > 0; {
			out.Manifolds = append(out.Manifolds, group[0].Manifold)
			m := &out.Manifolds[len(out.Manifolds)-1]
			group = w.absorb(m, group[1:])
			m.translate(in.Pose.Position)
		}
		rest = rest[count:]
	}
}

// absorb gives a manifold the points of all the contacts that agree with its normal, and returns the others.
func (w *Workspace) absorb(m *Manifold, contacts []ranked) []ranked {
	others := contacts[:0]
	w.comparisons += len(contacts)
	w.points = append(w.points[:0], m.Points[:m.Count]...)
	for _, c := range contacts {
		align := c.Normal.Dot(m.Normal)
		if !(align >= mergeCos) || c.RadiusB != m.RadiusB {
			others = append(others, c)
			continue
		}
		// A rounded B touches beneath its centre, wherever the normal says that is.
		roll := c.Normal.Sub(m.Normal).Scale(m.RadiusB)
		for _, p := range c.Points[:c.Count] {
			w.points = append(w.points, Point{p.Position.Add(roll), p.Separation / align})
		}
	}
	if len(w.points) > int(m.Count) {
		if m.reduce(w.points, w.weld); m.RadiusB > 0 {
			m.deepen(w.points, w.weld)
		}
	}
	return others
}

// deepen replaces each point by the deepest of its twins. The triangle ahead of a roller gives the
// same points as the one under it, but with the gap to its edge, and would leave an end unsupported.
func (m *Manifold) deepen(points []Point, weld float32) {
	for i := range m.Points[:m.Count] {
		kept, at := &m.Points[i], m.Points[i].Position
		for _, p := range points {
			if p.Separation < kept.Separation && p.Position.Sub(at).LengthSq() < 16*weld*weld {
				*kept = p
			}
		}
	}
}
