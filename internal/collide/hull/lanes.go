package hull

import (
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

const (
	// LaneEdges is the most edges of a hull that has Lanes. It has fewer vertices and faces.
	LaneEdges = 128

	// CornersAtOnce is the number of vertices in each of Lanes.Corners.
	CornersAtOnce = len(kernel.HullCorners{}.Corners)
	facesAtOnce   = len(kernel.HullFaces{}.Planes)
)

// Lanes is a hull as the kernels read it that meet eight triangles. The last item of each list is
// filled up by repeating.
type Lanes struct {
	Corners []kernel.HullCorners
	Faces   []kernel.HullFaces
	// EdgesAt has, for each of the corners, a bit for each edge that ends there.
	EdgesAt [][LaneEdges / 64]uint64
}

func newLanes(h *Hull) (l Lanes) {
	if len(h.Edges) > LaneEdges {
		return l
	}
	const far = 1e30
	l.Corners = make([]kernel.HullCorners, buffer.Blocks(len(h.Vertices), CornersAtOnce))
	for i := range len(l.Corners) * CornersAtOnce {
		to := &l.Corners[i/CornersAtOnce]
		to.Corners[i%CornersAtOnce], to.Floor = h.Vertices[min(i, len(h.Vertices)-1)], -far
	}
	l.Corners[0].Floor = far

	l.Faces = make([]kernel.HullFaces, buffer.Blocks(len(h.Planes), facesAtOnce))
	for i := range len(l.Faces) * facesAtOnce {
		to := &l.Faces[i/facesAtOnce]
		to.Planes[i%facesAtOnce], to.First = kernel.HullPlane(h.Planes[min(i, len(h.Planes)-1)]), float32(i-i%facesAtOnce)
	}

	l.EdgesAt = make([][LaneEdges / 64]uint64, len(l.Corners)*CornersAtOnce)
	for i, e := range h.Edges {
		l.EdgesAt[e.A][i/64] |= 1 << (i % 64)
		l.EdgesAt[e.B][i/64] |= 1 << (i % 64)
	}
	return l
}
