package systems

import (
	"cmp"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
)

// A raft of a hundred blocks on a floor has a hundred manifolds, and only three ways to move against
// them. Solved one by one they take a colour each, and a stack of such rafts never comes to rest. So
// the manifolds of a pair that agree in normal and material share one that spans them. They are
// kept beside it as its members, for their children's sake and for touches.
//
// Any that stand out beyond the shared four points stay single, and those that hover share apart
// from those that touch, so that none that may bear load is lost.

const (
	// fewFlush manifolds stay single, as a table's legs do.
	fewFlush = 4
	// normalCells is how many steps a normal's component is rounded to in 1, which makes cells of 0.9°.
	normalCells = 64
	// hoverGap is the separation beyond which a manifold hovers, in m.
	hoverGap = 0.001
	// standOut is how far a manifold may lie beyond the shared points, as a share of their span.
	standOut = 0.05
)

// flushMemory is one worker's memory for fold.
type flushMemory struct {
	ranks   []flushRank
	points  []manifold.Point
	shared  []kernel.Manifold
	members []pair.Member

	// center and rotation place B in A's frame.
	center   geom.Vec3
	rotation geom.Quat
}

// flushRank is a manifold, as fold sorts it.
type flushRank struct {
	// surface holds the material and the rounded normal, and bearing the radius and whether it hovers.
	surface, bearing uint64
	index            int32
	depth            float32
}

func surfaceOf(m *kernel.Manifold) uint64 {
	cell := func(x float32) uint64 { return uint64(uint8(int32(float32(x*normalCells) + (2*normalCells + 0.5)))) }
	return uint64(m.MaterialA)<<24 | cell(m.Normal.X)<<16 | cell(m.Normal.Y)<<8 | cell(m.Normal.Z)
}

// mayFold reports whether more than a few of the manifolds may have one surface.
func mayFold(manifolds []kernel.Manifold) bool {
	if len(manifolds) <= fewFlush {
		return false
	}
	var counts [64]uint8
	for i := range manifolds {
		count := &counts[surfaceOf(&manifolds[i])*0x9e3779b97f4a7c15>>58]
		if *count++; *count > fewFlush {
			return true
		}
	}
	return false
}

// fold moves the flush manifolds to w.members, and returns the single ones and then the shared, in
// the same memory. Those take on the loads of their members, and of the old shared ones.
func (w *flushMemory) fold(c *stalePair, manifolds, old []kernel.Manifold) []kernel.Manifold {
	if w.members = w.members[:0]; !mayFold(manifolds) {
		return manifolds
	}
	w.center, w.rotation, w.ranks, w.shared = c.cached.Position, c.cached.Rotation, w.ranks[:0], w.shared[:0]
	for i := range manifolds {
		m := &manifolds[i]
		rank := flushRank{surfaceOf(m), uint64(math.Float32bits(m.Radius)) << 1, int32(i), m.Separation(w.center, w.rotation)}
		if rank.depth > hoverGap {
			rank.bearing++
		}
		w.ranks = append(w.ranks, rank)
	}
	slices.SortFunc(w.ranks, func(a, b flushRank) int {
		if a.surface != b.surface {
			return cmp.Compare(a.surface, b.surface)
		}
		return cmp.Or(cmp.Compare(a.bearing, b.bearing), int(a.index-b.index))
	})
	for rest := w.ranks; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].surface == rest[0].surface && rest[count].bearing == rest[0].bearing {
			count++
		}
		if count > fewFlush {
			w.share(c, manifolds, rest[:count], old)
		}
		rest = rest[count:]
	}

	single := 0
	for i := range manifolds {
		if manifolds[i].Count > 0 {
			manifolds[single] = manifolds[i]
			single++
		}
	}
	for i := range w.members {
		w.members[i].Shared += int32(single)
	}
	return append(manifolds[:single], w.shared...)
}

// share makes one manifold for a group, and empties those that become its members.
func (w *flushMemory) share(c *stalePair, manifolds []kernel.Manifold, group []flushRank, old []kernel.Manifold) {
	deepest := slices.MinFunc(group, func(a, b flushRank) int { return cmp.Compare(a.depth, b.depth) })
	shared := manifolds[deepest.index]
	normal, height := w.rotation.Unrotate(shared.Normal), shared.Normal.Dot(w.center)

	// The work is in B's frame. Each point keeps its separation, under the shared normal.
	w.points = w.points[:0]
	for _, rank := range group {
		m := &manifolds[rank.index]
		own, ownHeight := w.rotation.Unrotate(m.Normal), m.Normal.Dot(w.center)
		for _, p := range m.Points[:m.Count] {
			w.points = append(w.points, manifold.Point{Position: p.Anchor, Separation: own.Dot(p.Anchor) + (ownHeight - p.Offset)})
		}
	}
	setPoints := func(to *[4]kernel.ManifoldPoint, points []manifold.Point) {
		for i := range to {
			if to[i] = (kernel.ManifoldPoint{Anchor: points[0].Position, Offset: absent}); i < len(points) {
				to[i] = kernel.ManifoldPoint{Anchor: points[i].Position, Offset: height + (normal.Dot(points[i].Position) - points[i].Separation)}
			}
		}
	}
	span := manifold.Span(normal, w.points, c.shapeB.InnerRadius())
	setPoints(&shared.Points, span.Points[:span.Count])
	shared.Count, shared.Frame, shared.Material.Frozen = uint32(span.Count), c.a.Rotation, c.frozen(uint32(span.Count))
	shared.Unload()
	inherit(&shared, old, c.shapeB.Reach())

	outliers, first := findOutliers(normal, w.points, span.Points[:span.Count]), 0
	for _, rank := range group {
		m := &manifolds[rank.index]
		end := first + int(m.Count)
		if rank.index == deepest.index || !slices.ContainsFunc(outliers[:], func(i int) bool { return first <= i && i < end }) {
			member := pair.Member{Count: m.Count, LeafA: m.LeafA, LeafB: m.LeafB, Shared: int32(len(w.shared)), Place: rank.index}
			setPoints(&member.Points, w.points[first:end])
			w.members = append(w.members, member)
			shared.Tangent, shared.Report.Touching = shared.Tangent.Add(m.Tangent), max(shared.Report.Touching, m.Report.Touching)
			handLoad(&shared, m, c.shapeB.Reach())
		}
		first = end
	}
	w.shared = append(w.shared, shared)
}

// findOutliers returns, for eight directions square to normal, the point that lies farthest beyond
// those of span, or −1 if none stands out.
func findOutliers(normal geom.Vec3, points, span []manifold.Point) (outliers [8]int) {
	axis := geom.V(1, 0, 0)
	if geom.Abs(normal.X) > 0.6 {
		axis = geom.V(0, 1, 0)
	}
	u := normal.Cross(axis).Normalize()
	v := normal.Cross(u)
	for k, dir := range [4]geom.Vec3{u, v, u.Add(v), u.Sub(v)} {
		low, high := span[0].Position.Dot(dir), span[0].Position.Dot(dir)
		for _, p := range span[1:] {
			low, high = min(low, p.Position.Dot(dir)), max(high, p.Position.Dot(dir))
		}
		slack := float32(standOut*(high-low)) + hoverGap
		low, high, outliers[2*k], outliers[2*k+1] = low-slack, high+slack, -1, -1
		for i := range points {
			if along := points[i].Position.Dot(dir); along < low {
				low, outliers[2*k] = along, i
			} else if along > high {
				high, outliers[2*k+1] = along, i
			}
		}
	}
	return outliers
}
