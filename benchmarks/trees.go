package benchmarks

import (
	"fmt"
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// forest is the number of trees in the full scenes.
const forest = 50

// trees has cells of 1/fineness m.
func trees(name string, fineness, count int) Scene {
	const sizeX, sizeZ = 150, 200 // m
	return Scene{
		Name: name,
		About: fmt.Sprintf("%d trunks of 22 hulls that fall on %d,000 triangles (Box3D's scene)",
			count, 2*sizeX*sizeZ*fineness*fineness/1000),
		Steps:  500,
		Config: archipelago.Config{Gravity: box3dGravity(), SleepSpeed: 0.2},
	}.with(func(b *builder, _ int) Script {
		cell := 1 / float32(fineness)
		mesh := static(b.body(shape.Mesh(terrain(sizeX*fineness, sizeZ*fineness, cell, func(x, z int) float32 {
			alongX, _ := geom.SinCos(float32(x) * cell * (0.2 * math.Pi))
			alongZ, _ := geom.SinCos(float32(z) * cell * (0.1 * math.Pi))
			return 0.4 * alongX * alongZ
		}))))
		ground := b.place(mesh, geom.V(-sizeX/2, 0, -sizeZ/2))

		tree, middles := b.tree()
		if b.err != nil {
			return Script{}
		}
		mass, _ := b.Shape(tree.Collider.Shape).Mass()
		trunks := make([]ecs.Entity, count)
		for i := range trunks {
			spin := geom.V(0, 0, (0.5+float32(i)/100)*(float32(i%2)-0.5))
			tree.Velocity = components.Velocity{Linear: spin.Cross(mass.Center), Angular: spin}
			trunks[i] = b.place(tree, geom.V(0, 1, float32(3*i-70)))
		}
		return Script{Check: b.lieStill(trunks, middles, b.above(ground, mesh.Collider.Shape))}
	})
}

// tree returns a tapering trunk, and the middle of each of its prisms.
func (b *builder) tree() (tree archipelago.Body, middles []geom.Vec3) {
	const length = 1.5
	var children []shape.Child
	y, r := float32(1), float32(0.75)
	for range 22 {
		children = append(children, b.part(prism(6, r, y-r, y+length+r)))
		middles = append(middles, geom.V(0, y+length/2, 0))
		y, r = y+length+r+r, float32(0.95*r)
	}
	tree = b.body(shape.Compound(children))
	tree.Collider.Material = b.material(components.Material{Friction: 0.9, RollingResistance: 0.05, Density: 1})
	return tree, middles
}

// lieStill returns a check that the middles of every trunk end low but above the ground, and that
// the trunks have all but stopped.
func (b *builder) lieStill(trunks []ecs.Entity, middles []geom.Vec3, aboveGround func(geom.Vec3) bool) func() (string, error) {
	// A trunk of radius 0.75 m may lie across another, on a hill of 0.4 m.
	const low = 3
	return func() (string, error) {
		var raised, through int
		var speed float32
		for _, e := range trunks {
			pose := geom.Pose(b.Transform(e))
			isRaised, isThrough := 0, 0
			for _, middle := range middles {
				if at := pose.Apply(middle); at.Y > low {
					isRaised = 1
				} else if !aboveGround(at) {
					isThrough = 1
				}
			}
			raised, through = raised+isRaised, through+isThrough
			speed += b.Velocity(e).Linear.Length() / float32(len(trunks))
		}
		return b.verdict(raised == 0 && through == 0 && speed < 0.1,
			"every tree to lie on the ground, at a mean speed under 0.1 m/s",
			"%d trees not lying, %d through the ground, mean speed %.3f m/s", raised, through, speed)
	}
}
