// Playground is a small third-person game in Ebitengine. Package game has its physics and rules,
// package render draws them, and this one joins the two to a window.
package main

import (
	"errors"
	"flag"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/examples/playground/render"
)

func main() {
	tour := flag.Bool("tour", false, "watch a script play the level")
	skip := flag.Duration("skip", 0, "begin where that script is after this long, such as 16s")
	flag.Parse()
	if err := run(*tour, *skip); err != nil {
		log.Fatal(err)
	}
}

func run(watch bool, skip time.Duration) (err error) {
	g, err := game.New()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	w := &window{game: g, camera: render.NewCamera()}
	if w.renderer, err = render.New(g); err != nil {
		return err
	}
	tour := game.NewTour(g)
	for g.Time < skip && !tour.Over() {
		if err := tour.Frame(g.Physics.StepTime()); err != nil {
			return err
		}
	}
	if watch {
		w.tour = tour
	}
	ebiten.SetWindowTitle("Archipelago playground")
	ebiten.SetWindowSize(1280, 720)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the physics keeps its own fixed step, and interpolates
	return ebiten.RunGame(w)
}

// window is an ebiten.Game.
type window struct {
	game     *game.Game
	tour     *game.Tour // plays in place of the keys until it is over
	renderer *render.Renderer
	camera   render.Camera
	controls controls
	last     time.Time
}

func (w *window) Update() error {
	if ebiten.IsKeyPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	now := time.Now()
	frame := min(now.Sub(w.last), 4*w.game.Physics.StepTime()) // the physics catches up no further
	w.last = now
	in := w.controls.read(&w.camera, frame)
	if w.tour != nil && !w.tour.Over() {
		in = w.tour.Input()
	}
	err := w.game.Update(frame, in)
	w.camera.Follow(w.game, frame)
	return err
}

func (w *window) Draw(screen *ebiten.Image) { w.renderer.Draw(screen, &w.camera) }

func (w *window) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(1, int(float64(width)*scale)), max(1, int(float64(height)*scale))
}
