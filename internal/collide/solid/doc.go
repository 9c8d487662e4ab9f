// Package solid implements every shape. A Shape is immutable and safe for concurrent use.
//
// A shape is a tree: compounds and decorators above, primitives, hulls, meshes and heightfields
// below. Collision code never walks that tree. It asks for the Pieces near a box, and gets convex
// leaves in the root's frame with every decorator resolved.
//
//   - shape.go, extent.go, piece.go, face.go: what the narrow phase reads; envelope.go: what a sweep does
//   - convex.go, tapered.go, plane.go, mesh.go, heightfield.go, compound.go, curve.go, soft.go: the constructors; limits.go: what they refuse
//   - mass.go, weigh.go: volume, centre and inertia; about.go: a shape about another centre
//   - frame.go: the affine maps of decorators and children
//   - search.go, gather.go, gather_triangles.go: the pieces near a box or a swept box
//   - heightfield_cells.go: walking a heightfield, and its active edges
//   - leaf.go, path.go: the numbers of the pieces, and the way down to each
//   - ray.go, ray_convex.go, ray_triangle.go: ray casts
//   - weld.go, crease.go, adjacency.go: cleaning a mesh and finding its active edges
//   - describe.go, tessellate.go: saving and drawing; facets.go: pieces as polygons and planes, for buoyancy
package solid
