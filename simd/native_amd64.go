//go:build !purego

package simd

import (
	"golang.org/x/sys/cpu"

	"github.com/viterin/vek/vek32"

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
		MaxColumn: maxColumnVek, MaxAbsRows: maxAbsRowsVek,
		AddColumn: vek32.Add_Inplace, SubColumn: vek32.Sub_Inplace, ScaleColumn: vek32.MulNumber_Inplace,
	}
	return table
}
