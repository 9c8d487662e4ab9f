package soak

import (
	"errors"
	"slices"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/mirror"
)

func (d soakDice) axes() (axes components.JointAxes) {
	for _, x := range joint.AxesOf(&axes) {
		if x.Free = d.oneIn(2); x.Free && d.oneIn(2) {
			x.Limit, x.Friction = components.Limit{Enabled: d.oneIn(2), Max: 2 * d.Float32()}, 50*d.Float32()
			x.Spring.Stiffness, x.Spring.Damping = 1e3*d.Float32(), 200
		}
	}
	return axes
}

// addLinkage joins two bodies by one of the joints that have no kernels, at once or through the queue.
func (s *soak) addLinkage(a, b ecs.Entity) {
	d, p := s.dice, s.p
	j := components.Joint{A: a, B: b, JointDef: components.JointDef{Type: components.Generic + components.JointType(d.IntN(4)), BreakForce: pick(d, []float32{0, 1e4})}}
	switch j.Type {
	case components.Gear:
		meshing := slices.DeleteFunc(s.with(s.ids.joint), func(e ecs.Entity) bool {
			return !joint.Meshes(mirror.Get[components.Joint](&s.world, e, s.ids.joint).Type)
		})
		hinge, err := p.Join(a, b, p.Transform(b).Position, d.vector(1), components.JointDef{Type: components.Hinge, BreakForce: 1e5})
		if s.allow(err); err != nil || len(meshing) == 0 {
			return
		}
		j.A, j.B, j.Ratio = pick(d, meshing), hinge, pick(d, []float32{-3, 0.2})
	case components.Pulley:
		j.Over, j.Ratio = [2]geom.Vec3{d.point(), d.point()}, 2
	case components.Path:
		j.Curve, j.Follow, j.Friction = s.curve, d.oneIn(2), 20
	}
	if d.oneIn(2) {
		s.allow(s.queueLinkage(&j))
		return
	}
	e, err := p.AddJoint(j)
	if s.allow(err); err == nil && j.Type == components.Generic {
		soakWrite(s, e, d.axes())
		s.allow(p.Changed(e))
	}
}

func (s *soak) queueLinkage(j *components.Joint) error {
	p, c := s.p, s.p.Commands(0)
	if j.Type == components.Gear {
		first, errA := p.JointID(j.A)
		second, errB := p.JointID(j.B)
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		_, err := c.AddGear(first, second, j.JointDef)
		return err
	}
	b, err := p.ID(j.B)
	if err != nil {
		return err
	}
	var id ap.JointID
	a, _ := p.ID(j.A) // or else the world
	if id, err = c.AddJoint(a, b, j.JointDef); err == nil && j.Type == components.Generic {
		err = c.SetJointAxes(id, s.dice.axes())
	}
	return err
}
