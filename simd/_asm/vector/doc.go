// Package vector is the part of printing assembly that all instruction sets share.
//
// [Lower] walks a program and has a [Target] append instructions over unlimited
// virtual registers to a [Block]. The block then assigns real registers, and
// prints. A [Pool] holds a file's constants.
package vector
