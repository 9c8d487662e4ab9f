package game

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// The way leads along +Z: up the lift, over the bridge, through the gate and down the stairs. Lengths are in metres.
const (
	SeaLevel    = -1
	TowerHeight = 4
	LiftZ       = 6.7
	BridgeFrom  = 12
	BridgeTo    = 26
	GateZ       = 29
	stairsZ     = 31.5
)

// Stuff is what a block is made of.
type Stuff uint8

// The kinds of stuff.
const (
	Stone Stuff = iota
	Paving
	Timber
)

// Block is a box in the level.
type Block struct {
	Stuff Stuff
	Pose  geom.Pose
	Half  geom.Vec3
}

// Level is all that never moves. A game would read it with shape.ReadOBJ.
type Level struct {
	Terrain [][3]geom.Vec3
	Blocks  []Block
	Palms   []geom.Vec3 // their feet
}

var islands = []struct{ x, z, radius, peak float32 }{
	{0, 1, 11.5, 0}, {0, 54, 28, 0}, {-34, 52, 13, 7}, {26, 82, 14, 9}, {-30, 14, 7, 4}, {42, 24, 9, 6}, {-16, 96, 11, 11}, {20, -30, 8, 4},
}

// Height returns that of the ground, which goes on falling under the sea.
func Height(x, z float32) float32 {
	height := float32(-20)
	wobble := float32(math.Sin(float64(x)/3.1+1)*math.Cos(float64(z)/4.3) + 0.6*math.Sin(float64(x+z)/2.3))
	for _, i := range islands {
		beyond := geom.V(x-i.x, 0, z-i.z).Length() + 0.8*wobble - i.radius
		height = max(height, min(0, -0.27*beyond)+i.peak*max(0, -beyond/i.radius))
	}
	return height
}

func newLevel() (l Level) {
	const cell = 2
	at := func(x, z float32) geom.Vec3 { return geom.V(x, Height(x, z), z) }
	for z := float32(-50); z < 120; z += cell {
		for x := float32(-60); x < 64; x += cell {
			if a, b, c, d := at(x, z), at(x, z+cell), at(x+cell, z+cell), at(x+cell, z); max(a.Y, b.Y, c.Y, d.Y) > SeaLevel-1.2 {
				l.Terrain = append(l.Terrain, [3]geom.Vec3{a, b, c}, [3]geom.Vec3{a, c, d})
			}
		}
	}
	l.tower(8, BridgeFrom)
	l.tower(BridgeTo, stairsZ)
	for _, side := range []float32{-1, 1} {
		l.box(Timber, geom.V(side*BridgeHalfWidth, TowerHeight+0.65, BridgeFrom-0.15), geom.V(0.08, 0.65, 0.08))
		l.box(Timber, geom.V(side*BridgeHalfWidth, TowerHeight+0.65, BridgeTo+0.15), geom.V(0.08, 0.65, 0.08))
		l.box(Stone, geom.V(side*1.65, TowerHeight+1.35, GateZ), geom.V(0.35, 1.35, 0.35))
		l.box(Timber, geom.V(side*1.45, TowerHeight/2, LiftZ), geom.V(0.1, TowerHeight/2, 0.14))
	}
	l.box(Paving, geom.V(0, TowerHeight+2.9, GateZ), geom.V(2.3, 0.2, 0.5))
	const steps, tread = 16, 0.5
	for i := range steps - 1 {
		top := TowerHeight * float32(steps-1-i) / steps
		l.box(Paving, geom.V(0, top/2, stairsZ+tread*(float32(i)+0.5)), geom.V(1.5, top/2, tread/2))
	}
	l.Blocks = append(l.Blocks, Block{Timber, geom.Pose{Position: geom.V(5, 0.2, 55), Rotation: geom.AxisAngle(geom.V(1, 0, 0), -0.17)}, geom.V(2.2, 0.3, 3.4)})
	for _, p := range [][2]float32{
		{-8, 5}, {8.5, 4}, {-7, -6}, {7, -7}, {-6, 31}, {7.5, 32}, {-11, 37}, {15, 36}, {21, 45}, {-19, 44},
		{-21, 61}, {23, 62}, {-13, 75}, {-28, 12}, {-33, 17}, {39, 20}, {44, 29}, {18, -27},
	} {
		l.Palms = append(l.Palms, at(p[0], p[1]))
	}
	return l
}

func (l *Level) box(stuff Stuff, center, half geom.Vec3) {
	l.Blocks = append(l.Blocks, Block{stuff, geom.Pose{Position: center, Rotation: geom.Identity()}, half})
}

func (l *Level) tower(from, to float32) {
	l.box(Stone, geom.V(0, TowerHeight/2-1.15, (from+to)/2), geom.V(2, TowerHeight/2+0.85, (to-from)/2))
	l.box(Paving, geom.V(0, TowerHeight-0.15, (from+to)/2), geom.V(2.2, 0.15, (to-from)/2))
}

// mesh returns the level as one mesh. Triangles need not share their vertices, since shape.Mesh welds them.
func (l *Level) mesh() (*shape.Shape, error) {
	var def shape.MeshDef
	add := func(triangles [][3]geom.Vec3, at geom.Pose) {
		for _, t := range triangles {
			n := int32(len(def.Vertices))
			def.Vertices = append(def.Vertices, at.Apply(t[0]), at.Apply(t[1]), at.Apply(t[2]))
			def.Triangles = append(def.Triangles, [3]int32{n, n + 1, n + 2})
		}
	}
	add(l.Terrain, geom.Pose{Rotation: geom.Identity()})
	solid := Level{}
	for _, foot := range l.Palms {
		solid.box(Timber, foot.Add(geom.V(0, 1, 0)), geom.V(0.2, 1.2, 0.2))
	}
	for _, b := range append(solid.Blocks, l.Blocks...) {
		box, err := shape.Box(b.Half)
		if err != nil {
			return nil, err
		}
		add(box.Triangles(), b.Pose)
	}
	return shape.Mesh(def)
}
