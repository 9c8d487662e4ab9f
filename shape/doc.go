// Package shape makes collision shapes. A Shape is immutable: any number of bodies, worlds and
// goroutines may share one.
//
// [Sphere], [Box], [Capsule], [Cylinder] and [Hull] are convex solids. [Mesh] and [Heightfield] are
// surfaces, for static and kinematic bodies; [ReadOBJ] reads a mesh from a file. [Compound] joins
// shapes, and [Scaled] and [Transformed] decorate any shape without copying its geometry.
//
// Every constructor copies its input, and refuses a bad one with an error that names the field and
// the value. Units are metres, Y is up, and axes are right-handed.
package shape
