//go:build !purego

package simd

import "github.com/archipelago-physics/archipelago/internal/base/kernel"

// detect asks the processor nothing: Go itself requires NEON on arm64.
func detect() Backend { return NEON }

func nativeTable() *kernel.Table {
	table := newNEONTable()
	table.Columns = plainColumns()
	return table
}
