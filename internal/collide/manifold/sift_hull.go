package manifold

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

const (
	// laneEdges is the most edges of a hull that is not taken as its bounds. It has fewer vertices and faces.
	laneEdges = 128

	cornersAtOnce = len(kernel.HullCorners{}.Corners)
	facesAtOnce   = len(kernel.HullFaces{}.Planes)
)

// hullSieve is a hull as the kernels read it, and what they find. The last item of each list is
// filled up by repeating.
type hullSieve struct {
	corners []kernel.HullCorners
	// low holds, for each vertex, the lanes whose triangles' planes it is within the limit of.
	low [laneEdges / cornersAtOnce]kernel.LowCorners
	// tried numbers the edges that the kernel was given.
	tried [laneEdges]uint8

	local kernel.LocalTriangles
	gaps  kernel.HullGaps
}

func (s *hullSieve) load(h *hull.Hull) {
	count := buffer.Blocks(len(h.Vertices), cornersAtOnce)
	s.corners = slices.Grow(s.corners[:0], count)[:count]
	for i := range s.corners {
		to, from := &s.corners[i].Corners, h.Vertices[i*cornersAtOnce:]
		for j := copy(to[:], from); j < cornersAtOnce; j++ {
			to[j] = from[0]
		}
		s.corners[i].Floor = -Unbounded
	}
	s.corners[0].Floor = Unbounded
}

// siftByHull is siftByBox for a hull. Edges are tried only if faces leave a triangle near.
func (s *sieve) siftByHull(batch []int32, b *solid.Piece, weld float32) {
	h, limit, gaps := b.Hull, s.frame.Limit, &s.hull.gaps
	kernel.PlaceTriangles(&s.rows, &s.frame, &s.hull.local, gaps)
	s.hull.tryFaces(h, &s.frame)
	near := gaps.Near & usedLanes(len(batch))
	if near != 0 {
		s.hull.tryEdges(h, near)
	}
	for lane, index := range batch {
		height, gap := gaps.Height[lane], gaps.FaceGap[lane]
		outward := h.Planes[int(gaps.Face[lane])].Normal
		if near>>lane&1 != 0 {
			// A face wins a tie, which it is in with all the edges around it.
			square := gaps.EdgeGap[lane]
			if across := float32(sign(square) * geom.Sqrt(geom.Abs(square))); across > greater(gap, height)+float32(0.1*weld) {
				gap, outward = across, s.hull.acrossEdges(h, lane)
			}
		}
		if height >= gap {
			gap, outward = height, s.hull.local.Normal.At(lane).Neg()
		}
		if normal := toOuter(&b.Basis, outward.Neg()); gap >= limit {
			s.reject(index, normal, gap)
		} else {
			s.near = append(s.near, nearTriangle{s.rows.Triangle[lane], gap, normal, true, height})
		}
	}
}

// tryFaces tries each triangle's normal and the hull's.
func (s *hullSieve) tryFaces(h *hull.Hull, frame *kernel.PieceFrame) {
	for i := range s.corners {
		kernel.TrianglesToCorners(&s.local, frame, &s.corners[i], &s.gaps, &s.low[i])
	}
	var faces kernel.HullFaces
	for first := 0; first < len(h.Planes); first += facesAtOnce {
		for i := range faces.Planes {
			faces.Planes[i] = kernel.HullPlane(h.Planes[min(first+i, len(h.Planes)-1)])
		}
		faces.First = float32(first)
		kernel.TrianglesToFaces(&s.local, frame, &faces, &s.gaps)
	}
}

// tryEdges tries the edges that come within the limit of a near triangle's plane. No other can touch it.
func (s *hullSieve) tryEdges(h *hull.Hull, near uint8) {
	isLow := func(vertex int32) uint8 {
		return s.low[uint(vertex)/uint(cornersAtOnce)].Lanes[uint(vertex)%uint(cornersAtOnce)] & near
	}
	count := 0
	for i := range h.Edges {
		s.tried[count] = uint8(i)
		count += int(min(isLow(h.Edges[i].A)|isLow(h.Edges[i].B), 1))
	}
	var edges kernel.HullEdges
	for first := 0; first < count; first += len(edges.Left) {
		for i := range edges.Left {
			e := &h.Edges[s.tried[min(first+i, count-1)]]
			edges.Left[i], edges.Right[i] = kernel.HullPlane(h.Planes[e.Left]), kernel.HullPlane(h.Planes[e.Right])
		}
		edges.First = float32(first)
		kernel.TrianglesToEdges(&s.local, &edges, &s.gaps)
	}
}

// acrossEdges returns the hull's outward normal that is square to a lane's best pair of edges.
func (s *hullSieve) acrossEdges(h *hull.Hull, lane int) geom.Vec3 {
	pair := int(s.gaps.Edge[lane])
	along := s.local.Corners[next3[pair%3]].At(lane).Sub(s.local.Corners[pair%3].At(lane))
	e := &h.Edges[s.tried[pair/3]]
	u, v := h.Planes[e.Left].Normal, h.Planes[e.Right].Normal
	return directionOr(u.Scale(geom.Abs(v.Dot(along))+1e-12).AddScaled(v, geom.Abs(u.Dot(along))), u)
}
