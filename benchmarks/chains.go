package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func chains() Scene {
	const links, linkLength, loadRadius, loadShare, spacing = 50, 0.5, 0.25, 100, 2
	return Scene{
		Name: "chains", About: "200 chains of 50 links, each with a load of 100 links, let go level",
		Steps: 300, Bodies: 200 * (links + 1),
	}.with(func(b *builder, bodies int) Script {
		link, load := b.body(shape.Capsule(0.05, 0.2)), b.body(shape.Sphere(loadRadius))
		link.Transform.Rotation = geom.AxisAngle(geom.V(0, 0, 1), 90*degree)
		link.RigidBody.Mass, load.RigidBody.Mass = 1, loadShare

		var joints []components.Joint
		for chain := range (bodies + links) / (links + 1) {
			var last ecs.Entity
			for i := range links + 1 {
				body, half := link, float32(linkLength/2)
				if i == links {
					body, half = load, loadRadius
				}
				anchor := lattice(geom.Vec3{}, geom.V(linkLength, 0, spacing), i, 0, chain)
				e := b.place(body, anchor.Add(geom.V(half, 0, 0)))
				j := components.Joint{A: last, B: e, JointDef: components.JointDef{Type: components.Ball}}
				j.FrameA.Position, j.FrameB.Position = b.pose(last).Unapply(anchor), b.pose(e).Unapply(anchor)
				_, err := b.AddJoint(j)
				b.note(err)
				joints, last = append(joints, j), e
			}
		}

		// The chains are alike, so one of them is watched in each step, in turn, and all at the end.
		var widest float32
		watch := func(joints []components.Joint) {
			for i := range joints {
				j := &joints[i]
				widest = max(widest, b.pose(j.A).Apply(j.FrameA.Position).Sub(b.pose(j.B).Apply(j.FrameB.Position)).Length())
			}
		}
		return Script{
			BeforeStep: func(step int) error {
				watch(joints[step*(links+1)%len(joints):][:links+1])
				return b.err
			},
			Check: func() (string, error) {
				watch(joints)
				share := widest / (links * linkLength)
				return b.verdict(share <= 0.001, "no gap above 0.1% of a chain's length",
					"the widest gap was %.2f mm, %.4f%% of a chain's length", 1000*widest, 100*share)
			},
		}
	})
}

// pose returns where a body stands. The zero entity is the world.
func (b *builder) pose(e ecs.Entity) geom.Pose {
	if e.IsZero() {
		return geom.Pose{Rotation: geom.Identity()}
	}
	t := b.Transform(e)
	return geom.Pose{Position: t.Position, Rotation: t.Rotation.Normalize()}
}
