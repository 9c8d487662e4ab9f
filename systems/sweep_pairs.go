package systems

import (
	"math/bits"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/base/radix"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// sweeper is one worker. It takes pairs of a flight and another body through sieves of rising cost:
//
//   - a kernel drops the pairs whose bounding spheres never meet;
//   - a second follows the children's rounded boxes, which settles boxes, balls and capsules;
//   - what is left goes to the general time of impact, one pair at a time.
//
// Which way a pair goes, and its time, depend on that pair alone.
type sweeper struct {
	*sweep
	// count lanes of balls are taken. A body with no path of its own gets one in spare.
	balls           kernel.BallBatch
	movers, targets [kernel.Width]*probe.Path
	spare           [kernel.Width]probe.Path
	count           int
	batch           probe.Batch
	strays          [probe.BatchMeetings]bool
	probe           probe.Workspace
	// colliders are the two that take the general time of impact.
	colliders [2]int32

	candidates []int32
	visit      func(a, b int32)
	// crossed holds the sensors that flights passed right through.
	crossed []radix.Item
	// screened counts the pairs that the first sieve saw, and general those that reached the last.
	screened, general int
}

// atOnce is the share of a step within which an impact counts as allowing no motion.
const atOnce = 1e-3

// try queues a flight's path with another. Its impact is reported by the next flush at the latest.
func (w *sweeper) try(mover, target *probe.Path) {
	lane := w.count % kernel.Width
	w.movers[lane], w.targets[lane], w.balls.A[lane], w.balls.B[lane] = mover, target, &mover.Path, &target.Path
	if w.count++; w.count == kernel.Width {
		w.screen()
	}
}

// tryBody is try for a body that is no flight.
func (w *sweeper) tryBody(mover *probe.Path, slot int32) {
	target := &w.spare[w.count%kernel.Width]
	w.setPath(target, slot)
	w.try(mover, target)
}

func (w *sweeper) flush() {
	if w.count > 0 {
		w.screen()
	}
	w.settle()
}

// screen passes on the pairs that come near each other, and that would collide.
func (w *sweeper) screen() {
	balls := &w.balls
	for lane := w.count; lane < kernel.Width; lane++ {
		balls.A[lane], balls.B[lane] = balls.A[0], balls.B[0]
	}
	probe.SweepBalls(balls)
	met := balls.Met & (1<<w.count - 1)
	w.screened, w.count = w.screened+w.count, 0
	for ; met != 0; met &= met - 1 {
		lane := bits.TrailingZeros8(met) % kernel.Width
		mover, target := w.movers[lane], w.targets[lane]
		rules := probe.Rules{Enter: balls.Enter[lane], Exit: balls.Exit[lane], Mutual: w.flightAt(target.ID) != nil}
		if w.bodies.Slots[target.ID].Kind == body.Static {
			rules.SafeShare = body.SafeMoveShare
		} else if w.space.ObstaclesOf(mover.ID)&w.space.Tree.Group(target.ID).Only() == 0 {
			continue // such as two without CCD
		}
		several := w.bodies.HasAttached(mover.ID) || w.bodies.HasAttached(target.ID)
		if !several && (!w.pairs.Blocks(mover.ID, target.ID) || w.editing.letsPass(&w.probe, mover.ID, target.ID, mover, target)) {
			continue
		}
		if rules.Mutual && w.isThinner(target, mover) {
			mover, target = target, mover
		}
		if several {
			w.sweepColliders(*mover, *target, rules.Mutual)
			continue
		}
		if w.batch.Add(target, mover, rules); w.batch.Full() {
			w.settle()
		}
	}
}

// sweepColliders takes the general time of impact for each two colliders of two bodies.
func (w *sweeper) sweepColliders(mover, target probe.Path, mutual bool) {
	first, strays := float32(1), false
	for x, y := range blocking(w.bodies, w.pairs, mover.ID, target.ID) {
		mover.Shape, target.Shape, w.colliders = w.bodies.ShapeOf(x), w.bodies.ShapeOf(y), [2]int32{x, y}
		if w.editing.letsPass(&w.probe, x, y, &mover, &target) {
			continue
		}
		if mutual && target.Shape.InnerRadius() < mover.Shape.InnerRadius() {
			first = min(first, w.impactOf(&target, &mover))
		} else {
			first = min(first, w.impactOf(&mover, &target))
		}
		strays = strays || !mutual && w.straysTowards(&mover, &target)
	}
	w.impacts.Lock()
	defer w.impacts.Unlock()
	w.conclude(mover.ID, target.ID, first, strays)
}

// conclude takes what a flight and another body came to. It needs the lock.
func (w *sweeper) conclude(mover, target int32, when float32, strays bool) {
	if when < 1 {
		w.report(mover, target, when)
		w.report(target, mover, when)
	} else if strays {
		w.flightAt(mover).strays = true
	}
}

// isThinner orders two flights, so that it does not matter which of them found the other.
func (s *sweep) isThinner(a, b *probe.Path) bool {
	if x, y := a.Shape.InnerRadius(), b.Shape.InnerRadius(); x != y {
		return x < y
	}
	return s.bodies.Slots[a.ID].Serial < s.bodies.Slots[b.ID].Serial
}

// settle reports the impacts of the batch.
func (w *sweeper) settle() {
	meetings := w.batch.Solve()
	for i := range meetings {
		m := &meetings[i]
		if m.Unsure || m.Time < atOnce {
			w.general, w.colliders = w.general+1, [2]int32{m.Mover.ID, m.Target.ID}
			m.Time = w.impactOf(m.Mover, &m.Target)
		}
		w.strays[i] = m.Time == 1 && w.flightAt(m.Target.ID) == nil && w.straysTowards(m.Mover, &m.Target)
	}
	w.impacts.Lock()
	defer w.impacts.Unlock()
	for i := range meetings {
		m := &meetings[i]
		w.conclude(m.Mover.ID, m.Target.ID, m.Time, w.strays[i])
	}
}

// impactOf returns when a flight meets another body, or 1. A body that has been stopped keeps its
// speed until then, and rests from then on.
func (w *sweeper) impactOf(mover, target *probe.Path) float32 {
	mine, theirs := mover.Sweep(), target.Sweep()
	if w.bodies.Slots[target.ID].Kind == body.Static {
		t, _ := w.probe.Stop(&theirs, &mine, 1, body.SafeMoveShare)
		return t
	}
	first, last := min(mover.Share, target.Share), max(mover.Share, target.Share)
	t, stuck := w.meeting(mover, target, first)
	if stuck && w.flightAt(target.ID) != nil {
		t, _ = w.meeting(target, mover, t)
	}
	if t < first {
		return t
	}
	if first < last {
		mine, theirs = mine.Between(first, mover.Share), theirs.Between(first, target.Share)
		if t, hit := w.probe.Stop(&theirs, &mine, 1, 0); hit {
			return first + float32(t*(last-first))
		}
	}
	return 1
}

// meeting returns when two bodies meet while both move, or until. It passes over the mover's
// children that are stuck, which must go on or would hang in the air for ever.
func (w *sweeper) meeting(mover, target *probe.Path, until float32) (t float32, stuck bool) {
	const mostStuck = 4 // with more, the bodies are tangled, and neither stops the other
	mine, theirs := mover.Sweep(), target.Sweep()
	t, hit := w.probe.Stop(&theirs, &mine, until, 0)
	for count := 1; hit && t < atOnce && w.isStuck(mover, target, &theirs); count++ {
		if stuck = true; count == mostStuck {
			return until, true
		}
		t, hit = w.probe.StopOthers(&theirs, &mine, until)
	}
	return t, stuck
}

// isStuck reports whether the next step would be no different for a child that overlaps so deeply
// that the sweep allows it no motion: it is inside the target, the two move almost as one, or the
// solver found nothing to stop.
func (w *sweeper) isStuck(mover, target *probe.Path, theirs *probe.Sweep) bool {
	const together = 2 * sim.MaxPushOut // m/s
	gap := w.probe.Impact(theirs).Distance
	id, paired := w.pairs.Find(w.colliders[0], w.colliders[1])
	return gap < 0 && (gap < -w.probe.Inner() ||
		mover.Move.Sub(target.Move).Length() < together*w.settings.Step() || !paired || !w.pushed(id))
}
