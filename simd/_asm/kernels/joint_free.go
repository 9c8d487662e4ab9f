package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// freeTotal returns the sum of the multipliers on each free row.
func (j joint) freeTotal(s block) []Float {
	f := j.Free
	switch len(s.rows) - s.locked {
	case 1:
		return []Float{Sum(f.Spring.X, f.Motor, f.Friction.X, f.Limit)}
	case 3:
		_, swingAxis := j.cone()
		return components(f.Spring.Add(f.Friction).AddScaled(j.twistAxis(), f.Limit).AddScaled(swingAxis, f.SwingLimit))
	}
	return nil
}

// solveFree runs the spring, motor, friction and limits on the free rows, whose Jδ is given, and
// returns the change of their multipliers. soft is nil in the velocity pass.
func (j joint) solveFree(s block, motion []Float, soft *Softness, t *Tuning) []Float {
	switch len(motion) {
	case 1:
		if s.locked == 0 && soft != nil {
			motion[0] = motion[0].Add(j.lengthening())
		}
		return []Float{j.solveAxis(s.mobility(0, 0), motion[0], s.maxLambda(s.locked, t), soft)}
	case 3:
		var rows Basis
		for i := range rows {
			rows[i] = Vec3{X: s.mobility(i, 0), Y: s.mobility(i, 1), Z: s.mobility(i, 2)}
		}
		return components(j.solveBall(symmetric(rows), Vec3{X: motion[0], Y: motion[1], Z: motion[2]}, s.maxLambda(s.locked, t), soft))
	}
	return nil
}

// lengthening is the second-order growth of a distance joint whose ends pass each other: |δg⊥|²/2|g|.
func (j joint) lengthening() Float {
	a, b := j.a.Current, j.b.Current
	motion := b.Move.Add(b.Turn.Cross(j.ArmB)).Sub(a.Move.Add(a.Turn.Cross(j.ArmA)))
	perLength := j.length().Inverse()
	across := motion.Cross(j.Gap.Scale(perLength))
	return across.Dot(across).Mul(perLength).Min(across.Length()).Times(0.5)
}

// solveAxis runs four constraints in turn on the one free row J, whose coordinate is q and whose
// mass is m = 1/S. Each has a multiplier of its own, and each F is a force times h². The spring has
// its own κ and β, from its frequency and damping ratio. One with a stiffness has κ = 1 and a
// compliance c, which adds to S and adds cλ to the residual.
//
//	spring     λ ← κ(λ − m(Jδ + β(q − target)))    |λ| ≤ F    position pass
//	motor      λ ← λ − m(Jδ − speed·h)             |λ| ≤ F    both passes
//	friction   λ ← λ − m·Jδ                        |λ| ≤ F    velocity pass
//	limits     see limit                                      both passes
func (j joint) solveAxis(mobility, motion, maxLambda Float, soft *Softness) (total Float) {
	d, f, mass := j.Drive, &j.Free, mobility.Inverse()
	set := func(multiplier *Float, value Float) {
		change := setMultiplier(multiplier, value)
		motion, total = motion.Add(mobility.Mul(change)), plus(total, change)
	}
	// A spring is meant to be soft, so the velocity pass leaves it alone.
	if soft != nil {
		residual := motion.Add(d.Spring.Bias.Mul(j.Coordinate.Sub(d.Target))).Add(d.SpringCompliance.Mul(f.Spring.X))
		set(&f.Spring.X, d.Spring.Scale.Mul(f.Spring.X.Sub(mobility.Add(d.SpringCompliance).Inverse().Mul(residual))).Clamp(d.SpringForce.Min(maxLambda)))
	}
	set(&f.Motor, f.Motor.Sub(mass.Mul(motion.Sub(j.motorMove(soft)))).Clamp(d.MotorForce.Min(maxLambda)))
	// Friction belongs to the velocity pass. Against the position pass it makes ragdolls hum.
	if soft == nil {
		set(&f.Friction.X, f.Friction.X.Sub(mass.Mul(motion)).Clamp(d.Friction))
	}
	set(&f.Limit, j.limit(mass, motion, soft).Clamp(maxLambda))
	return total
}

// motorMove is speed·h, cut short at the limits. A motor that pushed on would wind up
// against them, and a strong one would win.
func (j joint) motorMove(soft *Softness) Float {
	down, up := allowedMove(j.Coordinate.Sub(j.Drive.Lower), soft), allowedMove(j.Drive.Upper.Sub(j.Coordinate), soft)
	return j.Drive.MotorMove.Max(down.Neg()).Min(up)
}

// allowedMove is how far a substep may go towards a limit that is room away. Past the limit, the
// position pass asks for some of the way back.
func allowedMove(room Float, soft *Softness) Float {
	if soft == nil {
		return room.Max(Const(0))
	}
	return room.Max(room.Mul(soft.Bias))
}

// unilateral returns the multiplier of a row C ≥ 0, where C is room, the distance left to a limit:
//
//	position pass    λ ← max(0, κ(λ − m(Jδ + max(C, βC))))
//	velocity pass    λ ← max(0, λ − m(Jδ + max(C, 0)))
func unilateral(multiplier, mass, motion, room Float, soft *Softness) Float {
	multiplier = multiplier.Sub(mass.Mul(motion.Add(allowedMove(room, soft))))
	if soft != nil {
		multiplier = soft.Scale.Mul(multiplier)
	}
	return multiplier.Max(Const(0))
}

