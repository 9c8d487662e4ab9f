package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/ragdoll"
	"github.com/archipelago-physics/archipelago/shape"
)

func ragdolls() Scene {
	// They fall in pairs, one on top of the other.
	const parts, layers, spacing, margin = int(ragdoll.Parts), 2, 3, 6
	return Scene{
		Name: "ragdolls", About: "500 ragdolls that fall onto a mesh and go to sleep",
		Steps: 600, Bodies: 500 * parts,
	}.with(func(b *builder, bodies int) Script {
		count := (bodies + parts - 1) / parts
		side := root((count+layers-1)/layers, 2)
		b.place(static(b.body(shape.Mesh(terrain(spacing*side+2*margin, spacing*side+2*margin, 1, hills(0.5))))), geom.V(-margin, 0, -margin))
		figure, err := ragdoll.NewBuilder(b.Physics, ragdoll.Def{})
		b.note(err)

		var limbs []ecs.Entity
		for i, r := 0, random(1); i < count && b.err == nil; i++ {
			var pose ragdoll.Pose
			pose.Transform.Position = lattice(geom.V(0, 1, 0), geom.V(spacing, 2.5, spacing), i/layers%side, i%layers, i/layers/side)
			pose.Bends[ragdoll.Pelvis] = r.rotation()
			doll, err := figure.Spawn(pose)
			b.note(err)
			limbs = append(limbs, doll.Bodies[:]...)
		}
		return Script{Check: func() (string, error) {
			fallen, asleep := b.fallenThrough(limbs), b.asleep(limbs)/parts
			_, depth := b.contacts(limbs)
			return b.verdict(fallen == 0 && asleep == count && depth < 0.03,
				"every ragdoll asleep, no part through the mesh, and 99% of contacts under 3 cm deep",
				"%d of %d ragdolls asleep, %d parts through the mesh, 99%% of contacts within %.1f cm", asleep, count, fallen, 100*depth)
		}}
	})
}
