// Package vehicle gives bodies wheels. A wheel is a cast and four rows in the solver: its spring, its
// stop and two for its tyre. So a braked car stands still, and pushes back on what it drives over.
//
// A vehicle solves its rows itself, one after another, since they all share its body and could not
// share lanes. Gauss-Seidel alone would be slow between a light wheel and a heavy body, so a tyre is
// solved together with its brake, and the driveline sees a wheel as heavy as its grip makes it.
//
//   - model.go, check.go, commands.go, file.go: a definition, and how it comes in
//   - vehicles.go, image.go, records.go: the simulation's table, its snapshots, and the game's side
//   - stage.go, ground.go, driver.go: before the solve: islands, casts, steering and gears
//   - solve.go, suspension.go, tyre.go, driveline.go, lean.go: the rows
package vehicle
