package joint_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

// workshop has one of each linkage, all in motion.
type workshop struct {
	*jointRig
	bodies                                     []ecs.Entity
	first, second, gear, generic, pulley, path ecs.Entity
}

var sleeveAxes = components.JointAxes{
	Y:  components.JointAxis{Free: true, Spring: components.Spring{Stiffness: 50, Damping: 0.5}},
	RX: components.JointAxis{Free: true, Motor: components.Motor{Speed: 30, MaxForce: 5}},
}

func newWorkshop(a *rig.Arena) *workshop {
	r := &jointRig{Arena: a}
	w := &workshop{jointRig: r}
	for _, x := range []float32{10, 12, 14, 16, 18, 2} {
		w.bodies = append(w.bodies, r.ball(geom.V(x, 0, 0), 0.3, x))
	}
	b := w.bodies
	w.first = r.join(r.ground, b[0], r.at(b[0]), upwards, components.JointDef{Type: components.Hinge, Motor: components.Motor{Speed: 20, MaxForce: 50}})
	w.second = r.join(r.ground, b[1], r.at(b[1]), upwards, sliderDef)
	w.gear, w.generic = r.gear(w.first, w.second, 0.05), r.generic(b[1], b[2], r.at(b[2]), sleeveAxes)
	w.pulley, w.path = r.pulley(b[3], b[4], 9, 1.5), r.onPath(r.ground, b[5], helix(3, -2), components.JointDef{Follow: true})
	return w
}

func (w *workshop) id(joint ecs.Entity) archipelago.JointID { return rig.Sure(w.JointID(joint)) }

func TestLinkagesGiveTheSameBits(t *testing.T) {
	var first, second, gear, generic archipelago.JointID
	var all []archipelago.JointID
	rig.Story{
		Steps: 70,
		Build: func(a *rig.Arena) (bodies []archipelago.BodyID) {
			w := newWorkshop(a)
			first, second, gear, generic = w.id(w.first), w.id(w.second), w.id(w.gear), w.id(w.generic)
			all = []archipelago.JointID{gear, generic, w.id(w.pulley), w.id(w.path)}
			a.OK(a.RemoveShape(w.component(w.path).Curve)) // the joint keeps it
			for _, e := range w.bodies {
				bodies = append(bodies, rig.Sure(a.ID(e)))
			}
			return bodies
		},
		Act: func(a *rig.Arena, _ []archipelago.BodyID, step int) {
			if axes := sleeveAxes; step%10 == 0 {
				axes.RZ.Free, axes.Y.Spring.Target = step%20 == 0, float32(step)/50
				a.OK(a.Commands(0).SetJointAxes(generic, axes))
				a.OK(a.Commands(0).SetGear(gear, first, second, components.JointDef{Ratio: 1 / float32(step)}))
			}
		},
		Read: func(a *rig.Arena, _ []archipelago.BodyID) any {
			var seen string
			for _, id := range all {
				e, _ := a.JointEntity(id)
				j := rig.ComponentOf[components.Joint](a, e)
				seen += fmt.Sprintln(rig.Sure(a.JointState(e)), j.JointDef, rig.Sure(a.JointAxes(e)))
				switch id {
				case gear:
					seen += fmt.Sprintln(rig.Sure(a.JointID(j.A)), rig.Sure(a.JointID(j.B)))
				case generic:
					seen += fmt.Sprintln(*rig.ComponentOf[components.JointAxes](a, e))
				}
			}
			return seen
		},
	}.Check(t, 30)

	w := newWorkshop(rig.NewArena(t, archipelago.Config{}))
	axes, hinge := rig.ComponentOf[components.JointAxes](w.Arena, w.generic), w.component(w.first)
	w.WantNoAllocation(func() { axes.RX.Motor.Speed++; hinge.Motor.Speed++ })
}

func TestLinkagesMoveWithTheOrigin(t *testing.T) {
	still, shifted := newWorkshop(rig.NewArena(t, archipelago.Config{})), newWorkshop(rig.NewArena(t, archipelago.Config{}))
	to := geom.V(30, -20, 10)
	shifted.run(20)
	shifted.OK(shifted.ShiftOrigin(to))
	shifted.run(20)
	still.run(40)
	for i, e := range still.bodies {
		still.NearVec("a body", shifted.at(shifted.bodies[i]).Add(to), still.at(e), 2e-3)
	}
}

