package character

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// drift makes each character's second move, once the other bodies have made theirs: it is carried, falls
// or is knocked. The solver, or free fall, says how far, and the mover keeps that from passing through anything.
func (s *Characters) drift() {
	s.each(s.driftTask)
	for i := range s.walkers {
		if w := &s.walkers[i]; w.drifts {
			columns, row := s.bodies.At(w.slot)
			columns.Pose[row].Position, columns.Velocity[row].Carry = w.from.Add(w.drifted), geom.Vec3{}
			if w.drifted != (geom.Vec3{}) {
				columns.Velocity[row].RestTime = 0
			}
		}
	}
}

func (k *worker) drift(w *walker) {
	if !w.drifts {
		return
	}
	move, slide := w.drifted, geom.Vec3{}
	switch dt := k.settings.Step(); {
	case w.visiting:
		move, slide = k.takeSolution(w)
	case w.carrier != body.World:
		move = k.beltOf(w.carrier, &w.Ground).Scale(dt)
	default:
		w.Drift = k.limited(w.Drift.AddScaled(w.gravity, dt))
	}

	r := k.request(w)
	r.Strikes, r.Feel = true, mover.Skin/5
	if r.Grounded {
		r.Carry, r.Walk = k.carryOf(w), w.level(move)
	} else {
		r.Walk, r.Rise = w.level(move), move.Dot(w.up)
	}
	if k.gather(w, &r, w.from, true); r.Grounded {
		k.keepFooting(w, &r)
	} else {
		k.chooseFrame(w, &r, move)
	}
	out := k.move(w, &r, w.crush)

	ground := k.footingOf(&out, w.from)
	impact := ground.Velocity.Sub(w.Drift).Dot(w.up)
	if !r.Grounded && impact < 0 {
		ground = footing{slot: body.World} // it only brushes the ground on its way up
	}
	w.drifted, w.Passing, w.Placed, w.crush = out.Move, out.Passing, false, k.crushOf(&out, w.crush)
	earlier := w.touches
	k.feel(w, &earlier, &out, &ground, w.from, true)
	if r.Grounded {
		// A shove leaves it no speed, but a wall takes what it has.
		slide = cancel(slide, w.level(k.deflect(w, &out, w.Ground.Velocity.Add(slide)).Sub(w.Ground.Velocity).Sub(slide)))
	} else {
		w.Drift = k.deflect(w, &out, w.Drift)
		slide = w.landingSlide(&ground, impact)
	}
	if w.stand(&ground); w.carrier != body.World && !k.isLoose(w.carrier) {
		w.Drift, w.Knocked = w.Ground.Velocity, w.Knocked && slide.Length() > stillSlide
		if w.Knocked {
			w.Drift = w.Drift.Add(w.level(slide))
		}
	}
}

// takeSolution takes in a visitor's velocity, and returns how far it moved. On the ground that is
// relative to its carrier, as is the velocity at which it slides.
func (k *worker) takeSolution(w *walker) (move, slide geom.Vec3) {
	columns, row := k.bodies.At(w.slot)
	move, w.Drift = columns.Travel[row].Move, columns.Velocity[row].Linear
	if w.tethered {
		w.Drift = w.Drift.Sub(w.Pace)
	}
	k.takeLoads(w)
	if w.carrier == body.World {
		w.Knocked = w.Knocked || w.level(w.Drift.Sub(w.launch)).Length() > stillSlide
		return move, slide
	}

	belt, ground, carried := k.beltOf(w.carrier, &w.Ground), geom.Vec3{}, geom.Vec3{}
	if k.bodies.Slots[w.carrier].Moving {
		// The solver keeps the arm that the step began with.
		c, row := k.bodies.At(w.carrier)
		travel, v := &c.Travel[row], &c.Velocity[row]
		arm := w.from.Sub(c.Pose[row].Position).Add(travel.Move).Add(w.foot)
		ground, carried = v.Linear.Add(v.Angular.Cross(arm)), travel.Move.Add(travel.Turn.Cross(arm))
	}
	slip := move.Sub(carried)
	slide = w.level(w.Drift.Sub(ground).Sub(belt))
	w.Knocked = !w.firm && slide.Length() > stillSlide
	if w.firm {
		// Nothing but the solver's error can have made it rise faster than its ground and than it did.
		w.Drift = w.Drift.AddScaled(w.up, min(max(w.launch.Dot(w.up), ground.Dot(w.up))-w.Drift.Dot(w.up), 0))
	}
	if w.isLifted(ground, slip) {
		w.stand(&footing{slot: body.World})
		return move, slide
	}
	// Soft contacts creep, but feet do not.
	const creep = mover.Skin / 50
	stands := w.wish == geom.Vec3{}
	if own := belt.Scale(k.settings.Step()); w.firm || stands && w.level(slip.Sub(own)).Length() < creep {
		slip = own
	}
	return slip, slide
}

