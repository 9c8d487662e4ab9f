package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// CollideBatch carries eight pairs of plain shapes, each centred on its own origin, through
// collision detection. Vectors are in A's frame.
type CollideBatch struct {
	// CachedPose says where B is now.
	CachedPose       Ref[CachedPose]
	ExtentA, ExtentB Ref[Extent]

	// Normal points from A to B, and Radius is B's rounding.
	Normal Vec3
	Radius Float
	// Points has Count entries. If that is 0, Gap is a lower bound on the distance.
	Points     [4]FoundPoint
	Count, Gap Float
	// Flat is set where Normal is that of a face. Where Sure is not set, nothing else holds.
	Flat, Sure Mask
}

// FoundPoint is a point of contact on B's surface.
type FoundPoint struct {
	Position   Vec3
	Separation Float
}

// StoreBatch says where the contacts of a CollideBatch go.
type StoreBatch struct {
	Manifold Ref[Manifold]
	PoseA    Ref[Pose]
	// Inherit is how far a point may lie from an old one and take over its load, in m. It is 0
	// where the row holds no old manifold.
	Inherit Float
}

func (t *Tolerances) weld(size Float) Float { return t.MaxWeld.Min(t.WeldRatio.Mul(size)) }

const (
	// absentOffset is the Offset of a point that is not there: it puts the plane far out of reach.
	absentOffset = -1e6
	// leastAlignment is the cosine of 26°, by which a normal may turn and keep its multipliers.
	leastAlignment = 0.9
)

// storeContacts fixes each contact's plane to A and its points to B. Each old point hands its load
// to the nearest new one. The manifold's materials, report and labels are left to the caller.
func storeContacts(k *Kernel) {
	found, store := Batch[CollideBatch](k, "contacts"), Batch[StoreBatch](k, "stores")
	cached, m := found.CachedPose.Gather(), store.Manifold.Gather()
	inherits := store.Inherit.Positive().And(m.Normal.Dot(found.Normal).Greater(Const(leastAlignment)))
	m.Normal, m.Radius, m.Frame = found.Normal, found.Radius, store.PoseA.Gather().Rotation
	m.Tangent, m.Twist = inherits.SelectVec(m.Tangent, Vec3{}), inherits.Select(m.Twist, Const(0))
	m.Roll = inherits.SelectVec(m.Roll, Vec3{})

	old, axes, height := m.Points, cached.Rotation.Basis(), found.Normal.Dot(cached.Position)
	for i, point := range found.Points {
		arm := point.Position.Sub(cached.Position).AddScaled(found.Normal, found.Radius)
		anchor, offset := axes.In(arm), height.Add(found.Normal.Dot(arm).Sub(point.Separation))
		if i > 0 {
			// An absent point sits on the first, which wins the tie for any load.
			present := found.Count.Greater(Const(float32(i)))
			anchor, offset = present.SelectVec(anchor, m.Points[0].Anchor), present.Select(offset, Const(absentOffset))
		}
		m.Points[i] = ManifoldPoint{anchor, offset}
	}

	var push [4]Float
	for i, from := range old {
		load := inherits.And(from.Offset.Greater(Const(absentOffset))).Select(m.Lambda[i], Const(0))
		nearest, least := Const(-1), store.Inherit.Square()
		for j, to := range m.Points {
			offset := to.Anchor.Sub(from.Anchor)
			distance := offset.Dot(offset)
			nearest, least = distance.Less(least).Select(Const(float32(j)), nearest), distance.Min(least)
		}
		for j := range push {
			push[j] = push[j].Add(nearest.Eq(Const(float32(j))).Select(load, Const(0)))
		}
	}
	m.Lambda = push
}