func TestLinkagesAreMadeFromComponentsAndCommands(t *testing.T) {
	rig.InlineAndThreaded(t, weightless, func(a *rig.Arena) {
		r, jointID := &jointRig{Arena: a}, ecs.ComponentID[components.Joint](a.World)
		x, y, z := r.ball(geom.Vec3{}, 0.1, 1), r.ball(geom.V(0, 1, 0), 0.1, 1), r.ball(geom.V(0, 2, 0), 0.1, 1)
		// The gear comes before its joints.
		gear, first, second := a.World.NewEntity(jointID), a.World.NewEntity(jointID), a.World.NewEntity(jointID)
		*r.component(gear) = components.Joint{A: first, B: second, JointDef: components.JointDef{Type: components.Gear, Ratio: 2}}
		*r.component(first) = components.Joint{B: x, JointDef: components.JointDef{Type: components.Slider, Motor: components.Motor{Speed: 1, MaxForce: 1e3}}}
		*r.component(second) = components.Joint{B: y, JointDef: components.JointDef{Type: components.Hinge, FrameA: rig.Placed(0, 1, 0)}}
		generic := a.World.NewEntity(jointID, ecs.ComponentID[components.JointAxes](a.World))
		*r.component(generic) = components.Joint{B: z, JointDef: components.JointDef{Type: components.Generic, FrameA: rig.Placed(0, 2, 0)}}
		rig.ComponentOf[components.JointAxes](a, generic).RX = sleeveAxes.RX
		r.run(20)
		a.Near("the geared spin", a.Velocity(y).Angular.X, 2, 0.01)
		a.Near("the generic joint's", a.Velocity(z).Angular.X, 30, 0.01)

		c := a.Commands(0)
		a.OK(errors.Join(c.RemoveJoint(rig.Sure(a.JointID(gear))), c.RemoveJoint(rig.Sure(a.JointID(generic)))))
		gearID := rig.Sure(c.AddGear(rig.Sure(a.JointID(first)), rig.Sure(a.JointID(second)), components.JointDef{Ratio: -5}))
		genericID := rig.Sure(c.AddJoint(0, rig.Sure(a.ID(z)), components.JointDef{Type: components.Generic, FrameA: rig.Placed(0, 2, 0)}))
		a.OK(c.SetJointAxes(genericID, sleeveAxes))
		r.run(20)
		gear, _ = a.JointEntity(gearID)
		generic, _ = a.JointEntity(genericID)
		a.Same("the gear's joints", [2]ecs.Entity{r.component(gear).A, r.component(gear).B}, [2]ecs.Entity{first, second})
		a.Same("the axes", *rig.ComponentOf[components.JointAxes](a, generic), sleeveAxes)
		a.Near("the geared spin", a.Velocity(y).Angular.X, -5, 0.01)
	})
}

func TestAGearIsLostWithEitherJoint(t *testing.T) {
	for name, end := range map[string]func(w *workshop){
		"removed":    func(w *workshop) { w.World.RemoveEntity(w.first) },
		"broken":     func(w *workshop) { w.component(w.second).BreakForce, w.component(w.second).BreakTorque = 1e-3, 1e-3 },
		"retyped":    func(w *workshop) { w.component(w.second).Type = components.Fixed },
		"body gone":  func(w *workshop) { w.OK(w.Remove(w.bodies[0])) },
		"other body": func(w *workshop) { w.component(w.first).B = w.bodies[3] },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(rig.NewArena(t, archipelago.Config{}))
			w.run(5)
			var before archipelago.Snapshot
			w.OK(w.Snapshot(&before))
			end(w)
			w.run(5)
			lost := 0
			for _, e := range w.happened(archipelago.JointLost) {
				if e.Joint == w.gear {
					lost++
				}
			}
			w.Same("the gear's events", lost, 1)
			w.Same("broken", w.component(w.gear).Broken, true)
			var file bytes.Buffer
			w.OK(w.Save(&file))
			rig.Sure(rig.NewArena(t, archipelago.Config{}).Load(&file))

			restored := rig.Sure(w.Restore(&before))
			w.run(5)
			w.Same("the restored gear", *w.component(w.gear), components.Joint{A: restored.Entity(w.first), B: w.second, JointDef: components.JointDef{Type: components.Gear, Ratio: 0.05}})
		})
	}
}

