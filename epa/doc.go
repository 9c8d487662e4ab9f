// Package epa finds how deeply two convex shapes overlap, by the expanding polytope algorithm
// (van den Bergen, 2001).
//
// [Workspace.Penetration] first runs the search of package gjk. If that encloses the origin in the
// difference of the shapes, it grows a polytope inside the difference until the face nearest the
// origin lies on its boundary. That face gives the shortest translation that parts the shapes.
//
// Shapes are [gjk.Convex], and that package's advice on frames and rounded shapes holds here too.
// Polytopes get exact answers. Curved shapes get a normal along which the reported depth truly
// parts them, and which is the best one unless many directions are nearly as good.
package epa
