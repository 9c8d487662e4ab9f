//go:build !purego

package broadphase

import "github.com/archipelago-physics/archipelago/geom"

// Each does what its portable twin in lanes.go does. Every amd64 processor has SSE2.

//go:noescape
func overlapping(nodes []node, indices []int32, box *geom.AABB, out *found) int

//go:noescape
func swept(n *node, s *sweep, distances *[width]float32) laneSet

//go:noescape
func unite(n *node, bounds *geom.AABB)

//go:noescape
func growthCosts(n *node, box *geom.AABB, costs *[width]float32)
