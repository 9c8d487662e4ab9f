package simd

// This file's name must sort last: go generate reads the files in order, and
// fails if one that it has yet to read is removed, as an old group's are.

//go:generate go run ./_asm
