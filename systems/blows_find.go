package systems

import (
	"math/bits"
	"slices"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/handle"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/prefetch"
	"github.com/archipelago-physics/archipelago/internal/collide/impact"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// stir says how closely a body's contacts are looked at.
type stir uint8

const (
	still     stir = iota
	inHeap         // only for bounces
	hurtling       // and for near misses, since it crosses much of itself in a step
	inTheOpen      // for any blow, since its island is small
)

// verdict says what befalls a contact in this step.
type verdict uint8

const (
	stops   verdict = 1 << iota
	crushes         // a much heavier body meets a lighter one
	bounces
	rings   // it bounces so well that the blow would go far
	glances // it touches with another normal than the manifold's
	misses  // it would close only if the surfaces were flat
)

// ringing is the restitution from which a contact rings.
const ringing = 0.8

func (s *blows) countBouncy() {
	count := func(e handle.Entry[components.Material]) int {
		if e.Value != nil && (e.Value.Restitution > 0 || e.Value.Editable) {
			return 1
		}
		return 0
	}
	handle.Diff(s.materials, s.catalog.Materials, func(_ uint32, was, now handle.Entry[components.Material]) {
		s.bouncy += count(now) - count(was)
	})
	s.materials = s.catalog.Materials
}

// findStirring sets the stirs, and reports whether any contact may be struck.
func (s *blows) findStirring() bool {
	return s.stirring.Run(len(s.stirs)) ||
		slices.ContainsFunc(s.bodies.Of[body.Kinematic].Identity, func(it body.Identity) bool { return s.bodies.Slots[it.Slot].Moving })
}

func (s *blows) setStirs(first, end int) (stirring uint64) {
	c, dt := &s.bodies.Of[body.Awake], s.settings.Step()
	for row := first; row < end; row++ {
		if s.graph.Free[row] != 0 {
			continue // no edge will read its stir
		}
		v, reach := &c.Velocity[row], c.Pose[row].Reach
		// Either of two bodies may bring half of a blow, and by its speed or its spin.
		const least = sim.MinBlow / 4
		speedSq := v.Linear.LengthSq()
		if s.stirs[row] = still; max(speedSq, v.Angular.LengthSq()*reach*reach) < least*least {
			continue
		}
		switch perSafeSpeed := c.Mass[row].PerSafeMove * dt; {
		case s.isInTheOpen(c.Identity[row].Slot):
			s.stirs[row] = inTheOpen
		case speedSq*perSafeSpeed*perSafeSpeed > 1:
			s.stirs[row] = hurtling
		case s.bouncy > 0:
			s.stirs[row] = inHeap
		}
		if s.stirs[row] != still {
			stirring |= 1 << (row - first)
		}
	}
	return stirring
}

// isInTheOpen is false for a body with joints, whose own solve carries blows through them.
func (s *blows) isInTheOpen(slot int32) bool {
	return !s.links.Of.Any(slot) && s.islands.All[s.islands.Of(slot)].Size <= mostStruck
}

// stirOf returns the greater of a contact's two bodies' stirs. Two that hurtle along together count as part of a heap.
func (s *blows) stirOf(e *graph.Edge) stir {
	a, b := &s.bodies.Slots[e.A], &s.bodies.Slots[e.B]
	greater := s.stirs[b.Row]
	switch {
	case a.Kind == body.Awake:
		greater = max(greater, s.stirs[a.Row])
	case !a.Moving:
		return greater
	case s.isInTheOpen(e.B):
		return inTheOpen
	default:
		greater = max(greater, inHeap)
	}
	if greater == hurtling {
		c := &s.bodies.Of[body.Awake]
		relative, perSafeMove := c.Velocity[b.Row].Linear.Sub(s.bodies.Of[a.Kind].Velocity[a.Row].Linear), c.Mass[b.Row].PerSafeMove
		if perSafeSpeed := perSafeMove * s.graph.Tuning.Step; relative.LengthSq()*perSafeSpeed*perSafeSpeed < 1 {
			greater = inHeap
		}
	}
	if greater == inHeap && s.bouncy == 0 {
		return still
	}
	return greater
}

// find judges a block of edges.
func (w *striker) find(block int) {
	first, end := buffer.Block(len(w.verdicts), edgeBlock, block)
	clear(w.verdicts[first:end])
	var found verdict
	// A few at a time, so that their manifolds arrive while the rest are looked up.
	var stirs [32]stir
	for end = min(end, len(w.verdicts)-len(w.graph.Extras)); first < end; first += len(stirs) {
		edges, stirring := w.graph.Edges[first:min(first+len(stirs), end)], uint32(0)
		for i := range edges {
			if e := &edges[i]; !e.Class.IsJoint() {
				if stirs[i] = w.stirOf(e); stirs[i] != still {
					prefetch.Row(&w.graph.Manifolds[e.Row])
					stirring |= 1 << i
				}
			}
		}
		for ; stirring != 0; stirring &= stirring - 1 {
			i := bits.TrailingZeros32(stirring)
			w.verdicts[first+i] = w.judge(&edges[i], stirs[i])
			found |= w.verdicts[first+i]
		}
	}
	w.found[block] = found
}

func (w *striker) judge(e *graph.Edge, stir stir) (v verdict) {
	m := &w.graph.Manifolds[e.Row]
	elastic := m.Material.Restitution > 0
	if stir == inHeap && !elastic {
		return 0
	}
	var c closing
	if c.set(w.bodies, e, m, w.settings.Step()); c.approach <= 0 {
		return 0
	}
	if v = w.aim(e, m, &c, nil); v == misses {
		return misses
	}
	switch {
	case c.approach <= sim.MinBlow:
		return 0
	case stir == inTheOpen && w.isCrushing(e):
		v |= crushes
	}
	switch {
	case m.Material.Restitution >= ringing && c.approach > sim.MinBounce:
		return v | bounces | rings
	case elastic && c.approach > sim.MinBounce:
		return v | bounces
	case stir == inTheOpen:
		return v | stops
	}
	return 0
}

// isCrushing reports whether the faster of two bodies is much the heavier.
func (s *blows) isCrushing(e *graph.Edge) bool {
	if !s.bodies.IsAwake(e.A) {
		return false
	}
	c, faster, slower := &s.bodies.Of[body.Awake], s.bodies.Slots[e.A].Row, s.bodies.Slots[e.B].Row
	if c.Velocity[faster].Linear.LengthSq() < c.Velocity[slower].Linear.LengthSq() {
		faster, slower = slower, faster
	}
	return c.Mass[slower].InverseMass.Length() > graph.HeavyRatio*c.Mass[faster].InverseMass.Length()
}

// closing is how a contact's bodies move, in world axes.
type closing struct {
	a, b *kernel.Pose
	// velocity is that of B's centre of mass less A's.
	velocity, spinA, spinB, normal geom.Vec3
	// gap is the least of the points'. approach is the fastest of those that close in this step, or 0.
	gap, approach float32
}

func (c *closing) set(bodies *sim.Bodies, e *graph.Edge, m *kernel.Manifold, dt float32) {
	columns, row := bodies.At(e.B)
	c.b, c.velocity, c.spinB = &columns.Pose[row], columns.Velocity[row].Linear, columns.Velocity[row].Angular
	columns, row = bodies.At(e.A)
	if c.a = &columns.Pose[row]; bodies.Slots[e.A].Moving {
		c.velocity, c.spinA = c.velocity.Sub(columns.Velocity[row].Linear), columns.Velocity[row].Angular
	}
	c.normal = c.a.Rotation.Rotate(m.Normal)
	between := c.b.Position.Sub(c.a.Position)
	height, speed := c.normal.Dot(between), c.normal.Dot(c.spinA.Cross(between).Sub(c.velocity))
	normal, rolling := c.b.Rotation.Unrotate(c.normal), c.b.Rotation.Unrotate(c.spinB.Sub(c.spinA).Cross(c.normal))
	c.gap = sim.Unbounded
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		gap, approach := normal.Dot(p.Anchor)+(height-p.Offset), speed+rolling.Dot(p.Anchor)
		if c.gap = min(c.gap, gap); gap < float32(approach*dt)+impact.Slack {
			c.approach = max(c.approach, approach)
		}
	}
}
