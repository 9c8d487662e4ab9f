package assembly

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// contact is a manifold whose rows are in an assembly's matrix. To the kernels a link is as light as
// if nothing were tied to it, so a heavy load would press it through anything. They still prepare
// the rows, follow the separations and report, but with no mass, so that they push nothing.
//
// The rows are those of simd/_asm/kernels/contact.go: the points, two of sliding friction, one of
// twist if there are several points, and three of rolling resistance if the class has it.
type contact struct {
	constraint
	batch    *kernel.ContactBatch
	lane     int
	manifold *kernel.Manifold

	points, sliding, twist, rolling []drive
	normal, s, t, armA, armB        vec
	// pushed is the sum of the points' multipliers over the substeps so far.
	pushed float64
}

func pointsOf(class graph.Class) int {
	switch class {
	case graph.Point:
		return 1
	case graph.Line:
		return 2
	}
	return 4
}

func contactShape(class graph.Class) shape {
	rows := int32(pointsOf(class) + 2)
	if class != graph.Point {
		rows++
	}
	if class == graph.General {
		rows += 3
	}
	return shape{nodes: (rows + 2) / 3, drives: rows}
}

func (d *drive) setRow(force, torqueA, torqueB vec) { d.node.setRow(d.index, force, torqueA, torqueB) }

// load takes a contact over from the kernels.
func (c *contact) load(g *graph.Graph) {
	e, b, lane := &g.Edges[c.edge], c.batch, c.lane
	c.manifold, c.pushed = &g.Manifolds[e.Row], 0
	c.normal, c.s = vec64.From(b.Normal.At(lane)), vec64.From(b.S.At(lane))
	c.t, c.armA, c.armB = c.normal.Cross(c.s), vec64.From(b.ArmA.At(lane)), vec64.From(b.ArmB.At(lane))
	c.layOut(pointsOf(e.Class))

	for i := range c.points {
		p := &b.Points[i]
		var tilt vec
		if len(c.points) > 1 { // a lone point is the centre, and the kernels give it no arms
			tilt = c.s.Scale(float64(p.ArmS[lane])).AddScaled(c.t, float64(p.ArmT[lane]))
		}
		c.points[i].setRow(c.normal, c.armA.Cross(c.normal).Add(tilt), c.armB.Cross(c.normal).Add(tilt))
		c.points[i].startLimit(float64(p.Lambda[lane]), false)
		p.Lambda[lane], p.Mass[lane] = 0, 0
	}
	force := c.s.Scale(float64(b.TangentS[lane])).AddScaled(c.t, float64(b.TangentT[lane]))
	b.TangentS[lane], b.TangentT[lane] = 0, 0
	var twist, roll vec
	if len(c.twist) > 0 {
		c.twist[0].setRow(vec{}, c.normal, c.normal)
		*c.twist[0].lambda(), twist = float64(b.Twist[lane]), c.normal.Scale(float64(b.Twist[lane]))
		b.Twist[lane] = 0
	}
	if len(c.rolling) > 0 {
		roll = vec64.From(b.Roll.At(lane))
		b.Roll.Set(lane, geom.Vec3{})
	}
	c.unwarm(force, twist.Add(roll))
	c.steer(force, roll)
}

// layOut gives each drive its row.
func (c *contact) layOut(points int) {
	c.start(loopGive)
	for i := range 3 * len(c.nodes) {
		if n := &c.nodes[i/3]; i < len(c.drives) {
			c.drives[i].start(n, i%3)
		} else {
			n.setRow(i%3, vec{}, vec{}, vec{})
			n.slack |= 1 << (i % 3)
		}
	}
	rest := c.drives
	c.points, c.sliding = cut(&rest, points), cut(&rest, 2)
	c.twist = cut(&rest, min(1, len(rest)))
	c.rolling = rest
}

// unwarm takes the kernels' warm start out of δfree: that of the points, and some friction.
func (c *contact) unwarm(force, torque vec) {
	torqueA, torqueB := c.armA.Cross(force).Add(torque), c.armB.Cross(force).Add(torque)
	for i := range c.points {
		d := &c.points[i]
		n, lambda := d.node, *d.lambda()
		force = force.AddScaled(c.normal, lambda)
		torqueA, torqueB = torqueA.AddScaled(n.torqueA[d.index], lambda), torqueB.AddScaled(n.torqueB[d.index], lambda)
	}
	a, b := c.a, c.b
	a.freeMove, a.freeTurn = a.freeMove.Add(a.linear.Mul(force)), a.freeTurn.Add(a.angular.Times(torqueA))
	b.freeMove, b.freeTurn = b.freeMove.Sub(b.linear.Mul(force)), b.freeTurn.Sub(b.angular.Times(torqueB))
}

// loads returns Σλᵢ, and the moment Σλᵢ|dᵢ| that bounds twist.
func (c *contact) loads() (load, moment float64) {
	for i := range c.points {
		lambda := positive(*c.points[i].lambda())
		if load += lambda; len(c.twist) > 0 {
			p := &c.batch.Points[i]
			moment += float64(lambda * float64(geom.V(p.ArmS[c.lane], p.ArmT[c.lane], 0).Length()))
		}
	}
	return load, moment
}

