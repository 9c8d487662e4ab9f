package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// A particle keeps the nearest planes of the pieces that it cannot move. These kernels find them for
// pieces that stand still; package soft has their scalar twins, for the rest.

// far stands for no distance.
func far() Float { return Const(1e12) }

// FoundPlane has a piece behind it. Rank is the distance to that piece, or far for none.
type FoundPlane struct {
	Normal                        Vec3
	Gap, Rank, Friction, Obstacle Float
}

// Probe is eight particles that search. Move is what they would go in the step.
type Probe struct {
	Position, Move Vec3
	Planes         [3]FoundPlane
	// Crossing is set where the last piece was left out, since the particle flies through its plane from afar.
	Crossing Mask
}

// Probes is a run of them.
type Probes struct{ Of [4]Probe }

// ProbeAim is what all the pieces of a search have in common.
type ProbeAim struct {
	// A plane counts if it is within Margin of where the particle's surface starts or ends, and its piece within Reach.
	Step, Radius, Margin, Reach Float
	Friction, Obstacle          Float
}

// ProbedBox is the points within Rounding of a box, which lies from Low to High along its Axes.
type ProbedBox struct {
	Axes      [3]Vec3
	Low, High Vec3
	Rounding  Float
}

// ProbedTriangle is one of a mesh. Its flags are 1 or 0: Ridges, for each edge, if it is one from the front,
// and BackRidges from behind.
type ProbedTriangle struct {
	Corners            [3]Vec3
	Normal             Vec3
	Ridges, BackRidges [3]Float
	TwoSided           Float
}

// PlaneBatch keeps eight particles in front of planes that they cannot move.
type PlaneBatch struct {
	Row Ref[Particle]
	// Gap is that as the step begins, and the surface moves by Travel in it.
	Normal, Travel Vec3
	Gap, Friction  Float
	// Grip is how far the particle has come over the surface, and Pushed how far the plane has moved it.
	Grip   Vec3
	Pushed Float
}

func beginProbes(k *Kernel) {
	probes, links, aim := Batch[Probes](k, "probes"), Batch[ParticleLinks](k, "links"), Uniform[ProbeAim](k, "aim")
	for i := range probes.Of {
		p, state := &probes.Of[i], links.State[i].Gather()
		p.Position, p.Move = links.Share[i].Positive().SelectVec(state.Position, Splat(far())), state.Velocity.Scale(aim.Step)
		for j := range p.Planes {
			p.Planes[j] = FoundPlane{Gap: far(), Rank: far()}
		}
	}
}

// offer keeps the nearest planes, and of two that are alike the nearer.
func (p *Probe) offer(normal Vec3, height, distance Float, valid Mask, aim *ProbeAim) {
	gap, room, closing := height.Sub(aim.Radius), distance.Sub(aim.Radius), normal.Dot(p.Move).Neg()
	valid = valid.And(room.LessEq(aim.Reach))
	p.Crossing = valid.And(room.Greater(aim.Radius)).And(closing.Greater(room))
	valid = valid.AndNot(p.Crossing).And(gap.LessEq(aim.Margin.Add(closing.Max(Const(0)))))

	// It competes with the first that is like it, or else with the first of the farthest.
	var alike [3]Mask
	var taken Mask
	for i, old := range p.Planes {
		alike[i] = old.Normal.Dot(normal).Greater(Const(0.98)).AndNot(taken)
		taken = taken.Or(alike[i])
	}
	worst := p.Planes[0].Rank.Max(p.Planes[1].Rank).Max(p.Planes[2].Rank)
	for i, old := range p.Planes {
		farthest := old.Rank.Eq(worst).AndNot(taken)
		wins := alike[i].Or(farthest).And(valid).And(distance.Less(old.Rank))
		p.Planes[i], taken = FoundPlane{
			wins.SelectVec(normal, old.Normal), wins.Select(gap, old.Gap), wins.Select(distance, old.Rank),
			wins.Select(aim.Friction, old.Friction), wins.Select(aim.Obstacle, old.Obstacle),
		}, taken.Or(farthest)
	}
}