func TestABrokenGenericJointKeepsItsAxes(t *testing.T) {
	w := newWorkshop(rig.NewArena(t, archipelago.Config{}))
	w.component(w.generic).BreakTorque = 1e-3
	w.run(2)
	j := w.component(w.generic)
	w.Same("broken", j.Broken, true)
	j.Broken, j.BreakTorque = false, 0
	w.Same("the mended joint's axes", rig.Sure(w.JointAxes(w.generic)), sleeveAxes)
}

func TestBadLinkagesAreRefused(t *testing.T) {
	w := newWorkshop(rig.NewArena(t, archipelago.Config{}))
	gone := w.join(w.ground, w.bodies[3], geom.Vec3{}, upwards, hingeDef)
	goneID := w.id(gone)
	w.OK(w.Remove(gone))
	givenUp := rig.Sure(w.AddShape(helix(1, 1)))
	w.OK(w.RemoveShape(givenUp))
	type def = components.JointDef
	a, b, gear := w.bodies[0], w.bodies[1], def{Type: components.Gear, Ratio: 1}
	for words, j := range map[string]components.Joint{
		"Joint.B is entity":    {A: w.first, B: gone, JointDef: gear},
		"two hinges or slider": {A: a, B: b, JointDef: gear},
		"Joint.A is entity":    {A: w.gear, B: w.first, JointDef: gear},
		"different joints":     {A: w.first, B: w.first, JointDef: gear},
		"Joint.Ratio is 0":     {A: w.first, B: w.second, JointDef: def{Type: components.Gear}},
		"Joint.Ratio is -1":    {A: a, B: b, JointDef: def{Type: components.Pulley, Ratio: -1}},
		"Joint.Over[1]":        {A: a, B: b, JointDef: def{Type: components.Pulley, Over: [2]geom.Vec3{1: {X: rig.NotANumber}}}},
		"on a pulley":          {A: a, B: b, JointDef: def{Type: components.Pulley, Friction: 1}},
		"Ratio is set":         {A: a, B: b, JointDef: def{Ratio: 1}},
		"only a path":          {A: a, B: b, JointDef: def{Follow: true}},
		"Joint.Curve is 0":     {B: b, JointDef: def{Type: components.Path}},
		"shape.Curve":          {B: b, JointDef: def{Type: components.Path, Curve: w.Cube}},
		"RemoveShape":          {B: b, JointDef: def{Type: components.Path, Curve: givenUp}},
		"in its JointAxes":     {B: b, JointDef: def{Type: components.Generic, Friction: 1}},
		"one pair":             {B: b, JointDef: def{Type: components.Hinge, Spring: components.Spring{Hertz: 1, Stiffness: 1}}},
		"Spring.Damping":       {B: b, JointDef: def{Type: components.Hinge, Spring: components.Spring{Damping: -1}}},
	} {
		_, err := w.AddJoint(j)
		w.Refused(err, words)
	}
	w.Refused(w.SetJointAxes(w.first, sleeveAxes), "hinge")
	w.Refused(w.SetJointAxes(w.generic, components.JointAxes{Z: components.JointAxis{Friction: 1}}), "JointAxes.Z", "Free")
	rig.ComponentOf[components.JointAxes](w.Arena, w.generic).RX.Limit = jointLimit(1, -1)
	w.Refused(w.Step(), "JointAxes.RX.Limit")
	w.Same("the axes", *rig.ComponentOf[components.JointAxes](w.Arena, w.generic), sleeveAxes)

	_, err := w.Commands(0).AddGear(w.id(w.first), goneID, gear)
	w.Refused(err, "second joint", "no such joint")
	_, err = w.Commands(0).AddJoint(0, rig.Sure(w.ID(b)), gear)
	w.Refused(err, "AddGear")

	for words, points := range map[string][]geom.Vec3{
		"needs 2 to 4096": {{}}, "points 1 and 2": {{}, {X: 1}, {X: 1}}, "point 1 is": {{}, {X: rig.Endless}},
		"back at point 1": {{}, {X: 1}, {X: 0.5}}, "4097 entries": make([]geom.Vec3, 4097),
	} {
		_, err := shape.Curve(points, false, 0.1)
		w.Refused(err, words)
	}
}
