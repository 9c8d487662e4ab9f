package joint_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// hangPair hangs 1 kg from the origin, and 10 kg from that by the returned joint.
func (r *jointRig) hangPair(def components.JointDef) (upper, lower, joint ecs.Entity) {
	upper, lower = r.ball(geom.V(0, -1, 0), 0.3, 1), r.ball(geom.V(0, -2, 0), 0.3, 10)
	r.pin(upper, geom.V(1, 0, 0), components.JointDef{Type: components.Fixed})
	return upper, lower, r.join(upper, lower, geom.V(0, -1.5, 0), geom.V(1, 0, 0), def)
}

func TestJointBreaksAboveItsStrength(t *testing.T) {
	for share, breaks := range map[float32]int{0.95: 2, 1.15: 0} {
		eachJointSetting(t, archipelago.Config{}, func(r *jointRig, s jointSetting) {
			strength := share * s.mass * jointGravity
			r.pin(r.ball(geom.V(0, -s.size, 0), s.size/4, s.mass), s.axis, components.JointDef{Type: components.Ball, BreakForce: strength})
			beam := r.box(geom.V(s.size, 0, 0), geom.V(1, 0.2, 0.2).Scale(s.size), s.mass)
			r.pin(beam, s.axis, components.JointDef{Type: components.Fixed, BreakTorque: strength * s.size})
			r.run(60)
			if n := len(r.happened(archipelago.JointBroke)); n != breaks {
				r.T.Errorf("%d joints broke with strength for %v of their loads", n, share)
			}
		})
	}
}

func TestJointBreakSplitsTheIsland(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	upper, lower, j := r.hangPair(components.JointDef{Type: components.Ball, BreakForce: 300})
	r.run(20)
	if n := r.Stats().Islands; n != 1 {
		t.Fatalf("%d islands, want 1", n)
	}
	r.OK(r.AddImpulse(lower, geom.V(0, -20, 0)))
	r.run(2)
	broke := r.happened(archipelago.JointBroke)
	if len(broke) != 1 || broke[0].Joint != j || broke[0].A != upper || broke[0].B != lower || !r.component(j).Broken {
		t.Fatalf("the events are %+v, and Broken is %v", broke, r.component(j).Broken)
	}
	if _, err := r.JointState(j); !errors.Is(err, archipelago.ErrNoJoint) || r.Stats().Islands != 2 {
		t.Errorf("the joint's state gives %v, and there are %d islands", err, r.Stats().Islands)
	}
	r.run(60)
	if !r.Asleep(upper) || r.at(lower).Y > -6 {
		t.Errorf("the upper body sleeps: %v; the lower is at %v", r.Asleep(upper), r.at(lower))
	}

	r.OK(r.Teleport(lower, components.Transform{Position: geom.V(0, -2, 0)}))
	r.launch(lower, geom.Vec3{}, geom.Vec3{})
	r.component(j).Broken = false
	r.run(60)
	r.Near("the height on the mended joint", r.at(lower).Y, -2, 0.002)
}

func TestJointKeepsItsBodiesFromColliding(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	floor := r.retype(r.box(geom.V(0, -1, 0), geom.V(5, 1, 5), 0), components.Static)
	ball := r.ball(geom.V(0, 0.5, 0), 0.5, 1)
	j := r.join(floor, ball, r.at(ball), geom.V(0, 1, 0), components.JointDef{Type: components.Slider, Collide: true, Limit: jointLimit(-0.3, 1)})
	for _, c := range []struct {
		collide bool
		height  float32
	}{{true, 0.5}, {false, 0.2}, {true, 0.5}} {
		r.component(j).Collide = c.collide
		r.run(120)
		r.Near("the ball's height", r.at(ball).Y, c.height, 0.01)
	}

	// Ignoring the pair outweighs the joint's wish, for as long as it lasts.
	ignore, err := r.IgnorePair(ball, floor)
	r.OK(err)
	r.run(120)
	r.Near("the ignored ball's height", r.at(ball).Y, 0.2, 0.01)
	r.OK(r.Remove(ignore))
	r.run(120)
	r.Near("the ball's height afterwards", r.at(ball).Y, 0.5, 0.01)
	if begins, ends := len(r.happened(archipelago.Begin)), len(r.happened(archipelago.End)); begins != 3 || ends != 2 {
		t.Errorf("%d contacts began and %d ended, want 3 and 2", begins, ends)
	}
}

