package declare

import (
	"fmt"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// DirectNative returns the declarations of the direct kernels, for the builds that have them in assembly.
func DirectNative(programs []*ir.Program) string {
	var out strings.Builder
	out.WriteString(Header + "//go:build (amd64 || arm64) && !purego\n\npackage kernel\n")
	for _, p := range programs {
		fmt.Fprintf(&out, "\n%s//\n//go:noescape\nfunc %s(%s)\n", comment(p.Name+" "+p.Doc), p.Name, DirectParameters(p.Graph))
	}
	return out.String()
}

// DirectOther returns the direct kernels of the builds that have no assembly.
func DirectOther(programs []*ir.Program) string {
	var out strings.Builder
	out.WriteString(Header + "//go:build !(amd64 || arm64) || purego\n\npackage kernel\n")
	for _, p := range programs {
		fmt.Fprintf(&out, "\n%sfunc %s(%s) {\n%[2]s%[4]s(%[5]s)\n}\n",
			comment(p.Name+" "+p.Doc), p.Name, DirectParameters(p.Graph), PortableSuffix, arguments(p.Graph, "%s"))
	}
	return out.String()
}

// DirectAVX2 returns what only the direct kernels' amd64 assembly refers to.
func DirectAVX2(programs []*ir.Program, suffix string) string {
	var out strings.Builder
	out.WriteString(Header + buildTag + `package kernel

import (
"unsafe"

"golang.org/x/sys/cpu"
)

const offsetHasAVX2 = unsafe.Offsetof(cpu.X86.HasAVX2)
`)
	for _, p := range programs {
		fmt.Fprintf(&out, "\n//go:noescape\nfunc %s(%s)\n", Symbol(p.Graph, suffix), DirectParameters(p.Graph))
	}
	return out.String()
}
