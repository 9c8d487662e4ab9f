// Package pbd solves contacts and joints by position-based dynamics, eight at a time.
//
// Awake islands, and bodies without constraints, are packed into groups (plan.go, pack_*.go). A group's
// constraints are coloured so that no two of a colour share a dynamic body (colour.go); a colour can
// then fill lanes and be shared among workers. A group of small islands is one task, solved from
// start to end in one worker's cache. A large island is solved by all workers, a colour at a time
// (run.go). solver.go is the entry. A group may also hold assemblies (assemblies.go), and vehicles
// and soft bodies (mechanisms.go). refine.go and sag.go give an island more substeps.
//
// A constraint's colour depends only on the earlier constraints of its own island, and a lane's
// result only on that lane. So neither the packing nor the number of workers can change a bit.
// Colours that persist between steps would be cheaper to keep up, but would make the result
// depend on history that a save file would have to hold.
//
// It is a part of the engine: its types are internal, and a game has no use for it. The
// equations are with the kernels, in simd/_asm/kernels.
package pbd
