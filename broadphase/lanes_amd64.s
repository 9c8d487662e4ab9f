//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A row of a node is two registers of four lanes. MINPS and MAXPS give their first operand if
// either is NaN, so the running bound goes first.

#define ROW 32
#define LESS_OR_EQUAL $2
#define SPLAT(from, x) MOVSS from, x; SHUFPS $0, x, x

// OVERLAP_AXIS clears the lanes of X0 whose sides, at an offset in node AX, miss those in lo and hi.
#define OVERLAP_AXIS(offset, lo, hi) \
	MOVUPS (offset)(AX), X1; \
	CMPPS  hi, X1, LESS_OR_EQUAL; \
	MOVUPS (offset+3*ROW)(AX), X2; \
	MOVAPS lo, X3; \
	CMPPS  X2, X3, LESS_OR_EQUAL; \
	ANDPS  X1, X0; \
	ANDPS  X3, X0

#define OVERLAP_HALF(half, mask) \
	PCMPEQL X0, X0; \
	OVERLAP_AXIS(half, X8, X11); \
	OVERLAP_AXIS(half+ROW, X9, X12); \
	OVERLAP_AXIS(half+2*ROW, X10, X13); \
	MOVMSKPS X0, mask

// KEEP writes a lane's entry at the end of the list, and counts it if the next bit of BX is set.
#define KEEP(lane) \
	MOVL (node_entries+4*lane)(AX), DX; \
	MOVL DX, (DI)(R9*4); \
	SHRL $1, BX; \
	ADCQ $0, R9

// func overlapping(nodes []node, indices []int32, box *geom.AABB, out *found) int
TEXT ·overlapping(SB), NOSPLIT, $0-72
	MOVQ nodes_base+0(FP), R8
	MOVQ indices_base+24(FP), SI
	MOVQ indices_len+32(FP), CX
	MOVQ box+48(FP), AX
	MOVQ out+56(FP), DI
	SPLAT(0(AX), X8)
	SPLAT(4(AX), X9)
	SPLAT(8(AX), X10)
	SPLAT(12(AX), X11)
	SPLAT(16(AX), X12)
	SPLAT(20(AX), X13)
	XORL R9, R9
	JMP  more

next:
	MOVL   (SI), AX
	ADDQ   $4, SI
	IMUL3Q $node__size, AX, AX
	ADDQ   R8, AX
	OVERLAP_HALF(0, BX)
	OVERLAP_HALF(16, DX)
	SHLL   $4, DX
	ORL    DX, BX
	ORB    node_stale(AX), BX
	ANDB   node_used(AX), BX
	KEEP(0)
	KEEP(1)
	KEEP(2)
	KEEP(3)
	KEEP(4)
	KEEP(5)
	KEEP(6)
	KEEP(7)

more:
	DECQ CX
	JGE  next
	MOVQ R9, ret+64(FP)
	RET

// CLIP_HALF sets bound = op(bound, (side − X4)·X5) for four sides in row DX of node AX.
#define CLIP_HALF(half, op, bound) \
	MOVUPS half(AX)(DX*1), X6; \
	SUBPS  X4, X6; \
	MULPS  X5, X6; \
	op     bound, X6; \
	MOVAPS X6, bound

#define CLIP(axis, row, origin, scale, op, low, high) \
	MOVL (axis*sweepAxis__size+row)(SI), DX; \
	SHLL $5, DX; \
	SPLAT((axis*sweepAxis__size+origin)(SI), X4); \
	SPLAT((axis*sweepAxis__size+scale)(SI), X5); \
	CLIP_HALF(0, op, low); \
	CLIP_HALF(16, op, high)

// CLIP_AXIS raises the entries in X0 and X1, and lowers the exits in X2 and X3.
#define CLIP_AXIS(axis) \
	CLIP(axis, sweepAxis_nearRow, sweepAxis_front, sweepAxis_nearScale, MAXPS, X0, X1); \
	CLIP(axis, sweepAxis_farRow, sweepAxis_back, sweepAxis_farScale, MINPS, X2, X3)

