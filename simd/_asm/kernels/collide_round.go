package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// collideRound finds where two spines come nearest; a sphere's has no length. It is not sure of
// capsules that lie side by side, nor of spines that meet.
func collideRound(k *Kernel) {
	p, limits := Batch[CollideBatch](k, "pairs"), Uniform[Tolerances](k, "limits")
	cached, a, b := p.CachedPose.Gather(), p.ExtentA.Gather(), p.ExtentB.Gather()
	center, along := cached.Position, cached.Rotation.Basis()[1]

	// A's spine is s·Y and B's is center + t·along.
	sineSq := along.X.Square().Add(along.Z.Square())
	t := along.X.Mul(center.X).Add(along.Z.Mul(center.Z)).Neg().Over(sineSq).Clamp(b.Half.Y)
	s := center.Y.Add(along.Y.Mul(t)).Clamp(a.Half.Y)
	t = along.Y.Mul(s).Sub(along.Dot(center)).Clamp(b.Half.Y)
	onB := center.AddScaled(along, t)
	offset := Vec3{X: onB.X, Y: onB.Y.Sub(onB.Y.Clamp(a.Half.Y)), Z: onB.Z}
	distance := offset.Length()
	p.setPoint(offset.Scale(distance.Inverse()), onB, distance.Sub(a.Rounding).Sub(b.Rounding), b.Rounding, limits)

	parallel := a.Half.Y.Min(b.Half.Y).Positive().And(along.Y.Abs().Greater(limits.ParallelCos))
	p.Flat, p.Sure = Mask{}, distance.Greater(limits.weld(a.Rounding.Min(b.Rounding))).AndNot(parallel)
}

// collideBoxBall finds the point of box A nearest to the centre of sphere B, or the face nearest
// to a centre inside it.
func collideBoxBall(k *Kernel) {
	p, limits := Batch[CollideBatch](k, "pairs"), Uniform[Tolerances](k, "limits")
	center, half, radius := p.CachedPose.Gather().Position, p.ExtentA.Gather().Half, p.ExtentB.Gather().Rounding
	beyond := absolute(center).Sub(half)
	height, face := greatest(beyond), chooseGreatest(beyond).unit().Mul(center.Map(signOf))
	offset := center.Sub(center.Zip(half, Float.Clamp))
	length := offset.Length()
	tilted := height.Positive().And(height.Less(limits.SnapCos.Mul(length)))
	gap := height.Positive().Select(length, height).Sub(radius)
	p.setPoint(tilted.SelectVec(offset.Scale(length.Inverse()), face), center, gap, radius, limits)
	p.Flat, p.Sure = tilted.Not(), Mask{}.Not()
}

// setPoint makes the contact one point, beneath a point of B's core, if that is near enough.
func (p *CollideBatch) setPoint(normal, core Vec3, gap, radius Float, limits *Tolerances) {
	p.Normal, p.Radius, p.Gap = normal, radius, gap
	p.Count = gap.Less(limits.Margin).Select(Const(1), Const(0))
	p.Points[0] = FoundPoint{core.Sub(normal.Scale(radius)), gap}
}
