package render

import (
	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/geom"
)

var coal, steel, cream, red = rgb(0x30343c), rgb(0xaab4be), rgb(0xfaf3e3), rgb(0xe0483a)

// newModels returns how each kind of thing looks, in its body's axes.
func newModels() map[game.Kind]mesh {
	var crate, ball, cup, lift, plank, car mesh

	const half = game.CrateSize / 2
	crate.box(rgb(0x96622f), at(0, 0, 0), half-0.01, half-0.01, half-0.01)
	sides(geom.V(half, half, half), func(middle, u, v geom.Vec3) {
		for i, paint := range []uint32{0xdea55c, 0xe6b26c, 0xd79c52} {
			crate.panel(rgb(paint), at(0, 0, 0), middle.AddScaled(v, 0.53*float32(i-1)), u.Scale(0.78), v.Scale(0.245))
		}
	})

	ball.globe([2]colour{cream, red}, geom.Vec3{}, geom.V(0.27, 0.27, 0.27), 6)

	def := game.CupMesh()
	for _, t := range def.Triangles {
		cup.triangle(rgb(0x3f7fd0), def.Vertices[t[0]], def.Vertices[t[1]], def.Vertices[t[2]])
	}

	h := game.LiftHalf
	lift.box(steel, at(0, -0.1, 0), h.X-0.04, h.Y-0.1, h.Z-0.04)
	lift.box(rgb(0xf5c030), at(0, h.Y-0.11, 0), h.X, 0.1, h.Z)
	lift.box(rgb(0x66717e), at(0, h.Y-0.01, 0), h.X-0.2, 0.01, h.Z-0.2)
	for y := -h.Y + 0.3; y < h.Y-0.4; y += 0.7 {
		lift.box(rgb(0x66717e), at(0, y, 0), h.X-0.01, 0.05, h.Z-0.01)
	}

	plank.box(rgb(0xbf8a54), at(0, 0, 0), game.PlankHalf.X, game.PlankHalf.Y, game.PlankHalf.Z)

	car.box(red, at(0, -0.02, 0), 0.78, 0.24, 1.62)
	car.box(red, at(0, 0.2, 1).Mul(turned(across, 0.14)), 0.68, 0.1, 0.58)
	car.box(cream, at(0, 0.21, 1).Mul(turned(across, 0.14)), 0.14, 0.1, 0.59)
	car.box(coal, at(0, 0.22, -0.3), 0.62, 0.015, 0.66)
	car.box(coal, at(0, 0.45, -0.7).Mul(turned(across, -0.2)), 0.4, 0.25, 0.07)
	car.box(cream, at(0, 0.62, -1.55).Mul(turned(across, 0.15)), 0.85, 0.025, 0.2)
	car.box(coal, at(0, -0.35, 1.66), 1.12, 0.11, 0.06)
	for _, s := range []float32{-1, 1} {
		car.box(steel, at(0, -0.16, s*1.64), 0.85, 0.08, 0.06)
		car.box(rgb(0xfff0a0), at(s*0.55, 0.08, 1.62), 0.13, 0.07, 0.02)
		car.box(rgb(0xffa030), at(s*0.55, 0.08, -1.62), 0.13, 0.05, 0.02)
		car.box(coal, at(s*0.5, 0.42, -1.5), 0.03, 0.2, 0.06)
		cage := []geom.Vec3{{X: s * 0.68, Y: 0.2, Z: 0.5}, {X: s * 0.58, Y: 1.2, Z: 0.1}, {X: s * 0.58, Y: 1.2, Z: -0.75}, {X: s * 0.68, Y: 0.2, Z: -1.25}}
		for i := range 3 {
			car.rod(coal, cage[i], cage[i+1], 0.04, 0.04, 5)
		}
		car.rod(coal, geom.V(-0.58, 1.2, 0.425*s-0.325), geom.V(0.58, 1.2, 0.425*s-0.325), 0.04, 0.04, 5)
	}
	return map[game.Kind]mesh{game.Crate: crate, game.Ball: ball, game.Cup: cup, game.Lift: lift, game.Plank: plank, game.Car: car}
}

func newWheel() (m mesh) {
	m.rod(coal, across.Scale(-0.15), across.Scale(0.15), game.WheelRadius, game.WheelRadius, 14)
	m.rod(steel, across.Scale(-0.165), across.Scale(0.165), 0.22, 0.22, 5)
	return m
}

// figure adds the player. Limbs are turned forwards from hanging, in rad, and stride swings them in opposition.
func (m *mesh) figure(pose geom.Pose, stride, arms, legs float32) {
	shirt, skin, straw := rgb(0xff8a2a), rgb(0xe8b088), rgb(0xf7e2a0)
	m.box(shirt, pose.Mul(at(0, 0.2, 0)), 0.21, 0.28, 0.13)
	m.box(rgb(0x2f8f8a), pose.Mul(at(0, 0.22, -0.2)), 0.16, 0.19, 0.08)
	m.box(skin, pose.Mul(at(0, 0.63, 0)), 0.135, 0.14, 0.13)
	m.box(rgb(0x4a3020), pose.Mul(at(0, 0.67, -0.04)), 0.145, 0.1, 0.11)
	m.rod(straw, pose.Apply(up.Scale(0.74)), pose.Apply(up.Scale(0.78)), 0.31, 0.27, 10)
	m.rod(straw, pose.Apply(up.Scale(0.78)), pose.Apply(up.Scale(0.89)), 0.17, 0.13, 10)
	for _, side := range []float32{-1, 1} {
		m.box(coal, pose.Mul(at(side*0.055, 0.65, 0.13)), 0.018, 0.025, 0.01)
		hip := pose.Mul(at(side*0.11, -0.08, 0)).Mul(turned(across, side*stride-legs))
		m.box(rgb(0x35507e), hip.Mul(at(0, -0.33, 0)), 0.09, 0.35, 0.1)
		m.box(cream, hip.Mul(at(0, -0.72, 0.04)), 0.095, 0.05, 0.15)
		shoulder := pose.Mul(at(side*0.28, 0.42, 0))
		if arms == 0 {
			shoulder = shoulder.Mul(turned(across, -side*stride))
		}
		shoulder = shoulder.Mul(turned(across, -arms))
		m.box(shirt, shoulder.Mul(at(0, -0.08, 0)), 0.07, 0.14, 0.08)
		m.box(skin, shoulder.Mul(at(0, -0.38, 0)), 0.055, 0.17, 0.06)
	}
}
