package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// boxPair is two boxes in the frame of the first, as the separating axis theorem needs them.
type boxPair struct {
	axes         Basis // of B
	center       Vec3  // of B
	halfA, halfB Vec3
}

// gapsOfA returns the gaps along A's three axes.
func (p *boxPair) gapsOfA() Vec3 {
	return absolute(p.center).Sub(p.halfA).Sub(p.sizes().Out(p.halfB))
}

// gapsOfB returns the gaps along B's three axes.
func (p *boxPair) gapsOfB() Vec3 {
	return absolute(p.axes.In(p.center)).Sub(p.halfB).Sub(p.sizes().In(p.halfA))
}

func (p *boxPair) sizes() Basis {
	return Basis{absolute(p.axes[0]), absolute(p.axes[1]), absolute(p.axes[2])}
}

// eachEdgeAxis visits the nine cross products of an axis of each box, with the gap along each.
// One whose squared length is not above leastSineSq is not valid.
func (p *boxPair) eachEdgeAxis(leastSineSq float32, visit func(axis Vec3, gap Float, valid Mask)) {
	sizes, halfA, halfB := p.sizes(), p.halfA.Array(), p.halfB.Array()
	for j, edge := range p.axes {
		j1, j2 := (j+1)%3, (j+2)%3
		u, size, apart := edge.Array(), sizes[j].Array(), edge.Cross(p.center).Array()
		reachB := sizes[j1].Scale(halfB[j2]).AddScaled(sizes[j2], halfB[j1]).Array()
		for i := range 3 {
			i1, i2 := (i+1)%3, (i+2)%3
			var axis [3]Float
			axis[i1], axis[i2] = u[i2].Neg(), u[i1]
			reachA := halfA[i1].Mul(size[i2]).Add(halfA[i2].Mul(size[i1]))
			lengthSq := u[i1].Square().Add(u[i2].Square())
			gap := apart[i].Abs().Sub(reachA).Sub(reachB[i]).Div(lengthSq.Sqrt())
			visit(Vec3{X: axis[0], Y: axis[1], Z: axis[2]}, gap, lengthSq.Greater(Const(leastSineSq)))
		}
	}
}

func absolute(v Vec3) Vec3 { return v.Map(Float.Abs) }

func greatest(v Vec3) Float { return v.X.Max(v.Y).Max(v.Z) }

func smallest(v Vec3) Float { return v.X.Min(v.Y).Min(v.Z) }

// signOf returns 1 or −1.
func signOf(x Float) Float { return x.Less(Const(0)).Select(Const(-1), Const(1)) }

// choice is one of three axes in each lane: Y where isY, else X where isX, else Z.
type choice struct{ isX, isY Mask }

// chooseGreatest returns the axis of v's greatest component. Y wins ties, and then X.
func chooseGreatest(v Vec3) choice {
	return choice{isX: v.X.GreaterEq(v.Z), isY: v.Y.GreaterEq(v.X.Max(v.Z))}
}

func (c choice) of(x, y, z Float) Float { return c.isY.Select(y, c.isX.Select(x, z)) }

// unit returns the chosen axis.
func (c choice) unit() Vec3 {
	var zero Float
	return Vec3{X: c.of(Const(1), zero, zero), Y: c.of(zero, Const(1), zero), Z: c.of(zero, zero, Const(1))}
}

// cycle turns the components of v so that the chosen one comes last.
func (c choice) cycle(v Vec3) Vec3 {
	return Vec3{X: c.of(v.Y, v.Z, v.X), Y: c.of(v.Z, v.X, v.Y), Z: c.of(v.X, v.Y, v.Z)}
}

// cycleAxes turns the order of three axes so that the chosen one comes last.
func (c choice) cycleAxes(b Basis) Basis {
	rows := transpose(b)
	return transpose(Basis{c.cycle(rows[0]), c.cycle(rows[1]), c.cycle(rows[2])})
}

func transpose(b Basis) Basis {
	return Basis{{X: b[0].X, Y: b[1].X, Z: b[2].X}, {X: b[0].Y, Y: b[1].Y, Z: b[2].Y}, {X: b[0].Z, Y: b[1].Z, Z: b[2].Z}}
}

func selectBasis(m Mask, ifTrue, ifFalse Basis) Basis {
	return Basis{m.SelectVec(ifTrue[0], ifFalse[0]), m.SelectVec(ifTrue[1], ifFalse[1]), m.SelectVec(ifTrue[2], ifFalse[2])}
}
