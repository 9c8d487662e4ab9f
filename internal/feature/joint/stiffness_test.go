package joint_test

import (
	"math"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

func TestASpringByStiffnessSwingsWithItsMass(t *testing.T) {
	const omega = 2 * math.Pi
	eachJointAxle(t, []components.JointType{components.Ball, components.Hinge, components.Slider, components.Distance}, func(a jointAxle) {
		spring := components.Spring{Stiffness: a.inertia * omega * omega, Target: a.start}
		a.component(a.joint).Spring = spring
		a.launch(a.body, a.perLinear.Scale(a.unit), a.perAngular)
		offset := func() float32 { return a.state(a.joint).Coordinate - a.start }
		a.Near("the period", a.period(200, offset), 1, 0.01)

		// A damper alone slows it by e in inertia/damping seconds.
		a.component(a.joint).Spring = components.Spring{Damping: 2 * a.inertia}
		a.launch(a.body, geom.Vec3{}, geom.Vec3{})
		a.run(1)
		from := offset()
		a.launch(a.body, a.perAngular.Cross(a.at(a.body)).Add(a.perLinear.Scale(a.unit*(1-a.perAngular.Length()))), a.perAngular)
		a.run(30)
		a.Near("the way that it coasts", (offset()-from)/a.unit, (1-1/math.E)/2, 0.006)
	})
}

func TestASpringByStiffnessSagsWithItsWholeLoad(t *testing.T) {
	for _, load := range []float32{1, 500} {
		r := newJointRig(t, archipelago.Config{NoSleep: true})
		hook, weight := r.ball(geom.Vec3{}, 0.2, 1), r.ball(geom.V(0, -1, 0), 0.2, load)
		r.join(hook, weight, r.at(hook), upwards, components.JointDef{})
		j := r.pin(hook, upwards, components.JointDef{Type: components.Slider, Spring: components.Spring{Stiffness: 2e4, Damping: 4e3}})
		r.run(120)
		sag := (1 + load) * jointGravity / 2e4
		r.Near("the sag", r.state(j).Coordinate, -sag, 0.05*sag)
	}
}
