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
