package soft

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// twist is a displacement and a small turn.
type twist struct{ move, turn geom.Vec3 }

func twistOf(d *kernel.Displacement) twist { return twist{d.Move, d.Turn} }

func (a twist) plus(b twist, scale float32) twist {
	return twist{a.move.AddScaled(b.move, scale), a.turn.AddScaled(b.turn, scale)}
}

// at returns how far it moves the end of an arm.
func (a *twist) at(arm geom.Vec3) geom.Vec3 { return a.move.Add(a.turn.Cross(arm)) }

// partner is a rigid body that a cluster pushes. In each of the solver's substeps it takes the cluster's
// smaller ones here, under what the other constraints last did to it.
type partner struct {
	slot int32
	// move is what a character expects to travel. It is read before the solve, in which another worker writes its row.
	move geom.Vec3
	// rows is not set for a character, which learns of its impulses after the step.
	rows    graph.Rows
	inverse geom.Vec3
	inertia kernel.Symmetric

	// moved counts from the start of the step, and began is how far the solver had it as its substep began.
	moved, began twist
	// velocity and gain, its change, are those of a small substep.
	velocity, gain twist
	// drift takes it, a small substep at a time, to where the other constraints have put it. At one jump, the
	// cluster would take that for a speed as many times too high as it has small substeps.
	drift twist
	// kicked is what the cluster has added to the velocity, and owed the part of it that the velocity pass gives.
	kicked, owed twist
}

func (p *partner) prepare(t *Bodies, group graph.Group, substeps, inner int) {
	*p = partner{slot: p.slot, move: p.move}
	if t.bodies.IsWalking(p.slot) {
		inverse := 1 / t.bodies.CharacterMass(p.slot)
		p.inverse, p.velocity.move = geom.V(inverse, inverse, inverse), p.move.Scale(1/float32(substeps))
		return
	}
	p.rows = group.Rows(p.slot)
	p.inverse, p.inertia = p.rows.Inverse.Linear, p.rows.Inverse.Angular
	p.velocity = p.velocity.plus(twistOf(&p.rows.Motion.Committed), 1/float32(inner))
}

// inverseAlong returns the inverse mass at the end of an arm, along a unit vector. A nil partner has none.
func (p *partner) inverseAlong(arm, direction geom.Vec3) float32 {
	if p == nil {
		return 0
	}
	lever := arm.Cross(direction)
	return direction.Mul(p.inverse).Dot(direction) + p.inertia.Times(lever).Dot(lever)
}

func (p *partner) push(arm, impulse geom.Vec3) {
	change := twist{impulse.Mul(p.inverse), p.inertia.Times(arm.Cross(impulse))}
	p.moved, p.velocity, p.kicked = p.moved.plus(change, 1), p.velocity.plus(change, 1), p.kicked.plus(change, 1)
}

// begin takes back the cluster's last kick, which the solver has replayed as a warm start, and spreads the
// rest of the change of velocity over the small substeps.
func (p *partner) begin(inner float32) {
	if p.rows.Motion == nil {
		return
	}
	p.add(p.kicked, -inner)
	p.gain = twist{}.plus(twistOf(&p.rows.Motion.Current), 1/(inner*inner)).plus(p.velocity, -1/inner)
	p.drift, p.kicked, p.owed = twist{}.plus(p.began.plus(p.moved, -1), 1/inner), twist{}, twist{}
}

func (p *partner) advance() {
	p.velocity = p.velocity.plus(p.gain, 1)
	p.moved = p.moved.plus(p.velocity, 1).plus(p.drift, 1)
}

// end gives the body the displacement that it had here, if anything has touched it. A kick of more than the
// greatest speed, or of a radian a substep, comes of holds and contacts that cannot all be met, and is dropped.
func (p *partner) end(inner, mostMove float32) {
	if !(p.kicked.move.Length() <= mostMove && p.kicked.turn.Length()*inner <= 1) {
		p.kicked = twist{}
	}
	if p.rows.Motion != nil && p.kicked != (twist{}) {
		change := p.moved.plus(p.began, -1).plus(twistOf(&p.rows.Motion.Current), -1)
		p.add(change, 1)
		p.owed = twist{}.plus(p.kicked, inner).plus(change, -1)
	}
}

// relax gives it the velocity, and takes on where the solver has put it.
func (p *partner) relax(inner float32) {
	if m := p.rows.Motion; m != nil {
		p.add(p.owed, 1)
		p.began, p.velocity = p.began.plus(twistOf(&m.Committed), 1), twist{}.plus(twistOf(&m.Current), 1/inner)
	}
}

func (p *partner) add(change twist, scale float32) {
	d := &p.rows.Motion.Current
	d.Move, d.Turn = d.Move.AddScaled(change.move, scale), d.Turn.AddScaled(change.turn, scale)
}
