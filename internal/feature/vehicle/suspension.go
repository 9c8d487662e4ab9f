package vehicle

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// A wheel's compression s rises as its point nears the ground: Δs = −Jδ/cos, where cos is between the
// spring and the normal. The spring is implicit, and the stop is a contact. With b the stiffness of an
// anti-roll bar to a wheel at s′:
//
//	λspring = h²·(k·s + c·ṡ + b·(s − s′))/cos ≥ 0    at the end of the substep
//	s ≤ travel, λstop ≥ 0
type suspension struct {
	spring, stop float32
	// stiffness is h²·(k + Σb), and damping h·c. bars is h²·Σb·s′.
	stiffness, damping, bars float32
	// room is the travel.
	room float32
}

const (
	// By default the weight under the earth's gravity takes this share of the travel.
	defaultSag, earth   = 0.4, 9.81
	defaultDampingRatio = 0.5
)

func (v *Vehicle) prepareSuspensions() {
	share := v.mass / float32(len(v.wheels))
	for i := range v.wheels {
		w, def := &v.wheels[i], &v.Model.Wheels[i]
		if w.suspension = (suspension{}); w.ground == 0 {
			continue
		}
		k, c := def.Stiffness, def.Damping
		if k == 0 {
			k = share * earth / (defaultSag * max(def.Travel, sim.Slop))
			c = cmp.Or(c, 2*defaultDampingRatio*geom.Sqrt(k)*geom.Sqrt(share))
		}
		w.stiffness, w.damping, w.room = float32(k*v.hh), float32(c*v.h), def.Travel
		w.spring, w.stop = float32(v.Wheels[i].Spring*v.hh), float32(v.Wheels[i].Stop*v.hh)
		v.push(w, &w.normalRow, w.spring+w.stop)
	}
	for _, bar := range v.Model.AntiRollBars {
		v.wheels[bar.A].stiffness += float32(bar.Strength * v.hh)
		v.wheels[bar.B].stiffness += float32(bar.Strength * v.hh)
	}
	// Springs that swing faster than a substep resolves would chatter against each other. Damping has
	// those close at most a fifth of their error in one, and leaves the ride height as it is.
	for i := range v.wheels {
		w := &v.wheels[i]
		w.damping = max(w.damping, float32(w.stiffness*min(float32(4*w.stiffness/share)-1, 4)))
	}
}

func (v *Vehicle) bendBars() {
	for i := range v.wheels {
		v.wheels[i].bars = 0
	}
	for _, bar := range v.Model.AntiRollBars {
		a, b, k := &v.wheels[bar.A], &v.wheels[bar.B], bar.Strength*v.hh
		a.bars += float32(k * clamp(b.rise, 0, b.room))
		b.bars += float32(k * clamp(a.rise, 0, a.room))
	}
}

func (v *Vehicle) projectSuspension(w *wheel) {
	r := &w.normalRow
	// Without this wheel's multipliers, s would rise by closing.
	before := w.spring + w.stop
	closing, give := (float32(r.inverse*before)-v.motion(w, r))/w.slope, r.inverse/w.slope
	if w.spring, w.stop = 0, 0; w.rise+closing > 0 {
		// The damper feels only the part of the move that the wheel spends on the ground.
		rate := w.stiffness + w.damping
		force := float32(w.stiffness*min(w.rise, w.room)) + float32(w.damping*min(w.rise, 0)) + float32(rate*closing) - w.bars
		w.spring = max(force/(w.slope+float32(rate*give)), 0)
		if allowed := max(w.room-w.rise, -sim.MaxPushOut*v.h); !w.chord {
			w.stop = max((closing-allowed)/give-w.spring, 0)
		}
	}
	v.push(w, r, w.spring+w.stop-before)
}

// relaxStop takes away the speed that the stop gave in pushing out.
func (v *Vehicle) relaxStop(w *wheel) {
	if r := &w.normalRow; w.stop > 0 {
		stop := max(w.stop-(v.motion(w, r)+float32(max(w.room-w.rise, 0)*w.slope))/r.inverse, 0)
		v.push(w, r, stop-w.stop)
		w.stop = stop
	}
}
