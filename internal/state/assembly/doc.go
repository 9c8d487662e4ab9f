// Package assembly solves all the joints of an assembly at once. An assembly is a set of dynamic
// bodies that joints connect; static and kinematic bodies connect nothing.
//
// A pass over single joints moves a load one joint along, and so cannot carry a heavy one down a
// chain. Here K = J·M⁻¹·Jᵀ of all the rows is factored by sparse LDLᵀ, in float64: float32 cannot hold
// the pivots of a long cantilever. Exact rows alone blow up when a taut chain whips, so their
// geometric stiffness is taken implicitly. The notation is that of docs/solver.md.
//
//   - survey.go, choose.go, strain.go, wedged.go: which assemblies are solved here, and which of their contacts
//   - walk.go, order.go, build.go: the pattern of each one's matrix, and its memory
//   - member.go: a body; stiffness.go, rotor.go: its geometric stiffness and its gyroscopic term
//   - node.go, drive.go: three rows, the unit of the matrix; a row with bounds
//   - matrix.go: how two nodes are coupled
//   - joint.go, axis.go: what all joints share; the limit, spring, motor and friction of one direction
//   - joint_*.go, contact.go: the rows of each kind of constraint
//   - linkage.go, twin.go: the joints that have no kernels; rows that act on four bodies
//   - solve.go, loose.go: the passes; those of an assembly that is too dense to factor
//
// The choice and the order follow from saved state alone, and the multipliers are kept where the
// kernels keep theirs. So nothing here outlasts a step that cannot be made again.
package assembly

import (
	"github.com/archipelago-physics/archipelago/internal/base/ldl"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

type (
	vec   = vec64.Vec
	block = ldl.Block
)
