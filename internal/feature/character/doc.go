// Package character is the feature that makes a kinematic capsule walk.
//
//   - character.go: the table, its hash and its snapshot
//   - check.go, commands.go: what a game may ask for
//   - stage.go, ground.go, obstacles.go, push.go: time, gravity and mass in each step. Package mover has the geometry
//   - file.go: its section
//   - records.go: the characters as the game sees them
package character
