// Package mover finds where a capsule ends up when it tries to move among obstacles. [Mover.Begin]
// and [Mover.Move] make one move; package character supplies time, gravity and mass.
//
// The capsule that is moved is fatter than the character's by a [Skin], and it moves only by
// casts, which stop just short of what they hit. So it passes through nothing, and hovers over
// the seams of floors and walls. Contact planes serve only to get it out of overlap: a plane that
// is found ahead of touching is tilted at every seam, and would be felt as a bump.
//
//   - move.go: the order of the phases, and the tolerances
//   - obstacle.go: casts and contacts against one obstacle
//   - patch.go: the same for plain pieces, and passing through one-sided ones
//   - piece.go, triangle.go, block.go: their distances to a capsule, in closed form
//   - sweep.go: advancing among all the obstacles, and sliding
//   - carry.go: being carried, shoved and crushed by what moves
//   - overlap.go, peers.go: getting out of overlap, and out of other characters
//   - walk.go: walls, slopes and steps
//   - ground.go: falling, and what counts as support
package mover