// limit returns the multiplier of both limits: positive at the lower, negative at the upper.
//
//	C = q − lower ≥ 0, with the row J
//	C = upper − q ≥ 0, with the row −J
func (j joint) limit(mass, motion Float, soft *Softness) Float {
	lower := unilateral(j.Free.Limit, mass, motion, j.Coordinate.Sub(j.Drive.Lower), soft)
	upper := unilateral(j.Free.Limit.Neg(), mass, motion.Neg(), j.Drive.Upper.Sub(j.Coordinate), soft)
	return lower.Sub(upper)
}

// cone returns the angle φ between the frames' axes a and b, and b×a/|b×a|, a turn about which lessens it.
func (j joint) cone() (angle Float, axis Vec3) {
	q := j.relative()
	angle = angleOf(q.Y.Square().Add(q.Z.Square()).Sqrt(), q.X.Square().Add(q.W.Square()).Sqrt())
	axis = j.FrameB.Basis()[0].Cross(j.FrameA.Basis()[0])
	return angle, axis.Scale(axis.Length().Inverse())
}

// twistAxis is the gradient of the twist: (a + b)/(1 + a·b) for the frames' axes a and b.
func (j joint) twistAxis() Vec3 {
	a, b := j.FrameA.Basis()[0], j.FrameB.Basis()[0]
	const nearlyOpposed = 0.1 // twist has no meaning at a swing of π
	return a.Add(b).Scale(Const(1).Div(Const(1).Add(a.Dot(b)).Max(Const(nearlyOpposed))))
}

// solveBall runs a ball joint's constraints in turn on its three free rows, J = about(X, Y, Z).
// C is the rotation vector from the spring's target to frame B, and each F is a torque times h².
//
//	spring     λ ← κ(λ − S⁻¹(Jδ + βC))    |λ| ≤ F                        position pass
//	friction   λ ← λ − S⁻¹Jδ              if that leaves |λ| < F,        velocity pass
//	           λ ← λ − Jδ/trace(S)        shortened to |λ| ≤ F, if not
//
// The limits are unilateral rows about(u), with m = 1/(uᵀSu), in both passes:
//
//	twist      lower ≤ q ≤ upper          u = (a + b)/(1 + a·b)
//	swing      C = Swing − φ ≥ 0          u = b×a/|b×a|
func (j joint) solveBall(mobility Symmetric, motion Vec3, maxLambda Float, soft *Softness) (total Vec3) {
	d, f := j.Drive, &j.Free
	apply := func(change Vec3) {
		motion, total = motion.Add(mobility.times(change)), total.Zip(change, plus)
	}
	set := func(multiplier *Vec3, value Vec3) {
		apply(value.Sub(*multiplier))
		*multiplier = value
	}
	if soft != nil {
		off := j.FrameB.Mul(j.FrameA.Mul(d.TargetRotation).Inverse()).Shortest()
		sin := off.Vec().Length()
		residual := motion.AddScaled(off.Vec(), angleOf(sin, off.W).Over(sin).Mul(d.Spring.Bias)).AddScaled(f.Spring, d.SpringCompliance)
		mass := invert(Symmetric{mobility.Diagonal.Add(Splat(d.SpringCompliance)), mobility.Off})
		set(&f.Spring, f.Spring.Sub(mass.times(residual)).Scale(d.Spring.Scale).Limit(d.SpringForce.Min(maxLambda)))
	} else {
		// As with a contact, slipping friction needs one mass for all directions to oppose the slip.
		stuck := f.Friction.Sub(invert(mobility).times(motion))
		slipping := f.Friction.Sub(motion.Scale(Sum(components(mobility.Diagonal)...).Inverse())).Limit(d.Friction)
		set(&f.Friction, stuck.Dot(stuck).Less(d.Friction.Square()).SelectVec(stuck, slipping))
	}

	massAbout := func(axis Vec3) Float { return mobility.times(axis).Dot(axis).Inverse() }
	axis := j.twistAxis()
	apply(axis.Scale(setMultiplier(&f.Limit, j.limit(massAbout(axis), motion.Dot(axis), soft).Clamp(maxLambda))))
	angle, axis := j.cone()
	apply(axis.Scale(setMultiplier(&f.SwingLimit, unilateral(f.SwingLimit, massAbout(axis), motion.Dot(axis), d.Swing.Sub(angle), soft).Min(maxLambda))))
	return total
}

// invert returns s⁻¹, with s regularised so that a locked direction leaves it invertible.
func invert(s Symmetric) Symmetric {
	scale := Sum(components(s.Diagonal)...).Inverse()
	r := Symmetric{s.Diagonal.Scale(scale).Add(Splat(Const(1e-5))), s.Off.Scale(scale)}.rows()
	cofactors := Basis{r[1].Cross(r[2]), r[2].Cross(r[0]), r[0].Cross(r[1])}
	inverse, factor := symmetric(cofactors), scale.Over(r[0].Dot(cofactors[0]))
	return Symmetric{inverse.Diagonal.Scale(factor), inverse.Off.Scale(factor)}
}
