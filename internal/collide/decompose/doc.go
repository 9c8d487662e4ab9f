// Package decompose covers a triangle mesh with a few convex pieces.
//
// A game's models leak, cross themselves and face either way, so the triangles alone do not say what
// is solid. Small holes are patched (holes.go), and a flood fill through voxels finds the air around
// the mesh (voxels.go). The voxels only judge: pieces are hulls of the triangles themselves, clipped
// by planes (part.go, corners.go), so flat faces stay flat and neighbours meet without a gap.
//
// A piece's excess is the farthest that its surface gets from the solid (excess.go, tree.go). The
// worst piece is cut, by the plane that leaves the least volume of hulls (cut.go). Greedy cuts are
// wasteful, so cutting goes past the limit on pieces, and those that lose least by it are joined
// again (merge.go).
//
// Cutting and merging follow Mamou's V-HACD. Clipping the mesh, measuring by distance and looking
// ahead are from Wei and others' CoACD (2022).
//
// All of it runs on one goroutine, in integers and rounded products, for the same bits everywhere.
package decompose
