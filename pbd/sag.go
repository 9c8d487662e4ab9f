package pbd

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// This file chooses the islands' levels. All its measures are of the world's substeps, so that they do not
// depend on the level. A contact's excess is how far it gives, over how far it may.

const (
	// A contact may give by mostGive, in m, or by giveShare of the thinner body's inner radius.
	mostGive, giveShare = 0.0015, 0.05
	// An island is refined if its centre of mass sags by meanExcess times that, or one contact by
	// worstExcess. Some contacts of any heap give a little too much, and nobody sees it.
	meanExcess, worstExcess = 4, 12
	// An island of more bodies than cheapIsland is allowed more, in proportion.
	cheapIsland = 32
	// firmness is by how many times a refined island's contacts give less than they may.
	firmness = 8
	// A level is kept while it would be chosen for keepMargin times the loads. Otherwise it falls by one
	// every fallPeriod steps. Each change lets the island settle anew, so changes must be rare.
	keepMargin, fallPeriod = 2, 8
)

// sag sums up an island's contacts. By virtual work its centre of mass has sunk by Σ load·give / weight.
type sag struct {
	// worst is the greatest excess, and work is Σ load·excess. Loads and the weight are multipliers.
	worst, work, weight float32
	// struck is set if the loads may be those of a blow, and heavy if a body rests on a far lighter one.
	struck, heavy bool
}

// toleranceOf returns the factor on the bounds for an island of so many bodies.
func toleranceOf(size int32) float32 { return max(1, float32(size)/cheapIsland) }

// levelFor returns the level that an island needs under so many times its loads.
func (e *effort) levelFor(s sag, times float32) (level uint8) {
	tolerance := toleranceOf(e.size) / times
	if s.worst <= tolerance || s.worst <= worstExcess*tolerance && s.work <= meanExcess*tolerance*s.weight {
		return 0
	}
	for excess := s.worst * times * firmness; excess > 1 && level < e.ceiling; excess /= 4 {
		level++
	}
	return level
}

// mayGive returns how far a body's contacts may give, in m.
func mayGive(mass *kernel.Mass) float32 {
	return min(mostGive, giveShare/(body.SafeMoveShare*mass.PerSafeMove))
}

// givePerStrain returns how far a contact gives for each unit of λ/m. At rest λ = κ(λ − mβC), so −C = λ/m·(1 − κ)/(κβ).
func givePerStrain(soft kernel.Softness) float32 { return (1 - soft.Scale) / (soft.Scale * soft.Bias) }

// chooseLevels sets the levels of the group's bodies for the next step.
func (r *run) chooseLevels() {
	g, awake := r.group, &r.graph.Bodies.Of[body.Awake]
	toWorld := float32(int(1) << (2 * g.level))
	perStrain := toWorld * givePerStrain(r.tuning.Contact)
	if g.level == 0 && !r.mayBeStrained(perStrain) {
		return
	}
	for _, row := range g.rows {
		r.effortOf(row).sag = sag{}
	}
	gravity := r.graph.Tuning.Gravity.Length()
	for _, row := range g.rows {
		r.effortOf(row).weight += float32(gravity * geom.Abs(awake.Mass[row].GravityScale) * massOf(&awake.Mass[row]))
	}
	for i := range g.spans {
		if s := &g.spans[i]; !s.class.IsJoint() {
			r.addSags(s, perStrain, toWorld/r.tuning.Substeps)
		}
	}
	for _, row := range g.rows {
		e := r.effortOf(row)
		level := e.settled
		if !e.struck || e.heavy {
			level = max(level, e.levelFor(e.sag, 1))
		}
		switch needed := e.levelFor(e.sag, keepMargin); {
		case level <= needed:
		case r.graph.TravelRatio[row] > 1 && (e.struck && !e.heavy || needed == 0):
			level = 0 // a body that flies on would hand its level to all that it meets
		case r.graph.Steps%fallPeriod == 0:
			level--
		}
		if level != g.level || level > 0 {
			r.graph.Bodies.Slots[awake.Identity[row].Slot].Refinement = level
			g.outdated = g.outdated || level != g.level || level != e.settled
		}
	}
}

