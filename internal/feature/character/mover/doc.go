// Package mover finds where a capsule ends up when it tries to move among obstacles that
// stand still. [Mover.Move] is its one entry; package character supplies time, gravity and mass.
//
// The capsule that is moved is fatter than the character's by a [Skin], and it moves only by
// casts, which stop just short of what they hit. So it passes through nothing, and hovers over
// the seams of floors and walls. Contact planes serve only to get it out of overlap: a plane that
// is found ahead of touching is tilted at every seam, and would be felt as a bump.
//
//   - move.go: the order of the phases, and the tolerances
//   - sweep.go: one cast, and sliding
//   - overlap.go: getting out of overlap
//   - walk.go: walls, slopes and steps
//   - ground.go: falling, and what counts as support
package mover
