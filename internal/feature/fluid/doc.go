// Package fluid floats bodies in liquids: in volumes, which are sensors, and under a surface that the
// game gives a body.
//
//   - commands.go: the two commands, with their checks and layouts
//   - volumes.go, surfaces.go: the two tables, and what wakes a floating body
//   - stage.go: which body is in which liquid; immersion.go: how much of it
//   - forces.go: buoyancy and drag, and what keeps them stable
package fluid
