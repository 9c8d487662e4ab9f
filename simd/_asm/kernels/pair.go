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

func pairKernels() []Definition {
	return []Definition{{Name: "FindStalePairs", Group: "pair", Body: findStalePairs,
		Doc: "finds the pairs that have moved too far to keep their manifolds."}}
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
