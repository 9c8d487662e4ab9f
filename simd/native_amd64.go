//go:build !purego

package simd

import (
	"golang.org/x/sys/cpu"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

func detect() Backend {
	if cpu.X86.HasAVX2 {
		return AVX2
	}
	return Portable
}

func nativeTable() *kernel.Table {
	table := newAVX2Table()
	table.Columns = kernel.Columns{
		MaxColumn: maxColumnVek,
	}
	return table
}
