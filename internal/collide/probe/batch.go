package probe

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// Batch finds the impacts of many pairs at once, eight pairs of children at a time, by the rules of
// [Workspace.Stop]. It follows the children's envelopes, so it settles all that boxes, balls and
// capsules do, and the misses of other shapes. No pair's result depends on the others.
type Batch struct {
	meetings [BatchMeetings]Meeting
	count    int
	// The pairs of children wait by their kernel.
	boxes, round childQueue
	// Steps counts the steps of all pairs of children.
	Steps int
}

// Meeting is a pair of bodies in a Batch.
type Meeting struct {
	Target Path
	Mover  *Path
	// Time is that of the impact, or 1. Unsure leaves the pair to Workspace.Stop instead.
	Time   float32
	Unsure bool
	// seams is set if the target's children may form one floor, which only Workspace.Stop can tell.
	// That matters if one pair of them rests and another strikes.
	seams, rests, strikes bool
}

// Rules say how a Meeting is judged.
type Rules struct {
	// Enter and Exit bound the time in which the pair can touch.
	Enter, Exit float32
	// SafeShare is as for Workspace.Stop, and needs a target that stands still.
	SafeShare float32
	// Mutual is set if the target is as much a mover, so that the thinner child sets the depth.
	Mutual bool
}

type childPair struct {
	meeting           *Meeting
	a, b              *kernel.Path
	boxA, boxB        *kernel.RoundedBox
	enter, exit, sink float32
	exact             bool
}

type childQueue struct {
	pairs [2 * BatchMeetings]childPair
	count int
}

const (
	// BatchMeetings is the most pairs that a Batch holds.
	BatchMeetings = 128
	// mostChildPairs is the number beyond which a search of the target's tree is cheaper.
	mostChildPairs = 32
	// precision is the share of a pair's size that the lanes' gaps are good to, with room to spare.
	precision = 2e-6
)

func sweepLimits() kernel.SweepLimits {
	return kernel.SweepLimits{Margin: contactMargin, Graze: grazeDepth, GuardSinks: guardShare / sinkShare, MostSteps: 48}
}

// SweepBalls is the first rejection: it finds when the bounding spheres of eight pairs are near.
func SweepBalls(pairs *kernel.BallBatch) {
	limits := sweepLimits()
	kernel.SweepBalls(pairs, &limits)
}

// Full reports whether Solve must come before the next Add.
func (b *Batch) Full() bool {
	return b.count == BatchMeetings || max(b.boxes.count, b.round.count)+mostChildPairs > len(b.boxes.pairs)
}

// Add takes a pair. It copies the target, and keeps the pointer to the mover.
func (b *Batch) Add(target, mover *Path, rules Rules) {
	m := &b.meetings[b.count]
	b.count++
	targets, movers := target.Shape.Envelopes(), mover.Shape.Envelopes()
	m.Target, m.Mover, m.Time = *target, mover, 1
	m.seams, m.rests, m.strikes = len(targets) > 1 && !rules.Mutual, false, false
	size := target.Radius + mover.Radius + sumOfSizes(target.Move) + sumOfSizes(mover.Move)
	m.Unsure = len(targets) == 0 || len(targets)*len(movers) > mostChildPairs ||
		!(precision*size < min(clearance, sinkShare*mover.Shape.InnerRadius()))
	if m.Unsure {
		return
	}
	for i := range movers {
		child := &movers[i]
		// A lone piece has been judged as a body.
		if rules.SafeShare > 0 && len(movers) > 1 && isSlow(child, mover.Rotation, mover.Move, mover.Turn, rules.SafeShare) {
			continue
		}
		for k := range targets {
			b.addChildren(m, &targets[k], child, &rules)
		}
	}
}

func sumOfSizes(v geom.Vec3) float32 { return geom.Abs(v.X) + geom.Abs(v.Y) + geom.Abs(v.Z) }

