//go:build purego || !(amd64 || arm64)

package simd

import "github.com/archipelago-physics/archipelago/internal/base/kernel"

func detect() Backend { return Portable }

func nativeTable() *kernel.Table { return portableTable() }
