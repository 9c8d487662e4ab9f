//go:build !purego

#include "textflag.h"

// func lines(start unsafe.Pointer, size uintptr)
TEXT ·lines(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD size+8(FP), R1
	ADD  R0, R1, R2
	SUB  $1, R2

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $64, R1
	BGT  next
	PRFM (R2), PLDL1KEEP
	RET

// func eight(pointers unsafe.Pointer)
TEXT ·eight(SB), NOSPLIT, $0-8
	MOVD pointers+0(FP), R0
	MOVD 0(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 8(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 16(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 24(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 32(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 40(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 48(R0), R1
	PRFM (R1), PLDL1KEEP
	MOVD 56(R0), R1
	PRFM (R1), PLDL1KEEP
	RET
