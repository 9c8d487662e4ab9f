package manifold

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// AppendStale appends the indices of the children that have spent their budgets, now that B is at
// pose. It also returns the least that any other has left.
func AppendStale(dst []int32, children []Child, pose *geom.Pose) (_ []int32, least float32) {
	least = Unbounded
	note := func(i int, left float32) {
		if left >= 0 {
			least = lesser(least, left)
		} else {
			dst = append(dst, int32(i))
		}
	}
	if len(children) == 1 {
		note(0, children[0].Budget-children[0].drift(pose))
		return dst, least
	}
	var batch kernel.ChildBatch
	for first := 0; first < len(children); first += kernel.Width {
		rest := children[first:min(first+kernel.Width, len(children))]
		for lane := range batch.Child {
			batch.Child[lane] = &rest[min(lane, len(rest)-1)].ChildPose
		}
		kernel.FindStaleChildren(&batch, (*kernel.ShapePose)(pose))
		for lane := range rest {
			note(first+lane, batch.Left[lane])
		}
	}
	return dst, least
}

// drift bounds how far the child's core has moved since its last call, now that B is at pose. It is
// the twin of the kernel FindStaleChildren.
func (c *ChildState) drift(pose *geom.Pose) float32 {
	p, q := geom.V(c.Rotation.X, c.Rotation.Y, c.Rotation.Z), geom.V(pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z)
	// v is the vector part of the turn, in B's axes. It moves a point r by 2|v × r|.
	v := q.Scale(c.Rotation.W).AddScaled(p, -pose.Rotation.W).Sub(p.Cross(q)).Abs()
	h := c.Half
	corner := geom.V(v.Y, v.Z, v.X).Mul(geom.V(h.Z, h.X, h.Y)).Add(geom.V(v.Z, v.X, v.Y).Mul(geom.V(h.Y, h.Z, h.X)))
	turn := geom.Sqrt(lesser(corner.LengthSq(), v.Scale(c.Reach).LengthSq()))
	return pose.Position.Sub(c.At).Add(pose.Rotation.Rotate(c.Center)).Length() + (turn + turn)
}
