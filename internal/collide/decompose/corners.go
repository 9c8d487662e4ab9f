package decompose

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// points returns those whose hull is that of the solid in the cell: its vertices, and the cell's buried corners.
//
// The voxels cannot judge a corner near the surface. It is buried if the way from it into the cell
// reaches the inside without crossing a triangle. A trial spares that test, and takes the point reached.
func (m *model) points(p *part, exact bool) []geom.Vec3 {
	var corners []vec64.Vec
	for _, face := range p.cell {
		for _, x := range face {
			if !slices.ContainsFunc(corners, func(y vec64.Vec) bool { return x.Sub(y).Largest() < m.epsilon }) {
				corners = append(corners, x)
			}
		}
	}
	var center vec64.Vec
	for _, x := range corners {
		center = center.AddScaled(x, 1/float64(len(corners)))
	}
	points := slices.Clip(p.vertices)
	for _, corner := range corners {
		reached, way := corner, center.Sub(corner)
		for steps := int(2 * way.Length() / m.voxels.size); steps > 0 && m.voxels.at(reached) == surface; steps-- {
			reached = reached.AddScaled(way.Unit(), m.voxels.size/2)
		}
		if m.voxels.at(reached) != inside {
			continue
		}
		if exact && (reached == corner || !p.crosses(corner, reached)) {
			reached = corner
		}
		points = append(points, reached.Round())
	}
	return points
}

// crosses reports whether a segment meets any of the triangles.
func (p *part) crosses(from, to vec64.Vec) bool {
	way := to.Sub(from)
	return slices.ContainsFunc(p.triangles, func(t triangle) bool {
		c := p.at(t.corners)
		a, b, d, normal := c[0].Sub(from), c[1].Sub(from), c[2].Sub(from), c.Normal()
		if normal.Dot(a)*normal.Dot(a.Sub(way)) >= 0 {
			return false
		}
		u, v, w := way.Dot(a.Cross(b)), way.Dot(b.Cross(d)), way.Dot(d.Cross(a))
		return min(u, v, w) >= 0 || max(u, v, w) <= 0
	})
}