func TestJointEditsWakeItsBodies(t *testing.T) {
	for name, edit := range map[string]func(r *jointRig, hook, bob, joint ecs.Entity){
		"add": func(r *jointRig, _, bob, _ ecs.Entity) {
			r.pin(bob, geom.V(1, 0, 0), components.JointDef{Type: components.Ball})
		},
		"change":      func(r *jointRig, _, _, j ecs.Entity) { r.component(j).FrameA.Position.X++ },
		"change type": func(r *jointRig, _, _, j ecs.Entity) { r.component(j).Type = components.Hinge },
		"remove":      func(r *jointRig, _, _, j ecs.Entity) { r.World.RemoveEntity(j) },
		"remove hook": func(r *jointRig, hook, _, _ ecs.Entity) { r.World.RemoveEntity(hook) },
		"loosen hook": func(r *jointRig, hook, _, _ ecs.Entity) { r.retype(hook, components.Dynamic) },
		"teleport hook": func(r *jointRig, hook, _, _ ecs.Entity) {
			r.OK(r.Teleport(hook, components.Transform{Position: geom.V(0, 1, 0)}))
		},
		"drive hook": func(r *jointRig, hook, _, _ ecs.Entity) {
			r.launch(r.retype(hook, components.Kinematic), geom.V(0.001, 0, 0), geom.Vec3{})
		},
	} {
		r := newJointRig(t, archipelago.Config{})
		hook, bob := r.retype(r.ball(geom.Vec3{}, 0.1, 0), components.Static), r.ball(geom.V(0, -3, 0), 0.1, 1)
		j := r.join(hook, bob, geom.Vec3{}, geom.V(1, 0, 0), components.JointDef{Type: components.Ball})
		r.run(60)
		slept := r.Asleep(bob)
		edit(r, hook, bob, j)
		r.run(2)
		if !slept || r.Asleep(bob) {
			t.Errorf("%s: asleep before: %v, and after: %v", name, slept, r.Asleep(bob))
		}
	}
}

func TestJointGoesWithItsBody(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	upper, lower, j := r.hangPair(components.JointDef{Type: components.Hinge})
	r.run(60)
	r.World.RemoveEntity(upper)
	r.run(30)
	lost := r.happened(archipelago.JointLost)
	if len(lost) != 2 || lost[1].Joint != j || lost[1].A != upper || lost[1].B != lower || !r.component(j).Broken {
		t.Errorf("the events are %+v, and Broken is %v", lost, r.component(j).Broken)
	}
	r.Near("the speed of fall", r.Velocity(lower).Linear.Y, -jointGravity/2, 0.01)
}

func TestJointBetweenImmovableBodiesIsIdle(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	post := r.retype(r.ball(geom.Vec3{}, 0.1, 0), components.Static)
	cart := r.retype(r.ball(geom.V(1, 0, 0), 0.1, 0), components.Kinematic)
	locked := r.ball(geom.V(2, 0, 0), 0.1, 0)
	r.OK(r.SetRigidBody(locked, components.RigidBody{Lock: components.AllMoves | components.AllTurns}))
	for kind := components.Fixed; kind <= components.Distance; kind++ {
		def := components.JointDef{Type: kind, BreakForce: 1}
		r.pin(post, geom.V(1, 0, 0), def)
		r.join(post, cart, geom.Vec3{}, geom.V(1, 0, 0), def)
		r.join(cart, locked, geom.Vec3{}, geom.V(1, 0, 0), def)
	}
	r.launch(cart, geom.V(0, 1, 0), geom.Vec3{})
	r.run(60)
	r.NearVec("the cart", r.at(cart), geom.V(1, 1, 0), 1e-4)
	r.NearVec("the locked body", r.at(locked), geom.V(2, 0, 0), 0)
	if broke := r.happened(archipelago.JointBroke); len(broke) > 0 {
		t.Errorf("idle joints broke: %+v", broke)
	}

	// The joints take hold once a body can move.
	r.retype(cart, components.Dynamic)
	r.run(5)
	if len(r.happened(archipelago.JointBroke)) == 0 {
		t.Error("no joint broke under a body far out of place")
	}
}

