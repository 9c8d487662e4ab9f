package decompose

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
)

// trial is a cut of a coarse part.
type trial struct {
	plane
	sides   [2]*part
	volumes [2]float64 // of their hulls
	cost    float64
}

func (m *model) try(p *part, cut plane) trial {
	t := trial{plane: cut, sides: [2]*part{m.clip(p, cut), m.clip(p, cut.flip())}}
	for i, side := range t.sides {
		t.volumes[i] = hull.Volume(m.points(side, false))
	}
	t.cost = t.volumes[0] + t.volumes[1]
	return t
}

// bestCut returns the plane that leaves the least volume of hulls, after one more cut of each side.
// Without that second cut nothing would open a ring or a cup, whose halves have hulls as large as its own.
func (m *model) bestCut(of *piece) (plane, bool) {
	const (
		shortlist = 4
		// Cuts through the middle and along faces win ties, and so does the noise of a coarse part.
		preferred = 0.98
		// firstCut weighs what the first cut gains by itself.
		firstCut = 0.25
	)
	p, frame := of.part.coarse(), principalAxes(of.Vertices)
	var trials, finalists []trial
	for _, cut := range m.faceCuts(of) {
		t := m.try(p, cut)
		t.cost = float64(t.cost * preferred)
		trials = append(trials, t)
	}
	for i, normal := range slices.Concat(frame[:], axes[:], diagonals(frame)) {
		low, high := span(of.Vertices, normal)
		if high-low < 2*m.skin || i >= 3 && slices.ContainsFunc(frame[:], func(a vec64.Vec) bool { return math.Abs(a.Dot(normal)) > 0.9999 }) {
			continue
		}
		for _, share := range [...]float64{0.5, 0.25, 0.75} {
			t := m.try(p, plane{normal, low + float64(share*(high-low))})
			if share == 0.5 && i < 3 {
				t.cost = float64(t.cost * preferred)
				finalists = append(finalists, t)
			} else {
				trials = append(trials, t)
			}
		}
	}
	byCost := func(a, b trial) int { return cmp.Compare(a.cost, b.cost) }
	slices.SortStableFunc(trials, byCost)
	if len(trials) > 0 {
		trials[0] = m.slide(p, trials[0])
	}
	finalists = append(finalists, trials[:min(shortlist, len(trials))]...)
	if len(finalists) == 0 {
		return plane{}, false
	}
	for i := range finalists {
		t := &finalists[i]
		t.cost = float64(firstCut*t.cost) + m.halved(t.sides[0], t.volumes[0]) + m.halved(t.sides[1], t.volumes[1])
	}
	return slices.MinFunc(finalists, byCost).plane, true
}

// slide moves a cut along its normal while that gains, to find a waist between the first few places.
func (m *model) slide(p *part, best trial) trial {
	low, high := span(p.vertices, best.normal)
	for _, share := range [...]float64{1.0 / 8, 1.0 / 16, 1.0 / 32} {
		from, step := best.offset, float64(share*(high-low))
		for _, offset := range [...]float64{from - step, from + step} {
			if offset > low+step && offset < high-step {
				if t := m.try(p, plane{best.normal, offset}); t.cost < 0.99*best.cost {
					best = t
				}
			}
		}
	}
	return best
}

// halved returns the least volume that a cut through the middle of a part leaves.
func (m *model) halved(p *part, volume float64) float64 {
	if volume == 0 || len(p.vertices) == 0 {
		return volume
	}
	for _, normal := range principalAxes(p.vertices) {
		low, high := span(p.vertices, normal)
		volume = min(volume, m.try(p, plane{normal, float64((low + high) / 2)}).cost)
	}
	return volume
}

// faceCuts returns the planes of the largest faces that pass through a piece: where boxes meet, or a floor meets walls.
func (m *model) faceCuts(of *piece) (cuts []plane) {
	const most = 10
	areas := make([]float64, len(m.faces))
	var faces []int32
	for _, t := range of.part.triangles {
		corners := of.part.at(t.corners)
		if area := corners.Normal().Length(); area > 0 {
			if areas[t.face] == 0 {
				faces = append(faces, t.face)
			}
			areas[t.face] += area
		}
	}
	slices.SortStableFunc(faces, func(a, b int32) int { return cmp.Compare(areas[b], areas[a]) })
	for _, face := range faces[:min(len(faces), 8*most)] {
		cut := m.faces[face]
		low, high := span(of.Vertices, cut.normal)
		if high-low < 4*m.skin {
			continue
		}
		// An outer face cuts nothing, but if it is a sheet it can be peeled off.
		if inner := max(low+m.skin, min(cut.offset, high-m.skin)); inner == cut.offset || m.open {
			if cuts = append(cuts, plane{cut.normal, inner}); len(cuts) == most {
				break
			}
		}
	}
	return cuts
}

func diagonals(frame [3]vec64.Vec) (normals []vec64.Vec) {
	for i, a := range frame {
		b := frame[(i+1)%3]
		normals = append(normals, a.Add(b).Unit(), a.Sub(b).Unit())
	}
	return normals
}

func principalAxes(points []geom.Vec3) [3]vec64.Vec {
	var mean vec64.Vec
	for _, p := range points {
		mean = mean.AddScaled(vec64.From(p), 1/float64(len(points)))
	}
	var spread vec64.Mat
	for _, p := range points {
		spread = spread.AddScaled(vec64.Outer(vec64.From(p).Sub(mean)), 1)
	}
	_, turn := spread.Eigen()
	m := vec64.Rotation(turn)
	return [3]vec64.Vec{m.X.Unit(), m.Y.Unit(), m.Z.Unit()}
}

func span(points []geom.Vec3, along vec64.Vec) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range points {
		x := along.Dot(vec64.From(p))
		low, high = min(low, x), max(high, x)
	}
	return low, high
}
