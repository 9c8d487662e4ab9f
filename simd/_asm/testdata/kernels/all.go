// Package kernels stands in for the engine's kernels in the generator's tests.
// Its kernels mean nothing; they reach every corner of the language.
package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// Pair is used both in rows and in batches.
type Pair struct {
	// Low is documented above.
	Low  Float
	High Float // is documented beside
}

// Body is a row of five chunks.
type Body struct {
	Position Vec3
	ID       Opaque
	Rotation Quat
	Pair
	_     [2]Float
	Extra [8]Float
}

// Point is nested in a batch.
type Point struct {
	Touching Mask
	Arm      Vec3
	Limits   Pair
}

// Item is a batch.
type Item struct {
	Flags  [3]Mask
	A, B   Ref[Body]
	Values [48]Float
	Points [2]Point
	Tag    Opaque
	Turn   Quat
	Pair
	Done Mask
}

// Result is a second batch.
type Result struct {
	Values [24]Float
	Masks  [12]Mask
	Owner  Ref[Body]
}

// Settings is a uniform.
type Settings struct {
	Gravity Vec3
	Limits  Pair
}

// All returns the kernels.
func All() []Definition {
	all := []Definition{
		{Name: "EveryOperation", Group: "plain", Body: everyOperation},
		{Name: "Copies", Group: "plain", Body: copies},
		{Name: "ManyBatches", Group: "plain", Body: manyBatches},
	}
	for seed, size := range []int{20, 40, 80, 150, 300, 900} {
		all = append(all, Definition{Name: fmt.Sprint("Random", size), Group: "random", Body: random(uint64(seed), size)})
		if seed%2 == 0 { // the others prefetch
			all = append(all, Definition{Name: fmt.Sprint("Direct", size), Group: "random", Body: random(uint64(seed), size), Direct: true})
		}
	}
	return all
}

func everyOperation(k *Kernel) {
	item, out := Batch[Item](k, "items"), Batch[Result](k, "results")
	a, b := item.Values[0], item.Values[1]
	m, n := a.Less(b), a.Greater(Float{})
	out.Values = [24]Float{
		a.Add(b), a.Sub(b), b.Sub(a), a.Mul(b), a.Div(b), a.Min(b), b.Min(a), a.Max(b), b.Max(a),
		a.Neg(), a.Abs(), a.Sqrt(), m.Select(a, b), m.Select(a, Float{}), m.Select(Float{}, b), m.Not().Select(a, b),
		a.Add(Float{}), a.Mul(Float{}), a.Div(Const(2)).Add(b), a.Mul(b).Add(a), Const(1).Div(Float{}),
		Const(float32(math.Copysign(0, -1))), a.Min(Const(float32(math.Inf(1)))), Mask{}.Select(a, Const(1e-40)),
	}
	out.Masks = [12]Mask{
		m, a.LessEq(b), a.Greater(b), a.GreaterEq(b), a.Eq(b), a.Eq(a),
		m.And(n), m.Or(n), m.AndNot(n), m.Not(), {}, Mask{}.Not(),
	}
}

// copies overwrites values that it still needs, and does no arithmetic.
func copies(k *Kernel) {
	settings, item := Uniform[Settings](k, "settings"), Batch[Item](k, "items")
	a, b := item.A.Gather(), item.B.Gather()
	a.Position, b.Position = b.Position, item.A.Gather().Position
	a.Low, item.Low = item.Low, a.Low
	a.Extra[0], a.Extra[5] = a.Extra[5], a.Extra[0]
	b.Rotation = Quat{W: settings.Limits.High}
	item.Values[0], item.Values[1], item.Values[2] = item.Values[1], item.Values[2], item.Values[0]
	item.Points[1].Arm = settings.Gravity
}

// manyBatches leaves few general registers for row pointers.
func manyBatches(k *Kernel) {
	var sum Float
	for i := range 10 {
		result := Batch[Result](k, fmt.Sprint("results", i))
		result.Owner.Prefetch()
		row := result.Owner.Gather()
		sum, row.High = sum.Add(row.High), sum
	}
	Uniform[Settings](k, "unused")
}

// random returns a kernel that reads and assigns fields in any order, with many values live.
func random(seed uint64, size int) func(k *Kernel) {
	return func(k *Kernel) {
		r := rand.New(rand.NewPCG(seed, 1))
		item, settings, out := Batch[Item](k, "items"), Uniform[Settings](k, "settings"), Batch[Result](k, "results")
		fields := []*Float{&item.High, &item.Turn.W, &item.Points[1].Arm.Y, &item.Points[0].Limits.Low}
		for i := range item.Values {
			fields = append(fields, &item.Values[i], &out.Values[i/2])
		}
		for _, row := range []*Body{item.A.Gather(), item.B.Gather(), out.Owner.Gather()} {
			fields = append(fields, &row.Position.X, &row.Position.Z, &row.Rotation.Y, &row.Rotation.W, &row.High)
			for i := range row.Extra {
				fields = append(fields, &row.Extra[i])
			}
		}
		values := []Float{{}, Const(0.5), Const(-3), settings.Gravity.Y, settings.Limits.Low.Mul(settings.Gravity.X)}
		for _, f := range fields {
			values = append(values, *f)
		}
		masks := []Mask{settings.Gravity.Z.Less(settings.Limits.High)}
		value := func() Float { return values[r.IntN(len(values))] }
		mask := func() Mask { return masks[r.IntN(len(masks))] }
		for i := range size {
			a, b, m, n := value(), value(), mask(), mask()
			// Unused alternatives cost nothing, which tests the removal of dead code too.
			choices := []Float{
				a.Add(b), a.Sub(b), a.Mul(b), a.Div(b), a.Min(b), a.Max(b), a.Neg(), a.Abs().Sqrt(), m.Select(a, b), a.Add(a),
			}
			tests := []Mask{a.Less(b), a.GreaterEq(b), a.Eq(b), m.And(n), m.Or(n), m.AndNot(n), m.Not(), m.And(n.Not())}
			values, masks = append(values, choices[r.IntN(len(choices))]), append(masks, tests[r.IntN(len(tests))])
			if r.IntN(4) == 0 {
				*fields[r.IntN(len(fields))] = value()
			}
			if i == size/2 && seed%2 == 1 {
				item.A.Prefetch()
				k.PrefetchBatches()
			}
		}
		item.Flags[1], item.Points[1].Touching, item.Done = mask(), mask(), mask()
		// Summing the newest first keeps them all alive.
		for i := range size {
			item.Turn.X = item.Turn.X.Add(values[len(values)-1-i].Min(Const(4)).Max(Const(-4)))
		}
	}
}
