package simd

import (
	"fmt"
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Backend is a way to run the kernels.
type Backend uint8

// The back ends.
const (
	Auto     Backend = iota // the fastest that this machine has
	Portable                // plain Go, on any machine
	AVX2                    // eight lanes at a time, on amd64
	NEON                    // four lanes at a time, on arm64
)

var backendNames = [...]string{Auto: "auto", Portable: "portable", AVX2: "avx2", NEON: "neon"}

// String returns "auto", "portable", "avx2" or "neon".
func (b Backend) String() string {
	if int(b) < len(backendNames) {
		return backendNames[b]
	}
	return fmt.Sprintf("Backend(%d)", uint8(b))
}

// ParseBackend is the inverse of [Backend.String].
func ParseBackend(name string) (Backend, error) {
	if i := slices.Index(backendNames[:], name); i >= 0 {
		return Backend(i), nil
	}
	return Auto, fmt.Errorf("simd: unknown back end %q: want auto, portable, avx2 or neon", name)
}

// Best returns the fastest back end that this machine and build can run. It is never Auto.
func Best() Backend { return detect() }

// Load returns a back end's kernels, or an error if this machine or build cannot run them.
// The table is for the engine's own packages: its contents may change in any version.
func Load(b Backend) (*kernel.Table, error) {
	if b == Auto {
		b = Best()
	}
	var table *kernel.Table
	switch b {
	case Portable:
		table = portableTable()
	case Best():
		table = nativeTable()
	default:
		return nil, fmt.Errorf("simd: back end %v cannot run on this machine or build; the best that can is %v", b, Best())
	}
	table.Backend = b.String()
	return table, nil
}

func portableTable() *kernel.Table {
	table := newPortableTable()
	table.Columns = plainColumns()
	return table
}
