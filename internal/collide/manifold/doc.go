// Package manifold is the narrow phase: it turns two shapes and a relative pose into contact
// manifolds of up to four points. Its entries are [Workspace.Collide] and [Workspace.CollideChild].
//
// Two convex pieces take two steps (pair.go). The first finds the axis along which they are
// farthest apart or least deep:
//
//   - round.go has closed forms for spheres and capsules;
//   - boxes.go tests the fifteen axes of two boxes, and clips their faces itself;
//   - refine.go and tracker.go walk from the last call's answer, for anything with corners;
//   - curved.go, with cylinder.go, rim.go and newton.go, does so for curved pieces;
//   - package epa takes what they cannot vouch for and deep overlaps, and is the oracle for all the others.
//
// The second widens that axis into a patch, by clipping the two supporting faces (patch.go,
// clip.go, props.go) and keeping four points (reduce.go).
//
// Meshes, heightfields and compounds collide child by child (child.go). A child that has spent its
// budget (stale.go) lists what is near it (listing.go, lists.go), rejects triangles eight at a time
// (sift.go, sift_hull.go), and collides the rest (triangle.go).
// Contacts that are artefacts of a seam between flush pieces are then corrected or dropped
// (grazing.go, seams.go), and those with one mesh merged by normal (merge.go). None is dropped for
// want of room. Every threshold is in tolerances.go.
//
// The engine collides plain boxes, spheres and capsules in SIMD kernels where it can. This package
// takes the pairs that they are not sure of, and is their oracle (kernels_test.go).
package manifold
