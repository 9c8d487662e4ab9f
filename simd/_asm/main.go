// The generator prints the kernels of package kernels as portable Go, AVX2 and
// NEON. Run it with `go generate ./simd`; docs/kernels.md says how to add one.
//
//	kernels   the definitions, written in the language of package lanes
//	ir        their graphs, simplified and scheduled
//	vector    register allocation, shared by avx2 and neon
//	avx2, neon, portable, declare   the printers
package main

import (
	"fmt"
	"os"

	"github.com/archipelago-physics/archipelago/simd/_asm/kernels"
)

func main() {
	const root = ".." // go generate runs in simd/
	files, err := generate(root, kernels.All())
	if err == nil {
		err = files.write(root)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "simd/_asm:", err)
		os.Exit(1)
	}
}
