package character

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/character/mover"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// stride is what came of a walker's walk. Its points are relative to where it began.
type stride struct {
	move   geom.Vec3
	ground footing
	// pushes are the dynamic bodies in its way, and peers the older characters that it may have met.
	pushes               [mostPushes]push
	peers                [mostPeers]int32
	pushCount, peerCount int
	// lively is set if it is near an awake body, and shoved if near something that may shove it.
	lively, shoved  bool
	parted, passing bool
}

const mostPushes, mostPeers = 4, 16

// walk makes each character's own move, among the bodies as they stand.
//
// All walk at once, as if the others stood still. Then, oldest first, each is put where it got to,
// unless an older one has taken that place: it then walks again.
func (s *Characters) walk() {
	s.enlist()
	for i := range s.walkers {
		s.walkers[i].launch = s.walkers[i].Drift
	}
	s.findHeaps()
	s.each(s.walkTask)
	for i := range s.walkers {
		w := &s.walkers[i]
		if s.isForestalled(w) {
			s.workers[0].walk(w)
		}
		s.place(w)
	}
}

func (k *worker) walk(w *walker) {
	dt, origin := k.settings.Step(), k.bodies.Pose(w.slot).Position
	r := k.request(w)
	r.Walk, r.Grounded = w.wish.Scale(dt), r.Grounded && w.gravity.Dot(w.up) <= 0
	r.Parting, r.Scatter, r.Heaped = partingSpeed*dt, k.scatterOf(w).Scale(dt), w.heaped
	if w.Placed {
		r.Feel = r.StepHeight
	}
	k.gather(w, &r, origin, false)
	out := k.move(w, &r, w.Crush)

	st := &w.stride
	*st = stride{move: out.Move, ground: k.footingOf(&out, origin), parted: out.Parted, passing: out.Passing}
	if !r.Grounded && !k.isPlacedOn(w, &st.ground) {
		st.ground = footing{slot: body.World}
	}
	for _, wall := range out.Walls {
		k.notePush(w, &wall)
	}
	for _, slot := range k.nearby {
		switch at := &k.bodies.Slots[slot]; {
		case k.walkerOf(slot) != nil:
			if at.Serial < k.bodies.Slots[w.slot].Serial && st.peerCount < mostPeers && k.mayMeet(w, k.walkerOf(slot)) {
				st.peers[st.peerCount], st.peerCount = slot, st.peerCount+1
			}
		case at.Moving:
			st.lively, st.shoved = st.lively || at.Kind == body.Awake, st.shoved || k.mayShove(w, slot)
		}
	}
	w.crush = k.crushOf(&out, w.Crush)
	k.feel(w, &w.Touches, &out, &st.ground, origin, false)
}

// isPlacedOn reports whether a walker that has just been put near some ground is on it already: to
// jump from it, or because it moves and would get away. Else it lands in its own time.
func (s *Characters) isPlacedOn(w *walker, ground *footing) bool {
	const near = 3 * mover.Skin
	return w.Placed && ground.slot != body.World &&
		(w.Jump > 0 || s.bodies.Slots[ground.slot].Moving && ground.Height > -near && w.Drift.Dot(w.up) <= 0)
}

// mayShove reports whether a body that moves may move a walker. A slow dynamic one has its pair for that.
func (s *Characters) mayShove(w *walker, slot int32) bool {
	columns, row := s.bodies.At(slot)
	v := &columns.Velocity[row]
	fast := v.Linear.Length()+float32(v.Angular.Length()*columns.Pose[row].Reach) > mover.Skin*s.settings.Hz
	return !s.isLoose(slot) || fast && s.roleOf(w, slot) != mover.Light
}

// mayMeet reports whether two walkers start near enough for their walks to end in one place.
func (s *Characters) mayMeet(w, peer *walker) bool {
	way := float32((w.wish.Length() + peer.wish.Length() + 2*partingSpeed) * s.settings.Step())
	between := s.bodies.Pose(peer.slot).Position.Sub(s.bodies.Pose(w.slot).Position)
	return w.up != peer.up || w.level(between).Length() < w.skinned.Piece().Radius+peer.skinned.Piece().Radius+way
}

