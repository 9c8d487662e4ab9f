package decompose

import (
	"cmp"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/pointset"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
)

// Each search may visit a share of the leaves that are left, so that a tangle of triangles ends in
// good time. It is breadth first, and so only gets coarser. A model's surface needs far fewer.
const allVisits, visitsShare, fewestVisits = 1 << 24, 32, 1 << 14

// piece is a hull, and how well it fits.
type piece struct {
	hull.Outline
	bounds       geom.AABB
	volume, area float64
	excess       float64 // m: the farthest that its surface gets from the solid
	part         *part   // what it covers, while it may still be cut
}

// wrap returns the piece that covers a part, or nil if that holds nothing.
func (m *model) wrap(p *part) *piece {
	points := m.points(p, true)
	if len(points) == 0 {
		return nil
	}
	wrapped := m.enclose(m.thicken(points), m.shortfall)
	wrapped.part, wrapped.excess = p, m.excess(wrapped)
	return wrapped
}

// thicken gives a sheet, a wire or a point some volume.
func (m *model) thicken(points []geom.Vec3) []geom.Vec3 {
	for _, axis := range principalAxes(points) {
		if low, high := span(points, axis); high-low < m.skin/2 {
			both := make([]geom.Vec3, 0, 2*len(points))
			for _, p := range points {
				both = append(both, vec64.From(p).AddScaled(axis, m.skin/2).Round(), vec64.From(p).AddScaled(axis, -m.skin/2).Round())
			}
			points = both
		}
	}
	return points
}

// enclose returns the hull of thickened points, with its excess still to be measured.
func (m *model) enclose(points []geom.Vec3, shortfall float64) *piece {
	outline, err := hull.Reduce(points, math.MaxInt, shortfall)
	if err != nil { // flat after all: their box never is
		var corners []geom.Vec3
		for _, face := range boxCell(pointset.Bounds(points).Expand(float32(m.skin))) {
			for _, corner := range face {
				corners = append(corners, corner.Round())
			}
		}
		return m.enclose(corners, 0)
	}
	p := &piece{Outline: outline, bounds: pointset.Bounds(outline.Vertices)}
	p.volume, p.area = outline.Measure()
	return p
}

// excess searches a piece's surface by branch and bound: distance changes no faster than position.
func (m *model) excess(p *piece) (greatest float64) {
	type patch struct {
		corners vec64.Triangle
		guess   *[3]geom.Vec3
	}
	var open, next []patch
	var guess *[3]geom.Vec3
	giveUp := m.tree.visited + max((allVisits-m.tree.visited)/visitsShare, fewestVisits)
	for i := range p.Triangles {
		open = append(open, patch{corners: p.Triangle(i)})
	}
	for ; len(open) > 0; open, next = next, open[:0] {
		for _, o := range open {
			if m.tree.visited > giveUp {
				return greatest
			}
			t, center := o.corners, o.corners.Center()
			guess = cmp.Or(o.guess, guess)
			var radius, length float64
			var longest int
			for i, corner := range t {
				radius = max(radius, corner.Sub(center).Length())
				if l := t[(i+1)%3].Sub(corner).Length(); l > length {
					longest, length = i, l
				}
			}
			// Nothing under this matters, and the slack in it ends the search along a ridge.
			enough := max(float64(1.1*greatest), greatest+float64(m.voxels.size/2), m.voxels.size)
			var distance float64
			if m.voxels.at(center) == air {
				// A point that is not the farthest yet needs its true distance only if that may spare its halves.
				floor := min(greatest, enough-radius)
				if floor < 0 {
					floor = greatest
				}
				distance, guess = m.tree.distance(center, floor, guess)
			}
			if greatest = max(greatest, distance); distance+radius > enough {
				a, b, c := t[longest], t[(longest+1)%3], t[(longest+2)%3]
				middle := a.Add(b).Scale(0.5)
				next = append(next, patch{vec64.Triangle{a, middle, c}, guess}, patch{vec64.Triangle{middle, b, c}, guess})
			}
		}
	}
	return greatest
}
