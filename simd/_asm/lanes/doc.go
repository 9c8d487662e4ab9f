// Package lanes is the language in which kernels are written.
//
// A kernel is ordinary Go code that runs once, at generation time. Its [Float]
// and [Mask] values stand for eight lanes and record what is done to them;
// loops and helper functions leave no trace. [Batch], [Uniform] and
// [Ref.Gather] give it structs of such values, and assigning to their fields
// stores them. See docs/kernels.md.
package lanes
