package kernels

import (
	"strings"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// contactClass is a kind of manifold with kernels of its own, so that each pays only for what it uses.
type contactClass struct {
	name   string
	points int
	// general adds rolling resistance and surface velocity.
	general bool
}

func contactKernels() []Definition {
	var all []Definition
	for _, c := range []contactClass{{"Point", 1, false}, {"Line", 2, false}, {"Patch", 4, false}, {"General", 4, true}} {
		for _, d := range []Definition{
			{Name: "Prepare", Body: c.prepare, Doc: "builds rows from manifolds and applies their multipliers."},
			{Name: "Project", Body: c.project, Doc: "is the position pass."},
			{Name: "Relax", Body: c.relax, Doc: "is the velocity pass, with friction."},
			{Name: "Finish", Body: c.finish, Doc: "stores multipliers and reports in the manifolds."},
			{Name: "Bounce", Body: c.bounce, Doc: "applies restitution at the end of the step."},
		} {
			d.Name, d.Group = d.Name+c.name+"Contacts", "contact_"+strings.ToLower(c.name)
			all = append(all, d)
		}
	}
	return all
}

// contact is a batch being solved, with its two bodies' displacements.
type contact struct {
	*ContactBatch
	contactClass
	a, b *Motion
}

func (class contactClass) load(k *Kernel) contact {
	c := Batch[ContactBatch](k, "contacts")
	return contact{c, class, c.MotionA.Gather(), c.MotionB.Gather()}
}

func (c contact) tangent() Vec3 { return c.Normal.Cross(c.S) }

// slide returns the motion of B's side of the contact's centre, relative to A's.
func (c contact) slide(a, b Displacement) Vec3 {
	return b.Move.Add(b.Turn.Cross(c.ArmB)).Sub(a.Move.Add(a.Turn.Cross(c.ArmA)))
}

// patch returns Jδ of the three Patch rows.
func (c contact) patch(a, b Displacement) Patch {
	turn := b.Turn.Sub(a.Turn)
	return Patch{c.slide(a, b).Dot(c.Normal), turn.Dot(c.S), turn.Dot(c.tangent())}
}

// at returns Jδ of one point.
func (c contact) at(i int, p Patch) Float {
	if c.points == 1 {
		return p.Lift
	}
	return Sum(p.Lift, c.Points[i].ArmS.Mul(p.TiltS), c.Points[i].ArmT.Mul(p.TiltT))
}

// coupling returns J·M⁻¹·Jᵀ between two different points.
func (c contact) coupling(i, j int) *Float {
	i, j = max(i, j), min(i, j)
	return &c.Coupling[i*(i-1)/2+j]
}

// visits returns an order of the points that runs through them, and then back and forth.
// A sweep in one direction alone favours its first point: tall stacks lean, and wide ones creep
// and never sleep. The way back costs no memory traffic, which is what bounds the passes.
func (c contactClass) visits(sweeps int) []int {
	order := []int{0}
	for sweep := range sweeps {
		for range c.points - 1 {
			order = append(order, order[len(order)-1]+1-2*(sweep%2))
		}
	}
	return order
}

// row is what a pass asks of one point: λ ← max(0, wanted), where wanted falls by gain for each
// unit that the other points add to its Jδ. It does not depend on the point's own λ.
type row struct {
	multiplier   *Float
	wanted, gain Float
}

// settle runs Gauss-Seidel over the points, and applies the change of their multipliers.
// describe gets Jδ at a point.
func (c contact) settle(sweeps int, describe func(i int, motion Float) row) {
	motion := c.patch(c.a.Current, c.b.Current)
	rows := make([]row, c.points)
	var changes [4]Float
	for i := range rows {
		rows[i] = describe(i, c.at(i, motion))
		changes[i] = *rows[i].multiplier
	}
	for _, i := range c.visits(sweeps) {
		change := replace(rows[i].multiplier, rows[i].wanted.Max(Const(0)))
		for j := range rows {
			if r := &rows[j]; j != i {
				r.wanted = r.wanted.Sub(r.gain.Mul(*c.coupling(i, j)).Mul(change))
			}
		}
	}
	for i := range rows {
		changes[i] = minus(*rows[i].multiplier, changes[i])
	}
	c.apply(c.resultant(changes))
}

// resultant returns the force and the torque that multipliers at the points add up to.
func (c contact) resultant(pushes [4]Float) (force, torque Vec3) {
	var total Patch
	for i, p := range c.Points[:c.points] {
		total = Patch{plus(total.Lift, pushes[i]), plus(total.TiltS, pushes[i].Mul(p.ArmS)), plus(total.TiltT, pushes[i].Mul(p.ArmT))}
	}
	if c.points > 1 {
		torque = c.S.Scale(total.TiltS).AddScaled(c.tangent(), total.TiltT)
	}
	return c.Normal.Scale(total.Lift), torque
}

// apply gives B a force at the contact's centre and a torque, and A their opposites: δ += M⁻¹JᵀΔλ.
func (c contact) apply(force, torque Vec3) {
	torqueA, torqueB := c.ArmA.Cross(force).Zip(torque, plus), c.ArmB.Cross(force).Zip(torque, plus)
	exchange(&c.a.Current, &c.b.Current, c.InverseA, c.InverseB, force, torqueA, torqueB)
}

// exchange adds a force and a torque to B, and takes the force and a torque from A.
func exchange(a, b *Displacement, inverseA, inverseB InverseMass, force, torqueA, torqueB Vec3) {
	*a = Displacement{Move: a.Move.Sub(inverseA.Linear.Mul(force)), Turn: a.Turn.Sub(inverseA.Angular.times(torqueA))}
	*b = Displacement{Move: b.Move.Add(inverseB.Linear.Mul(force)), Turn: b.Turn.Add(inverseB.Angular.times(torqueB))}
}

// replace stores a new multiplier and returns how much it changed.
func replace(multiplier *Float, value Float) Float {
	change := value.Sub(*multiplier)
	*multiplier = value
	return change
}

// project: e = max(C, βC, −vmax·h), λ ← max(0, κ(λ − m(Jδ + e))).
func (class contactClass) project(k *Kernel) {
	c, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	c.settle(2, func(i int, motion Float) row {
		p := &c.Points[i]
		e := p.Separation.Max(p.Separation.Mul(t.Contact.Bias)).Max(t.MaxPushOut.Neg())
		return row{&p.Lambda, t.Contact.Scale.Mul(p.Lambda.Sub(p.Mass.Mul(motion.Add(e)))), t.Contact.Scale.Mul(p.Mass)}
	})
}

// relax: C += Jδc, λ ← max(0, λ − m(Jδ + max(C, 0))), and then friction.
func (class contactClass) relax(k *Kernel) {
	c := class.load(k)
	Uniform[Tuning](k, "tuning") // unused, but all passes share one signature
	k.PrefetchBatches()
	committed := c.patch(c.a.Committed, c.b.Committed)
	for i := range c.points {
		c.Points[i].Separation = c.Points[i].Separation.Add(c.at(i, committed))
	}
	c.settle(2, func(i int, motion Float) row {
		p := &c.Points[i]
		return row{&p.Lambda, p.Lambda.Sub(p.Mass.Mul(motion.Add(p.Separation.Max(Const(0))))), p.Mass}
	})

	var pushes, leverage []Float
	for _, p := range c.Points[:c.points] {
		pushes = append(pushes, p.Lambda)
		leverage = append(leverage, p.Lambda.Mul(p.ArmS.Square().Add(p.ArmT.Square()).Sqrt()))
	}
	load := Sum(pushes...)
	c.Pushed = c.Pushed.Add(load)
	if c.general {
		c.resistRolling(load.Mul(c.Rolling))
	}
	var torque Vec3
	if c.points > 1 {
		limit := c.Friction.Mul(Sum(leverage...))
		spin := c.b.Current.Turn.Sub(c.a.Current.Turn).Dot(c.Normal)
		torque = c.Normal.Scale(replace(&c.Twist, c.Twist.Sub(c.TwistMass.Mul(spin)).Clamp(limit)))
	}
	c.apply(c.friction(c.Friction.Mul(load)), torque)
}

// friction returns the change of the friction force, which stays within a disc of the given radius.
func (c contact) friction(limit Float) Vec3 {
	slide := c.slide(c.a.Current, c.b.Current)
	s, t := slide.Dot(c.S), slide.Dot(c.tangent())
	if c.general {
		s, t = s.Sub(c.BeltS), t.Sub(c.BeltT)
	}
	m := c.StickMass
	stuckS := c.TangentS.Sub(m.X.Mul(s).Add(m.Z.Mul(t)))
	stuckT := c.TangentT.Sub(m.Z.Mul(s).Add(m.Y.Mul(t)))
	holds := stuckS.Square().Add(stuckT.Square()).LessEq(limit.Square())
	// Clamping that exact answer would point the force askew of the slip wherever the mass
	// depends on direction. With one mass for all directions it settles straight against it.
	slipS, slipT := c.TangentS.Sub(c.SlipMass.Mul(s)), c.TangentT.Sub(c.SlipMass.Mul(t))
	shorten := Shortening(slipS.Square().Add(slipT.Square()), limit)
	changeS := replace(&c.TangentS, holds.Select(stuckS, slipS.Mul(shorten)))
	changeT := replace(&c.TangentT, holds.Select(stuckT, slipT.Mul(shorten)))
	return c.S.Scale(changeS).AddScaled(c.tangent(), changeT)
}

func (c contact) resistRolling(limit Float) {
	roll := c.Roll.Sub(c.b.Current.Turn.Sub(c.a.Current.Turn).Scale(c.RollMass)).Limit(limit)
	c.apply(Vec3{}, roll.Sub(c.Roll))
	c.Roll = roll
}

// bounce sends each point that struck away at e times its approach.
func (class contactClass) bounce(k *Kernel) {
	c, links, t := class.load(k), Batch[ContactLinks](k, "links"), Uniform[Tuning](k, "tuning")
	m := links.Manifold.Gather()
	bouncy, a, b := c.isBouncy(m, t), c.a.Current, c.b.Current
	var pushes [4]Float
	// Several sweeps, so that a box that lands flat leaves flat.
	c.settle(8, func(i int, motion Float) row {
		approach := c.at(i, c.Approach).Neg()
		// The faster the blow, the more the passes tilt a body that landed flat.
		level := c.leastSeparation().Add(t.Slop).Add(approach.Times(0.25))
		struck := approach.Greater(t.MinBounce).And(c.Points[i].Separation.Less(level))
		mass := struck.Select(c.Points[i].Mass, Const(0))
		return row{&pushes[i], mass.Mul(c.rebound(approach, m.Material.Restitution).Sub(motion)), mass}
	})
	// The other lanes keep their very bits, so no result depends on which contacts share a batch.
	choose := func(after, before Displacement) Displacement {
		return Displacement{Move: bouncy.SelectVec(after.Move, before.Move), Turn: bouncy.SelectVec(after.Turn, before.Turn)}
	}
	c.a.Current, c.b.Current = choose(c.a.Current, a), choose(c.b.Current, b)
	report := &m.Report
	report.Pushed = bouncy.Select(report.Pushed.Add(Sum(pushes[:c.points]...)), report.Pushed)
}

// rebound returns the displacement to leave with. The step began and ended away from the surface,
// and the difference in height must not become energy: under a closing acceleration g, the
// integrator conserves (u + g/2)² + 2gC.
func (c contact) rebound(approach, restitution Float) Float {
	g, half := c.Closing, c.Closing.Times(0.5)
	energy := approach.Add(half).Square().Add(g.Add(g).Mul(c.Start))
	left := restitution.Square().Mul(energy).Sub(g.Add(g).Mul(c.leastSeparation()))
	return left.Max(Const(0)).Sqrt().Add(half)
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

func (c contact) isBouncy(m *Manifold, t *Tuning) Mask {
	return m.Material.Restitution.Positive().And(c.Pushed.Positive()).And(c.fastestApproach().Greater(t.MinBounce))
}
