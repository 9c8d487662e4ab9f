package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

func bodyKernels() []Definition {
	return []Definition{
		{Name: "PrepareBodies", Group: "body", Body: prepareBodies,
			Doc: "loads bodies from their columns and predicts the first substep."},
		{Name: "PredictBodies", Group: "body", Body: func(k *Kernel) { predictBodies(k, true) },
			Doc: "starts a later substep: it integrates velocities and replays the last substep's corrections."},
		{Name: "PredictEvenBodies", Group: "body", Body: func(k *Kernel) { predictBodies(k, false) },
			Doc: "is PredictBodies, with the same bits, for bodies none of which is Uneven."},
		{Name: "CommitBodies", Group: "body", Body: commitBodies,
			Doc: "moves bodies by what the position pass left of their displacements."},
		{Name: "FinishBodies", Group: "body", Body: finishBodies,
			Doc: "stores poses, velocities and rest times in the bodies' columns."},
		{Name: "RefreshBounds", Group: "body", Body: refreshBounds,
			Doc: "renews the fat bounds of bodies that have left them."},
	}
}

// prepareBodies starts the step from the stored velocities. A locked axis has no inverse mass, and
// takes no gravity.
//
//	M⁻¹ = diag(1/mass, R·I⁻¹·Rᵀ)
//	δ = P = predict(h·v, h·ω)    Δ = 0
func prepareBodies(k *Kernel) {
	b, links, t := Batch[BodyBatch](k, "bodies"), Batch[BodyLinks](k, "links"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	mass, load, velocity := links.Mass.Gather(), links.Load.Gather(), links.Velocity.Gather()

	b.Principal = links.Pose.Gather().Rotation.Mul(mass.Axes)
	inverse := InverseMass{mass.InverseMass, worldInverseInertia(b.Principal, mass)}
	hh := t.Substep.Square()
	gravityScale := mass.InverseMass.Map(func(m Float) Float { return m.Positive().Select(mass.GravityScale, Const(0)) })
	b.ExternalMove = t.Gravity.Mul(gravityScale).AddScaled(load.Force.Mul(inverse.Linear), hh)
	b.ExternalTurn = inverse.Angular.times(load.Torque).Scale(hh)
	*links.Response.Gather() = Response{Inverse: inverse}

	b.LinearDecay, b.AngularDecay = mass.LinearDecay, mass.AngularDecay
	i := mass.InverseInertia
	b.Euler, b.Moments = mass.Euler, i.Map(i.X.Min(i.Y).Min(i.Z).Over)
	b.Move, b.Turn, b.Uneven = Vec3{}, Vec3{}, b.isUneven()

	motion := b.Motion.Gather()
	motion.Committed = Displacement{Move: velocity.Linear.Scale(t.Substep), Turn: velocity.Angular.Scale(t.Substep)}
	b.predict(motion.Committed, t)
	b.precess(Vec3{})
	motion.Current = Displacement{Move: b.PredictedMove, Turn: b.PredictedTurn}
}

// worldInverseInertia returns R·I⁻¹·Rᵀ with the locked axes held.
func worldInverseInertia(principal Quat, mass *Mass) Symmetric {
	axes, moments := principal.Basis(), mass.InverseInertia
	w := outer(axes[0], moments.X).add(outer(axes[1], moments.Y)).add(outer(axes[2], moments.Z))
	// A lock takes up whatever torque keeps its axis still, which is a Schur complement. Merely
	// zeroing the row would leave a tilted body with too little inertia about the free axes.
	for axis, turnable := range mass.Turnable.Array() {
		row := w.rows()[axis]
		w = w.add(outer(row, row.Array()[axis].Inverse().Mul(turnable.Sub(Const(1)))))
	}
	free := outer(mass.Turnable, Const(1))
	return Symmetric{w.Diagonal.Mul(free.Diagonal), w.Off.Mul(free.Off)}
}

// predict sets P from δ = (δx, θ) by semi-implicit Euler, with damping c, force F and torque τ.
// cap shortens a vector to Tuning.MaxMove or MaxTurn.
//
//	Px = cap(exp(−c·h)·δx + h²(gravityScale·g + F/mass))
//	Pθ = cap(exp(−c·h)·θ + h²·R·I⁻¹·Rᵀ·τ)
func (b *BodyBatch) predict(d Displacement, t *Tuning) {
	b.PredictedMove = d.Move.Scale(b.LinearDecay).Add(b.ExternalMove).Limit(t.MaxMove)
	b.PredictedTurn = d.Turn.Scale(b.AngularDecay).Add(b.ExternalTurn).Limit(t.MaxTurn)
}

func (b *BodyBatch) isUneven() Mask { return greatest(absolute(b.Euler)).Positive() }

// precess follows predict:
//
//	Pθ += gyroscopic(Pθ + ahead)
func (b *BodyBatch) precess(ahead Vec3) {
	turn := b.PredictedTurn
	b.PredictedTurn = b.isUneven().SelectVec(turn.Add(b.gyroscopic(turn.Add(ahead))), turn)
}

// gyroscopic returns the change of spin that Euler's equations, θ' = f(θ), give in one substep.
// It is Kahan's linearly implicit step, (1 − ½∂f/∂θ)⁻¹·f, whose orbits stay closed for a free body
// (Hirota and Kimura, 2000). An explicit step makes a fast disc's wobble grow, and the usual
// backward one bleeds it away. In the principal axes:
//
//	f(θ) = ((I₂−I₃)/I₁·θ₂θ₃, (I₃−I₁)/I₂·θ₃θ₁, (I₁−I₂)/I₃·θ₁θ₂)
func (b *BodyBatch) gyroscopic(turn Vec3) Vec3 {
	axes := b.Principal.Basis()
	w, one := axes.In(turn), Const(1)
	rate := b.Euler.Mul(Vec3{X: w.Y.Mul(w.Z), Y: w.Z.Mul(w.X), Z: w.X.Mul(w.Y)})
	k := b.Euler.Scale(Const(-0.5))
	x := Vec3{X: one, Y: k.X.Mul(w.Z), Z: k.X.Mul(w.Y)}
	y := Vec3{X: k.Y.Mul(w.Z), Y: one, Z: k.Y.Mul(w.X)}
	z := Vec3{X: k.Z.Mul(w.Y), Y: k.Z.Mul(w.X), Z: one}
	// The determinant stays positive: no factor of Euler exceeds 1, nor θ Tuning.MaxTurn.
	adjugate := Basis{y.Cross(z), z.Cross(x), x.Cross(y)}
	change := adjugate.Out(rate).Scale(x.Dot(adjugate[0]).Inverse())
	// Along those orbits the energy swings, by some per cent for the fastest spins. That is scaled away.
	next := w.Add(change)
	excess := change.Mul(b.Moments).Dot(w.Add(next)).Over(next.Mul(b.Moments).Dot(next))
	return axes.Out(change.AddScaled(next, one.Sub(excess).Max(Const(0)).Sqrt().Sub(one)))
}

// predictBodies starts a later substep. W is what the constraints added in the last one, and adding
// it again is their warm start:
//
//	W = δ − P    P = predict(δ)    δ = P + W
//
// The gyroscopic term belongs halfway through the turn that W gives, or a top would sink as it precesses.
// The first substep has no W, so the others make up for it.
func predictBodies(k *Kernel, uneven bool) {
	b, t := Batch[BodyBatch](k, "bodies"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	d := &b.Motion.Gather().Current
	warmMove, warmTurn := d.Move.Sub(b.PredictedMove), d.Turn.Sub(b.PredictedTurn)
	const steadyTurn = 0.005 // rad; a greater one is a blow
	half := t.Substeps.Times(0.5).Over(t.Substeps.Sub(Const(1)))
	if b.predict(*d, t); uneven {
		b.precess(warmTurn.Scale(half).Limit(Const(steadyTurn)))
	}
	*d = Displacement{Move: b.PredictedMove.Add(warmMove), Turn: b.PredictedTurn.Add(warmTurn)}
}

// commitBodies moves the bodies by what the position pass left. q is the principal frame's rotation.
//
//	δc = cap(δ)    Δ += δc    q ← exp(θc/2)·q
func commitBodies(k *Kernel) {
	b, t := Batch[BodyBatch](k, "bodies"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	motion := b.Motion.Gather()
	move := motion.Current.Move.Flush(t.Negligible).Limit(t.MaxMove)
	turn := motion.Current.Turn.Flush(t.Negligible).Limit(t.MaxTurn)
	motion.Committed = Displacement{Move: move, Turn: turn}
	b.Move, b.Turn = b.Move.Add(move), b.Turn.Add(turn)
	b.Principal = integrateRotation(b.Principal, turn)
}

// integrateRotation returns exp(θ/2)·q for a rotation vector θ, which is at most Tuning.MaxTurn long.
func integrateRotation(q Quat, turn Vec3) Quat {
	u := gibbs(turn)
	return MakeQuat(q.Vec().AddScaled(u, q.W).Add(u.Cross(q.Vec())), q.W.Sub(u.Dot(q.Vec()))).Normalize()
}

// gibbs returns u = tan(|θ|/2)·θ/|θ| by its series: (u, 1) is the quaternion of θ, unnormalised.
func gibbs(turn Vec3) Vec3 {
	x := turn.Dot(turn)
	return turn.Scale(Const(0.5).Add(x.Mul(Const(1.0 / 24).Add(x.Times(1.0 / 240)))))
}

// finishBodies ends the step. The velocity is what the last velocity pass left, not Δ over the step.
//
//	x += Δx    (v, ω) = cap(δ)/h
func finishBodies(k *Kernel) {
	b, links, t := Batch[BodyBatch](k, "bodies"), Batch[BodyLinks](k, "links"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	pose, velocity, mass := links.Pose.Gather(), links.Velocity.Gather(), links.Mass.Gather()
	*links.Travel.Gather() = Travel{Move: b.Move, Turn: b.Turn, From: pose.Rotation}
	*links.Load.Gather() = Load{}

	// Kahan's compensated sum.
	move := b.Move.Add(velocity.Carry)
	position := pose.Position.Add(move)
	velocity.Carry = move.Sub(position.Sub(pose.Position))
	pose.Position = position
	rotation := b.Principal.Mul(mass.Axes.Inverse()).Normalize()
	rotation = MakeQuat(rotation.Vec().Flush(t.Negligible), rotation.W)
	pose.Rotation = b.Turn.Dot(b.Turn).Positive().SelectQuat(rotation, pose.Rotation)

	d := b.Motion.Gather().Current
	d.Move, d.Turn = d.Move.Flush(t.Negligible).Limit(t.MaxMove), d.Turn.Flush(t.Negligible).Limit(t.MaxTurn)
	velocity.Linear, velocity.Angular = d.Move.Scale(t.PerSubstep), d.Turn.Scale(t.PerSubstep)

	// A body that is being pushed out of overlap moves without having a velocity.
	moved, turn := b.Move.Length(), b.Turn.Length()
	speed, spin := d.Move.Length().Max(moved.Div(t.Substeps)), d.Turn.Length().Max(turn.Div(t.Substeps))
	resting := speed.Max(spin.Mul(pose.Reach)).Less(t.SleepMove).And(spin.Less(t.SleepTurn))
	velocity.RestTime = resting.Select(velocity.RestTime.Add(t.Step).Min(t.SleepTime), Const(0))
	b.CanSleep = resting.And(velocity.RestTime.GreaterEq(t.SleepTime))
	b.TravelRatio = moved.Add(turn.Mul(pose.Reach)).Mul(mass.PerSafeMove)
}

func refreshBounds(k *Kernel) {
	b, t := Batch[BoundsBatch](k, "bodies"), Uniform[Tuning](k, "tuning")
	pose, extent, fat := b.Pose.Gather(), b.Extent.Gather(), b.Fat.Gather()
	axes := pose.Rotation.Basis()
	center := axes.Out(extent.Center)
	half := Basis{axes[0].Map(Float.Abs), axes[1].Map(Float.Abs), axes[2].Map(Float.Abs)}.Out(extent.Half)
	half = half.Add(Splat(extent.Rounding))
	// Both the box and the sphere hold the shape, so their intersection does.
	margin := Splat(t.Margin)
	low := pose.Position.Add(center.Sub(half).Zip(Splat(extent.Radius.Neg()), Float.Max).Sub(margin))
	high := pose.Position.Add(center.Add(half).Zip(Splat(extent.Radius), Float.Min).Add(margin))

	out := fat.Min.Sub(low).Zip(high.Sub(fat.Max), Float.Max)
	renewed := out.X.Max(out.Y).Max(out.Z).Positive()
	ahead := b.Velocity.Gather().Linear.Scale(t.Lookahead).Limit(fat.Padding.Mul(t.MaxLookahead))
	padding := Splat(fat.Padding)
	fat.Min = renewed.SelectVec(low.Sub(padding).Add(ahead.Zip(Vec3{}, Float.Min)), fat.Min)
	fat.Max = renewed.SelectVec(high.Add(padding).Add(ahead.Zip(Vec3{}, Float.Max)), fat.Max)
	b.Renewed = renewed
}
