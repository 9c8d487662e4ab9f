//go:build !purego

#include "textflag.h"

// func lines(start unsafe.Pointer, size uintptr)
TEXT ·lines(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ size+8(FP), BX
	LEAQ -1(AX)(BX*1), CX

	// The trip count depends on the size alone, so the branch is predictable.
next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, BX
	JGT        next
	PREFETCHT0 (CX)
	RET

// func eight(pointers unsafe.Pointer)
TEXT ·eight(SB), NOSPLIT, $0-8
	MOVQ       pointers+0(FP), AX
	MOVQ       0(AX), BX
	PREFETCHT0 (BX)
	MOVQ       8(AX), BX
	PREFETCHT0 (BX)
	MOVQ       16(AX), BX
	PREFETCHT0 (BX)
	MOVQ       24(AX), BX
	PREFETCHT0 (BX)
	MOVQ       32(AX), BX
	PREFETCHT0 (BX)
	MOVQ       40(AX), BX
	PREFETCHT0 (BX)
	MOVQ       48(AX), BX
	PREFETCHT0 (BX)
	MOVQ       56(AX), BX
	PREFETCHT0 (BX)
	RET
