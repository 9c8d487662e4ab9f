package kernels

import (
	"slices"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// block solves a joint's locked rows exactly, all at once, by LDLᵀ. What is then left of the free
// rows is a small system of its own, in which a motor or a limit feels the true inertia: that
// about the hinge, not that about the centre of mass. With l for locked and f for free:
//
//	K = J·M⁻¹·Jᵀ    Kll = LDLᵀ
//	S = Kff − Kfl·Kll⁻¹·Klf        the Schur complement: the free rows' mobility, or inverse mass
//	Δλl = −Kll⁻¹·Klf·Δλf           what the locked rows add to bear a free one
type block struct {
	rows []Wrench
	// locked counts the rows that come first and are held at zero.
	locked int
	// k holds L below the diagonal of the locked columns, and the Schur complement in the rest.
	k [][]Float
	// coupling holds the free rows of K as they were.
	coupling [][]Float
	// pivots holds 1/D, or zero for a row that cannot move either body.
	pivots []Float
	// diagonal is that of K.
	diagonal []Float
}

func (w Wrench) dot(v Wrench) Float {
	return plus(plus(sparseDot(w.Force, v.Force), sparseDot(w.TorqueA, v.TorqueA)), sparseDot(w.TorqueB, v.TorqueB))
}

func (w Wrench) zip(v Wrench, f func(a, b Float) Float) Wrench {
	return Wrench{w.Force.Zip(v.Force, f), w.TorqueA.Zip(v.TorqueA, f), w.TorqueB.Zip(v.TorqueB, f)}
}

func factor(locked, free []Wrench, a, b InverseMass) block {
	rows := append(locked, free...)
	s := block{rows: rows, locked: len(locked), k: make([][]Float, len(rows))}
	var floor []Float
	for i, row := range rows {
		response := Wrench{
			row.Force.Zip(a.Linear.Add(b.Linear), product),
			sparseTimes(a.Angular, row.TorqueA), sparseTimes(b.Angular, row.TorqueB),
		}
		for _, earlier := range rows[:i+1] {
			s.k[i] = append(s.k[i], earlier.dot(response))
		}
		if i >= s.locked {
			s.coupling = append(s.coupling, slices.Clone(s.k[i]))
		}
		s.diagonal = append(s.diagonal, s.k[i][i])
		const roundingNoise = 2e-6
		floor = append(floor, plus(s.k[i][i].Times(roundingNoise), row.roundingMobility(a, b)))
	}
	for j := range rows {
		s.k[j][j] = s.k[j][j].Greater(floor[j]).Select(s.k[j][j], Const(0))
		if j >= s.locked {
			continue
		}
		s.pivots = append(s.pivots, s.k[j][j].Inverse())
		for i := len(rows) - 1; i > j; i-- {
			l := product(s.k[i][j], s.pivots[j])
			for n := j + 1; n <= i; n++ {
				s.k[i][n] = minus(s.k[i][n], product(l, s.k[n][j]))
			}
			s.k[i][j] = l
		}
	}
	return s
}

// roundingMobility bounds what a row along a locked world axis picks up from the free ones, because
// rounding has tilted its axis. Taken for real, that would let the row hold the free axes too.
func (w Wrench) roundingMobility(a, b InverseMass) Float {
	const tiltSquared = 1e-9
	tilts := func(axis Vec3) bool { return !slices.ContainsFunc(components(axis), absent) }
	switch {
	case tilts(w.Force):
		return Sum(components(a.Linear.Add(b.Linear))...).Times(tiltSquared)
	case tilts(w.TorqueB):
		return Sum(components(a.Angular.Diagonal.Add(b.Angular.Diagonal))...).Times(tiltSquared)
	}
	return Float{}
}

// maxLambda bounds a row's multiplier, at about a million g. Rows that cannot all hold, such as
// a joint against an axis lock, would otherwise wind each other up until they overflow. It goes by
// all the rows of the same unit, since a row that can hardly move is the one at risk.
func (s block) maxLambda(row int, t *Tuning) Float {
	var mobility Float
	for i, other := range s.rows {
		if (other.Force == Vec3{}) == (s.rows[row].Force == Vec3{}) {
			mobility = plus(mobility, s.diagonal[i])
		}
	}
	return t.MaxMove.Times(200).Over(mobility)
}

// times returns Jδ of every row.
func (s block) times(a, b Displacement) []Float {
	motion := Wrench{b.Move.Sub(a.Move), a.Turn.Neg(), b.Turn}
	values := make([]Float, len(s.rows))
	for i, row := range s.rows {
		values[i] = row.dot(motion)
	}
	return values
}

// solveLocked takes the rows' residuals and returns K⁻¹ times the locked ones.
func (s block) solveLocked(residuals []Float) []Float {
	y := slices.Clone(residuals[:s.locked])
	for j := range y {
		for i := j + 1; i < len(y); i++ {
			y[i] = minus(y[i], product(s.k[i][j], y[j]))
		}
		y[j] = y[j].Mul(s.pivots[j])
	}
	s.substitute(y)
	return y
}

// freeResiduals returns Jfδ + Kfl·Δλl, the free rows' residuals after the locked rows' change. Soft
// rows stop short of zero, and a motor or friction that took them for solved would creep under load.
func (s block) freeResiduals(residuals, change []Float) []Float {
	free := slices.Clone(residuals[s.locked:])
	for i := range free {
		for j, c := range change {
			free[i] = plus(free[i], product(s.coupling[i][j], c))
		}
	}
	return free
}

// substitute solves Lᵀx = y in place for the locked rows.
func (s block) substitute(y []Float) {
	for j := s.locked - 1; j >= 0; j-- {
		for i := j + 1; i < len(y); i++ {
			y[j] = minus(y[j], product(s.k[i][j], y[i]))
		}
	}
}

// wrench returns Jᵀλ, adding to the locked rows what they need to bear the free ones.
func (s block) wrench(locked, free []Float) Wrench {
	multipliers := append(make([]Float, s.locked), free...)
	s.substitute(multipliers)
	var total Wrench
	for i, row := range s.rows {
		if i < s.locked {
			multipliers[i] = plus(multipliers[i], locked[i])
		}
		m := Splat(multipliers[i])
		total = total.zip(row.zip(Wrench{m, m, m}, product), plus)
	}
	return total
}

// mobility returns an element of S.
func (s block) mobility(i, j int) Float { return s.k[s.locked+max(i, j)][s.locked+min(i, j)] }