func probeBox(k *Kernel) {
	probes, aim, box := Batch[Probes](k, "probes"), Uniform[ProbeAim](k, "aim"), Uniform[ProbedBox](k, "box")
	for i := range probes.Of {
		p := &probes.Of[i]
		local := Basis(box.Axes).In(p.Position)
		over, under := local.Sub(box.High), box.Low.Sub(local)
		beyond := over.Zip(under, Float.Max)
		side := over.Zip(under, func(a, b Float) Float { return a.Greater(b).Select(Const(1), Const(-1)) })
		outside := beyond.Zip(Vec3{}, Float.Max)
		length, depth := outside.Length(), beyond.X.Max(beyond.Y).Max(beyond.Z)
		y := beyond.Y.Eq(depth)
		x := beyond.X.Eq(depth).AndNot(y)
		face := Vec3{X: x.Select(Const(1), Const(0)), Y: y.Select(Const(1), Const(0)), Z: x.Or(y).Select(Const(0), Const(1))}
		isOut := length.Greater(Const(1e-9))
		normal := isOut.SelectVec(outside.Zip(Splat(length.Max(tiny())), Float.Div), face).Mul(side)
		distance := isOut.Select(length, depth).Sub(box.Rounding)
		p.offer(Basis(box.Axes).Out(normal), distance, distance, distance.Less(far()), aim)
	}
}

// probeTriangle keeps to the triangle's own plane beside an edge that is no ridge, or a cloth would catch on it.
func probeTriangle(k *Kernel) {
	const deepest = 0.02 // m; what is further behind is on the other side
	probes, aim, t := Batch[Probes](k, "probes"), Uniform[ProbeAim](k, "aim"), Uniform[ProbedTriangle](k, "triangle")
	for i := range probes.Of {
		p := &probes.Of[i]
		height := t.Normal.Dot(p.Position.Sub(t.Corners[0]))
		back := height.Less(Const(0)).And(t.TwoSided.Positive())
		height = back.Select(height.Neg(), height)
		least, offset, ridge := far(), Vec3{}, Float{}
		for j, from := range t.Corners {
			edge, d := t.Corners[(j+1)%3].Sub(from), p.Position.Sub(from)
			outside := t.Normal.Cross(edge).Dot(d).Less(Const(0))
			d = d.Sub(edge.Scale(d.Dot(edge.Scale(edge.Dot(edge).Inverse())).Max(Const(0)).Min(Const(1))))
			square := d.Dot(d).Min(far().Times(0.5))
			nearer := outside.And(square.Less(least))
			least, offset = nearer.Select(square, least), nearer.SelectVec(d, offset)
			ridge = nearer.Select(back.Select(t.BackRidges[j], t.Ridges[j]), ridge)
		}
		beside, length := least.Less(far()), least.Sqrt()
		round := ridge.Positive().And(length.Greater(Const(1e-9)))
		normal := round.SelectVec(offset.Scale(Const(1).Div(length.Max(tiny()))), back.SelectVec(t.Normal.Neg(), t.Normal))
		valid := height.GreaterEq(beside.Select(Const(0), Const(-deepest)))
		p.offer(normal, round.Select(length, height), beside.Select(length, height), valid, aim)
	}
}

// forgivePlanes starts a plane that a particle is behind at that particle, and has it move out by at most Reach.
func forgivePlanes(k *Kernel) {
	k.PrefetchBatches()
	b, aim := Batch[PlaneBatch](k, "planes"), Uniform[ProbeAim](k, "aim")
	b.Travel = b.Travel.AddScaled(b.Normal, b.Gap.Neg().Max(Const(0)).Min(aim.Reach))
	b.Gap, b.Grip, b.Pushed = b.Row.Gather().InverseMass.Positive().Select(b.Gap.Max(Const(0)), far()), Vec3{}, Float{}
}

// projectPlanes: C = gap + n·Δ ≥ 0. Friction takes back the substep's slip, up to μ times the push.
func projectPlanes(k *Kernel) {
	k.PrefetchBatches()
	b, t := Batch[PlaneBatch](k, "planes"), Uniform[SoftClock](k, "clock")
	row := b.Row.Gather()
	moved := row.Move.Sub(b.Travel.Scale(t.Time))
	depth := b.Gap.Add(b.Normal.Dot(moved)).Neg().Max(Const(0))
	slip := moved.Sub(b.Grip)
	slip = slip.Sub(b.Normal.Scale(b.Normal.Dot(slip)))
	correction := b.Normal.Scale(depth).Sub(slip.Scale(b.Friction.Mul(depth).Div(slip.Length().Max(tiny())).Min(Const(1))))
	row.Move, b.Grip, b.Pushed = row.Move.Add(correction), moved.Add(correction), b.Pushed.Add(depth)
}
