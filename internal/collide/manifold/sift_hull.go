package manifold

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/basis"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/hull"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// hullSieve is what the kernels find of a hull and eight triangles.
type hullSieve struct {
	// frame takes triangles to the hull's own geometry, in which a length of 1 is scale metres.
	frame kernel.PieceFrame
	scale float32
	// low holds, for each vertex, the lanes whose triangles' planes it is within the limit of.
	low [hull.LaneEdges / hull.CornersAtOnce]kernel.LowCorners
	// tried numbers the edges that the kernel was given.
	tried [hull.LaneEdges]uint8

	local kernel.LocalTriangles
	gaps  kernel.HullGaps
}

func (s *hullSieve) setFrame(outer *kernel.PieceFrame, b *solid.Piece) {
	f := &s.frame
	s.scale = cmp.Or(b.Scale, 1)
	f.Origin, f.Offset, f.PerScale, f.Limit = outer.Origin, outer.Offset, 1/s.scale, outer.Limit/s.scale
	for i := range f.Axes {
		f.Axes[i] = outer.Axes[i].Scale(f.PerScale)
	}
	f.Center = basis.In(&b.Basis, b.Center.Sub(b.Position)).Scale(f.PerScale * f.PerScale)
}

// siftByHull is siftByBox for a hull. Edges are tried only if faces leave a triangle near.
func (s *sieve) siftByHull(batch []int32, b *solid.Piece, weld float32) {
	h, limit, gaps, scale := b.Hull, s.frame.Limit, &s.hull.gaps, s.hull.scale
	kernel.PlaceTriangles(&s.rows, &s.hull.frame, &s.hull.local, gaps)
	s.hull.tryFaces(h, &s.hull.frame)
	near := gaps.Near & usedLanes(len(batch))
	if near != 0 {
		s.hull.tryEdges(h, near)
	}
	for lane, index := range batch {
		height, gap := float32(gaps.Height[lane]*scale), float32(gaps.FaceGap[lane]*scale)
		outward := h.Planes[int(gaps.Face[lane])].Normal
		if near>>lane&1 != 0 {
			// A face wins a tie, which it is in with all the edges around it.
			square := gaps.EdgeGap[lane]
			if across := float32(sign(square) * geom.Sqrt(geom.Abs(square)) * scale); across > greater(gap, height)+float32(0.1*weld) {
				gap, outward = across, s.hull.acrossEdges(h, lane)
			}
		}
		if height >= gap {
			gap, outward = height, s.hull.local.Normal.At(lane).Neg()
		}
		if normal := basis.Out(&b.Basis, outward.Scale(-s.hull.frame.PerScale)); gap >= limit {
			s.reject(index, normal, gap)
		} else {
			s.near = append(s.near, nearTriangle{triangle: s.rows.Triangle[lane], gap: gap, normal: normal, hasAxis: true, height: height, incident: int(gaps.Incident[lane])})
		}
	}
}

// tryFaces tries each triangle's normal and the hull's.
func (s *hullSieve) tryFaces(h *hull.Hull, frame *kernel.PieceFrame) {
	for i := range h.Lanes.Corners {
		kernel.TrianglesToCorners(&s.local, frame, &h.Lanes.Corners[i], &s.gaps, &s.low[i])
	}
	for i := range h.Lanes.Faces {
		kernel.TrianglesToFaces(&s.local, frame, &h.Lanes.Faces[i], &s.gaps)
	}
}

// listEdges sets s.tried to the edges that come within the limit of a near triangle's plane. No
// other can touch it.
func (s *hullSieve) listEdges(h *hull.Hull, near uint8) (count int) {
	const eachByte = 0x0101010101010101
	var edges [hull.LaneEdges / 64]uint64
	for i := range h.Lanes.Corners {
		for low := binary.LittleEndian.Uint64(s.low[i].Lanes[:]) & (eachByte * uint64(near)); low != 0; {
			corner := bits.TrailingZeros64(low) / 8
			at := &h.Lanes.EdgesAt[i*hull.CornersAtOnce+corner]
			edges[0], edges[1], low = edges[0]|at[0], edges[1]|at[1], low&^(0xff<<(8*corner))
		}
	}
	for word, rest := range edges {
		for ; rest != 0; rest &= rest - 1 {
			s.tried[count] = uint8(64*word + bits.TrailingZeros64(rest))
			count++
		}
	}
	return count
}

func (s *hullSieve) tryEdges(h *hull.Hull, near uint8) {
	count := s.listEdges(h, near)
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
