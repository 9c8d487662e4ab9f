package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// anchoring is a body's holds during a step.
type anchoring struct {
	// anchors runs parallel to the holds, and loaded lists those on dynamic bodies.
	anchors []anchor
	loaded  []int32
	// leashes are the holds with slack on what cannot be moved.
	leashes []kernel.TetherBatch
	spares  [2]kernel.Particle
}

// anchor is a point that holds a particle. If the two have parted, it starts out within reach of the
// particle, and draws it in.
type anchor struct {
	particle int32
	slack    float32
	// start is about the soft body's centre. travel is what it moves in the step, beside its partner's part.
	start, travel geom.Vec3
	partner       *partner
	arm           geom.Vec3
}

// placeAnchors comes before the solve, which moves the holders.
func (b *Body) placeAnchors(find func(slot int32) *partner) {
	t := b.table
	b.anchors, b.loaded = slices.Grow(b.anchors[:0], len(b.Holds))[:len(b.Holds)], b.loaded[:0]
	for i := range b.Holds {
		h, a := &b.Holds[i], &b.anchors[i]
		*a = anchor{particle: b.particleOf(h.Vertex), slack: h.Slack, start: h.Point.Sub(b.began)}
		fastest := t.settings.MaxSpeed
		if h.Body != 0 {
			m := t.motionOf(h.Body.Slot(), b.began)
			a.start = m.pose.Apply(h.Point)
			if a.arm = a.start.Sub(m.center); t.yields(h.Body) {
				a.partner, b.loaded, fastest = find(h.Body.Slot()), append(b.loaded, int32(i)), 4*recovery
			} else {
				a.travel = m.move.Add(turned(a.arm, m.turn)).Sub(a.arm)
			}
		}
		d := b.Particles[a.particle].Position.Sub(a.start)
		// What a load has left bears that load.
		if excess := d.Sub(sim.Capped(d, a.slack)); a.partner == nil || excess.Length() > sim.Slop {
			a.start, a.travel = a.start.Add(excess), a.travel.Sub(sim.Capped(excess, fastest*t.settings.Step()))
		}
	}
}

// turned rotates an arm by Cayley's formula, which keeps its length however large the turn is.
func turned(arm, turn geom.Vec3) geom.Vec3 {
	u := turn.Scale(0.5 + min(turn.LengthSq(), 100)/24)
	across := u.Cross(arm)
	return arm.AddScaled(across.Add(u.Cross(across)), 2/(1+u.LengthSq()))
}

// pinAnchors makes the particles that are held fast coast to their anchors, and puts leashes on the others.
func (b *Body) pinAnchors() {
	b.leashes = b.leashes[:0]
	count := 0
	for i := range b.anchors {
		switch a := &b.anchors[i]; {
		case a.partner != nil:
		case a.slack > 0:
			b.addTether(&b.leashes, count, a.particle, a, a.slack, &b.spares[0])
			count++
		default:
			batch, lane := b.laneOf(int(a.particle))
			batch.Velocity.Set(lane, a.travel.Scale(1/b.substeps))
			batch.External.Set(lane, geom.Vec3{})
			batch.Decay[lane], b.rows[a.particle].InverseMass = 1, 0
		}
	}
}

// addTether fills the next lane of a list that has count of them.
func (b *Body) addTether(list *[]kernel.TetherBatch, count int, particle int32, to *anchor, length float32, spare *kernel.Particle) {
	lane := count % kernel.Width
	if lane == 0 {
		*list = slices.Grow(*list, 1)[:len(*list)+1]
		for idle := range kernel.Width {
			batch := &(*list)[len(*list)-1]
			batch.Row[idle], batch.Length[idle] = spare, far
		}
	}
	batch := &(*list)[len(*list)-1]
	batch.Row[lane], batch.Length[lane] = &b.rows[particle], length
	batch.Offset.Set(lane, b.Particles[particle].Position.Sub(to.start))
	batch.Travel.Set(lane, to.travel)
}

// locate returns how far an anchor has moved, and its arm now.
func (a *anchor) locate(time float32) (moved, arm geom.Vec3) {
	if moved = a.travel.Scale(time); a.partner == nil {
		return moved, arm
	}
	arm = turned(a.arm, a.partner.moved.turn)
	return moved.Add(a.partner.moved.move).Add(arm.Sub(a.arm)), arm
}

func (a *anchor) pull(arm, impulse geom.Vec3) {
	if a.partner != nil {
		a.partner.push(arm, impulse)
	}
}

// projectAnchors solves the stays, and then the holds on dynamic bodies: |d| ≤ length for both.
func (b *Body) projectAnchors() {
	time := b.clock.Time
	for _, s := range b.taut {
		from, to := &b.anchors[s.from], &b.anchors[s.to]
		movedA, armA := from.locate(time)
		movedB, armB := to.locate(time)
		if d := away(to.start.Sub(from.start).Add(movedB.Sub(movedA)), s.length+float32(s.excess*(1-time))); d.height > 0 {
			impulse := d.normal.Scale(d.height * inverseOf(from.partner.inverseAlong(armA, d.normal)+to.partner.inverseAlong(armB, d.normal)))
			from.pull(armA, impulse)
			to.pull(armB, impulse.Neg())
		}
	}
	for _, i := range b.loaded {
		a := &b.anchors[i]
		row := &b.rows[a.particle]
		moved, arm := a.locate(time)
		if d := away(b.Particles[a.particle].Position.Sub(a.start).Add(row.Move.Sub(moved)), a.slack); d.height > 0 {
			impulse := d.normal.Scale(d.height / (row.InverseMass + a.partner.inverseAlong(arm, d.normal)))
			row.Move = row.Move.AddScaled(impulse, -row.InverseMass)
			a.pull(arm, impulse)
		}
	}
}