func (r *run) effortOf(row int32) *effort { return &r.plan.efforts[r.plan.islands[row]] }

// mayBeStrained reports whether any of the group's contacts may have an excess that matters.
func (r *run) mayBeStrained(perStrain float32) bool {
	masses, thinnest := r.graph.Bodies.Of[body.Awake].Mass, r.group.rows[0]
	for _, row := range r.group.rows {
		if masses[row].PerSafeMove > masses[thinnest].PerSafeMove {
			thinnest = row
		}
	}
	const rounding = 0.999
	least := rounding / keepMargin * toleranceOf(r.group.leastRefinable) * mayGive(&masses[thinnest]) / perStrain
	for i := range r.contactBatches[:r.group.needs.contactBatches] {
		for _, strain := range &r.contactBatches[i].Strain {
			if strain > least {
				return true
			}
		}
	}
	return false
}

// addSags adds a span's contacts to their islands' sums.
func (r *run) addSags(s *span, perStrain, perPushed float32) {
	masses, rows, batches := r.graph.Bodies.Of[body.Awake].Mass, r.group.rows, r.contactsOf(s)
	for i, e := range r.edgesOf(s) {
		batch, lane, row := &batches[i/lanes], i%lanes, rows[max(e.a, e.b)]
		other := row
		if min(e.a, e.b) >= 0 {
			other = rows[min(e.a, e.b)]
		}
		island, load := r.effortOf(row), float32(batch.Pushed[lane]*perPushed)
		if batch.Struck>>lane&1 != 0 {
			island.struck = island.struck || load > 0
			continue
		}
		excess := batch.Strain[lane] * perStrain / min(mayGive(&masses[row]), mayGive(&masses[other]))
		if other != row && excess*keepMargin > toleranceOf(island.size) && load > 0 {
			// Such a load takes many steps to build up, and would have sunk far by then.
			if due := r.weightOn(batch.Normal.At(lane), &masses[rows[e.a]], &masses[rows[e.b]]); due > load {
				excess, load, island.heavy = excess*(due/load), due, true
			}
		}
		island.worst, island.work = max(island.worst, excess), island.work+float32(load*excess)
	}
}

// weightOn returns the weight that the heavier of a contact's bodies puts on it, if that is far the heavier.
func (r *run) weightOn(normal geom.Vec3, a, b *kernel.Mass) float32 {
	switch pull := normal.Dot(r.graph.Tuning.Gravity); {
	case massOf(a) > graph.HeavyRatio*massOf(b):
		return pull * a.GravityScale * massOf(a)
	case massOf(b) > graph.HeavyRatio*massOf(a):
		return -pull * b.GravityScale * massOf(b)
	}
	return 0
}

// massOf returns 0 for a body that is locked in place.
func massOf(m *kernel.Mass) float32 {
	if inverse := max(m.InverseMass.X, m.InverseMass.Y, m.InverseMass.Z); inverse > 0 {
		return 1 / inverse
	}
	return 0
}

// Brace refines an awake body's island at once, if need be, for a load that is about to come on one of
// its contacts. strain is the λ/m of that load. It is called between Plan and Solve.
func (s *Solver) Brace(slot int32, strain float32) {
	at := &s.graph.Bodies.Slots[slot]
	e, mass := &s.plan.efforts[s.plan.islands[at.Row]], &s.graph.Bodies.Of[body.Awake].Mass[at.Row]
	excess := strain * givePerStrain(s.graph.Tuning.Contact) / mayGive(mass)
	if level := e.levelFor(sag{worst: excess, work: excess, weight: 1}, 1); level > e.settled {
		at.Refinement, s.outdated = max(at.Refinement, level), true
	}
}
