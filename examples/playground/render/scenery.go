package render

import (
	"math/rand/v2"

	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/geom"
)

var (
	sand, grass, forest, rock = rgb(0xf0dca4), rgb(0x86c25c), rgb(0x4f9c58), rgb(0x9b9a94)
	shallows, deeps           = rgb(0x6fdcd0), rgb(0x2585c0)
	timber, rope              = rgb(0x8c5e3c), rgb(0xe2cb9a)
	stuffs                    = [...]colour{game.Stone: rgb(0xc2ac92), game.Paving: rgb(0xe4d8c0), game.Timber: timber}
)

// painter varies colours a little, the same way in every run.
type painter struct{ *rand.Rand }

func (p painter) vary(c colour, by float32) colour { return c.Scale(1 + by*(2*p.Float32()-1)) }

// newScenery returns the level, and the sea and the clouds, which cast no shadow.
func newScenery(level *game.Level) (solid, backdrop mesh) {
	p := painter{rand.New(rand.NewPCG(1, 1))}
	for _, t := range level.Terrain {
		height := (t[0].Y + t[1].Y + t[2].Y) / 3
		paint := grass.Lerp(forest, max(0, min(height/4, 1)))
		if height < 0 {
			paint = grass.Lerp(sand, min(-height/0.35, 1))
		} else if height > 5+2*p.Float32() {
			paint = rock
		}
		solid.triangle(p.vary(paint, 0.025), t[0], t[1], t[2])
	}
	for _, b := range level.Blocks {
		p.masonry(&solid, b)
	}
	for _, foot := range level.Palms {
		p.palm(&solid, foot)
	}
	p.sea(&backdrop)
	for i := range 16 {
		center := geom.AxisAngle(up, 0.39*float32(i)).Rotate(geom.V(0, 20+18*p.Float32(), 115)).Add(geom.V(0, 0, 35))
		for puff := range 3 {
			size := 3 + 2*p.Float32()
			white := geom.V(1.4, 1.33, 1.25) // beyond white, since it is seen from its shaded side
			backdrop.globe([2]colour{white, white}, center.Add(geom.V(5, 0, 3).Scale(float32(puff))), geom.V(1.7, 0.5, 1.7).Scale(size), 3)
		}
	}
	return solid, backdrop
}

// masonry covers a block with courses of stones or boards.
func (p painter) masonry(m *mesh, b game.Block) {
	sides(b.Half, func(middle, u, v geom.Vec3) {
		columns, rows := max(1, float32(int(2*u.Length()/0.85))), max(1, float32(int(2*v.Length()/0.45)))
		for row := float32(0); row < rows; row++ {
			for from := -float32(int(row)%2) / 2; from < columns; from++ {
				left, right := max(from, 0)/columns, min(from+1, columns)/columns
				center := middle.AddScaled(u, left+right-1).AddScaled(v, (2*row+1)/rows-1)
				m.panel(p.vary(stuffs[b.Stuff], 0.06), b.Pose, center, u.Scale(right-left), v.Scale(1/rows))
			}
		}
	})
}

func (p painter) palm(m *mesh, foot geom.Vec3) {
	lean, top := geom.V(p.Float32()-0.5, 0, p.Float32()-0.5).Scale(0.2), foot.AddScaled(up, -0.2)
	for i := range 6 {
		next := top.AddScaled(up, 0.85).AddScaled(lean, float32(i))
		m.rod(p.vary(rgb(0xa07a50), 0.08), top, next, 0.19-0.015*float32(i), 0.22-0.015*float32(i), 5)
		top = next
	}
	for i := range 8 {
		out := geom.AxisAngle(up, 0.785*float32(i)+0.4*p.Float32()).Rotate(along)
		paint, side, rise := p.vary(rgb(0x45a84f), 0.15), out.Cross(up), 0.3+0.5*p.Float32()
		rib, tip := top.AddScaled(out, 1.2).AddScaled(up, rise), top.AddScaled(out, 2.6).AddScaled(up, rise-1)
		for _, width := range []float32{-0.45, 0.45} {
			edge := rib.AddScaled(side, width).AddScaled(up, -0.25)
			m.sheet(paint, top, rib, edge)
			m.sheet(paint, rib, tip, edge)
		}
	}
}

// sea is fine among the islands, where its colour shows the depth, and plain out to the horizon.
func (p painter) sea(m *mesh) {
	const cell, west, east, south, north, horizon = 3, -66, 66, -54, 126, 2000
	level := func(x, z float32) geom.Vec3 { return geom.V(x, game.SeaLevel, z) }
	for z := float32(south); z < north; z += cell {
		for x := float32(west); x < east; x += cell {
			a, b, c, d := level(x, z), level(x, z+cell), level(x+cell, z+cell), level(x+cell, z)
			for _, t := range [...][3]geom.Vec3{{a, b, c}, {a, c, d}} {
				center := t[0].Add(t[1]).Add(t[2]).Scale(1.0 / 3)
				if depth := game.SeaLevel - game.Height(center.X, center.Z); depth > -0.9 {
					m.triangle(p.vary(shallows.Lerp(deeps, max(0, min(depth/2.4, 1))), 0.025), t[0], t[1], t[2])
				}
			}
		}
	}
	const lap = 1 // under the fine part, so that no crack shows
	for _, r := range [...][4]float32{{-horizon, west + lap, -horizon, horizon}, {east - lap, horizon, -horizon, horizon}, {west, east, -horizon, south + lap}, {west, east, north - lap, horizon}} {
		m.quad(deeps, level(r[0], r[2]), level(r[0], r[3]), level(r[1], r[3]), level(r[1], r[2]))
	}
}
