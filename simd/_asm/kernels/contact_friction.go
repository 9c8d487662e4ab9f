package kernels

import . "github.com/archipelago-physics/archipelago/simd/_asm/lanes"

// solveFriction runs the rows that the load Σλᵢ bounds: rolling resistance, twist and sliding.
// Twist resists a turn about the normal with the moment that friction at the points could give:
//
//	J = [0, −n, 0, n]
//	λ ← λ − m·Jδ,   |λ| ≤ μΣλᵢ|dᵢ|
func (c contact) solveFriction() {
	var lambdas, moments []Float
	for _, p := range c.Points[:c.points] {
		lambdas = append(lambdas, p.Lambda)
		moments = append(moments, p.Lambda.Mul(p.ArmS.Square().Add(p.ArmT.Square()).Sqrt()))
	}
	load := Sum(lambdas...)
	c.Pushed = c.Pushed.Add(load)
	if c.general {
		c.rollingResistance(load.Mul(c.Rolling))
	}
	var torque Vec3
	if c.points > 1 {
		limit := c.TwistFriction.Mul(Sum(moments...))
		spin := c.b.Current.Turn.Sub(c.a.Current.Turn).Dot(c.Normal)
		torque = c.Normal.Scale(setMultiplier(&c.Twist, c.Twist.Sub(c.TwistMass.Mul(spin)).Clamp(limit)))
	}
	c.apply(c.friction(c.Friction.Mul(load)), torque)
}

// shareFriction weakens sliding and twisting friction while both slip, since friction at each point
// opposes only the slip there. On a ring that slides at v, and whose rim turns at u, the force is
// v/2u of the whole for a small v, 2/π for v = u, and 1 − u²/4v² for a large v. The torque is the same
// with u and v exchanged. This has all three, and is 1 for a contact at rest:
//
//	share² = v²/(v² + u²(4u² + 1.3v²)/(u² + 2.6v²))
func (c contact) shareFriction(weights [4]Float, t *Tuning) {
	a, b := c.a.Committed, c.b.Committed
	slip := c.relativeMotion(a, b)
	s, u := slip.Dot(c.S), slip.Dot(c.tangent())
	if c.general {
		s, u = s.Sub(c.BeltS), u.Sub(c.BeltT)
	}
	var moment, load Float
	for i, p := range c.Points[:c.points] {
		moment, load = plus(moment, weights[i].Mul(p.ArmS.Square().Add(p.ArmT.Square()))), plus(load, weights[i])
	}
	// In units of the least slip.
	unit := t.MinSlip.Square().Inverse()
	slide := s.Square().Add(u.Square()).Mul(unit)
	twist := b.Turn.Sub(a.Turn).Dot(c.Normal).Square().Mul(unit).Mul(moment.Over(load))
	share := func(own, other Float) Float {
		own = own.Add(Const(1))
		weight := other.Times(4).Add(own.Times(1.3)).Div(other.Add(own.Times(2.6)))
		return own.Div(own.Add(other.Mul(weight))).Sqrt()
	}
	c.Friction, c.TwistFriction = c.Friction.Mul(share(slide, twist)), c.Friction.Mul(share(twist, slide))
}

// friction solves the two tangent rows at the centre of pressure, and returns the change of their
// force. With b the surface velocity times h, K = J·M⁻¹·Jᵀ, and k its larger eigenvalue:
//
//	J = [−s, −rA×s, s, rB×s], and the same for t
//	sticking:  λ ← λ − 0.6·K⁻¹(Jδ − b),   if that leaves |λ| ≤ μΣλᵢ
//	slipping:  λ ← λ − (Jδ − b)/k,        shortened to |λ| ≤ μΣλᵢ
func (c contact) friction(limit Float) Vec3 {
	slip := c.relativeMotion(c.a.Current, c.b.Current)
	s, t := slip.Dot(c.S), slip.Dot(c.tangent())
	if c.general {
		s, t = s.Sub(c.BeltS), t.Sub(c.BeltT)
	}
	m := c.StickMass
	stuckS := c.TangentS.Sub(m.X.Mul(s).Add(m.Z.Mul(t)))
	stuckT := c.TangentT.Sub(m.Z.Mul(s).Add(m.Y.Mul(t)))
	sticks := stuckS.Square().Add(stuckT.Square()).LessEq(limit.Square())
	// Clamping that exact answer would point the force askew of the slip wherever the mass
	// depends on direction. With one mass for all directions it settles straight against it.
	slipS, slipT := c.TangentS.Sub(c.SlipMass.Mul(s)), c.TangentT.Sub(c.SlipMass.Mul(t))
	shorten := Shortening(slipS.Square().Add(slipT.Square()), limit)
	changeS := setMultiplier(&c.TangentS, sticks.Select(stuckS, slipS.Mul(shorten)))
	changeT := setMultiplier(&c.TangentT, sticks.Select(stuckT, slipT.Mul(shorten)))
	return c.S.Scale(changeS).AddScaled(c.tangent(), changeT)
}

// rollingResistance opposes the relative turn about all three axes. ρ is PairMaterial.Rolling, and
// one mass m, the least of the three rows', keeps the torque against the turn:
//
//	J = [0, −1, 0, 1]
//	λ ← λ − m·Jδ,   |λ| ≤ ρΣλᵢ
func (c contact) rollingResistance(limit Float) {
	roll := c.Roll.Sub(c.b.Current.Turn.Sub(c.a.Current.Turn).Scale(c.RollMass)).Limit(limit)
	c.apply(Vec3{}, roll.Sub(c.Roll))
	c.Roll = roll
}
