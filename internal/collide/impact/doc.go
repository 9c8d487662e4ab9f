// Package impact resolves the blows among a few rigid bodies, one after another in time, in float64.
//
// The solver's passes cannot do that. They stop long before a heavy body's momentum has passed
// through a light one, and they replay what they have found, which throws the heavy one back. And they
// treat all contacts as simultaneous, so no blow runs through a row of balls.
//
// Within a step, the gaps are taken as linear in the bodies' motion. The next impact is at the time
// when a closing gap reaches zero (timeline.go). It has two phases, by Poisson's law as Glocker and
// Pfeiffer extend it to many contacts: compression stops the approach, and expansion gives each point
// at least its restitution times the impulse that it took. Each phase is solved to convergence, with
// Coulomb friction at each point (impulses.go). With friction, or unequal restitutions, that law can
// make energy, so the work of each phase is measured and bounded (energy.go).
//
// Newton's law, by which each point leaves at its restitution times its approach, was rejected. The
// points of a slender body are so strongly coupled that their targets together may ask for many times
// the energy that it has.
package impact
