package hull

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Hull is a convex polyhedron with polygon faces. Nothing may write to it once it is built.
type Hull struct {
	Vertices []geom.Vec3
	Planes   []Plane // one a face
	Faces    []Face
	Edges    []Edge // each edge once

	// The faces' corners, face after face, counter-clockwise from outside.
	Corners []int32     // indices into Vertices
	Points  []geom.Vec3 // the same corners as positions, so that clipping reads one run of memory
	Across  []int32     // the face beyond the edge from this corner to the next

	// Lanes is empty beyond LaneEdges.
	Lanes Lanes

	vertices, normals cloud
	climber           *climber // stands in for vertices beyond one block
}

// Plane holds the points x with Normal·x = Offset. Normal is a unit vector that points outwards.
type Plane struct {
	Normal geom.Vec3
	Offset float32
}

// Face is a run of Count entries from First in Corners, Points and Across.
type Face struct{ First, Count int32 }

// Edge joins vertices A and B. Face Left runs from A to B, and face Right from B to A.
type Edge struct{ A, B, Left, Right int32 }

// Polygon returns the corners of a face, counter-clockwise from outside.
func (h *Hull) Polygon(face int) []geom.Vec3 {
	f := h.Faces[face]
	return h.Points[f.First : f.First+f.Count]
}

// Support returns the index of a vertex that lies farthest along dir.
func (h *Hull) Support(dir geom.Vec3) int {
	if h.climber != nil {
		return h.climber.support(dir)
	}
	index, _ := h.vertices.farthestIn(0, dir)
	return min(index, len(h.Vertices)-1)
}

// BestFace returns the face whose normal is nearest to dir.
func (h *Hull) BestFace(dir geom.Vec3) int { return min(h.normals.farthest(dir), len(h.Planes)-1) }

// Moments returns the volume, the centroid c, and the mean of (x−c)(x−c)ᵀ over the solid.
func (h *Hull) Moments() (volume float64, center vec64.Vec, spread vec64.Mat) {
	apex := vec64.From(h.Vertices[0])
	var first vec64.Vec
	var second vec64.Mat
	for face := range h.Faces {
		polygon := h.Polygon(face)
		a := vec64.From(polygon[0]).Sub(apex)
		for i := 2; i < len(polygon); i++ {
			b, c := vec64.From(polygon[i-1]).Sub(apex), vec64.From(polygon[i]).Sub(apex)
			// Over the tetrahedron (0, a, b, c): ∫x = V·s/4 and ∫xxᵀ = V·(aaᵀ + bbᵀ + ccᵀ + ssᵀ)/20.
			v, s := a.Dot(b.Cross(c))/6, a.Add(b).Add(c)
			volume += v
			first = first.AddScaled(s, v/4)
			for _, x := range [...]vec64.Vec{a, b, c, s} {
				second = second.AddScaled(vec64.Outer(x), v/20)
			}
		}
	}
	mean := first.Scale(1 / volume)
	return volume, apex.Add(mean), spread.AddScaled(second, 1/volume).AddScaled(vec64.Outer(mean), -1)
}

// Bounds returns the tight bounds of the hull under the linear map m.
func (h *Hull) Bounds(m *geom.Mat3) geom.AABB {
	if h.climber == nil {
		return h.vertices.bounds(m)
	}
	rows := m.Transpose()
	var box geom.AABB
	box.Min.X, box.Max.X = h.span(rows.X)
	box.Min.Y, box.Max.Y = h.span(rows.Y)
	box.Min.Z, box.Max.Z = h.span(rows.Z)
	return box
}

// span returns the least and the greatest of dir·x over the hull.
func (h *Hull) span(dir geom.Vec3) (low, high float32) {
	return h.Vertices[h.Support(dir.Neg())].Dot(dir), h.Vertices[h.Support(dir)].Dot(dir)
}
