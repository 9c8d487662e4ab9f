package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// prepare builds the rows of contact.go and contact_friction.go, which stay fixed for the step, and
// warm-starts them all with the last step's multipliers:
//
//	δ += M⁻¹Jᵀλ
func (class contactClass) prepare(k *Kernel) {
	c, links, t := class.load(k), Batch[ContactLinks](k, "links"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	m := links.Manifold.Gather()
	links.Manifold.Prefetch()
	axes, weights := c.setGeometry(m, links.PoseA.Gather(), links.PoseB.Gather(), t)

	a, b := links.ResponseA.Gather(), links.ResponseB.Gather()
	c.InverseA, c.InverseB = a.Inverse, b.Inverse
	c.setEffectiveMasses()
	c.Friction, c.Pushed = m.Material.Friction, Const(0)
	approach := c.patch(c.a.Committed, c.b.Committed)
	c.Approach.Normal = approach.Normal

	for i := range c.points {
		c.Points[i].Lambda = m.Lambda[i]
	}
	force, torque := c.resultant(m.Lambda)
	friction := axes.Out(m.Tangent)
	c.TangentS, c.TangentT = friction.Dot(c.S), friction.Dot(c.tangent())
	if c.points > 1 {
		c.Approach, c.Twist = approach, m.Twist
		torque = torque.AddScaled(c.Normal, c.Twist)
	}
	if c.general {
		belt := axes.Out(m.Belt)
		c.BeltS, c.BeltT = belt.Dot(c.S), belt.Dot(c.tangent())
		c.Roll, c.Rolling = axes.Out(m.Roll), m.Material.Rolling
		torque = torque.Add(c.Roll)
	}
	if c.points > 1 {
		c.shareFriction(weights, t)
	}
	c.apply(force.AddScaled(c.S, c.TangentS).AddScaled(c.tangent(), c.TangentT), torque)
}

// setGeometry sets Cᵢ, n, s, rA, rB and dᵢ from the poses, and returns the axes of m.Frame and the
// points' weights wᵢ, which are their λᵢ if they have any. The centre of pressure is Σwᵢpᵢ/Σwᵢ.
func (c contact) setGeometry(m *Manifold, a, b *Pose, t *Tuning) (axes Basis, weights [4]Float) {
	intoA := a.Rotation.Inverse()
	offset := intoA.Rotate(b.Position.Sub(a.Position))
	axesB := intoA.Mul(b.Rotation).Basis()

	// Friction acts at the centre of pressure, or among the nearest points if none has pushed yet.
	var arms [4]Vec3
	var center Vec3
	var total Float
	for i, p := range m.Points[:c.points] {
		arms[i] = axesB.Out(p.Anchor)
		c.Points[i].Separation = m.Normal.Dot(arms[i]).Add(m.Normal.Dot(offset).Sub(p.Offset))
	}
	for i := range c.points {
		above := c.Points[i].Separation.Sub(c.leastSeparation())
		const unloaded = 1e-12
		weights[i] = m.Lambda[i].Add(Const(1).Sub(above.Div(t.Slop)).Max(Const(0)).Times(unloaded))
		center, total = center.Zip(arms[i].Scale(weights[i]), plus), plus(total, weights[i])
	}
	center = center.Scale(total.Inverse())
	if c.points == 1 {
		center = arms[0]
	}

	// Arms must follow a turn about the normal closely, or a load spirals off a turntable.
	lag := intoA.Mul(m.Frame).Vec()
	frozen := m.Material.Frozen.Positive().
		And(lag.Dot(lag).Less(t.FrozenTilt.Square())).
		And(lag.Dot(m.Normal).Abs().Less(t.FrozenTwist))
	m.Frame = frozen.SelectQuat(m.Frame, a.Rotation)
	axes = m.Frame.Basis()

	s, u := m.Normal.Tangents()
	c.Normal, c.S = axes.Out(m.Normal), axes.Out(s)
	c.ArmB = axes.Out(center.Sub(m.Normal.Scale(m.Radius)))
	if c.points < 4 {
		// A body that rocks on a round base, or spins on a tip, is righted by this arm. Taken at the start
		// of the step, it would lag, and a lagging spring gains energy; so it is taken at the middle.
		// Any other point may be on a rim that rolls, where the arm does not turn with the body.
		const tipSineSq = 0.05
		turn, arm := c.b.Committed.Turn.Scale(t.Substeps.Times(0.5)), axes.Out(center)
		lead := turn.Cross(arm)
		leads := m.Radius.Positive().Or(lead.Dot(lead).Less(turn.Dot(turn).Mul(arm.Dot(arm)).Times(tipSineSq)))
		c.ArmB = c.ArmB.Add(lead.Limit(leads.Select(arm.Length().Times(0.25), Const(0))))
	}
	c.ArmA = c.ArmB.Add(axes.Out(offset))
	if c.points > 1 {
		for i := range c.points {
			// The point's torque arm is r × n, and (r × n)·s = r·t, (r × n)·t = −r·s.
			c.Points[i].ArmS, c.Points[i].ArmT = arms[i].Sub(center).Dot(u), center.Sub(arms[i]).Dot(s)
		}
	}
	return axes, weights
}

// setEffectiveMasses sets m = 1/(J·M⁻¹·Jᵀ) for each row, and Jᵢ·M⁻¹·Jⱼᵀ between the points. Those of
// the points all follow from the 3×3 matrix of Jn, Js and Jt.
func (c contact) setEffectiveMasses() {
	linear := c.InverseA.Linear.Add(c.InverseB.Linear)
	angular := c.InverseA.Angular.add(c.InverseB.Angular)
	turnA := func(force Vec3) Vec3 { return c.InverseA.Angular.times(c.ArmA.Cross(force)) }
	turnB := func(force Vec3) Vec3 { return c.InverseB.Angular.times(c.ArmB.Cross(force)) }
	coupling := func(force, along Vec3) Float {
		return Sum(linear.Mul(force).Dot(along), turnA(force).Dot(c.ArmA.Cross(along)), turnB(force).Dot(c.ArmB.Cross(along)))
	}
	n, s, t := c.Normal, c.S, c.tangent()

	// Where locks forbid all motion along the normal, rounding leaves a little. Its inverse would
	// be a mass without bound, so it counts as none.
	const tiltSquared, leverSquared = 1e-8, 1e-10
	trace := func(v Vec3) Float { return Sum(v.X, v.Y, v.Z) }
	angularTerm := trace(c.InverseA.Angular.Diagonal).Mul(c.ArmA.Dot(c.ArmA)).Add(trace(c.InverseB.Angular.Diagonal).Mul(c.ArmB.Dot(c.ArmB)))
	noise := trace(linear).Times(tiltSquared).Add(angularTerm.Times(leverSquared))
	massOf := func(mobility Float) Float { return mobility.Greater(noise).Select(mobility.Inverse(), Const(0)) }

	if c.points == 1 {
		c.Points[0].Mass = massOf(coupling(n, n))
	} else {
		turn := turnA(n).Add(turnB(n))
		k := symmetric(Basis{
			{X: coupling(n, n), Y: turn.Dot(s), Z: turn.Dot(t)},
			{Y: angular.times(s).Dot(s), Z: angular.times(s).Dot(t)},
			{Z: angular.times(t).Dot(t)},
		})
		for i, p := range c.Points[:c.points] {
			r := k.rows()[0].AddScaled(k.rows()[1], p.ArmS).AddScaled(k.rows()[2], p.ArmT)
			response := Patch{r.X, r.Y, r.Z}
			c.Points[i].Mass = massOf(c.at(i, response))
			for j := range i {
				*c.coupling(i, j) = c.at(j, response)
			}
		}
		c.TwistMass = angular.times(n).Dot(n).Inverse()
	}
	if c.general {
		d := angular.Diagonal
		c.RollMass = d.X.Max(d.Y).Max(d.Z).Inverse()
	}

	ss, tt, st := coupling(s, s), coupling(t, t), coupling(s, t)
	mean := ss.Add(tt).Times(0.5)
	c.SlipMass = mean.Add(ss.Sub(mean).Square().Add(st.Square()).Sqrt()).Inverse()
	// Scaled to about 1, and regularised so that a locked direction leaves it invertible.
	regularisation := Const(1e-3)
	ss, tt, st = ss.Mul(c.SlipMass).Add(regularisation), tt.Mul(c.SlipMass).Add(regularisation), st.Mul(c.SlipMass)
	// Rigid rows that are warm-started overshoot where several hold one body, and the pile hums.
	const relaxation = 0.6
	c.StickMass = Vec3{X: tt, Y: ss, Z: st.Neg()}.Scale(c.SlipMass.Times(relaxation).Div(ss.Mul(tt).Sub(st.Square())))
}

// finish stores the multipliers in A's axes, for the next step's warm start, and the report.
func (class contactClass) finish(k *Kernel) {
	c, links, t := class.load(k), Batch[ContactLinks](k, "links"), Uniform[Tuning](k, "tuning")
	m := links.Manifold.Gather()
	links.Manifold.Prefetch()
	m.Lambda = [4]Float{}
	for i, p := range c.Points[:c.points] {
		m.Lambda[i] = p.Lambda
	}
	intoA := m.Frame.Inverse()
	m.Tangent, m.Twist = intoA.Rotate(c.S.Scale(c.TangentS).AddScaled(c.tangent(), c.TangentT)), Const(0)
	least := c.SlipMass.Mul(t.Negligible)
	m.Tangent = m.Tangent.Flush(least)
	if c.points > 1 {
		m.Twist = c.Twist.Flush(c.TwistMass.Mul(t.Negligible))
	}
	if c.general {
		m.Roll = intoA.Rotate(c.Roll)
	}

	// A touch begins with a push or on contact, and lasts until there is a clear gap.
	was, pushed, separation := m.Report.Touching.Positive(), c.Pushed.Positive(), c.leastSeparation()
	is := pushed.Or(separation.LessEq(was.Select(t.Slop, Const(0))))
	m.Report = ContactReport{c.Pushed, c.fastestApproach(), separation, is.Select(Const(1), Const(0))}
	c.Changed = is.AndNot(was).Or(was.AndNot(is))
	c.Hit = pushed.And(m.Report.Approach.Greater(t.MinHit))

	var strain Float
	for _, p := range c.Points[:c.points] {
		strain = strain.Max(p.Lambda.Over(p.Mass))
	}
	c.Strain, c.Struck = strain, m.Report.Approach.Greater(t.MinBlow)
}

func (c contact) leastSeparation() Float {
	least := c.Points[0].Separation
	for _, p := range c.Points[1:c.points] {
		least = least.Min(p.Separation)
	}
	return least
}

func (c contact) fastestApproach() Float {
	slowest := c.at(0, c.Approach)
	for i := 1; i < c.points; i++ {
		slowest = slowest.Min(c.at(i, c.Approach))
	}
	return slowest.Neg()
}
