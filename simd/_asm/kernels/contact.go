package kernels

import (
	"strings"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// A contact keeps up to four points of B out of a plane that is fixed to A. The notation is that of
// docs/solver.md: a Jacobian is written by its blocks for (δxA, θA, δxB, θB). n is the normal, from A
// to B, and s and t = n × s are the tangents. rA and rB lead from the centres of mass to the centre
// of pressure, and dᵢ from there to point i, which is pᵢ in the world.
//
//	Cᵢ = n·(pᵢ − xA) − offset ≥ 0
//	Jᵢ = [−n, −(rA + dᵢ)×n, n, (rB + dᵢ)×n]
//
// contact_prepare.go builds the rows, once a step. This file solves them, and
// contact_friction.go adds friction. Restitution is not theirs: see internal/collide/impact.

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
			{Name: "Ease", Body: c.ease, Doc: "is the position pass of a refined island."},
			{Name: "Relax", Body: c.relax, Doc: "is the velocity pass, with friction."},
			{Name: "Finish", Body: c.finish, Doc: "stores multipliers and reports in the manifolds."},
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

// relativeMotion returns δxB + θB×rB − δxA − θA×rA, the motion at the centre of pressure.
func (c contact) relativeMotion(a, b Displacement) Vec3 {
	return b.Move.Add(b.Turn.Cross(c.ArmB)).Sub(a.Move.Add(a.Turn.Cross(c.ArmA)))
}

// patch returns Jδ of the three rows that every Jᵢ is made of:
//
//	Jn = [−n, −rA×n, n, rB×n]   Js = [0, −s, 0, s]   Jt = [0, −t, 0, t]
func (c contact) patch(a, b Displacement) Patch {
	turn := b.Turn.Sub(a.Turn)
	return Patch{c.relativeMotion(a, b).Dot(c.Normal), turn.Dot(c.S), turn.Dot(c.tangent())}
}

// at returns Jᵢδ = Jnδ + (dᵢ·t)Jsδ − (dᵢ·s)Jtδ.
func (c contact) at(i int, p Patch) Float {
	if c.points == 1 {
		return p.Normal
	}
	return Sum(p.Normal, c.Points[i].ArmS.Mul(p.TiltS), c.Points[i].ArmT.Mul(p.TiltT))
}

// coupling returns J·M⁻¹·Jᵀ between two different points.
func (c contact) coupling(i, j int) *Float {
	i, j = max(i, j), min(i, j)
	return &c.Coupling[i*(i-1)/2+j]
}

// pointOrder returns an order of the points that runs through them, and then back.
// A sweep in one direction alone favours its first point: tall stacks lean, and wide ones creep
// and never sleep. The way back costs no memory traffic, which is what bounds the passes.
func (c contactClass) pointOrder() []int {
	order := []int{0}
	for sweep := range 2 {
		for range c.points - 1 {
			order = append(order, order[len(order)-1]+1-2*(sweep%2))
		}
	}
	return order
}

// pointRow is one point's update, λ ← max(0, unclamped). unclamped falls by gain for each unit that
// the other points add to its Jδ, and does not depend on the point's own λ.
type pointRow struct {
	multiplier      *Float
	unclamped, gain Float
}

// gaussSeidel solves the points in turn, and applies the change of their multipliers.
// describe gets Jδ at a point.
func (c contact) gaussSeidel(describe func(i int, motion Float) pointRow) {
	motion := c.patch(c.a.Current, c.b.Current)
	rows := make([]pointRow, c.points)
	var changes [4]Float
	for i := range rows {
		rows[i] = describe(i, c.at(i, motion))
		changes[i] = *rows[i].multiplier
	}
	for _, i := range c.pointOrder() {
		change := setMultiplier(rows[i].multiplier, rows[i].unclamped.Max(Const(0)))
		for j := range rows {
			if r := &rows[j]; j != i {
				r.unclamped = r.unclamped.Sub(r.gain.Mul(*c.coupling(i, j)).Mul(change))
			}
		}
	}
	for i := range rows {
		changes[i] = minus(*rows[i].multiplier, changes[i])
	}
	c.apply(c.resultant(changes))
}

// resultant returns the force and the torque that multipliers at the points add up to.
func (c contact) resultant(lambdas [4]Float) (force, torque Vec3) {
	var total Patch
	for i, p := range c.Points[:c.points] {
		total = Patch{plus(total.Normal, lambdas[i]), plus(total.TiltS, lambdas[i].Mul(p.ArmS)), plus(total.TiltT, lambdas[i].Mul(p.ArmT))}
	}
	if c.points > 1 {
		torque = c.S.Scale(total.TiltS).AddScaled(c.tangent(), total.TiltT)
	}
	return c.Normal.Scale(total.Normal), torque
}

// apply gives B a force at the contact's centre and a torque, and A their opposites: δ += M⁻¹JᵀΔλ.
func (c contact) apply(force, torque Vec3) {
	torqueA, torqueB := c.ArmA.Cross(force).Zip(torque, plus), c.ArmB.Cross(force).Zip(torque, plus)
	applyWrench(&c.a.Current, &c.b.Current, c.InverseA, c.InverseB, force, torqueA, torqueB)
}

// applyWrench adds a force and a torque to B, and takes the force and a torque from A.
func applyWrench(a, b *Displacement, inverseA, inverseB InverseMass, force, torqueA, torqueB Vec3) {
	*a = Displacement{Move: a.Move.Sub(inverseA.Linear.Mul(force)), Turn: a.Turn.Sub(inverseA.Angular.times(torqueA))}
	*b = Displacement{Move: b.Move.Add(inverseB.Linear.Mul(force)), Turn: b.Turn.Add(inverseB.Angular.times(torqueB))}
}

// setMultiplier stores a new multiplier and returns how much it changed.
func setMultiplier(multiplier *Float, value Float) Float {
	change := value.Sub(*multiplier)
	*multiplier = value
	return change
}

// project is the position pass. It lets a gap close whole, and removes overlap softly:
//
//	eᵢ = max(Cᵢ, βCᵢ, −vmax·h)
//	λᵢ ← max(0, κ(λᵢ − mᵢ(Jᵢδ + eᵢ)))
func (class contactClass) project(k *Kernel) {
	c, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	c.gaussSeidel(func(i int, motion Float) pointRow {
		p := &c.Points[i]
		e := p.Separation.Max(p.Separation.Mul(t.Contact.Bias)).Max(t.MaxPushOut.Neg())
		return pointRow{&p.Lambda, t.Contact.Scale.Mul(p.Lambda.Sub(p.Mass.Mul(motion.Add(e)))), t.Contact.Scale.Mul(p.Mass)}
	})
}

// ease is project for substeps so short that β would throw bodies apart. Overlap beyond what the load
// needs is removed no faster than at the world's substeps, by a share ρ of it:
//
//	eᵢ = max(Cᵢ, βCᵢ, max(ρCᵢ, −vmax·h) − λᵢ/mᵢ·(1 − κ)/κ)
func (class contactClass) ease(k *Kernel) {
	c, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	c.gaussSeidel(func(i int, motion Float) pointRow {
		p, gain := &c.Points[i], t.Contact.Scale.Mul(c.Points[i].Mass)
		soft := t.Contact.Scale.Mul(p.Lambda).Sub(gain.Mul(p.Separation.Max(p.Separation.Mul(t.Contact.Bias))))
		slow := p.Lambda.Sub(gain.Mul(p.Separation.Mul(t.Recovery).Max(t.MaxPushOut.Neg())))
		return pointRow{&p.Lambda, soft.Min(slow).Sub(gain.Mul(motion)), gain}
	})
}

// relax is the velocity pass. It is rigid, and so takes back the speed that removed overlap:
//
//	Cᵢ += Jᵢδc
//	λᵢ ← max(0, λᵢ − mᵢ(Jᵢδ + max(Cᵢ, 0)))
func (class contactClass) relax(k *Kernel) {
	c := class.load(k)
	Uniform[Tuning](k, "tuning") // unused, but all passes share one signature
	k.PrefetchBatches()
	committed := c.patch(c.a.Committed, c.b.Committed)
	for i := range c.points {
		c.Points[i].Separation = c.Points[i].Separation.Add(c.at(i, committed))
	}
	c.gaussSeidel(func(i int, motion Float) pointRow {
		p := &c.Points[i]
		return pointRow{&p.Lambda, p.Lambda.Sub(p.Mass.Mul(motion.Add(p.Separation.Max(Const(0))))), p.Mass}
	})
	c.solveFriction()
}