// func swept(n *node, s *sweep, distances *[width]float32) laneSet
TEXT ·swept(SB), NOSPLIT, $0-25
	MOVQ     n+0(FP), AX
	MOVQ     s+8(FP), SI
	MOVQ     distances+16(FP), DI
	XORPS    X0, X0
	XORPS    X1, X1
	SPLAT(sweep_limit(SI), X2)
	MOVAPS   X2, X3
	CLIP_AXIS(0)
	CLIP_AXIS(1)
	CLIP_AXIS(2)
	MOVUPS   X0, (DI)
	MOVUPS   X1, 16(DI)
	CMPPS    X2, X0, LESS_OR_EQUAL
	CMPPS    X3, X1, LESS_OR_EQUAL
	MOVMSKPS X0, BX
	MOVMSKPS X1, DX
	SHLL     $4, DX
	ORL      DX, BX
	MOVB     BX, ret+24(FP)
	RET

// REDUCE folds a row of node AX, starting from an infinity, into the same field of the box at DI.
#define REDUCE(row, op, infinity) \
	MOVUPS (row*ROW)(AX), X0; \
	MOVUPS (row*ROW+16)(AX), X1; \
	op     infinity, X0; \
	op     X0, X1; \
	PSHUFD $0x4e, X1, X0; \
	op     X0, X1; \
	PSHUFD $0xb1, X1, X0; \
	op     X0, X1; \
	MOVSS  X1, (row*4)(DI)

#define CONSTANT(bits, x) MOVL bits, DX; MOVL DX, x; PSHUFD $0, x, x

// func unite(n *node, bounds *geom.AABB)
TEXT ·unite(SB), NOSPLIT, $0-16
	MOVQ n+0(FP), AX
	MOVQ bounds+8(FP), DI
	CONSTANT($0x7f800000, X2) // +Inf
	CONSTANT($0xff800000, X3) // −Inf
	REDUCE(0, MINPS, X2)
	REDUCE(1, MINPS, X2)
	REDUCE(2, MINPS, X2)
	REDUCE(3, MAXPS, X3)
	REDUCE(4, MAXPS, X3)
	REDUCE(5, MAXPS, X3)
	RET

// GROWTH_HALF adds the cost of four lanes, at an offset in node AX, against the sides in X8 and X9.
#define GROWTH_HALF(offset, cost) \
	MOVUPS (offset)(AX), X2; \
	MOVUPS (offset+3*ROW)(AX), X3; \
	MOVAPS X9, X4; \
	SUBPS  X3, X4; \
	SUBPS  X2, X3; \
	SUBPS  X8, X2; \
	MAXPS  X10, X2; \
	MAXPS  X10, X4; \
	MULPS  X11, X3; \
	ADDPS  X4, X2; \
	ADDPS  X3, X2; \
	ADDPS  X2, cost

#define GROWTH_AXIS(axis) \
	SPLAT((4*axis)(SI), X8); \
	SPLAT((4*axis+12)(SI), X9); \
	GROWTH_HALF(axis*ROW, X0); \
	GROWTH_HALF(axis*ROW+16, X1)

// func growthCosts(n *node, box *geom.AABB, costs *[width]float32)
TEXT ·growthCosts(SB), NOSPLIT, $0-24
	MOVQ   n+0(FP), AX
	MOVQ   box+8(FP), SI
	MOVQ   costs+16(FP), DI
	XORPS  X0, X0
	XORPS  X1, X1
	XORPS  X10, X10
	CONSTANT($0x3d800000, X11) // sizeWeight
	GROWTH_AXIS(0)
	GROWTH_AXIS(1)
	GROWTH_AXIS(2)
	MOVUPS X0, (DI)
	MOVUPS X1, 16(DI)
	RET