// belt is how far B's surface is to move over A's.
func (c *contact) belt() vec {
	if len(c.rolling) == 0 {
		return vec{}
	}
	return c.s.Scale(float64(c.batch.BeltS[c.lane])).AddScaled(c.t, float64(c.batch.BeltT[c.lane]))
}

// sumOf returns the force of some drives, or their torque if they have none.
func sumOf(d []drive) (force, torque vec) {
	for i := range d {
		n, lambda := d[i].node, *d[i].lambda()
		force, torque = force.AddScaled(n.force[d[i].index], lambda), torque.AddScaled(n.torqueB[d[i].index], lambda)
	}
	return force, torque
}

// steer turns the rows of friction along a force and a torque, and caps them by the present load.
func (c *contact) steer(force, roll vec) {
	a, b, material := c.a, c.b, &c.manifold.Material
	load, moment := c.loads()
	slip := b.likelyMove.Add(b.likelyTurn.Cross(c.armB)).Sub(a.likelyMove.Add(a.likelyTurn.Cross(c.armA))).Sub(c.belt())
	slip = slip.AddScaled(c.normal, -slip.Dot(c.normal))
	u := c.s
	if force.Length() > 0 {
		u = force.Unit()
	} else if slip.Length() > 1e-9 {
		u = slip.Unit()
	}
	for i, along := range [...]vec{u, c.normal.Cross(u)} {
		c.sliding[i].setRow(along, c.armA.Cross(along), c.armB.Cross(along))
	}
	steer(c.sliding, force.Length(), float64(material.Friction)*load, slip.Length())
	if len(c.twist) > 0 {
		c.twist[0].setCapped(*c.twist[0].lambda(), float64(material.Friction)*moment)
	}
	if len(c.rolling) > 0 {
		turn := b.likelyTurn.Sub(a.likelyTurn)
		if u = roll.Unit(); roll == (vec{}) {
			u = turn.Unit()
		}
		v, w := tangents(u)
		for i, about := range [...]vec{u, v, w} {
			c.rolling[i].setRow(vec{}, about, about)
		}
		steer(c.rolling, roll.Length(), float64(material.Rolling)*load, turn.Length())
	}
}

// misjudged reports whether friction slips under a cap that its load no longer gives.
func (c *contact) misjudged() bool {
	const tolerance = 0.01
	load, _ := c.loads()
	d := &c.sliding[0]
	return d.isSlack() && math.Abs(float64(float64(c.manifold.Material.Friction)*load)-d.cap) > tolerance*d.cap
}

// resteer fits friction to the last solve, and applies what the new caps take from it.
func (c *contact) resteer() {
	var was [4]vec
	for i := range c.nodes {
		was[i] = c.nodes[i].lambda
	}
	force, _ := sumOf(c.sliding)
	_, roll := sumOf(c.rolling)
	for i := range c.nodes {
		c.nodes[i].push(was[i].Scale(-1))
		c.nodes[i].lambda = was[i]
	}
	c.steer(force, roll)
	for i := range c.nodes {
		c.nodes[i].reapply()
	}
}

// aim sets the drives' ranges. Overlap is removed as the kernels do it, if there is a bias.
func (c *contact) aim(bias, most float32) {
	for i := range c.points {
		separation := c.batch.Points[i].Separation[c.lane]
		c.points[i].aim(-float64(max(separation, separation*bias, -most)), far)
		c.points[i].last = 0
	}
	belt := c.belt()
	for i := range c.drives[len(c.points):] {
		d := &c.drives[len(c.points)+i]
		move := d.node.force[d.index].Dot(belt)
		d.aim(move, move)
	}
}

// hold sets them for the velocity pass.
func (c *contact) hold() {
	c.aim(0, 0)
	for i := range c.points {
		c.points[i].last = *c.points[i].lambda()
	}
}

// report tells the kernels how hard the contact has pushed, with this substep as it stands.
func (c *contact) report() (pushed float64) {
	load, _ := c.loads()
	c.batch.Pushed[c.lane] = narrow(c.pushed + load)
	return c.pushed + load
}

// stiffen adds the contact's geometric stiffness to its members'.
func (c *contact) stiffen() {
	load, _ := c.loads()
	for i, m := range [...]*member{c.a, c.b} {
		arm := [...]vec{c.armA, c.armB}[i]
		m.stiffness = m.stiffness.Add(splat(float64(load * arm.Length())))
	}
}

// finish keeps the multipliers, after the kernels have stored their zeros.
func (c *contact) finish() {
	m := c.manifold
	for i := range c.points {
		m.Lambda[i] = narrow(positive(*c.points[i].lambda()))
	}
	force, _ := sumOf(c.sliding)
	m.Tangent, m.Report.Pushed = m.Frame.Unrotate(narrowVec(force)), narrow(c.pushed)
	if len(c.twist) > 0 {
		m.Twist = narrow(*c.twist[0].lambda())
	}
	if len(c.rolling) > 0 {
		_, roll := sumOf(c.rolling)
		m.Roll = m.Frame.Unrotate(narrowVec(roll))
	}
}
