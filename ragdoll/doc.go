// Package ragdoll builds limp human figures out of capsules and joints.
//
// A [Builder] holds the shapes for one build of figure, and spawns any number of ragdolls in any
// [Pose]. Each has eleven bodies. The spine, neck, shoulders and hips are ball joints with swing
// and twist limits; the elbows and knees are hinges with limits. Friction in every joint brings
// the figure to rest.
//
// In its own axes a figure stands on the origin with its arms hanging. It faces +Z, and its left
// is +X. The bodies and joints are ordinary entities, which a game may change as it likes.
package ragdoll
