//go:build purego

package scan

import (
	"hash/maphash"
	"unsafe"
)

// Under this tag, maphash.Comparable allocates.
func (s *Scanner) hashRows(start unsafe.Pointer, size uintptr) uint64 {
	return maphash.Bytes(s.seed, unsafe.Slice((*byte)(start), size))
}
