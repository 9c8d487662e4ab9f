// Package neon prints kernels as arm64 assembly. A register has four lanes, so
// the body runs twice for each batch.
//
// R0 and R1 are scratch, R2 points to the scratch vectors and R3 to the
// constants. R4 counts the batches left, and R5 is 0 for lanes 0 to 3 and 16 for
// lanes 4 to 7. R6 to R9 cache row pointers. The batch parameters follow, each
// advanced by R5 so that a field's offset is the same for both halves.
package neon

import (
	"fmt"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/declare"
	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/vector"
)

// Suffix ends the names of the functions.
const Suffix = "NEON"

const width = 16

// batchRegisters leaves out those of the linker (R16, R17) and the platform (R18).
var batchRegisters = []string{"R10", "R11", "R12", "R13", "R14", "R15", "R19", "R20", "R21", "R22"}

// File returns the assembly of the programs.
func File(programs []*ir.Program) (string, error) {
	var out strings.Builder
	out.WriteString(declare.AssemblyHeader)
	pool := &vector.Pool{Width: width}
	for _, p := range programs {
		if batches := len(p.Batches()); batches > len(batchRegisters) {
			return "", fmt.Errorf("kernel %q: NEON has no registers for %d batch parameters", p.Name, batches)
		}
		printFunction(&out, p, pool)
	}
	return out.String() + pool.String(), nil
}

func printFunction(out *strings.Builder, p *ir.Program, pool *vector.Pool) {
	batches := p.Batches()
	arguments, argumentSize := vector.Arguments(p.Graph)
	code := vector.Lower(p, &target{pool: pool, arguments: arguments}, vector.Machine{
		Registers: 32, Width: width, Frame: "R2", Load: load, Store: store,
	})
	line := func(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }
	base := "_base"
	if p.Direct {
		base = ""
		line("// func %s(%s)", p.Name, declare.DirectParameters(p.Graph))
		line("TEXT ·%s(SB), 0, $%d-%d", p.Name, width+code.Scratch, argumentSize)
	} else {
		symbol := declare.Symbol(p.Graph, Suffix)
		line("// func %s(%s)", symbol, declare.Parameters(p.Graph, "kernel."))
		line("TEXT ·%s(SB), 0, $%d-%d", symbol, width+code.Scratch, argumentSize)
		line("\tMOVD %s_len+%d(FP), R4\n\tCBZ R4, done", batches[0].Name, arguments[batches[0]]+8)
	}
	line("\tADD $%d, RSP, R2\n\tMOVD $%s(SB), R3\n\tMOVD ZR, R5", width, vector.PoolSymbol)
	for _, b := range batches {
		line("\tMOVD %s%s+%d(FP), %s", b.Name, base, arguments[b], batchRegisters[b.Index])
	}
	line("%s\nloop:\n%s", code.Setup, code.Body)
	for _, b := range batches {
		line("\tADD $%d, %s", width, batchRegisters[b.Index])
	}
	line("\tEOR $%d, R5\n\tCBNZ R5, loop", width)
	if p.Direct {
		line("\tRET\n")
		return
	}
	for _, b := range batches {
		line("\tADD $%d, %s", b.Layout.Size-2*width, batchRegisters[b.Index])
	}
	line("\tSUB $1, R4\n\tCBNZ R4, loop\n\ndone:\n\tRET\n")
}

func load(r int, from vector.Address) string {
	return fmt.Sprintf("FMOVQ %d(%s), F%d", from.Offset, from.Base, r)
}

func store(r int, to vector.Address) string {
	return fmt.Sprintf("FMOVQ F%d, %d(%s)", r, to.Offset, to.Base)
}
