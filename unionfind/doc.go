// Package unionfind keeps disjoint sets of the integers from 0 up, and merges them.
//
// [Sets] uses union by size and path halving, so that a run of operations takes nearly constant
// time for each. The same calls always give the same roots.
package unionfind
