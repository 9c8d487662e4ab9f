package game

import (
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// CurtainColumns is the number of cells across each half of the curtain.
const CurtainColumns = 12

// curtain hangs two pleated cloths in the gate.
func (b *builder) curtain() {
	const width, drop, rows, pleat = 1.24, 2.4, 16, 0.04
	def := shape.Sheet(width, drop, CurtainColumns, rows)
	for i, v := range def.Vertices {
		def.Vertices[i] = geom.V(v.X, -v.Z-drop/2, pleat*float32(i%(CurtainColumns+1)%2))
	}
	def.Radius = 0.04
	cloth := b.collider(shape.Cloth(def))
	var err error
	cloth.Material, err = b.Physics.AddMaterial(components.Material{Friction: 0.02}) // it slides off the player
	b.check(err)
	for i, x := range []float32{-width/2 - 0.01, width/2 + 0.01} {
		half := b.spawn(geom.V(x, TowerHeight+2.65, GateZ), components.RigidBody{Mass: 1.5}, cloth)
		for vertex := range CurtainColumns + 1 {
			b.check(b.Physics.PinVertex(half, vertex, 0))
		}
		b.check(b.Physics.SetAir(half, components.Air{Wind: geom.V(0.3, 0, 0.8)}))
		b.Curtains[i] = half
	}
}
