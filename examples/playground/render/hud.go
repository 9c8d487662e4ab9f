package render

import (
	"bytes"
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/geom"
)

// hud draws the goals and the keys. Its unit is the height of a line.
type hud struct{ font *text.GoTextFaceSource }

func newHUD() (hud, error) {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF))
	return hud{font}, err
}

func (h hud) draw(screen *ebiten.Image, g *game.Game) {
	width, height := float32(screen.Bounds().Dx()), float32(screen.Bounds().Dy())
	line := max(12, min(height/28, width/50))
	face, shade := &text.GoTextFace{Source: h.font, Size: float64(0.64 * line)}, color.NRGBA{16, 36, 56, 170}
	write := func(s string, x, y float32, ink color.Color) {
		options := &text.DrawOptions{LayoutOptions: text.LayoutOptions{SecondaryAlign: text.AlignCenter}}
		options.GeoM.Translate(float64(x), float64(y))
		options.ColorScale.ScaleWithColor(ink)
		text.Draw(screen, s, face, options)
	}
	vector.FillRect(screen, 0.6*line, 0.6*line, 9.8*line, (float32(len(game.Goals))+0.6)*line, shade, false)
	for i, goal := range game.Goals {
		y, ink, mark := (1.4+float32(i))*line, color.NRGBA{255, 255, 255, 255}, "○"
		if g.Done[i] {
			ink, mark = color.NRGBA{150, 235, 140, 255}, "●"
		}
		write(mark, line, y, ink)
		write(goal, 1.7*line, y, ink)
	}
	keys := help(g)
	span := float32(text.AdvanceAt(keys, len(keys), face))
	vector.FillRect(screen, (width-span-line)/2, height-1.8*line, span+line, 1.2*line, shade, false)
	write(keys, (width-span)/2, height-1.2*line, color.White)
}

// help lists the keys that do something now.
func help(g *game.Game) string {
	const walking = "WASD walk   ·   Space jump   ·   drag or arrows look   ·   R reset"
	switch {
	case g.Player.Driving:
		state, _ := g.Physics.Vehicle(g.Car)
		return fmt.Sprintf("%2.0f km/h   ·   WASD drive   ·   Space handbrake   ·   E get out   ·   R reset", 3.6*geom.Abs(state.Speed))
	case !g.Player.Held.IsZero():
		return "F throw   ·   E put down   ·   " + walking
	case g.NearCar():
		return "E get in   ·   " + walking
	case !g.InReach().IsZero():
		return "E pick up   ·   " + walking
	}
	return walking
}
