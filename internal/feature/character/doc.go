// Package character is the feature that makes a kinematic capsule walk.
//
// A character's velocity is its walk plus its drift. The walk has no mass: it is made by casts before
// the contacts are found, and so is exact. The drift has: the solver moves it among dynamic bodies
// and joints, and casts then keep that move from passing through anything. A character that was
// always dynamic would bump on stairs and creep on slopes, and one that stayed kinematic in the
// solver would stop a lorry and fling a can.
//
//   - character.go: the table, its hash and its snapshot
//   - check.go, commands.go, reshape.go: what a game may ask for
//   - stage.go: the phases of a step. Package mover has the geometry; obstacles.go and ground.go feed it
//   - walk.go, push.go, crowd.go: its own move
//   - visit.go, brace.go: its time in the solver
//   - drift.go: its second move
//   - touches.go, events.go, crush.go: what it reports
//   - file.go: its section
//   - records.go: the characters as the game sees them
package character
