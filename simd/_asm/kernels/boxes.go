package kernels

import (
	"math"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// Boxes are the bounds of the eight children of a tree's node.
type Boxes struct{ Min, Max Vec3 }

// Box is one box, laid out as a geom.AABB.
type Box struct{ Min, Max Vec3 }

// BoxHits says which of eight boxes a query meets.
type BoxHits struct{ Met Mask }

// BoxCast is a box, or a point, that moves along a line.
type BoxCast struct {
	Min, Max Vec3
	// NearScale and FarScale are 1/direction, erring towards an early entry and a late exit.
	NearScale, FarScale Vec3
	// Limit is the length of the cast. It is finite, so that an infinite entry is a miss.
	Limit Float
}

// CastHits says which of eight boxes a cast meets, and how far along.
type CastHits struct {
	Distance Float
	Met      Mask
}

// BoxCosts holds a number for each of eight boxes.
type BoxCosts struct{ Cost Float }

// Octet is eight numbers, such as one row of Boxes.
type Octet struct{ Values [8]Float }

// Extremes holds the least and the greatest number of each of eight rows.
type Extremes struct {
	Row             Ref[Octet]
	Least, Greatest Float
}

// BoxRows is Boxes as one lane sees them.
type BoxRows struct{ Min, Max [3]Octet }

// Children points at the boxes of eight nodes.
type Children struct{ Boxes Ref[BoxRows] }

// BoxCrossings says which of eight boxes meet each of eight others.
type BoxCrossings struct{ Met [8]Mask }

// BoxRow is a box and two words, laid out as a broadphase.Entry.
type BoxRow struct {
	Min, Max Vec3
	_, _     Float
}

// BoxLinks points at eight boxes.
type BoxLinks struct{ Row Ref[BoxRow] }

func boxKernels() []Definition {
	return []Definition{
		{Name: "OverlapBoxes", Group: "boxes", Body: overlapBoxes, Direct: true,
			Doc: "finds the boxes that overlap or touch a box."},
		{Name: "CrossBoxes", Group: "boxes", Body: crossBoxes, Direct: true,
			Doc: "finds the boxes that overlap or touch each of eight others."},
		{Name: "GatherBoxes", Group: "boxes", Body: gatherBoxes, Direct: true,
			Doc: "puts eight boxes in the lanes of a node."},
		{Name: "CastBoxes", Group: "boxes", Body: castBoxes, Direct: true,
			Doc: "finds the boxes that a moving box meets."},
		{Name: "GrowBoxes", Group: "boxes", Body: growBoxes, Direct: true,
			Doc: "finds what it would cost each box to hold another."},
		{Name: "FindExtremes", Group: "boxes", Body: findExtremes, Direct: true,
			Doc: "finds the least and the greatest number of each row, ignoring NaN."},
		{Name: "UniteBoxes", Group: "boxes", Body: uniteBoxes, Direct: true,
			Doc: "finds the bounds of each child's boxes, ignoring NaN."},
	}
}

func overlapBoxes(k *Kernel) {
	b, box, hits := Batch[Boxes](k, "boxes"), Uniform[Box](k, "box"), Batch[BoxHits](k, "hits")
	hits.Met = b.overlap(box.Min, box.Max)
}

func gatherBoxes(k *Kernel) {
	row, b := Batch[BoxLinks](k, "links").Row.Gather(), Batch[Boxes](k, "boxes")
	b.Min, b.Max = row.Min, row.Max
}

func crossBoxes(k *Kernel) {
	b, others, hits := Batch[Boxes](k, "boxes"), Uniform[BoxRows](k, "others"), Batch[BoxCrossings](k, "hits")
	for i := range hits.Met {
		corner := func(rows [3]Octet) Vec3 {
			return Vec3{X: rows[0].Values[i], Y: rows[1].Values[i], Z: rows[2].Values[i]}
		}
		hits.Met[i] = b.overlap(corner(others.Min), corner(others.Max))
	}
}

func (b *Boxes) overlap(lo, hi Vec3) Mask {
	along := func(axis int) Mask {
		return b.Min.Array()[axis].LessEq(hi.Array()[axis]).And(lo.Array()[axis].LessEq(b.Max.Array()[axis]))
	}
	return along(0).And(along(1)).And(along(2))
}

// castBoxes is the slab test. Along each axis the cast overlaps a box between the distances
//
//	(near side − its front)/direction  and  (far side − its back)/direction.
//
// A zero direction makes those infinite, or NaN where the sides touch exactly. The test passes over
// NaN, so touching counts.
func castBoxes(k *Kernel) {
	b, cast, hits := Batch[Boxes](k, "boxes"), Uniform[BoxCast](k, "cast"), Batch[CastHits](k, "hits")
	enter, exit := Const(0), cast.Limit
	for axis, nearScale := range cast.NearScale.Array() {
		toMin, toMax := b.Min.Array()[axis].Sub(cast.Max.Array()[axis]), b.Max.Array()[axis].Sub(cast.Min.Array()[axis])
		rising := nearScale.Positive()
		enter = rising.Select(toMin, toMax).Mul(nearScale).Max(enter)
		exit = rising.Select(toMax, toMin).Mul(cast.FarScale.Array()[axis]).Min(exit)
	}
	hits.Distance, hits.Met = enter, enter.LessEq(exit)
}

// growBoxes sums, over the axes, how much a side would grow, plus a sixteenth of that side.
func growBoxes(k *Kernel) {
	b, box, costs := Batch[Boxes](k, "boxes"), Uniform[Box](k, "box"), Batch[BoxCosts](k, "costs")
	along := func(axis int) Float {
		lo, hi := b.Min.Array()[axis], b.Max.Array()[axis]
		below, above := lo.Sub(box.Min.Array()[axis]).Max(Const(0)), box.Max.Array()[axis].Sub(hi).Max(Const(0))
		return Sum(below, above, hi.Sub(lo).Times(1.0/16))
	}
	costs.Cost = Sum(along(0), along(1), along(2))
}

func findExtremes(k *Kernel) {
	e := Batch[Extremes](k, "rows")
	e.Least, e.Greatest = e.Row.Gather().least(), e.Row.Gather().greatest()
}

func uniteBoxes(k *Kernel) {
	rows, bounds := Batch[Children](k, "children").Boxes.Gather(), Batch[Boxes](k, "bounds")
	bounds.Min = Vec3{X: rows.Min[0].least(), Y: rows.Min[1].least(), Z: rows.Min[2].least()}
	bounds.Max = Vec3{X: rows.Max[0].greatest(), Y: rows.Max[1].greatest(), Z: rows.Max[2].greatest()}
}

func (o *Octet) least() Float    { return o.fold(Float.Min, math.Inf(1)) }
func (o *Octet) greatest() Float { return o.fold(Float.Max, math.Inf(-1)) }

// fold takes two chains, for half the wait. The running value goes second, so a NaN never enters it.
func (o *Octet) fold(pick func(a, b Float) Float, start float64) Float {
	chains := [2]Float{Const(float32(start)), Const(float32(start))}
	for i, x := range o.Values {
		chains[i%2] = pick(x, chains[i%2])
	}
	return pick(chains[0], chains[1])
}
