package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// ChildPose records where a convex leaf of B stood, seen from A, when it was last collided.
type ChildPose struct {
	// Center is in B's frame. About it, the leaf's core lies within Reach, and within Half along B's axes.
	Center Vec3
	Reach  Float
	Half   Vec3
	// Budget is how far the core may move before the leaf is collided again, in m.
	Budget Float
	// At and Rotation place Center and B's axes in A's frame.
	At       Vec3
	Leaf     Opaque
	Rotation Quat
}

// ChildBatch points at eight children of one pair.
type ChildBatch struct {
	Child Ref[ChildPose]
	// Left is what remains of the budget.
	Left Float
}

// ShapePose is B's frame in A's.
type ShapePose struct {
	Position Vec3
	Rotation Quat
}

func childKernels() []Definition {
	return []Definition{{
		Name: "FindStaleChildren", Group: "pair", Direct: true, Body: findStaleChildren,
		Doc: "finds the children that have moved too far to keep their manifolds.",
	}}
}

// findStaleChildren: a turn whose vector part is v, in B's axes, moves a point r by 2|v × r|.
func findStaleChildren(k *Kernel) {
	b, pose := Batch[ChildBatch](k, "children"), Uniform[ShapePose](k, "pose")
	c := b.Child.Gather()
	v, h := absolute(c.Rotation.Inverse().Mul(pose.Rotation).Vec()), c.Half
	corner := Vec3{X: v.Y.Mul(h.Z).Add(v.Z.Mul(h.Y)), Y: v.Z.Mul(h.X).Add(v.X.Mul(h.Z)), Z: v.X.Mul(h.Y).Add(v.Y.Mul(h.X))}
	turn := corner.Dot(corner).Min(v.Dot(v).Mul(c.Reach.Square())).Sqrt()
	move := pose.Position.Sub(c.At).Add(pose.Rotation.Rotate(c.Center)).Length()
	b.Left = c.Budget.Sub(move.Add(turn.Add(turn)))
}
