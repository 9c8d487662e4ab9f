// Package avx2 prints kernels as amd64 assembly, eight lanes a register.
//
// AX is scratch and BX points to the aligned scratch vectors. The batch
// parameters take the next general registers, and the rest cache row pointers.
// The count of batches left is at 0(SP).
package avx2

import (
	"fmt"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/declare"
	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/vector"
)

// Suffix ends the names of the functions.
const Suffix = "AVX2"

const width = 32

// general leaves out R15, which dynamic linking overwrites on each access to a constant.
var general = []string{"SI", "DI", "CX", "DX", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

// File returns the assembly of the programs, which are all direct or all not.
func File(programs []*ir.Program) (string, error) {
	var out strings.Builder
	out.WriteString(declare.AssemblyHeader)
	if programs[0].Direct {
		out.WriteString("#include \"go_asm.h\"\n\n")
	}
	pool := &vector.Pool{Width: width}
	for _, p := range programs {
		batches := len(p.Batches())
		if batches >= len(general) {
			return "", fmt.Errorf("kernel %q: AVX2 has no registers for %d batch parameters", p.Name, batches)
		}
		printFunction(&out, p, pool)
	}
	return out.String() + pool.String(), nil
}

func printFunction(out *strings.Builder, p *ir.Program, pool *vector.Pool) {
	batches := p.Batches()
	arguments, argumentSize := vector.Arguments(p.Graph)
	t := &target{pool: pool, arguments: arguments, pointers: general[len(batches):], cached: map[string]pointer{}}
	machine := vector.Machine{
		Registers: 16, Width: width, Frame: "BX",
		Load:  func(r int, from vector.Address) string { return fmt.Sprintf("VMOVUPS %s, Y%d", address(from), r) },
		Store: func(r int, to vector.Address) string { return fmt.Sprintf("VMOVUPS Y%d, %s", r, address(to)) },
	}
	if p.Direct {
		printDirect(out, p, vector.LowerOnce(p, t, machine))
		return
	}
	code := vector.Lower(p, t, machine)
	line := func(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }
	symbol := declare.Symbol(p.Graph, Suffix)

	line("// func %s(%s)", symbol, declare.Parameters(p.Graph, "kernel."))
	line("TEXT ·%s(SB), 0, $%d-%d", symbol, 8+width+code.Scratch, argumentSize)
	line("\tMOVQ %s_len+%d(FP), AX", batches[0].Name, arguments[batches[0]]+8)
	line("\tTESTQ AX, AX\n\tJEQ done\n\tMOVQ AX, 0(SP)")
	line("\tLEAQ %d(SP), BX\n\tANDQ $-%d, BX", width, width)
	for _, b := range batches {
		line("\tMOVQ %s_base+%d(FP), %s", b.Name, arguments[b], general[b.Index])
	}
	line("%s\tPCALIGN $32\n\nloop:\n%s", code.Setup, code.Body)
	for _, b := range batches {
		line("\tADDQ $%d, %s", b.Layout.Size, general[b.Index])
	}
	line("\tDECQ 0(SP)\n\tJNE loop\n\tVZEROUPPER\n\ndone:\n\tRET\n")
}

// printDirect prints a direct kernel, behind an entry that takes the portable one where AVX2 is missing.
func printDirect(out *strings.Builder, p *ir.Program, code vector.Code) {
	arguments, argumentSize := vector.Arguments(p.Graph)
	line := func(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }
	symbol := declare.Symbol(p.Graph, Suffix)

	line("// func %s(%s)", p.Name, declare.DirectParameters(p.Graph))
	line("TEXT ·%s(SB), NOSPLIT, $0-%d", p.Name, argumentSize)
	line("\tCMPB golang·org∕x∕sys∕cpu·X86+const_offsetHasAVX2(SB), $0\n\tJEQ 2(PC)")
	line("\tJMP ·%s(SB)\n\tJMP ·%s%s(SB)\n", symbol, p.Name, declare.PortableSuffix)
	if code.Scratch == 0 {
		line("TEXT ·%s(SB), NOSPLIT, $0-%d", symbol, argumentSize)
	} else {
		line("TEXT ·%s(SB), 0, $%d-%d", symbol, 8+width+code.Scratch, argumentSize)
		line("\tLEAQ %d(SP), BX\n\tANDQ $-%d, BX", width, width)
	}
	for _, b := range p.Batches() {
		line("\tMOVQ %s+%d(FP), %s", b.Name, arguments[b], general[b.Index])
	}
	line("%s\tVZEROUPPER\n\tRET\n", code.Body)
}

func address(a vector.Address) string {
	if a.Base == vector.PoolSymbol {
		return fmt.Sprintf("%s+%d(SB)", a.Base, a.Offset)
	}
	return fmt.Sprintf("%d(%s)", a.Offset, a.Base)
}
