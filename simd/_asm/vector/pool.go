package vector

import (
	"fmt"
	"slices"
	"strings"
)

// Pool is the read-only constants of one assembly file, each a whole vector.
type Pool struct {
	Width   int // bytes in a vector
	vectors [][4]uint32
}

// PoolSymbol names a file's pool.
const PoolSymbol = "constants<>"

// Offset returns where the pool holds a vector that repeats the four words.
func (p *Pool) Offset(words [4]uint32) int {
	i := slices.Index(p.vectors, words)
	if i < 0 {
		i = len(p.vectors)
		p.vectors = append(p.vectors, words)
	}
	return i * p.Width
}

// String prints the pool's data. The linker aligns a symbol to its size, up to 32 bytes.
func (p *Pool) String() string {
	var out strings.Builder
	for i, words := range p.vectors {
		for at := 0; at < p.Width; at += 8 {
			low := at / 4 % 4
			fmt.Fprintf(&out, "DATA %s+%d(SB)/8, $0x%08x%08x\n", PoolSymbol, i*p.Width+at, words[low+1], words[low])
		}
	}
	fmt.Fprintf(&out, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", PoolSymbol, max(len(p.vectors), 1)*p.Width)
	return out.String()
}