// isLifted reports whether a visitor has left its ground: it was pulled up, or its ground threw it and stopped.
func (w *walker) isLifted(ground, slip geom.Vec3) bool {
	const noise, thrown = 1e-3, 2 // m/s
	rise, below := w.Drift.Dot(w.up), ground.Dot(w.up)
	if w.touches.list[0].Load > 0 {
		return false
	}
	return rise > max(w.launch.Dot(w.up), below)+noise || rise > max(below, 0)+thrown || w.tethered && slip.Dot(w.up) > mover.Skin
}

// keepFooting makes a walker's move relative to what it stands on.
func (k *worker) keepFooting(w *walker, r *mover.Request) {
	for i := range k.obstacles {
		if o := &k.obstacles[i]; o.Body == w.carrier {
			t := &w.touches.list[0]
			if o.Travel = r.Carry; !w.tethered && r.Walk == (geom.Vec3{}) && k.bodies.IDOf(o.Collider) == t.Collider {
				k.stance = mover.Touch{Obstacle: i, Point: r.Carry.Add(w.foot), Normal: w.Ground.Normal, Material: int32(t.Material), Part: t.Part, Leaf: t.Leaf}
				r.Stance = &k.stance
			}
		}
	}
	// One that is sent flying takes no steps, and must keep its place among what flies with it.
	if w.Knocked && !w.tethered && r.Walk.Length() > w.skinned.Piece().Radius/2 {
		r.Carry, r.Walk = r.Carry.Add(r.Walk), geom.Vec3{}
	}
}

// chooseFrame makes a move through the air relative to the body nearby that moves most like it. In a
// carriage that leaves a short move among walls at rest.
func (k *worker) chooseFrame(w *walker, r *mover.Request, move geom.Vec3) {
	for i := range k.obstacles {
		o := &k.obstacles[i]
		if rest := move.Sub(o.Travel); (o.Role < mover.Light || o.Role == mover.Peer && w.Knocked) && rest.LengthSq() < move.Sub(r.Carry).LengthSq() {
			r.Carry, r.Walk, r.Rise = o.Travel, w.level(rest), rest.Dot(w.up)
		}
	}
}

// deflect takes from a velocity what the move's obstacles stopped. What has a mass is left to the
// solver, in the next step.
func (k *worker) deflect(w *walker, out *mover.Outcome, v geom.Vec3) geom.Vec3 {
	clip := func(obstacle int, normal geom.Vec3) {
		if o := &k.obstacles[obstacle]; !k.isLoose(o.Body) && (o.Role != mover.Peer || !w.Knocked && obstacle != out.Ceiling.Obstacle) {
			u := o.Travel.Scale(k.settings.Hz)
			v = u.Add(mover.Clip(v.Sub(u), normal))
		}
	}
	for _, touches := range [...][]mover.Touch{out.Shoves, out.Walls} {
		for i := range touches {
			clip(touches[i].Obstacle, touches[i].Normal)
		}
	}
	if out.Ceiling.Obstacle != mover.None {
		clip(out.Ceiling.Obstacle, w.up.Neg())
	}
	return v
}

// landingSlide returns the level velocity over the ground that is left after a landing at a speed: friction takes μ times that.
func (w *walker) landingSlide(ground *footing, impact float32) geom.Vec3 {
	slide := w.level(w.Drift.Sub(ground.Velocity))
	return cancel(slide, slide.Normalize().Scale(-w.grip()*max(impact, 0)))
}
