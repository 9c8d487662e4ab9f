package manifold

// merge gathers the contacts into manifolds, deepest first. Each takes the normal and the parts of
// its deepest contact, and the points of all that agree with it.
func (w *Workspace) merge(out *Result) {
	for out.Count = 0; out.Count < MaxManifolds; out.Count++ {
		var lead *contact
		for i := range w.contacts {
			if c := &w.contacts[i]; c.Count > 0 && !c.merged && (lead == nil || c.depth < lead.depth) {
				lead = c
			}
		}
		if lead == nil {
			return
		}
		m := &out.Manifolds[out.Count]
		*m, lead.merged = lead.Manifold, true
		w.points = append(w.points[:0], m.Points[:m.Count]...)
		for i := range w.contacts {
			c := &w.contacts[i]
			align := c.Normal.Dot(m.Normal)
			if c.merged || !(align >= mergeCos) || c.RadiusB != m.RadiusB || c.MaterialA != m.MaterialA || c.MaterialB != m.MaterialB {
				continue
			}
			// A rounded B touches beneath its centre, wherever the normal says that is.
			roll := c.Normal.Sub(m.Normal).Scale(m.RadiusB)
			for _, p := range c.Points[:c.Count] {
				w.points = append(w.points, Point{p.Position.Add(roll), p.Separation / align})
			}
			c.merged = true
		}
		if len(w.points) > int(m.Count) {
			m.reduce(w.points, w.weld)
		}
	}
}
