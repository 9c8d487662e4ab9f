package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// These kernels try the planes that last separated eight triangles from a convex piece. A plane is
// fixed to its triangle, so the piece's height above it bounds their distance wherever the piece goes.

// Planes holds eight planes n·x = Offset, about some anchor. Each has its triangle behind it.
type Planes struct {
	Normal Vec3
	Offset Float
}

// PlaneGaps holds a piece's heights above eight planes.
type PlaneGaps struct {
	// Least is the least so far, of any planes, that was not Near.
	Gap, Least Float
	Near       Mask
}

func planeKernels() []Definition {
	return []Definition{
		{Name: "PlanesToBox", Group: "triangles", Direct: true, Body: planesToBox, Doc: "finds the heights of a rounded box above planes."},
		{Name: "PlanesToCorners", Group: "triangles", Direct: true, Body: planesToCorners, Doc: "lowers the heights of a hull above planes by some of its vertices."},
	}
}

// planesToBox: gap = n·x − Σ|n·aᵢ|hᵢ − rounding − offset, for a box at x with axes aᵢ.
func planesToBox(k *Kernel) {
	planes, frame, gaps := Batch[Planes](k, "planes"), Uniform[PieceFrame](k, "frame"), Batch[PlaneGaps](k, "gaps")
	reach := absolute(Basis(frame.Axes).In(planes.Normal)).Dot(frame.Half).Add(frame.Rounding)
	gaps.set(planes.Normal.Dot(frame.FromAnchor).Sub(planes.Offset).Sub(reach), frame.Limit)
}

// planesToCorners: gap = n·x + min over the vertices v of n·Rv − offset.
func planesToCorners(k *Kernel) {
	planes, frame := Batch[Planes](k, "planes"), Uniform[PieceFrame](k, "frame")
	hull, gaps := Uniform[HullCorners](k, "hull"), Batch[PlaneGaps](k, "gaps")
	normal := Basis(frame.Axes).In(planes.Normal)
	least := normal.Dot(hull.Corners[0])
	for _, v := range hull.Corners[1:] {
		least = least.Min(normal.Dot(v))
	}
	gaps.set(gaps.Gap.Max(hull.Floor).Min(planes.Normal.Dot(frame.FromAnchor).Sub(planes.Offset).Add(least)), frame.Limit)
}

func (g *PlaneGaps) set(gap, limit Float) {
	near := gap.Less(limit)
	*g = PlaneGaps{gap, near.Select(g.Least, g.Least.Min(gap)), near}
}
