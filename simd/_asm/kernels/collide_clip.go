package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// nowhere is the height of a point that is not there.
const nowhere = 1e30

// clip returns twelve points, among which are all the corners of the two faces' overlap: the
// ends of what is left of the other face's sides, and this face's own corners. The rest are nowhere.
func (f *boxFace) clip(weld Float) []Vec3 {
	ahead, behind := f.middle.Add(f.u), f.middle.Sub(f.u)
	corners := [4]Vec3{ahead.Add(f.v), behind.Add(f.v), behind.Sub(f.v), ahead.Sub(f.v)}
	var points []Vec3
	for i, to := range corners {
		from := corners[(i+3)%4]
		side := stretch{last: Const(1)}
		side.narrow(from.X, to.X, f.half.X, weld)
		side.narrow(from.Y, to.Y, f.half.Y, weld)
		missed := side.missed.Or(side.first.Greater(side.last))
		start, end := from.AddScaled(to.Sub(from), side.first), from.AddScaled(to.Sub(from), side.last)
		// A start that was not cut off is the end of the side before.
		start.Z, end.Z = side.first.Positive().AndNot(missed).Select(start.Z, Const(nowhere)), missed.Select(Const(nowhere), end.Z)
		points = append(points, start, end)
	}

	// A corner on the other face's very rim must not be lost to rounding by both tests.
	const rim = 1.0001
	perArea := Const(1).Div(area(f.u, f.v))
	x, y := f.half.X, f.half.Y
	for _, p := range [4]Vec3{{X: x, Y: y}, {X: x.Neg(), Y: y}, {X: x.Neg(), Y: y.Neg()}, {X: x, Y: y.Neg()}} {
		offset := p.Sub(f.middle)
		s, t := area(offset, f.v).Mul(perArea), area(f.u, offset).Mul(perArea)
		height := Sum(f.middle.Z, f.u.Z.Mul(s), f.v.Z.Mul(t))
		p.Z = s.Abs().Max(t.Abs()).LessEq(Const(rim)).Select(height, Const(nowhere))
		points = append(points, p)
	}
	return points
}

// stretch is the part of a segment from first to last, as shares of its length.
type stretch struct {
	first, last Float
	missed      Mask
}

// narrow keeps the part where a coordinate is within ±half. An end within slack of that counts as
// within, so that flush sides do not split into near twins.
func (s *stretch) narrow(from, to, half, slack Float) {
	// Mirrored so that it rises, the segment can only enter at −half and leave at half.
	mirror := signOf(to.Sub(from))
	from, to = from.Mul(mirror), to.Mul(mirror)
	limit, perLength := half.Add(slack), Const(1).Div(to.Sub(from))
	enter, leave := half.Neg().Sub(from).Mul(perLength), half.Sub(from).Mul(perLength)
	s.first = from.Less(limit.Neg()).Select(enter.Min(Const(1)).Max(s.first), s.first)
	s.last = to.Greater(limit).Select(leave.Max(Const(0)).Min(s.last), s.last)
	s.missed = s.missed.Or(from.Max(to.Neg()).Greater(limit))
}

// area returns the Z of a × b.
func area(a, b Vec3) Float { return a.X.Mul(b.Y).Sub(a.Y.Mul(b.X)) }

// pick is one of a list of points, and its place in the list.
type pick struct {
	Vec3
	place Float
}

func selectPick(m Mask, ifTrue, ifFalse pick) pick {
	return pick{m.SelectVec(ifTrue.Vec3, ifFalse.Vec3), m.Select(ifTrue.place, ifFalse.place)}
}

// bestOf returns the first of the points that has the highest score, and that score.
func bestOf(points []Vec3, score func(Vec3) Float) (pick, Float) {
	best, highest := pick{Vec3: points[0]}, score(points[0])
	for i, p := range points[1:] {
		s := score(p)
		best, highest = selectPick(s.Greater(highest), pick{p, Const(float32(i + 1))}, best), s.Max(highest)
	}
	return best, highest
}

// reduce picks at most four of the points below margin: the deepest, the one farthest from it, and
// the two that add most area. Points that add less than weld are left out, and where single is set
// all but the deepest are. It also returns the least height, and overwrites points.
func reduce(points []Vec3, margin, weld Float, single Mask) (picked [4]pick, count, least Float) {
	// On a level patch the deepest point is noise. A slight slope lets a corner win instead.
	first, _ := bestOf(points, func(p Vec3) Float { return p.X.Times(3.1e-5).Add(p.Y.Times(1.9e-5)).Sub(p.Z) })
	for i, p := range points {
		near := p.Z.Less(margin)
		points[i] = Vec3{X: near.Select(p.X.Sub(first.X), Const(0)), Y: near.Select(p.Y.Sub(first.Y), Const(0)), Z: p.Z}
	}
	second, lengthSq := bestOf(points, func(p Vec3) Float { return p.X.Square().Add(p.Y.Square()) })
	third, width := bestOf(points, func(p Vec3) Float { return area(second.Vec3, p).Abs() })

	// With the triangle's sides turned to run clockwise, a point beyond one spans a positive area with it.
	turn := signOf(area(third.Vec3, second.Vec3))
	out, across, back := second.Scale(turn), third.Sub(second.Vec3).Scale(turn), third.Scale(turn.Neg())
	fourth, gain := bestOf(points, func(p Vec3) Float {
		return area(out, p).Max(area(back, p)).Max(area(across, p).Sub(width))
	})

	slack, holds := weld.Mul(lengthSq.Sqrt()), first.Z.Less(margin)
	picked[0], count = first, holds.Select(Const(1), Const(0))
	adds := [3]Mask{lengthSq.Greater(weld.Times(4).Square()).AndNot(single), width.Greater(slack), gain.Greater(slack)}
	for i, p := range [3]pick{second, third, fourth} {
		holds = holds.And(adds[i])
		count = holds.Select(Const(float32(i+2)), count)
		picked[i+1] = pick{Vec3{X: p.X.Add(first.X), Y: p.Y.Add(first.Y), Z: p.Z}, holds.Select(p.place, Const(nowhere))}
	}

	// Back into the list's order: a wall drifts sideways if the solver always meets the deepest point first.
	for _, swap := range [5][2]int{{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}} {
		a, b := picked[swap[0]], picked[swap[1]]
		wrong := a.place.Greater(b.place)
		picked[swap[0]], picked[swap[1]] = selectPick(wrong, b, a), selectPick(wrong, a, b)
	}
	return picked, count, first.Z
}
