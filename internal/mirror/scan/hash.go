//go:build !purego

package scan

import (
	"hash/maphash"
	"unsafe"
)

func (s *Scanner) hashRows(start unsafe.Pointer, size uintptr) uint64 {
	// As a string the rows are hashed in one go; maphash.Bytes chains 128 bytes at a time.
	return maphash.Comparable(s.seed, unsafe.String((*byte)(start), size))
}
