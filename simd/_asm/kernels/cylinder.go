package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// These kernels take a PieceFrame as a cylinder about Y, with the radius Half.X.

// CylinderGaps is BoxGaps for a cylinder.
type CylinderGaps struct {
	Axis        Vec3
	Gap, Height Float
	// Point lies Gap along Axis from the triangle's rim, in the cylinder's frame. If it is on the
	// cylinder, the two come nearest there.
	Point Vec3
}

func cylinderKernels() []Definition {
	return []Definition{
		{Name: "TrianglesToCylinder", Group: "triangles", Direct: true, Body: trianglesToCylinder,
			Doc: "finds the best axis from each triangle's face and edges to a cylinder."},
		{Name: "PlanesToCylinder", Group: "triangles", Direct: true, Body: planesToCylinder, Doc: "finds the heights of a cylinder above planes."},
	}
}

// cylinderReach returns how far the cylinder extends along a unit vector.
func (f *PieceFrame) cylinderReach(n Vec3) Float {
	return n.X.Square().Add(n.Z.Square()).Sqrt().Mul(f.Half.X).Add(n.Y.Abs().Mul(f.Half.Y))
}

// outward returns some multiple of the gradient of the cylinder's signed distance at p.
func (f *PieceFrame) outward(p Vec3) Vec3 {
	radius := p.X.Square().Add(p.Z.Square()).Add(Const(1e-16)).Sqrt()
	side, top := radius.Sub(f.Half.X), p.Y.Abs().Sub(f.Half.Y)
	// Inside, only the nearer of the side and the cap counts.
	depth := side.Max(top).Min(Const(0))
	weight := func(beyond Float) Float { return beyond.Sub(depth).Add(Const(1e-7)).Max(Const(0)) }
	return Vec3{X: p.X.Mul(weight(side)), Y: signOf(p.Y).Mul(radius.Mul(weight(top))), Z: p.Z.Mul(weight(side))}
}

// trianglesToCylinder: the signed distance is convex along an edge, so its least is found by
// bisecting its slope. The axis is the blend of the last two gradients that is square to the edge,
// which also holds where the distance has a kink.
func trianglesToCylinder(k *Kernel) {
	const halvings = 12
	rows, frame, out := Batch[TriangleRows](k, "rows"), Uniform[PieceFrame](k, "frame"), Batch[CylinderGaps](k, "gaps")
	t, reach := frame.place(rows.Triangle.Gather()), frame.Half.X.Square().Add(frame.Half.Y.Square()).Sqrt()
	var along [3]Vec3
	var low, span [3]Float
	for i, from := range t.Corners {
		edge := t.Corners[(i+1)%3].Sub(from)
		length := edge.Length()
		along[i] = edge.Scale(length.Inverse())
		within := func(s Float) Float { return s.Sub(from.Dot(along[i])).Max(Const(0)).Min(length) }
		low[i] = within(reach.Neg())
		span[i] = within(reach).Sub(low[i])
	}
	// The edges take turns, since each halving waits for a square root.
	for range halvings {
		for i, from := range t.Corners {
			span[i] = span[i].Times(0.5)
			middle := low[i].Add(span[i])
			low[i] = frame.outward(from.AddScaled(along[i], middle)).Dot(along[i]).Less(Const(0)).Select(middle, low[i])
		}
	}
	unit := func(v Vec3) Vec3 { return v.Scale(Const(1).Div(v.Dot(v).Max(Const(1e-37)).Sqrt())) }
	var axis, point Vec3
	best := Const(-nowhere)
	for i, from := range t.Corners {
		p := from.AddScaled(along[i], low[i])
		before, after := unit(frame.outward(p)), unit(frame.outward(p.AddScaled(along[i], span[i])))
		weight := func(slope Float) Float { return slope.Max(Const(1e-9)) }
		n := unit(before.Scale(weight(after.Dot(along[i]))).AddScaled(after, weight(before.Dot(along[i]).Neg())))
		gap := t.Corners[0].Dot(n).Min(t.Corners[1].Dot(n)).Min(t.Corners[2].Dot(n)).Sub(frame.cylinderReach(n))
		better := gap.Greater(best).And(n.Dot(n).Greater(Const(0.999)))
		axis, point, best = better.SelectVec(n.Neg(), axis), better.SelectVec(p, point), better.Select(gap, best)
	}
	height := t.Corners[0].Dot(t.Normal).Neg().Sub(frame.cylinderReach(t.Normal))
	axis, best = height.Greater(best).SelectVec(t.Normal, axis), height.Max(best)
	*out = CylinderGaps{Basis(frame.Axes).Out(axis), best, height, point.AddScaled(axis, best)}
}

func planesToCylinder(k *Kernel) {
	planes, frame, gaps := Batch[Planes](k, "planes"), Uniform[PieceFrame](k, "frame"), Batch[PlaneGaps](k, "gaps")
	reach := frame.cylinderReach(Basis(frame.Axes).In(planes.Normal))
	gaps.set(planes.Normal.Dot(frame.FromAnchor).Sub(planes.Offset).Sub(reach), frame.Limit)
}
