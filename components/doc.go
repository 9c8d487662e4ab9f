// Package components holds the arche components that a game reads and writes.
//
// An entity with a [Transform], a [RigidBody] and a [Collider] is a body; give it a [Velocity] too
// to set or see how it moves. An entity with a [Joint] ties two bodies together, and a
// [Character] makes a body walk. An [AttachedCollider] gives a body one more collider. Other types,
// such as [VehicleDef], [Fluid] and [Air], are not components but arguments of calls.
//
// No component holds a pointer, because arche moves components without write barriers: shapes and
// materials are handles. The zero value of every field is its default. Units are metres,
// kilograms, seconds and radians.
package components
