// Package broadphase finds the boxes that a box overlaps or that a sweep may meet.
//
//   - [Tree] is for boxes that move: a balanced tree of eight children a node, tested side by side.
//   - [Grid] is for boxes that rarely do: a hierarchical spatial hash.
//   - [PairSet] maps a pair of ids to a number, to remember the pairs that were found.
//
// Boxes that all move far in every round are better served by [Tree.Load] and [Tree.EachPair]. A [Group]
// lets a search pass over the kinds of box that it has no use for.
//
// The caller names each box by a small id that is not negative; memory for ids is at most five bytes times
// the largest. Boxes are stored as given, so a caller that wants a margin adds it. Overlap queries
// are exact, in the sense of [geom.AABB.Overlaps], for any box, even an infinite one. Their order is
// unspecified, but the same calls give the same order on every platform.
//
// Zero values are ready to use. Queries write nothing and allocate nothing, and any number may run
// at once, though not during a change.
//
// The tree's files are node.go (layout), tree.go, insert.go, slide.go, optimize.go, build.go with median.go,
// load.go with hilbert.go, group.go, pairs.go, and query.go with sweep.go.
// Its inner loops, in lanes.go, are generated kernels: AVX2, NEON or plain Go. The
// grid's files are grid.go, level.go and gridquery.go. It shares table.go with pairset.go.
package broadphase