// isForestalled reports whether an older character has walked to where this one was going.
func (s *Characters) isForestalled(w *walker) bool {
	st := &w.stride
	if st.move == (geom.Vec3{}) || st.parted {
		return false
	}
	end := s.bodies.Pose(w.slot).Position.Add(st.move)
	for _, slot := range st.peers[:st.peerCount] {
		pose := s.bodies.Transform(slot)
		pose.Position = pose.Position.Sub(end)
		if s.walkerOf(slot).walked != (geom.Vec3{}) && mover.PeerGap(w.skinned, w.up, s.bodies.Shape(slot), pose) < 0 {
			return true
		}
	}
	return false
}

// place puts a walker at the end of its walk, and gives its body the velocity of its drift. What
// the walk touches therefore feels no blow: it is pushed by a force instead.
func (s *Characters) place(w *walker) {
	st, dt := &w.stride, s.settings.Step()
	pace := w.level(st.move).Scale(s.settings.Hz)
	if w.tethered {
		// A joint must feel the walk, so that is left to the solver. What the joint has taken from the
		// last one is no longer owed once it slows down.
		slide := w.level(w.Drift.Sub(w.Ground.Velocity))
		w.Drift = w.Drift.Sub(slide).Add(cancel(slide, w.Pace.Sub(pace)))
	} else {
		w.walked, w.Passing = st.move, st.passing
	}
	w.Pace = pace
	s.setOff(w)
	s.pushWalls(w)

	v := components.Velocity{Linear: w.Drift}
	if w.carrier == body.World {
		// The mean velocity over the step makes a jump as high at any rate of steps.
		v.Linear = w.Drift.Lerp(s.limited(w.Drift.AddScaled(w.gravity, dt)), 0.5)
	} else if v.Angular = s.spinOf(w); s.isLoose(w.carrier) && v.Linear.Length() < stillSpeed {
		v.Linear = geom.Vec3{}
	}
	w.launch, w.drifted = w.Drift, v.Linear.Scale(dt)
	w.moving = st.move != geom.Vec3{} || v != components.Velocity{} || st.shoved
	w.drifts = v != components.Velocity{} || w.carrier == body.World || st.shoved || w.tethered
	if w.moving {
		if st.lively {
			s.drawPursuers(w)
		}
		s.shift(w.slot, w.walked)
		s.setVelocity(w.slot, components.Velocity{Linear: w.up}) // any velocity marks it as moving
		columns, row := s.bodies.At(w.slot)
		columns.Velocity[row].Linear, columns.Velocity[row].Angular = v.Linear, v.Angular
	} else if s.bodies.Slots[w.slot].Moving {
		s.setVelocity(w.slot, v)
	}
	w.from, w.Placed, w.Jump = s.bodies.Pose(w.slot).Position, w.Placed && w.tethered, 0
}

// setOff takes in the ground at the end of the walk, and the jump.
func (s *Characters) setOff(w *walker) {
	var slide geom.Vec3
	was, found := w.carrier, &w.stride.ground
	if was == body.World {
		w.Ground.Velocity = found.Velocity
	}
	if w.Knocked {
		slide = w.level(w.Drift.Sub(w.Ground.Velocity))
	}
	jumps := w.Jump > 0 && (was != body.World || found.slot != body.World)
	if jumps {
		w.Drift = w.Ground.Velocity.Add(slide)
	}
	w.stand(found)
	if w.carrier != body.World && (jumps || !s.isLoose(w.carrier)) {
		w.Drift = w.Ground.Velocity.Add(slide)
	}
	// What it weighs on changes, or where.
	if w.carrier != was || jumps || s.bodies.Slots[w.slot].Moving || w.stride.move != (geom.Vec3{}) {
		s.islands.Wake(was)
		s.islands.Wake(w.carrier)
	}
	if jumps {
		s.recoil(w)
		w.Drift = s.limited(w.Drift.AddScaled(w.up, w.Jump))
		w.stand(&footing{slot: body.World})
	}
}

// shift moves a body at once. This step's pairs find it there.
func (s *Characters) shift(slot int32, move geom.Vec3) {
	columns, row := s.bodies.At(slot)
	columns.Pose[row].Position = columns.Pose[row].Position.Add(move)
	if box := s.bodies.Shape(slot).Bounds(s.bodies.Transform(slot)).Expand(sim.Margin); !s.bodies.FatBounds(slot).Contains(box) {
		// The next few moves will be much the same.
		box = s.bodies.BoundRig(slot, s.bodies.Transform(slot))
		s.space.SetFatBounds(slot, box.Union(box.Translate(sim.Capped(move.Scale(4), 8*sim.MaxPadding))))
		s.space.Search(slot)
	}
}
