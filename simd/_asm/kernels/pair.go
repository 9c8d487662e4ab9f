package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// CachedPose records where B stood, seen from A, when the pair's manifolds were built.
type CachedPose struct {
	Position Vec3
	// Budget is how far B's surface may move from there before they are built again, in m.
	// A negative one forces that.
	Budget   Float
	Rotation Quat
}

// StaleBatch points at the rows of eight pairs.
type StaleBatch struct {
	CachedPose   Ref[CachedPose]
	PoseA, PoseB Ref[Pose]
	// Stale is set where the pair has spent its budget.
	Stale Mask
}

// CullBatch points at the rows of eight stale pairs.
type CullBatch struct {
	CachedPose       Ref[CachedPose]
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
	// RecheckGap before it is looked at again.
	Margin, RecheckGap             Float
	WeldRatio, MaxWeld             Float
	BiasRatio, MaxBias             Float
	SnapCos, ParallelCos, ClearCos Float
}

func pairKernels() []Definition {
	return []Definition{
		{Name: "FindStalePairs", Group: "pair", Body: findStalePairs,
			Doc: "finds the pairs that have moved too far to keep their manifolds."},
		{Name: "CullPairs", Group: "pair", Body: cullPairs,
			Doc: "renews each pair's CachedPose, with the budget of a pair that is apart, and finds those that are."},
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
	p := Batch[StaleBatch](k, "pairs")
	cached, a, b := p.CachedPose.Gather(), p.PoseA.Gather(), p.PoseB.Gather()
	intoA := a.Rotation.Inverse()
	drift := intoA.Rotate(b.Position.Sub(a.Position)).Sub(cached.Position).Length()
	// A turn by θ moves a point at distance r by at most 2r·sin(θ/2).
	turn := intoA.Mul(b.Rotation).Mul(cached.Rotation.Inverse()).Vec().Length()
	p.Stale = drift.Add(turn.Add(turn).Mul(b.Reach)).Greater(cached.Budget)
}

// cullPairs bounds the distance of any two shapes from below, by their rounded boxes and their
// bounding spheres.
func cullPairs(k *Kernel) {
	p, limits := Batch[CullBatch](k, "pairs"), Uniform[Tolerances](k, "limits")
	fatA, fatB := p.FatA.Gather(), p.FatB.Gather()
	p.Parted = greatest(fatA.Min.Sub(fatB.Max).Zip(fatB.Min.Sub(fatA.Max), Float.Max)).Positive()

	cached, poseA, poseB := p.CachedPose.Gather(), p.PoseA.Gather(), p.PoseB.Gather()
	intoA := poseA.Rotation.Inverse()
	cached.Position, cached.Rotation = intoA.Rotate(poseB.Position.Sub(poseA.Position)), intoA.Mul(poseB.Rotation)

	a, b, axes := p.ExtentA.Gather(), p.ExtentB.Gather(), cached.Rotation.Basis()
	distance := cached.Position.Length()
	line := cached.Position.Scale(distance.Inverse())
	gap := distance.Sub(a.reachAlong(line)).Sub(b.reachAlong(axes.In(line).Neg()))

	// Nearly parallel edges magnify rounding, and a face's axis is almost as good there.
	const leastSineSq = 0.01
	boxes := boxPair{axes, cached.Position.Add(axes.Out(b.Center)).Sub(a.Center), a.Half, b.Half}
	cores := greatest(boxes.gapsOfA()).Max(greatest(boxes.gapsOfB()))
	boxes.eachEdgeAxis(leastSineSq, func(_ Vec3, gap Float, valid Mask) { cores = valid.Select(gap.Max(cores), cores) })
	gap = gap.Max(cores.Sub(a.Rounding).Sub(b.Rounding))

	p.Apart = gap.GreaterEq(limits.Margin)
	cached.Budget = gap.Sub(limits.RecheckGap).Max(Const(0))
}

// reachAlong bounds how far the shape extends along a unit vector.
func (e *Extent) reachAlong(dir Vec3) Float {
	return Sum(e.Center.Dot(dir), e.Half.Dot(absolute(dir)), e.Rounding).Min(e.Radius)
}
