// Package shape makes collision shapes. A Shape is immutable: any number of bodies, worlds and
// goroutines may share one.
//
// [Sphere], [Box], [Capsule], [TaperedCapsule], [Cylinder], [Cone] and [Hull] are convex solids.
// [Plane], [Mesh] and [Heightfield] are for static and kinematic bodies; [ReadOBJ] reads a mesh from a
// file, and [Decompose] covers one with hulls for a dynamic body. [Compound] joins shapes, and [Scaled]
// and [Transformed] decorate one without copying its geometry. A path joint follows a [Curve].
// [Rope], [Cloth] and [SoftSolid] make a body soft.
//
// Every constructor copies its input, and refuses a bad one with an error that names the field and
// the value. Units are metres, Y is up, and axes are right-handed.
package shape
