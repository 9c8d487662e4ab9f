// Package ir is what the kernel language records and the printers read.
//
// A [Graph] is a kernel exactly as it was written: parameters, SSA nodes and
// the places they are stored to. [Schedule] turns it into a [Program], a list
// of steps without repeated or unused work. A [Layout] describes the run-time
// twin of a struct that a kernel touches.
package ir