func TestJointCommands(t *testing.T) {
	for _, threaded := range []bool{false, true} {
		r := newJointRig(t, archipelago.Config{Threaded: threaded})
		cart := r.ball(geom.Vec3{}, 0.1, 1)
		body, err := r.ID(cart)
		r.OK(err)
		queue := r.Commands(0)
		def := components.JointDef{Type: components.Slider}
		id, err := queue.AddJoint(0, body, def)
		r.OK(err)
		r.run(60)
		r.NearVec("the cart on its rail", r.at(cart), geom.Vec3{}, 0.001)

		def.Motor = components.Motor{Speed: 2, MaxForce: 1e4}
		r.OK(queue.SetJoint(id, 0, body, def))
		r.run(30)
		j, ok := r.JointEntity(id)
		if !ok || r.component(j).JointDef != def || r.component(j).B != cart {
			t.Fatalf("the joint has an entity: %v, but not the component that was set", ok)
		}
		r.Near("the coordinate", r.state(j).Coordinate, 1, 0.005)

		if _, err := queue.AddJoint(body, body, def); err == nil {
			t.Error("a body was joined to itself")
		}
		r.OK(queue.RemoveJoint(id))
		r.run(30)
		r.NearVec("the loose cart's velocity", r.Velocity(cart).Linear, geom.V(2, -jointGravity/2, 0), 0.01)
		if r.World.Alive(j) {
			t.Error("the joint's entity outlived it")
		}
	}
}

func TestJointAsAPlainComponent(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	bob := r.ball(geom.Vec3{}, 0.1, 1)
	joints := generic.NewMap1[components.Joint](r.World)
	joints.Assign(bob, &components.Joint{B: bob})
	r.run(60)
	r.NearVec("the held body", r.at(bob), geom.Vec3{}, 0.001)
	joints.Get(bob).FrameA.Position.X = 0.5
	r.run(60)
	r.NearVec("the body at its new anchor", r.at(bob), geom.V(0.5, 0, 0), 0.001)

	joints.Get(bob).Friction = -1
	if err := r.Step(); err == nil || !strings.Contains(err.Error(), "Friction") || joints.Get(bob).Friction != 0 {
		t.Errorf("a bad write gave %v and left %v", err, joints.Get(bob).Friction)
	}
	joints.Remove(bob)
	r.run(30)
	r.Near("the speed of fall", r.Velocity(bob).Linear.Y, -jointGravity/2, 0.01)
}

func TestJointRefusesBadInput(t *testing.T) {
	r := newJointRig(t, archipelago.Config{})
	bob, dead := r.ball(geom.Vec3{}, 0.1, 1), r.ball(geom.V(1, 0, 0), 0.1, 1)
	r.World.RemoveEntity(dead)
	nan, x := float32(math.NaN()), geom.V(1, 0, 0)
	hinge := components.JointDef{Type: components.Hinge}
	refused := func(field string, a, b ecs.Entity, anchor, axis geom.Vec3, def components.JointDef) {
		t.Helper()
		if _, err := r.Join(a, b, anchor, axis, def); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("a bad %s gave %v", field, err)
		}
	}
	refused("Joint.A", dead, bob, x, x, hinge)
	refused("Joint.B", bob, dead, x, x, hinge)
	refused("Joint.B", bob, r.ground, x, x, hinge)
	refused("itself", bob, bob, x, x, hinge)
	refused("axis", r.ground, bob, x, geom.Vec3{}, hinge)
	refused("axis", r.ground, bob, x, geom.V(nan, 0, 0), hinge)
	refused("anchor", r.ground, bob, geom.V(0, nan, 0), x, hinge)
	for field, def := range map[string]components.JointDef{
		"Type":           {Type: 99},
		"Limit":          {Type: components.Hinge, Limit: jointLimit(1, -1)},
		"Limit.Min":      {Type: components.Distance, Limit: jointLimit(-1, 1)},
		"Limit.Max":      {Type: components.Slider, Limit: jointLimit(0, nan)},
		"Swing.Max":      {Type: components.Ball, Swing: jointLimit(0, 4)},
		"Swing":          {Type: components.Hinge, Swing: jointLimit(0, 1)},
		"Motor.Speed":    {Type: components.Hinge, Motor: components.Motor{Speed: nan}},
		"Motor.MaxForce": {Type: components.Slider, Motor: components.Motor{MaxForce: -1}},
		"Spring.Target":  {Type: components.Hinge, Spring: components.Spring{Hertz: 1, Target: nan}},
		"TargetRotation": {Type: components.Ball, Spring: components.Spring{Hertz: 1, TargetRotation: geom.Quat{W: nan}}},
		"BreakForce":     {BreakForce: -1},
	} {
		refused(field, r.ground, bob, x, x, def)
	}
	r.run(30)
	r.Near("the speed of fall", r.Velocity(bob).Linear.Y, -jointGravity/2, 0.01)
	if n := r.World.Stats().Entities.Used; n != 1 {
		t.Errorf("the world has %d entities, want 1", n)
	}
}
