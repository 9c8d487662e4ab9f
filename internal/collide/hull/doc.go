// Package hull builds convex hulls and answers the narrow phase's questions about them.
//
// A hull built with tolerances can come out concave, or never finish. So the builder snaps the
// points to an integer grid (grid.go), where every side-of-plane test is exact, and runs Barber,
// Dobkin and Huhdanpaa's Quickhull there (quickhull.go). Tolerances come in only afterwards, to
// group triangles into polygons (merge.go), and a group that is not convex is left ungrouped.
// build.go joins the stages; hull.go holds the result and its queries, which cloud.go and
// climb.go speed up. reduce.go stops Quickhull early, for a hull with fewer vertices. lanes.go lays a hull
// out for the kernels.
package hull
