package game

import (
	"math"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// CrateSize is the length of a crate's edge, in metres.
const CrateSize = 0.7

func (b *builder) props() {
	box := b.collider(shape.Box(geom.V(CrateSize/2, CrateSize/2, CrateSize/2)))
	pyramid := func(foot geom.Vec3, rows int) {
		for row := range rows {
			for i := range rows - row {
				place := geom.V(1.08*float32(2*i+row-rows+1), float32(2*row+1), 0).Scale(CrateSize / 2)
				b.thing(Crate, foot.Add(place), components.RigidBody{Mass: 15}, box)
			}
		}
	}
	pyramid(geom.V(0, 0, -4.5), 1)
	pyramid(geom.V(-4.5, 0, 2.5), 4)
	pyramid(geom.V(5, 0, 70), 5)
	pyramid(geom.V(-9, SeaLevel, 18), 1)
	pyramid(geom.V(6, SeaLevel, 20), 1)

	// A mesh cannot be dynamic, but its convex pieces can.
	cup := b.collider(shape.Decompose(CupMesh(), shape.DecomposeOptions{Tolerance: 0.06}))
	b.thing(Cup, geom.V(4.5, 0, 0.5), components.RigidBody{Mass: 40}, cup)
	ball := b.collider(shape.Sphere(0.27))
	var err error
	ball.Material, err = b.Physics.AddMaterial(components.Material{Friction: 0.6, Restitution: 0.5, RollingResistance: 0.05})
	b.check(err)
	for i := range 6 {
		sin, cos := geom.SinCos(2.1 * float32(i))
		b.thing(Ball, geom.V(4.5+0.35*sin, 0.8+0.4*float32(i), 0.5+0.35*cos), components.RigidBody{Mass: 2}, ball)
	}
}

// CupMesh returns the concave model that is both drawn and decomposed.
func CupMesh() (def shape.MeshDef) {
	const sides = 10
	profile := []geom.Vec3{{}, {X: 0.7}, {X: 1.05, Y: 0.9}, {X: 0.93, Y: 0.9}, {X: 0.62, Y: 0.12}, {Y: 0.12}}
	for ring, p := range profile {
		for side := range int32(sides) {
			def.Vertices = append(def.Vertices, geom.AxisAngle(up, 2*math.Pi*float32(side)/sides).Rotate(p))
			if here, next := int32(ring*sides)+side, int32(ring*sides)+(side+1)%sides; ring > 0 {
				def.Triangles = append(def.Triangles, [3]int32{here - sides, next - sides, next}, [3]int32{here - sides, next, here})
			}
		}
	}
	return def
}
