package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// collideBoxes finds the best of the fifteen axes, and clips along it one box's nearest face to the
// other's. Where two edges cross, that crossing is a corner of the clipped polygon, so one
// computation serves faces and edges alike. It is not sure of boxes whose nearest features are not
// over one another.
func collideBoxes(k *Kernel) {
	p, limits := Batch[CollideBatch](k, "pairs"), Uniform[Tolerances](k, "limits")
	cached := p.CachedPose.Gather()
	boxes := boxPair{cached.Rotation.Basis(), cached.Position, p.ExtentA.Gather().Half, p.ExtentB.Gather().Half}
	size := smallest(boxes.halfA).Min(smallest(boxes.halfB))
	weld, bias := limits.weld(size), limits.MaxBias.Min(limits.BiasRatio.Mul(size))

	x := boxes.bestAxis(bias, limits)
	face := boxes.faceAlong(&x)
	corners, count, least := reduce(face.clip(weld), limits.Margin, weld, x.crossed)

	p.Gap, p.Flat, p.Radius = x.gap, x.flat, Const(0)
	slack := x.flat.Select(bias.Times(4), bias)
	p.Sure = x.gap.Less(limits.Margin).And(count.Positive()).And(least.LessEq(x.gap.Add(slack)))
	p.Count = count
	up := face.axes.Out(face.up)
	p.Normal = x.ofB.SelectVec(up.Neg(), up)
	lift := x.ofB.SelectVec(Vec3{}, up)
	for i, c := range corners {
		p.Points[i] = FoundPoint{face.origin.AddScaled(face.axes[0], c.X).AddScaled(face.axes[1], c.Y).AddScaled(lift, c.Z), c.Z}
	}
}

// boxAxis is the direction along which two boxes are farthest apart, or least deep.
type boxAxis struct {
	gap Float
	// ofB is set where the face to clip to is B's. up is the axis in the frame of that face's box,
	// pointing out of it.
	ofB Mask
	up  Vec3
	// flat is set where the axis is that face's normal, and crossed where edges touch at one point only.
	flat, crossed Mask
}

// bestAxis lets a face of A win unless another axis beats it by bias, so that a resting pair does
// not flicker between equal choices.
func (p *boxPair) bestAxis(bias Float, limits *Tolerances) boxAxis {
	gapsA, gapsB := p.gapsOfA(), p.gapsOfB()
	gapA, gapB := greatest(gapsA), greatest(gapsB)
	faceOfB := gapB.Greater(gapA.Add(bias))
	faceUp := chooseGreatest(faceOfB.SelectVec(gapsB, gapsA)).unit()

	faceGap := gapA.Max(gapB)
	toBeat := faceGap.Add(bias)
	edgeGap, across := toBeat, Vec3{Y: Const(1)}
	p.eachEdgeAxis(1e-5, func(axis Vec3, gap Float, valid Mask) {
		better := valid.And(gap.Greater(edgeGap))
		edgeGap, across = better.Select(gap, edgeGap), better.SelectVec(axis, across)
	})
	edges, sineSq := edgeGap.Greater(toBeat), across.Dot(across)
	inA := across.Scale(Const(1).Div(sineSq.Sqrt()))
	inB := p.axes.In(inA)
	alignA, alignB := greatest(absolute(inA)), greatest(absolute(inB))
	edgeOfB, align := alignA.Less(limits.SnapCos).And(alignB.Greater(alignA)), alignA.Max(alignB)

	return boxAxis{
		gap:     edges.Select(edgeGap, faceGap),
		ofB:     edges.And(edgeOfB).Or(faceOfB.AndNot(edges)),
		up:      edges.SelectVec(edgeOfB.SelectVec(inB, inA), faceUp),
		flat:    edges.And(align.Less(limits.SnapCos)).Not(),
		crossed: edges.And(align.Less(limits.ClearCos)).And(Const(1).Sub(sineSq).Less(limits.ClearCos.Square())),
	}
}

// boxFace is a face of one box, with the other box's nearest face over it. Points are given by
// where they fall on the face, X and Y, and by how far they fall along up to get there, Z.
type boxFace struct {
	// origin and axes are the face's middle and frame in A's, and up is in that frame.
	origin Vec3
	axes   Basis
	up     Vec3
	half   Vec3
	// The other face is middle ± u ± v.
	middle, u, v Vec3
}

func (p *boxPair) faceAlong(x *boxAxis) boxFace {
	z := chooseGreatest(absolute(x.up))
	center := z.cycle(x.ofB.SelectVec(p.axes.In(p.center).Neg(), p.center))
	up := z.cycle(x.up)
	up = up.Scale(signOf(up.Dot(center)))
	side := signOf(up.Z)
	f := boxFace{up: x.flat.SelectVec(Vec3{Z: side}, up), half: z.cycle(x.ofB.SelectVec(p.halfB, p.halfA))}
	top := side.Mul(f.half.Z)

	other := selectBasis(x.ofB, transpose(p.axes), p.axes)
	other = Basis{z.cycle(other[0]), z.cycle(other[1]), z.cycle(other[2])}
	nearest := chooseGreatest(absolute(other.In(f.up)))
	other, half := nearest.cycleAxes(other), nearest.cycle(x.ofB.SelectVec(p.halfA, p.halfB))
	middle := center.Sub(other[2].Scale(half.Z.Mul(signOf(other[2].Dot(f.up)))))
	middle.Z = middle.Z.Sub(top)

	slope := Const(1).Div(f.up.Z)
	drop := func(v Vec3) Vec3 {
		height := v.Z.Mul(slope)
		return Vec3{X: v.X.Sub(f.up.X.Mul(height)), Y: v.Y.Sub(f.up.Y.Mul(height)), Z: height}
	}
	f.middle, f.u, f.v = drop(middle), drop(other[0].Scale(half.X)), drop(other[1].Scale(half.Y))

	f.axes = z.cycleAxes(selectBasis(x.ofB, p.axes, Basis{{X: Const(1)}, {Y: Const(1)}, {Z: Const(1)}}))
	f.origin = x.ofB.SelectVec(p.center, Vec3{}).AddScaled(f.axes[2], top)
	return f
}
