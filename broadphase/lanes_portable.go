//go:build !amd64 || purego

package broadphase

import "github.com/archipelago-physics/archipelago/geom"

func overlapping(nodes []node, indices []int32, box *geom.AABB, out *found) int {
	return overlappingPortable(nodes, indices, box, out)
}

func swept(n *node, s *sweep, distances *[width]float32) laneSet {
	return sweptPortable(n, s, distances)
}

func unite(n *node, bounds *geom.AABB) { unitePortable(n, bounds) }

func growthCosts(n *node, box *geom.AABB, costs *[width]float32) { growthCostsPortable(n, box, costs) }
