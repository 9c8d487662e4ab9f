// Package probe answers queries between shapes of any kinds: overlap, nearest point, cast, and
// time of impact. The moving shape never holds a mesh or a heightfield. Every query splits both
// shapes into convex pieces and works on one pair at a time, about an origin next to the moving
// piece, so that a small body stays precise against a huge one.
//
//   - workspace.go: the memory of a query, and its tolerances
//   - pair.go, face.go, triangle.go: the gap between two pieces, and the choice of its normal
//   - rest.go: the planes on which a shape starts, which hide the seams of a floor
//   - search.go: the stream of pieces, and the bounds that prune it; start.go: the rests of a cast
//   - overlap.go, closest.go, cast.go: the queries of a game
//   - meets.go: whether a sweep passes through a sensor, or a sensor through a shape
//   - sweep.go, motion.go: turning bodies, and bounds on how fast they close
//   - impact.go, advance.go: the time of impact, by conservative advancement (Mirtich, 1996)
//   - sift.go: the planes that spare most pieces that advancement
//   - batch.go: the same for many pairs at once, in lanes
package probe
