// Package ragdoll builds figures out of bodies and joints, and moves them by a game's animations.
//
// A [Rig] is any skeleton. It spawns a [Figure], which can be set from a pose, driven towards one by
// motors or kinematically, and read back. A pose is a transform in the world for each bone.
//
// A [Builder] is the preset for a human: eleven capsules, with ball joints for the spine, neck,
// shoulders and hips, and hinges for the elbows and knees. Friction in every joint brings it to rest.
// In its own axes it stands on the origin with its arms hanging. It faces +Z, and its left is +X.
//
// The bodies and joints are ordinary entities, which a game may change as it likes.
package ragdoll
