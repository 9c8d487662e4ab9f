package solid

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/bvh"
)

const (
	sliverAspect = 1e-3 // height over length
	leastGap     = 1e-4 // m: the narrowest gap or triangle that anyone means, near the origin
	relativeGap  = 1e-6 // the same far from it, as a share of the coordinates

	// These keep the work linear. An edge beyond them stays a boundary, which is safe.
	maxOnEdge     = 32      // triangles that share one edge
	maxStitched   = 1 << 17 // open edges that look for a neighbour by position
	maxAboutPoint = 32      // triangles searched about one point
)

// A half-edge is numbered 3·triangle + k, and runs from corner k to the next.

// ends returns a half-edge's vertices, and the third corner of its triangle.
func (m *mesh) ends(edge int32) (from, to, third int32) {
	c := &m.triangles[edge/3].corners
	switch edge % 3 {
	case 0:
		return c[0], c[1], c[2]
	case 1:
		return c[1], c[2], c[0]
	}
	return c[2], c[0], c[1]
}

// findGhosts finds each triangle's neighbours: by shared vertices, or failing that by position.
func (m *mesh) findGhosts(tree *bvh.Tree) {
	m.front = make([][3]int32, len(m.triangles))
	for i, t := range m.triangles {
		m.front[i] = [3]int32{t.corners[2], t.corners[0], t.corners[1]}
	}
	if m.back = m.front; m.twoSided {
		m.back = slices.Clone(m.front)
	}
	sorted := sortByKeys(3*len(m.triangles), len(m.vertices), m.edgeName)
	m.markSlivers(sorted)
	open := make([]bool, len(sorted))
	m.eachEdge(sorted, func(sharing []int32) {
		for _, edge := range sharing {
			open[edge] = !m.triangles[edge/3].sliver && (len(sharing) > maxOnEdge || !m.link(edge, sharing))
		}
	})
	budget := maxStitched
	var near []int32
	for edge := 0; edge < len(open) && budget > 0; edge++ {
		if open[edge] {
			near = m.stitch(int32(edge), tree, near)
			budget--
		}
	}
	if slices.Equal(m.front, m.back) {
		m.back = m.front
	}
}

// edgeName is the same for all half-edges between two vertices.
func (m *mesh) edgeName(edge int32) (int32, uint64) {
	a, b, _ := m.ends(edge)
	return min(a, b), uint64(max(a, b))
}

// eachEdge visits each run of sorted half-edges that join the same two vertices.
func (m *mesh) eachEdge(sorted []int32, visit func(sharing []int32)) {
	for len(sorted) > 0 {
		major, minor := m.edgeName(sorted[0])
		n := 1
		for ; n < len(sorted); n++ {
			if a, b := m.edgeName(sorted[n]); a != major || b != minor {
				break
			}
		}
		visit(sorted[:n])
		sorted = sorted[n:]
	}
}

func gapAt(v geom.Vec3) float64 { return max(leastGap, relativeGap*vec64.From(v).Largest()) }

// markSlivers marks each thin triangle that has no thin neighbour. Many of them side by side, as
// in a fine fan, are a real surface.
func (m *mesh) markSlivers(sorted []int32) {
	thin, count := make([]bool, len(m.triangles)), 0
	for i := range m.triangles {
		c := m.positions(m.triangles[i].corners)
		length := float64(geom.Sqrt(max(c[1].Sub(c[0]).LengthSq(), c[2].Sub(c[1]).LengthSq(), c[0].Sub(c[2]).LengthSq())))
		if height := area(&c).Length() / length; height < sliverAspect*length && height < gapAt(c[0]) {
			thin[i], count = true, count+1
		}
	}
	if count == 0 || count == len(thin) {
		return
	}
	for i := range thin {
		m.triangles[i].sliver = thin[i]
	}
	isThin := func(edge int32) bool { return thin[edge/3] }
	m.eachEdge(sorted, func(sharing []int32) {
		if first := slices.IndexFunc(sharing, isThin); first >= 0 && slices.ContainsFunc(sharing[first+1:], isThin) {
			for _, edge := range sharing {
				m.triangles[edge/3].sliver = false
			}
		}
	})
}

// link gives a half-edge the ghost vertices that close in on it most, among the half-edges that lie along
// it. It reports whether any of them continues the surface.
func (m *mesh) link(edge int32, others []int32) (linked bool) {
	a, b, _ := m.ends(edge)
	along := m.vertices[b].Sub(m.vertices[a])
	front, back := &m.front[edge/3][edge%3], &m.back[edge/3][edge%3]
	for _, other := range others {
		from, to, ghost := m.ends(other)
		if other/3 == edge/3 || m.triangles[other/3].sliver ||
			!m.twoSided && m.vertices[to].Sub(m.vertices[from]).Dot(along) > 0 {
			continue
		}
		if !linked {
			*front, *back, linked = ghost, ghost, true
			continue
		}
		corners := m.positions(m.triangles[edge/3].corners)
		h := newHinge(m.vertices[a], m.vertices[b], area(&corners))
		if h.openness(m.vertices[ghost], 1) < h.openness(m.vertices[*front], 1) {
			*front = ghost
		}
		if m.twoSided && h.openness(m.vertices[ghost], -1) < h.openness(m.vertices[*back], -1) {
			*back = ghost
		}
	}
	return linked
}

// stitch links a half-edge that shares no vertices with its neighbours: at a T-junction, beside a
// sliver, or across a crack. They must run along it near both ends and at the middle.
func (m *mesh) stitch(edge int32, tree *bvh.Tree, near []int32) []int32 {
	for _, t := range [...]float32{0.02, 0.98, 0.5} {
		near = m.appendAlong(near[:0], edge, t, tree)
		if !m.link(edge, near) {
			_, _, third := m.ends(edge)
			m.front[edge/3][edge%3], m.back[edge/3][edge%3] = third, third
			break
		}
	}
	return near
}

// appendAlong appends the half-edges that run beside a given one at the share t of its length.
func (m *mesh) appendAlong(dst []int32, edge int32, t float32, tree *bvh.Tree) []int32 {
	const parallel = 0.01 // the sine of the angle between the edges, and their gap over their length
	a, b, _ := m.ends(edge)
	along, point := vec64.From(m.vertices[b]).Sub(vec64.From(m.vertices[a])), m.vertices[a].Lerp(m.vertices[b], t)
	gap := min(2*gapAt(point), parallel*along.Length())
	along = along.Normalize()
	box := geom.AABB{Min: point, Max: point}.Expand(float32(gap))
	var path bvh.Path
	path.Start(&box, geom.Vec3{}, 0)
	searched := 0
	tree.Walk(&path, func(triangle int) float32 {
		for other := int32(3 * triangle); other < int32(3*triangle+3); other++ {
			from, to, _ := m.ends(other)
			start := vec64.From(m.vertices[from])
			run, d := vec64.From(m.vertices[to]).Sub(start), vec64.From(point).Sub(start)
			if run.Cross(along).Length() <= parallel*run.Length() &&
				d.AddScaled(run, -max(0, min(d.Dot(run)/run.Dot(run), 1))).Length() <= gap {
				dst = append(dst, other)
			}
		}
		if searched++; searched == maxAboutPoint {
			return Stop
		}
		return 0
	})
	return dst
}
