package main

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/examples/playground/render"
	"github.com/archipelago-physics/archipelago/geom"
)

// controls reads the keyboard and the mouse.
type controls struct{ cursor image.Point }

// read turns the camera, and returns what is meant for the game.
func (c *controls) read(camera *render.Camera, frame time.Duration) game.Input {
	const keyTurn, mouseTurn = 2.2, 0.005 // rad/s; rad a pixel
	turn := keyTurn * float32(frame.Seconds())
	camera.Turn(turn*axis(ebiten.KeyArrowLeft, ebiten.KeyArrowRight), turn*axis(ebiten.KeyArrowDown, ebiten.KeyArrowUp))
	cursor := image.Pt(ebiten.CursorPosition())
	if moved := cursor.Sub(c.cursor); inpututil.MouseButtonPressDuration(ebiten.MouseButtonLeft) > 1 {
		camera.Turn(-mouseTurn*float32(moved.X), mouseTurn*float32(moved.Y))
	}
	c.cursor = cursor

	ahead, left := axis(ebiten.KeyW, ebiten.KeyS), axis(ebiten.KeyA, ebiten.KeyD)
	return game.Input{
		Move:      geom.AxisAngle(geom.V(0, 1, 0), camera.Yaw).Rotate(geom.V(left, 0, ahead).Normalize()),
		Throttle:  ahead,
		Steer:     left,
		Handbrake: ebiten.IsKeyPressed(ebiten.KeySpace),
		Jump:      inpututil.IsKeyJustPressed(ebiten.KeySpace),
		Use:       inpututil.IsKeyJustPressed(ebiten.KeyE),
		Throw:     inpututil.IsKeyJustPressed(ebiten.KeyF),
		Reset:     inpututil.IsKeyJustPressed(ebiten.KeyR),
	}
}

func axis(plus, minus ebiten.Key) (x float32) {
	if ebiten.IsKeyPressed(plus) {
		x++
	}
	if ebiten.IsKeyPressed(minus) {
		x--
	}
	return x
}
