package broadphase

import "github.com/archipelago-physics/archipelago/geom"

// These loops over a node's lanes define what their twins in assembly must compute, bit for bit.

// batch is how many nodes one call of overlapping tests.
const batch = 16

// found holds the entries of a batch of nodes.
type found [batch * width]int32

// overlappingPortable lists the entries of up to batch nodes that overlap a box or are stale.
func overlappingPortable(nodes []node, indices []int32, box *geom.AABB, out *found) (count int) {
	lo, hi := box.Min, box.Max
	for _, index := range indices {
		n := &nodes[index]
		r, used, stale := &n.rows, int(n.used), int(n.stale)
		for lane := range width {
			hit := bit(r[minX][lane] <= hi.X) & bit(lo.X <= r[maxX][lane]) &
				bit(r[minY][lane] <= hi.Y) & bit(lo.Y <= r[maxY][lane]) &
				bit(r[minZ][lane] <= hi.Z) & bit(lo.Z <= r[maxZ][lane])
			out[count] = n.entries[lane]
			count += (hit | stale) & used & 1
			used, stale = used>>1, stale>>1
		}
	}
	return count
}

// sweptPortable returns the lanes, free or not, that a sweep meets, and the distance to each.
func sweptPortable(n *node, s *sweep, distances *[width]float32) (met laneSet) {
	for lane := range width {
		enter, exit := float32(0), s.limit
		for i := range s.axes {
			a := &s.axes[i]
			enter, exit = a.clip(n.rows[a.nearRow][lane], n.rows[a.farRow][lane], enter, exit)
		}
		distances[lane] = enter
		met |= laneSet(bit(enter <= exit)) << lane
	}
	return met
}

// unitePortable finds the bounds of a node's lanes, ignoring NaN. The sign of a zero is unspecified.
func unitePortable(n *node, bounds *geom.AABB) {
	*bounds = emptyBox()
	for lane := range width {
		lower(&bounds.Min.X, n.rows[minX][lane])
		lower(&bounds.Min.Y, n.rows[minY][lane])
		lower(&bounds.Min.Z, n.rows[minZ][lane])
		raise(&bounds.Max.X, n.rows[maxX][lane])
		raise(&bounds.Max.Y, n.rows[maxY][lane])
		raise(&bounds.Max.Z, n.rows[maxZ][lane])
	}
}

// sizeWeight is what a lane's size counts for beside its growth.
const sizeWeight = 1.0 / 16

// growthCostsPortable finds, for each lane, how much the sum of its sides would grow to hold a box,
// plus a little of that sum.
func growthCostsPortable(n *node, box *geom.AABB, costs *[width]float32) {
	*costs = [width]float32{}
	for axis := range 3 {
		boxLo, boxHi := box.Min.At(axis), box.Max.At(axis)
		for lane := range width {
			lo, hi := n.rows[minX+axis][lane], n.rows[maxX+axis][lane]
			var below, above float32
			raise(&below, lo-boxLo)
			raise(&above, boxHi-hi)
			costs[lane] += below + above + float32((hi-lo)*sizeWeight)
		}
	}
}
