package kernels

import (
	"math"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

func sweepKernels() []Definition {
	return []Definition{
		{Name: "SweepBalls", Group: "sweep", Body: sweepBalls, Direct: true,
			Doc: "finds when the bounding spheres of pairs of paths are near each other."},
		{Name: "AdvanceBoxes", Group: "sweep", Body: advanceBoxes, Direct: true,
			Doc: "takes one step of conservative advancement for pairs of boxes without rounding."},
		{Name: "AdvanceRound", Group: "sweep", Body: advanceRound, Direct: true,
			Doc: "takes one step of conservative advancement for pairs whose B is a ball or a capsule."},
	}
}

// sweepBalls solves |p + t·v| = r twice: while both bodies move, and while one does.
func sweepBalls(k *Kernel) {
	p, limits := Batch[BallBatch](k, "pairs"), Uniform[SweepLimits](k, "limits")
	a, b := p.A.Gather(), p.B.Gather()
	radiusSq := Sum(a.Radius, b.Radius, limits.Margin).Square()
	within := func(offset, velocity Vec3, length Float) (from, to Float, met Mask) {
		perSpeedSq := Const(1).Div(velocity.Dot(velocity).Max(Const(1e-20)))
		nearest := offset.Dot(velocity).Neg().Mul(perSpeedSq)
		miss := offset.AddScaled(velocity, nearest)
		spare := radiusSq.Sub(miss.Dot(miss))
		half := spare.Max(Const(0)).Mul(perSpeedSq).Sqrt()
		from, to = nearest.Sub(half).Max(Const(0)), nearest.Add(half).Min(length)
		return from, to, spare.Positive().And(from.Less(to))
	}
	first, offset, velocity := a.Share.Min(b.Share), b.From.Sub(a.From), b.Move.Sub(a.Move)
	from, to, early := within(offset, velocity, first)
	lateFrom, lateTo, late := within(offset.AddScaled(velocity, first), a.Share.Less(b.Share).SelectVec(b.Move, a.Move.Neg()), a.Share.Sub(b.Share).Abs())
	p.Enter, p.Exit, p.Met = early.Select(from, first.Add(lateFrom)), late.Select(first.Add(lateTo), to), early.Or(late)
}

// turnBy returns the quaternion of a rotation vector of any length, up to its sign.
func turnBy(turn Vec3) Quat {
	// Adding and subtracting 1.5·2²³ rounds to a whole number. π is split so that its multiples are exact.
	const rounder, piHigh = 3 << 22, 3.140625
	angle := turn.Length()
	halfTurns := angle.Times(0.5 / math.Pi).Add(Const(rounder)).Sub(Const(rounder))
	x := angle.Times(0.5).Sub(halfTurns.Times(piHigh)).Sub(halfTurns.Times(math.Pi - piHigh))
	// Taylor's series of the cosine, and of the sine over x, are good to 10⁻⁷ within ±π/2.
	series := func(power int) Float {
		sum := Const(1)
		for ; power > 1; power -= 2 {
			sum = Const(1).Sub(x.Square().Times(1 / float32(power*(power-1))).Mul(sum))
		}
		return sum
	}
	return MakeQuat(turn.Scale(x.Mul(series(11)).Mul(angle.Inverse())), series(12))
}

// movingBox is a rounded box at one time.
type movingBox struct {
	*RoundedBox
	rotation Quat
	// arm runs from the centre of mass to the box's centre.
	moved, arm, velocity, spin Vec3
	// steadyUntil is when the rates next change.
	steadyUntil Float
}

func boxAt(path *Path, box *RoundedBox, t Float) movingBox {
	moving, until := t.Less(path.Share), t.Min(path.Share)
	body := turnBy(path.Turn.Scale(until)).Mul(path.Rotation)
	return movingBox{
		RoundedBox: box, rotation: body.Mul(box.Rotation), moved: path.Move.Scale(until), arm: body.Rotate(box.Center),
		velocity: moving.SelectVec(path.Move, Vec3{}), spin: moving.SelectVec(path.Turn, Vec3{}),
		steadyUntil: moving.Select(path.Share, Const(math.MaxFloat32)),
	}
}

// movingPair is two rounded boxes at one time, with all vectors in the axes of A's.
type movingPair struct {
	boxPair
	a, b     movingBox
	velocity Vec3 // of B's centre of mass, less A's
}

func (p *AdvanceBatch) pair() *movingPair {
	pathA, pathB := p.A.Gather(), p.B.Gather()
	m := &movingPair{a: boxAt(pathA, p.BoxA.Gather(), p.Time), b: boxAt(pathB, p.BoxB.Gather(), p.Time)}
	a, b, axes := &m.a, &m.b, m.a.rotation.Basis()
	a.arm, a.spin, b.arm, b.spin = axes.In(a.arm), axes.In(a.spin), axes.In(b.arm), axes.In(b.spin)
	center := axes.In(pathB.From.Sub(pathA.From).Add(b.moved.Sub(a.moved))).Add(b.arm.Sub(a.arm))
	m.velocity = axes.In(b.velocity.Sub(a.velocity))
	m.boxPair = boxPair{a.rotation.Inverse().Mul(b.rotation).Basis(), center, a.Half, b.Half}
	return m
}

// advanceBoxes parts each pair by the best of the fifteen axes. That gives an overlap's depth, and
// at least 1/√3 of a distance.
func advanceBoxes(k *Kernel) {
	p, limits := Batch[AdvanceBatch](k, "pairs"), Uniform[SweepLimits](k, "limits")
	m := p.pair()
	gapsA, gapsB := m.gapsOfA(), m.gapsOfB()
	axis := greatest(gapsB).Greater(greatest(gapsA)).SelectVec(m.axes.Out(chooseGreatest(gapsB).unit()), chooseGreatest(gapsA).unit())
	best := greatest(gapsA).Max(greatest(gapsB))
	// Rounding can only spoil the choice: the gap along the axis is measured afresh.
	const leastSineSq = 1e-5
	m.eachEdgeAxis(leastSineSq, func(edge Vec3, gap Float, valid Mask) {
		better := valid.And(gap.Greater(best))
		axis, best = better.SelectVec(edge, axis), better.Select(gap, best)
	})
	p.step(m, axis.Scale(signOf(axis.Dot(m.center)).Div(axis.Length())), Mask{}, limits)
}

// advanceRound parts each pair along the shortest line from box A to B's spine, c + s·u. The slope
// of the squared distance rises with s, and is linear between the planes of A's faces.
func advanceRound(k *Kernel) {
	p, limits := Batch[AdvanceBatch](k, "pairs"), Uniform[SweepLimits](k, "limits")
	m := p.pair()
	m.halfB.X, m.halfB.Z = Const(0), Const(0)
	along, length := m.axes[1], m.halfB.Y
	offsetAt := func(s Float) Vec3 {
		point := m.center.AddScaled(along, s)
		return point.Sub(point.Zip(m.halfA, Float.Clamp))
	}
	low, high := length.Neg(), length
	fall, rise := offsetAt(low).Dot(along).Min(Const(0)), offsetAt(high).Dot(along).Max(Const(0))
	for i, u := range along.Array() {
		perU := signOf(u).Div(u.Abs().Max(Const(1e-20)))
		for _, face := range [...]Float{m.halfA.Array()[i], m.halfA.Array()[i].Neg()} {
			s := face.Sub(m.center.Array()[i]).Mul(perU).Clamp(length)
			slope := offsetAt(s).Dot(along)
			before, after := slope.Less(Const(0)).And(s.Greater(low)), slope.GreaterEq(Const(0)).And(s.Less(high))
			low, fall = before.Select(s, low), before.Select(slope, fall)
			high, rise = after.Select(s, high), after.Select(slope, rise)
		}
	}
	offset := offsetAt(low.Add(high.Sub(low).Mul(fall.Neg().Over(rise.Sub(fall)))))
	distance := offset.Length()
	// Cores that all but meet give no direction.
	const leastShare = 0.1
	p.step(m, offset.Scale(distance.Inverse()), distance.Less(m.a.Rounding.Add(m.b.Rounding).Times(leastShare)), limits)
}

// step goes on for as long as the gap along the unit vector n, which is held still, stays above the goal.
//
// A corner at x from its centre of mass rises along n at x·(n × ω), and its acceleration along n
// is at most |n × ω||ω||x|. So the gap is at least
//
//	n·c + τ·rate − Σ half·|n·e + τ·e·(n × ω)| − ½·bend·τ²
//
// over the six axes e. That is concave in τ: a tangent finds a time past its root, and the chord to there a safe one.
func (p *AdvanceBatch) step(m *movingPair, n Vec3, unsure Mask, limits *SweepLimits) {
	a, b := &m.a, &m.b
	tiltA, tiltB := n.Cross(a.spin), n.Cross(b.spin)
	nB, tiltInB := m.axes.In(n), m.axes.In(tiltB)
	extentA := func(n Vec3) Float { return m.halfA.Dot(absolute(n)) }
	extent := func(nA, nB Vec3) Float { return extentA(nA).Add(m.halfB.Dot(absolute(nB))) }
	height := n.Dot(m.center).Sub(a.Rounding).Sub(b.Rounding)
	gap := height.Sub(extent(n, nB))
	hit := p.aim(gap, limits)
	room := gap.Sub(p.Goal).Max(Const(0))

	bendOf := func(box *movingBox, tilt Vec3) Float {
		return tilt.Dot(tilt).Mul(box.spin.Dot(box.spin)).Sqrt().Mul(box.Reach)
	}
	bendA, rateA := bendOf(a, tiltA), n.Dot(m.velocity).Sub(a.arm.Dot(tiltA))
	bend, rate := bendA.Add(bendOf(b, tiltB)), rateA.Add(b.arm.Dot(tiltB))
	horizon := a.steadyUntil.Min(b.steadyUntil).Min(p.End)
	tangent := rate.Sub(m.halfA.Dot(n.Map(signOf).Mul(tiltA))).Sub(m.halfB.Dot(nB.Map(signOf).Mul(tiltInB)))
	past := timeToUse(room, tangent, bend).Min(horizon.Sub(p.Time))
	growth := func(half, n, tilt Vec3) Float { return half.Dot(absolute(n.AddScaled(tilt, past)).Sub(absolute(n))) }
	chord := rate.Sub(growth(m.halfA, n, tiltA).Add(growth(m.halfB, nB, tiltInB)).Over(past))
	safe := timeToUse(room, chord, bend)
	whole := safe.GreaterEq(past).And(past.GreaterEq(horizon.Sub(p.Time)))

	// However fast B spins, its core stays within its reach.
	spare := Sum(height, n.Dot(b.arm).Neg(), extentA(n).Neg(), b.Reach.Neg(), p.Goal.Neg())
	clear := spare.Positive().Select(timeToUse(spare.Max(Const(0)), rateA.Sub(extentA(tiltA)), bendA), Const(0))
	next := whole.Select(horizon, p.Time.Add(safe.Min(past).Max(clear)).Min(horizon))

	p.Steps = p.Steps.Add(Const(1))
	unsure = unsure.Or(p.Steps.Greater(limits.MostSteps)).Or(p.Goal.Neg().LessEq(p.Sink.Mul(limits.GuardSinks)).Not())
	p.Time = hit.Select(p.Time, next)
	p.Hit, p.Unsure, p.Done = hit, unsure, hit.Or(unsure).Or(next.GreaterEq(p.End))
}

// aim moves on the goal of a pair that starts within the margin or has reached the clearance, and
// returns where the last goal is reached.
func (p *AdvanceBatch) aim(gap Float, limits *SweepLimits) Mask {
	apart := p.Goal.Positive()
	near := apart.And(p.Time.Eq(Const(0))).And(gap.LessEq(limits.Margin))
	arrived := apart.AndNot(near).And(gap.LessEq(p.Goal.Add(p.Tolerance)))
	// A pair that starts deep sinks less, rather than so deep that its centroid would have to be watched.
	left := p.Sink.Mul(limits.GuardSinks).Times(0.999).Add(gap)
	depth := p.Sink.Min(near.Select(left.Max(p.Sink.Times(0.25)), limits.Graze))
	p.Stop = arrived.Select(p.Time, p.Stop)
	p.Goal = near.Select(gap.Min(Const(0)).Sub(depth), arrived.Select(depth.Neg(), p.Goal))
	p.Tolerance = near.Or(arrived).Select(depth.Times(0.25), p.Tolerance)
	return gap.LessEq(p.Goal.Add(p.Tolerance))
}

// timeToUse returns the time τ at which room + slope·τ − ½·bend·τ² falls through zero, or a very long one.
func timeToUse(room, slope, bend Float) Float {
	sum := slope.Square().Add(bend.Mul(room.Add(room))).Sqrt().Add(slope.Abs()).Max(Const(1e-20))
	closing := slope.Less(Const(0))
	return closing.Select(room.Add(room), sum).Div(closing.Select(sum, bend.Max(Const(1e-25))))
}
