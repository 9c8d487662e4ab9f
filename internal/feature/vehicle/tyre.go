package vehicle

import "github.com/archipelago-physics/archipelago/geom"

// A tyre has two rows, along and across. q is the move of the rim, u = Jδ that of the wheel over the
// ground, and N the load. The rising part of the slip curve is a compliance R, which vanishes at rest:
//
//	(u − q, across) + R·λ = 0    R = |u|·peak/(μN)    |λ| ≤ grip·μN
//
// grip is 1 up to the peak, and falls with the slip of the last step.
type tyre struct {
	lambda [2]float32
	peak   [2]float32
	grip   float32
	// yaw is how far the wheel has turned about the normal from its rows.
	yaw float32
}

// creep is the speed below which a slip is not taken as a share of the speed, in m/s.
const creep = 1

func (v *Vehicle) prepareTyres() {
	for i := range v.wheels {
		w, s, def := &v.wheels[i], &v.Wheels[i], &v.Model.Wheels[i].Tyre
		if w.lambda = [2]float32{}; w.ground == 0 {
			continue
		}
		w.peak = [2]float32{def.PeakSlip, def.PeakAngle}
		slip := length([2]float32{s.SlipRatio / def.PeakSlip, s.SlipAngle / def.PeakAngle})
		w.grip = lerp(1, def.Sliding, clamp((slip-1)/4, 0, 1))
		v.setTyre(w, [2]float32{s.Along * v.hh, s.Across * v.hh})
	}
}

func (v *Vehicle) setTyre(w *wheel, lambda [2]float32) {
	v.push(w, &w.along, lambda[0]-w.lambda[0])
	v.push(w, &w.across, lambda[1]-w.lambda[1])
	w.hub.force -= lambda[0] - w.lambda[0]
	w.lambda = lambda
}

// travelOf returns the wheel's move over the ground, along and across its present heading.
func (v *Vehicle) travelOf(w *wheel) (along, across float32) {
	along, across = v.motion(w, &w.along), v.motion(w, &w.across)
	return along + float32(w.yaw*across), across - float32(w.yaw*along)
}

func (v *Vehicle) slipOf(w *wheel) [2]float32 {
	along, across := v.travelOf(w)
	speed := max(geom.Abs(along), creep*v.h)
	return [2]float32{(along - w.hub.move()) / speed, across / speed}
}

// solveTyre solves a tyre and its brake together. It tries a wheel that stands still, and if the brake
// cannot hold that, one that turns against all of the brake.
func (v *Vehicle) solveTyre(w *wheel) {
	hub := w.hub
	// spare is the force on the rim that would stop it, were this tyre and the brake not there.
	spare := hub.move()/hub.inverse + w.lambda[0] - hub.brake
	load := w.spring + w.stop
	limit, most := float32(w.friction*load), hub.maxBrake+float32(w.rolling*load)
	if limit < 1e-20 {
		if w.ground != 0 {
			v.setTyre(w, [2]float32{})
		}
		hub.setBrake(clamp(-spare, -most, most))
		return
	}
	along, across := v.travelOf(w)
	perLoad := geom.Abs(along) / limit
	soft := float32(perLoad * w.peak[0])
	free := [2]float32{along - float32(w.along.inverse*w.lambda[0]), across - float32(w.across.inverse*w.lambda[1])}
	give := [2]float32{w.along.inverse + soft, w.across.inverse + float32(perLoad*w.peak[1])}

	var lambda [2]float32
	var holds bool
	brake := -spare
	if geom.Abs(spare) < most+limit && most > 0 {
		lambda, holds = inCircle(free, give, limit*w.grip)
		brake = lambda[0] - spare
	}
	if geom.Abs(brake) >= most {
		brake = clamp(brake, -most, most)
		free[0], give[0] = free[0]-float32(hub.inverse*(spare+brake)), give[0]+hub.inverse
		lambda, holds = inCircle(free, give, limit*w.grip)
	}
	v.setTyre(w, lambda)
	if hub.setBrake(brake); holds {
		// All the driven wheels push the one body.
		hub.resistance += 1 / (float32(float32(v.Model.driven)*w.along.inverse) + soft)
	}
}

// inCircle returns the λ that makes free + give·λ zero, and true; or else the one on the circle that
// opposes what is left: λ = −free/(give + μ), with μ by Newton's method on 1/|λ| (Moré and Sorensen, 1983).
func inCircle(free, give [2]float32, radius float32) (lambda [2]float32, inside bool) {
	lambda = [2]float32{-free[0] / give[0], -free[1] / give[1]}
	size := length(lambda)
	if size <= radius {
		return lambda, true
	}
	for range 2 {
		x, y := lambda[0]/size, lambda[1]/size
		mu := min((size/radius-1)/(float32(x*x)/give[0]+float32(y*y)/give[1]), 1e6*max(give[0], give[1]))
		give = [2]float32{give[0] + mu, give[1] + mu}
		lambda = [2]float32{-free[0] / give[0], -free[1] / give[1]}
		if size = length(lambda); size <= radius {
			return lambda, false
		}
	}
	return [2]float32{lambda[0] / size * radius, lambda[1] / size * radius}, false
}

func length(v [2]float32) float32 { return geom.Sqrt(float32(v[0]*v[0]) + float32(v[1]*v[1])) }
