package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
)

// wall stacks a triangle of unit cubes along X. The first is at the given point, the last on top.
func (b *builder) wall(base int, first geom.Vec3) (cubes []ecs.Entity) {
	cube := b.box(0.5, 0.5, 0.5)
	cube.Collider.Material = b.material(components.Material{Friction: 0.6, Density: 100})
	for row := range base {
		for i := range base - row {
			cubes = append(cubes, b.place(cube, lattice(first, geom.V(0.5, 1, 0), row+2*i, row, 0)))
		}
	}
	return cubes
}

func largePyramid() Scene {
	return Scene{
		Name: "large_pyramid", About: "a wall of 5,050 cubes that is one island (Box3D's scene)",
		Steps: 200, Bodies: 5050,
		Config: archipelago.Config{Gravity: box3dGravity(), NoSleep: true},
	}.with(func(b *builder, bodies int) Script {
		base := 1
		for base*(base+1)/2 < bodies {
			base++
		}
		b.floor(float32(max(400, base)), 0)
		cubes := b.wall(base, geom.V(float32(1-base)/2, 0.5, 0))
		top := cubes[len(cubes)-1]
		start := b.position(top)
		return Script{CheckAt: 600, Check: func() (string, error) {
			sunk := start.Y - b.position(top).Y
			return b.verdict(sunk < 0.7, "the top less than 0.7 m lower", "the top is %.3f m lower", sunk)
		}}
	})
}

func manyPyramids() Scene {
	const base, perWall = 10, 55
	return Scene{
		Name: "many_pyramids", About: "196 walls of 55 cubes, each an island (Box3D's scene)",
		Steps: 100, Bodies: 14 * 14 * perWall,
		Config: archipelago.Config{Gravity: box3dGravity(), NoSleep: true},
	}.with(func(b *builder, bodies int) Script {
		walls := (bodies + perWall - 1) / perWall
		side := root(walls, 2)
		halfWidth := float32(float32(11*side) / 2)
		b.floor(halfWidth, 0)
		first := geom.V(1-halfWidth, 0.5, 1-halfWidth)
		spacing := geom.V(11, 0, float32(11*side-2)/float32(max(side-1, 1)))
		var cubes []ecs.Entity
		for i := range walls {
			cubes = append(cubes, b.wall(base, lattice(first, spacing, i%side, 0, i/side))...)
		}
		return Script{Check: b.stayWithin(cubes, 0.05)}
	})
}

func widePyramid() Scene {
	const layers = 15
	return Scene{
		Name: "wide_pyramid", About: "a square pyramid of 1,240 cubes, dropped layer on layer (Jolt's scene)",
		Steps:  500,
		Config: archipelago.Config{NoSleep: true},
	}.with(func(b *builder, _ int) Script {
		cube := damped(b.box(1, 1, 1))
		cube.Collider.Material = b.material(components.Material{Friction: 0.2})
		b.floor(50, cube.Collider.Material)
		var top ecs.Entity
		for i := range layers {
			for j := i / 2; j < layers-(i+1)/2; j++ {
				for k := i / 2; k < layers-(i+1)/2; k++ {
					top = b.place(cube, lattice(geom.V(-layers, 1, -layers), geom.V(1, 2.5, 1), 2*j+i%2, i, 2*k+i%2))
				}
			}
		}
		return Script{Check: func() (string, error) {
			off := b.position(top).Sub(geom.V(-1, 29, -1)).Length()
			return b.verdict(off < 0.1, "the top cube within 0.1 m of its place", "the top cube is %.3f m from its place", off)
		}}
	})
}
