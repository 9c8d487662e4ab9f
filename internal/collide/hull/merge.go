package hull

import (
	"cmp"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// polygon is a group of triangles that lie in one plane.
type polygon struct {
	normal vec64.Vec // of its largest triangle, so the plane supports the whole hull
	rim    []side    // counter-clockwise
}

// side is the edge that leaves a corner, and the triangle beyond it.
type side struct{ corner, beyond int32 }

// merger groups a hull's triangles into polygons.
type merger struct {
	*grid
	triangles []triangle
	areas     []vec64.Vec // each triangle's normal, of a length in proportion to its area
	polygons  []polygon
	owner     []int32 // for each triangle, its polygon or none
	leaving   []side  // for each corner on the rim being traced, where the rim goes next
	group     []int32
}

// merge groups triangles, the largest first, with the neighbours that lie in their planes. A group
// that is no disc, or not convex when that is asked for, is tried again at a finer tolerance.
func (g *grid) merge(triangles []triangle, convex bool) *merger {
	m := &merger{
		grid: g, triangles: triangles, areas: make([]vec64.Vec, len(triangles)),
		owner: slices.Repeat([]int32{none}, len(triangles)), leaving: make([]side, len(g.nodes)),
	}
	faceOfCell := vec64.Vec{X: g.cell.Y * g.cell.Z, Y: g.cell.Z * g.cell.X, Z: g.cell.X * g.cell.Y}
	type seed struct {
		area     float64
		triangle int32
	}
	seeds := make([]seed, len(triangles))
	for i := range triangles {
		m.areas[i] = triangles[i].normal.vec().Mul(faceOfCell)
		seeds[i] = seed{m.areas[i].Length(), int32(i)}
	}
	slices.SortFunc(seeds, func(a, b seed) int {
		if a.area != b.area {
			return cmp.Compare(b.area, a.area)
		}
		return int(a.triangle - b.triangle)
	})
	// The last tolerance admits no neighbour, and a lone triangle is always convex.
	for _, tolerance := range [...]float64{g.tolerance, g.tolerance / 8, g.tolerance / 4096, -g.tolerance} {
		tried := make([]bool, len(triangles))
		for _, s := range seeds {
			if m.owner[s.triangle] != none || tried[s.triangle] {
				continue
			}
			p := polygon{normal: m.areas[s.triangle].Normalize()}
			m.grow(s.triangle, p.normal, tolerance, tried)
			p.rim = m.trace()
			if p.rim != nil && (!convex || len(m.group) == 1 || m.isConvex(p)) {
				m.polygons = append(m.polygons, p)
				continue
			}
			for _, t := range m.group {
				m.owner[t] = none
			}
		}
	}
	return m
}

// grow gives the next polygon the seed and all the connected triangles in its plane.
func (m *merger) grow(seed int32, normal vec64.Vec, tolerance float64, tried []bool) {
	floor := normal.Dot(m.at(m.triangles[seed].corners[0])) - tolerance
	below := func(corner int32) bool { return normal.Dot(m.at(corner)) < floor }
	m.group, tried[seed] = append(m.group[:0], seed), true
	for i := 0; i < len(m.group); i++ {
		m.owner[m.group[i]] = int32(len(m.polygons))
		for _, t := range m.triangles[m.group[i]].across {
			if m.owner[t] == none && !tried[t] && m.areas[t].Dot(normal) > 0 &&
				!slices.ContainsFunc(m.triangles[t].corners[:], below) {
				m.group, tried[t] = append(m.group, t), true
			}
		}
	}
}

// trace returns the rim of the group, or nil if it is not a single loop.
func (m *merger) trace() []side {
	var count int
	var start int32
	for _, i := range m.group {
		t := &m.triangles[i]
		for edge, beyond := range t.across {
			if m.owner[beyond] != m.owner[i] {
				start, count = t.corners[edge], count+1
				m.leaving[start] = side{t.corners[(edge+1)%3], beyond}
			}
		}
	}
	rim, at := make([]side, count), start
	for i := range rim {
		rim[i], at = side{at, m.leaving[at].beyond}, m.leaving[at].corner
		if (at == start) != (i == count-1) {
			return nil
		}
	}
	return rim
}

// isConvex reports whether the polygon has no dent deeper than the tolerance.
func (m *merger) isConvex(p polygon) bool {
	n := len(p.rim)
	turnsLeft := func(i int) bool {
		a, b, c := m.at(p.rim[(i+n-1)%n].corner), m.at(p.rim[i].corner), m.at(p.rim[(i+1)%n].corner)
		return b.Sub(a).Cross(c.Sub(b)).Dot(p.normal) > 0
	}
	convex := true
	m.eachOffChord(p.rim, turnsLeft, func(int32) { convex = false })
	return convex
}

// eachOffChord visits the corners that lie farther than the tolerance from the straight line
// between the anchors before and after them. With no anchors it visits all.
func (m *merger) eachOffChord(rim []side, isAnchor func(i int) bool, visit func(corner int32)) {
	var anchors []int
	for i := range rim {
		if isAnchor(i) {
			anchors = append(anchors, i)
		}
	}
	if len(anchors) == 0 {
		for _, s := range rim {
			visit(s.corner)
		}
	}
	for k, from := range anchors {
		to := anchors[(k+1)%len(anchors)]
		for i := (from + 1) % len(rim); i != to; i = (i + 1) % len(rim) {
			if !m.liesBetween(rim[i].corner, rim[from].corner, rim[to].corner) {
				visit(rim[i].corner)
			}
		}
	}
}

// liesBetween reports whether a point is within the tolerance of the segment from a to b.
func (g *grid) liesBetween(point, a, b int32) bool {
	chord, d := g.at(b).Sub(g.at(a)), g.at(point).Sub(g.at(a))
	along := chord.Normalize()
	return d.AddScaled(along, -max(0, min(d.Dot(along), chord.Length()))).Length() <= g.tolerance
}

// trueCorners returns the points that shape the hull: not those that rounding lifted out of a face
// or an edge, nor one that its neighbours stand in for, which would leave a face with no width.
func (m *merger) trueCorners() []int32 {
	faces, keep := make([]int32, len(m.nodes)), make([]bool, len(m.nodes))
	for _, p := range m.polygons {
		for _, s := range p.rim {
			faces[s.corner]++
			keep[s.corner] = faces[s.corner] >= 3
		}
	}
	for _, p := range m.polygons {
		m.eachOffChord(p.rim, func(i int) bool { return faces[p.rim[i].corner] >= 3 },
			func(corner int32) { keep[corner] = true })
	}
	standsIn := make([]bool, len(m.nodes))
	for i := range m.triangles {
		corners := m.triangles[i].corners
		for edge, a := range corners {
			b, c := corners[(edge+1)%3], corners[(edge+2)%3]
			if !keep[c] {
				c = a
			}
			if keep[a] && keep[b] && !standsIn[b] && m.liesBetween(b, a, c) {
				standsIn[a], standsIn[c], keep[b] = true, true, false
			}
		}
	}
	var points []int32
	for p, kept := range keep {
		if kept {
			points = append(points, int32(p))
		}
	}
	return points
}
