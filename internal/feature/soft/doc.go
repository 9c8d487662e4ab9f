// Package soft simulates ropes, cloths and soft solids.
//
// A soft body is a dynamic body whose shape is soft. That body stands at the particles' centre of mass,
// and gives them an ID, a material, pairs, an island and sleep. In the solver they are a mechanism: they
// take several substeps in each of the rigid bodies', against a copy of those that they touch. A stage
// of their own, ahead of the solver, was rejected: a load would reach the cloth a whole step late.
//
//   - bodies.go, commands.go, holds.go: the state, and its edits
//   - stage.go, bounds.go, link.go: a step outside the solver
//   - survey.go, obstacle.go, planes.go, near.go, faces.go, mutual.go: finding contacts
//   - cluster.go, substeps.go, particles.go, batches.go, lanes.go, share.go: a step inside the solver
//   - contact.go, partner.go, anchors.go, tethers.go, air.go, tear.go: the rest of the constraints and loads
//   - records.go, image.go, file.go: the game's side, snapshots and saves
package soft
