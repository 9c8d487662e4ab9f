// Package geom holds the vector algebra of the engine: [Vec3], [Quat], [Mat3], [Pose], [AABB],
// and trigonometry and an exponential that give the same bits on every platform.
//
// Axes are right-handed and Y is up. Every product is wrapped in a conversion, such as
// float32(a*b), because Go may otherwise fuse it with an addition on some processors and round
// differently.
package geom
