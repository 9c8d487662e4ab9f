// Package render draws a game, and changes nothing in it.
package render

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/geom"
)

// Renderer keeps the models, and the buffers of a frame.
type Renderer struct {
	game              *game.Game
	raster            *raster
	hud               hud
	scenery, backdrop mesh
	models            map[game.Kind]mesh
	wheel             mesh

	moving   mesh
	wheels   []archipelago.Wheel
	vertices []components.SoftVertex
	faces    [][3]int32
}

// New builds the models and compiles the shaders.
func New(g *game.Game) (r *Renderer, err error) {
	r = &Renderer{game: g, models: newModels(), wheel: newWheel()}
	r.scenery, r.backdrop = newScenery(&g.Level)
	if r.raster, err = newRaster(); err != nil {
		return nil, err
	}
	r.hud, err = newHUD()
	return r, err
}

// Draw draws every body at its interpolated pose, which is smooth at any frame rate.
func (r *Renderer) Draw(screen *ebiten.Image, camera *Camera) {
	g := r.game
	r.moving = r.moving[:0]
	for e, thing := range g.Things {
		r.moving.place(r.models[thing.Kind], geom.Pose(g.Physics.Interpolated(e)))
	}
	car := geom.Pose(g.Physics.Interpolated(g.Car))
	r.wheels = g.Physics.AppendWheels(r.wheels[:0], g.Car)
	for _, w := range r.wheels {
		r.moving.place(r.wheel, car.Mul(geom.Pose(w.Local)))
	}
	r.ropes()
	r.curtains()
	r.player()
	r.raster.draw(screen, camera, r.backdrop, r.moving, r.scenery)
	r.hud.draw(screen, g)
}

func (r *Renderer) player() {
	g := r.game
	pose := geom.Pose(g.Physics.Interpolated(g.Avatar()))
	if g.Player.Driving {
		r.moving.figure(pose.Mul(at(0, 0.2, -0.35)), 0, 1.3, 1.5)
		return
	}
	stride, arms := 0.17*g.Player.Walk.Length()*float32(math.Sin(12*g.Time.Seconds())), float32(0)
	if !g.Player.Held.IsZero() {
		arms = 1.4
	}
	r.moving.figure(pose, stride, arms, 0)
}

// ropes draws the bridge's, and hand ropes that follow its planks.
func (r *Renderer) ropes() {
	const thick, rail = 0.028, 1.05
	for _, x := range []float32{-game.BridgeHalfWidth, game.BridgeHalfWidth} {
		last := geom.V(x, game.TowerHeight, game.BridgeFrom-0.15)
		span := func(next geom.Vec3) {
			r.moving.rod(rope, last, next, thick, thick, 4)
			r.moving.rod(rope, last.AddScaled(up, rail), next.AddScaled(up, rail), thick, thick, 4)
			last = next
		}
		for i, plank := range r.game.Planks {
			if span(geom.Pose(r.game.Physics.Interpolated(plank)).Apply(geom.V(x, game.PlankHalf.Y, 0))); i%2 == 1 {
				r.moving.rod(rope, last, last.AddScaled(up, rail), thick/2, thick/2, 3)
			}
		}
		span(geom.V(x, game.TowerHeight, game.BridgeTo+0.15))
	}
}

func (r *Renderer) curtains() {
	for _, half := range r.game.Curtains {
		r.vertices, r.faces = r.game.Physics.AppendSoftVertices(r.vertices[:0], half), r.game.Physics.AppendSoftFaces(r.faces[:0], half)
		for i, f := range r.faces {
			stripe := [...]colour{red, red, cream}[i/2%game.CurtainColumns/2%3] // two triangles to a cell
			r.moving.sheet(stripe, r.vertices[f[0]].Position, r.vertices[f[1]].Position, r.vertices[f[2]].Position)
		}
	}
}