func (b *Batch) addChildren(m *Meeting, target, mover *solid.Envelope, rules *Rules) {
	q, inner := &b.boxes, mover.Inner
	if target.Rounding+mover.Rounding > 0 {
		q = &b.round
	}
	if rules.Mutual && target.Inner < inner {
		inner = target.Inner
	}
	p := &q.pairs[q.count]
	q.count++
	p.meeting, p.enter, p.exit, p.sink, p.exact = m, rules.Enter, rules.Exit, sinkShare*inner, target.Exact && mover.Exact
	// B is the round one, or else the smaller.
	if round := target.Rounding > 0; round != (mover.Rounding > 0) && round || round == (mover.Rounding > 0) && target.Reach < mover.Reach {
		p.a, p.boxA, p.b, p.boxB = &m.Mover.Path, &mover.RoundedBox, &m.Target.Path, &target.RoundedBox
	} else {
		p.a, p.boxA, p.b, p.boxB = &m.Target.Path, &target.RoundedBox, &m.Mover.Path, &mover.RoundedBox
	}
}

// Solve empties the batch and returns its pairs, which are valid until the next Add.
func (b *Batch) Solve() []Meeting {
	b.advance(&b.boxes)
	b.advance(&b.round)
	meetings := b.meetings[:b.count]
	b.count = 0
	return meetings
}

// advance empties a queue. A lane that is done takes the next pair, so that all stay busy.
func (b *Batch) advance(q *childQueue) {
	waiting := q.pairs[:q.count]
	if q.count = 0; len(waiting) == 0 {
		return
	}
	var lanes kernel.AdvanceBatch
	var held [kernel.Width]*childPair
	var busy uint8
	for lane := range held {
		// An idle lane repeats a pair, and nothing reads its result.
		held[lane] = &waiting[min(lane, len(waiting)-1)]
		held[lane].start(&lanes, lane)
		if lane < len(waiting) {
			busy |= 1 << lane
		}
	}
	waiting = waiting[min(kernel.Width, len(waiting)):]
	for limits := sweepLimits(); busy != 0; {
		if q == &b.round {
			kernel.AdvanceRound(&lanes, &limits)
		} else {
			kernel.AdvanceBoxes(&lanes, &limits)
		}
		b.Steps += bits.OnesCount8(busy)
		for done := lanes.Done & busy; done != 0; done &= done - 1 {
			lane := bits.TrailingZeros8(done) % kernel.Width
			if held[lane].finish(&lanes, lane); len(waiting) == 0 {
				busy &^= 1 << lane
				continue
			}
			held[lane], waiting = &waiting[0], waiting[1:]
			held[lane].start(&lanes, lane)
		}
	}
}

func (p *childPair) start(to *kernel.AdvanceBatch, lane int) {
	lane &= kernel.Width - 1
	to.A[lane], to.B[lane], to.BoxA[lane], to.BoxB[lane] = p.a, p.b, p.boxA, p.boxB
	to.Time[lane], to.End[lane], to.Stop[lane], to.Sink[lane], to.Steps[lane] = p.enter, p.exit, forever, p.sink, 0
	g := shortOfTouching()
	if !p.exact {
		// No impact is shallower than this, and the envelopes overlap at least as deeply as their children.
		g = sinkTo(0, min(p.sink, grazeDepth))
	}
	to.Goal[lane], to.Tolerance[lane] = g.gap, g.tolerance
}

func (p *childPair) finish(from *kernel.AdvanceBatch, lane int) {
	lane &= kernel.Width - 1
	m, hit, arrived := p.meeting, from.Hit>>lane&1 != 0, from.Stop[lane] < forever
	if hit {
		m.Time = min(m.Time, from.Stop[lane], from.Time[lane])
	}
	if m.seams {
		m.rests, m.strikes = m.rests || !arrived && from.Goal[lane] < 0, m.strikes || hit && arrived
	}
	m.Unsure = m.Unsure || from.Unsure>>lane&1 != 0 || hit && !p.exact || m.rests && m.strikes
}
