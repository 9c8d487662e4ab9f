package kernels

import (
	"slices"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// These kernels apply the separating axis theorem to eight triangles and one convex piece. The gap
// along any axis is a lower bound on the distance; the greatest is minus the depth of an overlap.

// Triangle is a triangle of a mesh or a heightfield, in the root shape's frame.
type Triangle struct {
	Corners [3]Vec3
	Normal  Vec3
	// Leaf holds the low and the high half of the triangle's number.
	Leaf     [2]Opaque
	Material Opaque
	// Edges holds the active edges of the front and of the back, and whether there is a back.
	Edges Opaque
}

// TriangleRows points at eight triangles.
type TriangleRows struct{ Triangle Ref[Triangle] }

// PieceFrame places a convex piece's own geometry among triangles: at Origin + Offset, which are
// subtracted in turn so that a far Origin rounds nothing.
type PieceFrame struct {
	Origin, Offset Vec3
	Axes           [3]Vec3
	// Half and Rounding give a rounded box about that point, which holds the piece.
	Half     Vec3
	Rounding Float
	// Center is a point inside the piece, in its own geometry.
	Center Vec3
	// FromAnchor is Origin + Offset as seen from the anchor of some Planes.
	FromAnchor Vec3
	// Limit is the gap from which a triangle is rejected.
	Limit Float
	// PerScale takes lengths to those of a hull's own geometry. Only PlaceTriangles reads it.
	PerScale Float
}

// BoxGaps holds the best axis from each of eight triangles to a box.
type BoxGaps struct {
	// Axis is a unit vector in the triangles' frame.
	Axis Vec3
	// Gap is along Axis, and Height along the triangle's normal.
	Gap, Height Float
}

// LocalTriangles is eight triangles in a hull's frame.
type LocalTriangles struct {
	Corners [3]Vec3
	// Normal is that of the side which faces the hull.
	Normal Vec3
}

// HullGaps holds the best axes so far from each of eight triangles to a hull.
type HullGaps struct {
	// Height is the gap along the triangle's normal, and FaceGap that along the hull's Face.
	Height, FaceGap, Face Float
	// Incident is the face that looks most nearly against the triangle's normal, at the cosine Facing.
	Incident, Facing Float
	// EdgeGap is g·|g| for the gap g across two edges. Edge is 3 × the hull's + the triangle's.
	EdgeGap, Edge Float
	// Near is set where Height and FaceGap are within the limit.
	Near Mask
}

// LowCorners holds, for each of some HullCorners, where it is within the limit of a triangle's plane.
type LowCorners struct{ Lanes [8]Mask }

// HullPlane holds the points x with Normal·x = Offset.
type HullPlane struct {
	Normal Vec3
	Offset Float
}

// HullCorners is some of a hull's vertices.
type HullCorners struct {
	Corners [8]Vec3
	// Floor is far above any gap for the first of them, and far below for the others.
	Floor Float
}

// HullFaces is a run of a hull's faces, from number First.
type HullFaces struct {
	Planes [4]HullPlane
	First  Float
}

// HullEdges is a run of a hull's edges, from number First: for each, the two faces that meet there.
type HullEdges struct {
	Left, Right [3]HullPlane
	First       Float
}

func triangleKernels() []Definition {
	all := []Definition{
		{Name: "TrianglesToBox", Body: trianglesToBox, Doc: "finds the best of the thirteen axes from each triangle to a rounded box."},
		{Name: "PlaceTriangles", Body: placeTriangles, Doc: "takes triangles to a hull's frame, and starts their gaps."},
		{Name: "TrianglesToCorners", Body: trianglesToCorners, Doc: "lowers the heights of a hull over triangles by some of its vertices."},
		{Name: "TrianglesToFaces", Body: trianglesToFaces, Doc: "tries some of a hull's faces as axes."},
		{Name: "TrianglesToEdges", Body: trianglesToEdges, Doc: "tries the axes across some of a hull's edges and each edge of a triangle."},
	}
	for i := range all {
		all[i].Group, all[i].Direct = "triangles", true
	}
	return slices.Concat(all, planeKernels(), cylinderKernels())
}

// place returns the triangles in the piece's frame.
func (f *PieceFrame) place(t *Triangle) LocalTriangles {
	return f.placeScaled(t, func(v Vec3) Vec3 { return v })
}

func (f *PieceFrame) placeScaled(t *Triangle, scale func(Vec3) Vec3) (local LocalTriangles) {
	axes := Basis(f.Axes)
	for i, corner := range t.Corners {
		local.Corners[i] = scale(axes.In(corner.Sub(f.Origin).Sub(f.Offset)))
	}
	normal := axes.In(t.Normal)
	local.Normal = normal.Scale(signOf(f.Center.Sub(local.Corners[0]).Dot(normal)))
	return local
}

// trianglesToBox: along an axis d the box spans ±Σ|dᵢ|hᵢ, and the triangle from its lowest corner
// to its highest, so gap·|d| = max(low, −high) − Σ|dᵢ|hᵢ.
func trianglesToBox(k *Kernel) {
	rows, frame, out := Batch[TriangleRows](k, "rows"), Uniform[PieceFrame](k, "frame"), Batch[BoxGaps](k, "gaps")
	t, half := frame.place(rows.Triangle.Gather()), frame.Half.Array()
	height := t.Corners[0].Dot(t.Normal).Neg().Sub(frame.Half.Dot(absolute(t.Normal)))
	axis, best := t.Normal, height
	try := func(dir Vec3, perLength, low, high, reach Float) {
		gap := low.Max(high.Neg()).Sub(reach).Mul(perLength)
		better := gap.Greater(best).And(perLength.Positive())
		axis, best = better.SelectVec(dir.Scale(signOf(low.Add(high)).Neg().Mul(perLength)), axis), better.Select(gap, best)
	}
	for i := range 3 {
		var dir [3]Float
		dir[i] = Const(1)
		p, q, r := t.Corners[0].Array()[i], t.Corners[1].Array()[i], t.Corners[2].Array()[i]
		try(Vec3{X: dir[0], Y: dir[1], Z: dir[2]}, Const(1), p.Min(q).Min(r), p.Max(q).Max(r), half[i])
	}
	for j, from := range t.Corners {
		edge := t.Corners[(j+1)%3].Sub(from)
		// Nearly parallel edges magnify rounding, and a face's axis is as good there.
		leastSq := edge.Dot(edge).Times(1e-6)
		e, near, far := edge.Array(), edge.Cross(from).Array(), edge.Cross(t.Corners[(j+2)%3]).Array()
		for i := range 3 {
			i1, i2 := (i+1)%3, (i+2)%3
			var dir [3]Float
			dir[i1], dir[i2] = e[i2].Neg(), e[i1]
			lengthSq := e[i1].Square().Add(e[i2].Square())
			perLength := lengthSq.Greater(leastSq).Select(Const(1).Div(lengthSq.Sqrt()), Const(0))
			try(Vec3{X: dir[0], Y: dir[1], Z: dir[2]}, perLength, near[i].Min(far[i]), near[i].Max(far[i]), half[i1].Mul(e[i2].Abs()).Add(half[i2].Mul(e[i1].Abs())))
		}
	}
	*out = BoxGaps{Basis(frame.Axes).Out(axis), best.Sub(frame.Rounding), height.Sub(frame.Rounding)}
}

func placeTriangles(k *Kernel) {
	rows, frame := Batch[TriangleRows](k, "rows"), Uniform[PieceFrame](k, "frame")
	*Batch[LocalTriangles](k, "triangles") = frame.placeScaled(rows.Triangle.Gather(), func(v Vec3) Vec3 { return v.Scale(frame.PerScale) })
	gaps := Batch[HullGaps](k, "gaps")
	gaps.Height, gaps.FaceGap, gaps.Face, gaps.EdgeGap = Const(nowhere), Const(-nowhere), Const(0), Const(-nowhere)
	gaps.Incident, gaps.Facing = Const(0), Const(nowhere)
}

// trianglesToCorners: height = min over the vertices v of n·(v − p), for a corner p of the triangle.
func trianglesToCorners(k *Kernel) {
	t, frame := Batch[LocalTriangles](k, "triangles"), Uniform[PieceFrame](k, "frame")
	hull, gaps, low := Uniform[HullCorners](k, "hull"), Batch[HullGaps](k, "gaps"), Batch[LowCorners](k, "low")
	for i, v := range hull.Corners {
		height := t.Normal.Dot(v).Sub(t.Normal.Dot(t.Corners[0]))
		gaps.Height, low.Lanes[i] = gaps.Height.Min(height), height.Less(frame.Limit)
	}
}

// heights returns how far each of a triangle's corners lies beyond the plane.
func (p *HullPlane) heights(t *LocalTriangles) (heights [3]Float) {
	for i, corner := range t.Corners {
		heights[i] = p.Normal.Dot(corner).Sub(p.Offset)
	}
	return heights
}

// trianglesToFaces: a face's gap is the least height of the triangle's corners beyond it.
func trianglesToFaces(k *Kernel) {
	t, frame := Batch[LocalTriangles](k, "triangles"), Uniform[PieceFrame](k, "frame")
	hull, gaps := Uniform[HullFaces](k, "hull"), Batch[HullGaps](k, "gaps")
	for i := range hull.Planes {
		h := hull.Planes[i].heights(t)
		gap := h[0].Min(h[1]).Min(h[2])
		face, cos := hull.First.Add(Const(float32(i))), hull.Planes[i].Normal.Dot(t.Normal)
		gaps.Face, gaps.FaceGap = gap.Greater(gaps.FaceGap).Select(face, gaps.Face), gap.Max(gaps.FaceGap)
		gaps.Incident, gaps.Facing = cos.Less(gaps.Facing).Select(face, gaps.Incident), cos.Min(gaps.Facing)
	}
	gaps.Near = gaps.FaceGap.Max(gaps.Height).Less(frame.Limit)
}

// trianglesToEdges: where faces with normals u and v meet, every plane a·u + b·v with a, b ≥ 0
// supports the hull. With a = |v·e| and b = |u·e| it is parallel to the triangle's edge e, if any
// is. A point that lies hᵤ and hᵥ beyond the two faces lies beyond that plane by
//
//	(a·hᵤ + b·hᵥ) / √(a² + b² + 2ab·u·v).
func trianglesToEdges(k *Kernel) {
	t, hull, gaps := Batch[LocalTriangles](k, "triangles"), Uniform[HullEdges](k, "hull"), Batch[HullGaps](k, "gaps")
	for i := range hull.Left {
		u, v := hull.Left[i].heights(t), hull.Right[i].heights(t)
		// The pads keep the length from vanishing, for parallel edges and for a knife's.
		twiceCos := hull.Left[i].Normal.Dot(hull.Right[i].Normal).Times(2).Add(Const(1e-5))
		for j := range 3 {
			next := (j + 1) % 3
			a, b := v[next].Sub(v[j]).Abs().Add(Const(1e-12)), u[next].Sub(u[j]).Abs()
			beyond := func(corner int) Float { return a.Mul(u[corner]).Add(b.Mul(v[corner])) }
			least := beyond(0).Min(beyond(1)).Min(beyond(2))
			gap := least.Mul(least.Abs()).Div(a.Mul(a.Add(b.Mul(twiceCos))).Add(b.Square()))
			edge := hull.First.Times(3).Add(Const(float32(3*i + j)))
			gaps.Edge, gaps.EdgeGap = gap.Greater(gaps.EdgeGap).Select(edge, gaps.Edge), gap.Max(gaps.EdgeGap)
		}
	}
}
