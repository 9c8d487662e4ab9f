// Package benchmarks holds the built-in scenes, and the Go benchmarks that time them.
//
// Thirteen scenes have the geometry of the stock benchmarks of Box3D and Jolt, so that those engines'
// own programs time the same work; the command in the folder compare runs them side by side. The
// other scenes each load one part of the engine.
//
// Every scene is built through the public API, runs on the default solver settings, and has the
// same bits on every platform. Each has a quality check, because a time means nothing if the
// pyramid fell.
package benchmarks
