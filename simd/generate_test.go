package simd

// The directive is in a test file because go generate reads those last. It
// fails if a file that it has yet to read is removed, as an old group's are.

//go:generate go run ./_asm
