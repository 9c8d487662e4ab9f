package declare

import (
	"fmt"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Table returns the declaration of kernel.Table.
func Table(programs []*ir.Program) string {
	var out strings.Builder
	out.WriteString(Header + `package kernel

// Table holds one back end's kernels. Every back end gives the same bits.
// A kernel loops over its first slice and panics if another is shorter.
type Table struct {
// Backend is the name of the back end: portable, avx2 or neon.
Backend string

Columns
`)
	for _, p := range programs {
		fmt.Fprintf(&out, "\n%s%s func(%s)\n", comment(p.Doc), p.Name, Parameters(p.Graph, ""))
	}
	return out.String() + "}\n"
}

// GoEntries returns the function that fills a table with a back end written in Go.
func GoEntries(programs []*ir.Program, suffix string) string {
	return fmt.Sprintf("%spackage simd\n\nimport %q\n\n%s", Header, KernelPackage, entries(programs, suffix))
}

// AssemblyEntries returns the function that fills a table with a back end
// written in assembly, and the declarations of that assembly.
func AssemblyEntries(programs []*ir.Program, suffix string) string {
	var stubs, sizes strings.Builder
	checked := map[string]bool{}
	for _, p := range programs {
		if !p.Direct {
			fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %s(%s)\n", Symbol(p.Graph, suffix), Parameters(p.Graph, "kernel."))
		}
		for _, b := range p.Batches() {
			if l := b.Layout; !checked[l.Name] {
				checked[l.Name] = true
				fmt.Fprintf(&sizes, "_ [%d]byte = [unsafe.Sizeof(kernel.%s{})]byte{}\n", l.Size, l.Name)
			}
		}
	}
	imports := fmt.Sprintf("%q", KernelPackage)
	if len(programs) > 0 {
		imports = "\"unsafe\"\n\n" + imports
		fmt.Fprintf(&stubs, "\n// The assembly assumes these sizes.\nvar (\n%s)\n", &sizes)
	}
	return fmt.Sprintf("%s%spackage simd\n\nimport (\n%s\n)\n\n%s%s", Header, buildTag, imports, entries(programs, suffix), &stubs)
}

func entries(programs []*ir.Program, suffix string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "func new%sTable() *kernel.Table {\nreturn &kernel.Table{\n", suffix)
	for _, p := range programs {
		fmt.Fprintf(&out, "%s: %s,\n", p.Name, entry(p.Graph, suffix))
	}
	return out.String() + "}\n}\n"
}

// entry returns a kernel's function, behind a check of the lengths if it has several slices.
// A direct kernel gets a loop around it.
func entry(g *ir.Graph, suffix string) string {
	batches := g.Batches()
	if len(batches) == 1 && !g.Direct {
		return Symbol(g, suffix)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "func(%s) {\n", Parameters(g, "kernel."))
	for _, b := range batches[1:] {
		message := fmt.Sprintf("simd: %s: %s is shorter than %s", g.Name, b.Name, batches[0].Name)
		fmt.Fprintf(&out, "if len(%s) < len(%s) { panic(%q) }\n", b.Name, batches[0].Name, message)
	}
	if !g.Direct {
		return fmt.Sprintf("%s%s(%s)\n}", &out, Symbol(g, suffix), arguments(g, "%s"))
	}
	if suffix != PortableSuffix {
		suffix = ""
	}
	return fmt.Sprintf("%sfor batchIndex := range %s {\nkernel.%s%s(%s)\n}\n}", &out, batches[0].Name, g.Name, suffix, arguments(g, "&%s[batchIndex]"))
}

// arguments passes a kernel's parameters on, with each batch's name put in a format.
func arguments(g *ir.Graph, batch string) string {
	var names []string
	for _, p := range g.Params {
		if p.IsUniform() {
			names = append(names, p.Name)
		} else {
			names = append(names, fmt.Sprintf(batch, p.Name))
		}
	}
	return strings.Join(names, ", ")
}
