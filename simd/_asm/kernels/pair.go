package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// Keep records where B stood, seen from A, when the pair's manifolds were built.
type Keep struct {
	Position Vec3
	// Budget is how far B's surface may move from there before they are built again, in m.
	// A negative one forces that.
	Budget   Float
	Rotation Quat
}

// KeepBatch points at the rows of eight pairs.
type KeepBatch struct {
	Keep         Ref[Keep]
	PoseA, PoseB Ref[Pose]
	// Stale is set where the pair has spent its budget.
	Stale Mask
}

// SiftBatch points at the rows of eight stale pairs.
type SiftBatch struct {
	Keep             Ref[Keep]
	PoseA, PoseB     Ref[Pose]
	FatA, FatB       Ref[FatBounds]
	ExtentA, ExtentB Ref[Extent]
	// Parted is set where the fat bounds no longer overlap, and Apart where the shapes are
	// certainly beyond the margin.
	Parted, Apart Mask
}

// Tolerances are the thresholds of collision detection. Package manifold explains them.
type Tolerances struct {
	// Margin is the distance at which contacts are made. A pair beyond it may come as near as
	// Unseen before it is looked at again.
	Margin, Unseen                 Float
	WeldRatio, MaxWeld             Float
	BiasRatio, MaxBias             Float
	SnapCos, ParallelCos, ClearCos Float
}

func pairKernels() []Definition {
	return []Definition{
		{Name: "FindStalePairs", Group: "pair", Body: findStalePairs,
			Doc: "finds the pairs that have moved too far to keep their manifolds."},
		{Name: "SiftPairs", Group: "pair", Body: siftPairs,
			Doc: "renews each pair's Keep, with the budget of a pair that is apart, and finds those that are."},
		{Name: "CollideBoxes", Group: "collide", Body: collideBoxes,
			Doc: "finds the contacts of pairs of boxes."},
		{Name: "CollideRound", Group: "collide", Body: collideRound,
			Doc: "finds the contacts of pairs of spheres or capsules."},
		{Name: "CollideBoxBall", Group: "collide", Body: collideBoxBall,
			Doc: "finds the contacts of pairs of a box and a sphere."},
		{Name: "StoreContacts", Group: "pair", Body: storeContacts,
			Doc: "turns contacts into manifolds, which inherit the multipliers of those that they replace."},
	}
}

func findStalePairs(k *Kernel) {
	p := Batch[KeepBatch](k, "pairs")
	keep, a, b := p.Keep.Gather(), p.PoseA.Gather(), p.PoseB.Gather()
	intoA := a.Rotation.Inverse()
	drift := intoA.Rotate(b.Position.Sub(a.Position)).Sub(keep.Position).Length()
	// A turn by θ moves a point at distance r by at most 2r·sin(θ/2).
	turn := intoA.Mul(b.Rotation).Mul(keep.Rotation.Inverse()).Vec().Length()
	p.Stale = drift.Add(turn.Add(turn).Mul(b.Reach)).Greater(keep.Budget)
}

// siftPairs bounds the distance of any two shapes from below, by their rounded boxes and their
// bounding spheres.
func siftPairs(k *Kernel) {
	p, limits := Batch[SiftBatch](k, "pairs"), Uniform[Tolerances](k, "limits")
	fatA, fatB := p.FatA.Gather(), p.FatB.Gather()
	p.Parted = greatest(fatA.Min.Sub(fatB.Max).Zip(fatB.Min.Sub(fatA.Max), Float.Max)).Positive()

	keep, poseA, poseB := p.Keep.Gather(), p.PoseA.Gather(), p.PoseB.Gather()
	intoA := poseA.Rotation.Inverse()
	keep.Position, keep.Rotation = intoA.Rotate(poseB.Position.Sub(poseA.Position)), intoA.Mul(poseB.Rotation)

	a, b, axes := p.ExtentA.Gather(), p.ExtentB.Gather(), keep.Rotation.Basis()
	distance := keep.Position.Length()
	line := keep.Position.Scale(distance.Inverse())
	gap := distance.Sub(a.reachAlong(line)).Sub(b.reachAlong(axes.In(line).Neg()))

	// Nearly parallel edges magnify rounding, and a face's axis is almost as good there.
	const leastSineSq = 0.01
	boxes := boxPair{axes, keep.Position.Add(axes.Out(b.Center)).Sub(a.Center), a.Half, b.Half}
	cores := greatest(boxes.gapsOfA()).Max(greatest(boxes.gapsOfB()))
	boxes.eachEdgeAxis(leastSineSq, func(_ Vec3, gap Float, valid Mask) { cores = valid.Select(gap.Max(cores), cores) })
	gap = gap.Max(cores.Sub(a.Rounding).Sub(b.Rounding))

	p.Apart = gap.GreaterEq(limits.Margin)
	keep.Budget = gap.Sub(limits.Unseen).Max(Const(0))
}

// reachAlong bounds how far the shape extends along a unit vector.
func (e *Extent) reachAlong(dir Vec3) Float {
	return Sum(e.Center.Dot(dir), e.Half.Dot(absolute(dir)), e.Rounding).Min(e.Radius)
}
