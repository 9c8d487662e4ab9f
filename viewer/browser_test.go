package viewer_test

import (
	"context"
	"errors"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/viewer"
)

// In each of these the viewer is embedded in a game that has a physics thread.
func TestPageInABrowser(t *testing.T) {
	browser := startBrowser(t)
	t.Run("shows and pauses", func(t *testing.T) { showsAndPauses(t, browser) })
	t.Run("explains", func(t *testing.T) { explains(t, browser) })
	t.Run("frames, drags and throws", func(t *testing.T) { framesDragsAndThrows(t, browser) })
	t.Run("drives and walks", func(t *testing.T) { drivesAndWalks(t, browser) })
	t.Run("pulls cloth", func(t *testing.T) { pullsCloth(t, browser) })
	t.Run("reports", func(t *testing.T) { reports(t, browser) })
}

var threaded, restless = archipelago.Config{Threaded: true}, archipelago.Config{Threaded: true, NoSleep: true}

func showsAndPauses(t *testing.T, browser context.Context) {
	const name = `<img src=x> & "co"`
	b := open(browser, newGame(t, restless, viewer.Options{Name: name}))
	b.says("#name", name)
	b.says("#islands", "NoSleep")
	b.changes("motion", b.picture(), 200)

	b.click("#pause")
	b.says("#pause", "Resume")
	still, steps := b.picture(), b.Steps()
	run(b, chromedp.Sleep(200*time.Millisecond))
	if n := differences(still, b.picture()); n != 0 || b.Steps() != steps {
		t.Errorf("while paused, %d pixels changed and %d steps ran", n, b.Steps()-steps)
	}
	b.click("[value=contacts]")
	still = b.changes("Contacts", still, 10)
	b.says("#key", "near, not touching")
	b.click("[value=moving]")
	b.changes("Moving", still, 500)
	b.click("#single")
	b.until("one step has run", func() bool { return b.Steps() == steps+1 })

	run(b, chromedp.EmulateViewport(360, 640))
	defer run(b, chromedp.EmulateViewport(windowWidth, windowHeight))
	if got := b.script(`[view.clientWidth, view.clientHeight, document.documentElement.scrollWidth]`); got != "360,384,360" {
		t.Errorf("on a phone the view's width and height, and the page's width, are %s", got)
	}
}

// yellow counts the pixels that have a keeper's mark.
func yellow(picture image.Image) (count int) {
	for y := range windowHeight {
		for x := range viewWidth {
			if r, g, b, _ := picture.At(x, y).RGBA(); r>>8 > 245 && g>>8 > 230 && b>>8 < 110 {
				count++
			}
		}
	}
	return count
}

func explains(t *testing.T, browser context.Context) {
	g := newGame(t, threaded, viewer.Options{
		Describe: func(ecs.Entity) string { return "<b>top</b>" }, Script: func() time.Duration { return 59 * time.Millisecond },
	})
	// Eight islands spin for ever, inside a block with which they do not collide.
	g.must(g.SetGravity(geom.Vec3{}))
	g.spawn(components.Kinematic, g.box(4.5, 0.6, 0.6), geom.V(0, 3, 0))
	for i := range 8 {
		_, err := g.Spawn(archipelago.Body{
			Transform: components.Transform{Position: geom.V(float32(i)-3.5, 3, 0)}, Velocity: components.Velocity{Angular: geom.V(0, 2, 0)},
			Collider: components.Collider{Shape: g.box(0.3, 0.3, 0.3), Ignore: ^uint32(0)},
		})
		g.must(err)
	}
	g.run(60)
	b := open(browser, g)
	b.says("#islands", "1 body: <b>top</b> spins at 2 rad/s")
	b.says("#more", "and 2 more")
	b.says("#stages", "script59.00")
	b.says("#key", "keeps its island awake")
	b.says("aside", "sleepers are not counted")
	if bare := b.script(`[...document.querySelectorAll("#counts dt, #solved dt")].filter((dt) => !dt.title || !glossary.textContent.includes(dt.title)).length`); bare != "0" {
		t.Errorf("%s counts are not explained", bare)
	}
	b.until("the hidden keepers are outlined", func() bool { return yellow(b.picture()) > 100 })
	b.click("#keepers")
	b.until("the marks have gone", func() bool { return yellow(b.picture()) == 0 })
}

func framesDragsAndThrows(t *testing.T, browser context.Context) {
	g := newGame(t, restless, viewer.Options{})
	g.must(g.Remove(g.bar))
	g.spawn(components.Static, g.box(3, 3, 0.2), geom.V(0, 3, 1.5))
	g.spawn(components.Dynamic, g.box(0.5, 0.5, 0.5), geom.V(10, 0, 0))
	for range 600 {
		g.must(g.Step())
	}
	b := open(browser, g)
	b.key(" ")
	b.says("#pause", "Resume")
	opening := b.picture()
	size, crate := coloured(opening)
	if size < 400 || size > 20_000 {
		t.Fatalf("with a body far below, the crate covers %d pixels", size)
	}
	b.script(`view.dispatchEvent(new WheelEvent("wheel", {deltaY: 2000}))`)
	b.changes("zooming", opening, 1000)
	b.key("f")
	// The crate has crept since the page opened, which may change the camera's last bit.
	b.until("Fit has brought the view back", func() bool { return differences(opening, b.picture()) < 200 })
	opening = b.picture()

	// The crate is behind a wall that Cutaway has turned to glass.
	aside := crate.Add(image.Pt(-60, -30))
	run(b, chromedp.MouseEvent("mousePressed", float64(crate.X), float64(crate.Y), chromedp.ButtonLeft))
	b.changes("the tether", opening, 0)
	run(b, chromedp.MouseEvent("mouseMoved", float64(aside.X), float64(aside.Y), chromedp.ButtonLeft))
	b.until("the paused crate has followed", func() bool {
		_, at := coloured(b.picture())
		return at.In(image.Rectangle{aside, aside}.Inset(-8))
	})
	run(b, chromedp.MouseEvent("mouseMoved", float64(crate.X), float64(crate.Y), chromedp.ButtonLeft))
	b.until("it is back", func() bool { return b.Transform(b.crate).Position.Sub(geom.V(0, 0.5, 0)).Length() < 0.01 })
	run(b, chromedp.MouseEvent("mouseReleased", float64(crate.X), float64(crate.Y), chromedp.ButtonLeft))
	b.key("b")
	b.changes("a paused throw", opening, 100)
	b.key(" ")
	b.until("the ball has struck the crate", func() bool { return b.Transform(b.crate).Position.Z < -0.05 })
}

func drivesAndWalks(t *testing.T, browser context.Context) {
	g := newGame(t, threaded, viewer.Options{})
	g.widen()
	g.must(errors.Join(g.Remove(g.bar), g.Remove(g.crate)))
	car := g.addCar(geom.V(0, 0.7, 0), nil)
	b := open(browser, g)
	b.says("#steering", "WASD")
	b.hold("keydown", "KeyW")
	b.until("the car has moved", func() bool { return b.Transform(car).Position.Z > 0.5 })
	b.says("#dashboard", "km/h")
	b.hold("keyup", "KeyW")

	start := geom.V(20, 0.92, 0)
	walker := g.addWalker(start)
	b.key("c")
	b.says("#dashboard", "m/s")
	b.hold("keydown", "ArrowLeft")
	b.until("the character has moved", func() bool { return b.Transform(walker).Position.Sub(start).Length() > 0.5 })
	b.key("\x1b")
	b.until("Esc has stopped it", func() bool { return b.text("#dashboard") == "" && b.Velocity(walker).Linear.Length() < 0.01 })
}

func pullsCloth(t *testing.T, browser context.Context) {
	g := newGame(t, restless, viewer.Options{})
	g.must(errors.Join(g.Remove(g.bar), g.Remove(g.crate)))
	cloth := g.addCurtain(nil)
	b := open(browser, g)
	var size int
	var middle image.Point
	b.until("the cloth shows as a surface", func() bool {
		size, middle = coloured(b.picture())
		return size > 3000
	})
	run(b, chromedp.MouseEvent("mousePressed", float64(middle.X), float64(middle.Y), chromedp.ButtonLeft))
	b.until("its middle is pulled aside", func() bool {
		run(b, chromedp.MouseEvent("mouseMoved", float64(middle.X+80), float64(middle.Y-40), chromedp.ButtonLeft))
		return b.vertex(cloth, 40).Sub(geom.V(0, 3, 0)).Length() > 0.2
	})
	run(b, chromedp.MouseEvent("mouseReleased", 0, 0, chromedp.ButtonLeft))
}

func reports(t *testing.T, browser context.Context) {
	var g *game
	var loads int
	var failure error
	g = newGame(t, threaded, viewer.Options{Name: "level", Load: func(string) (*archipelago.Physics, *ecs.World, error) {
		loads++
		return g.Physics, &g.world, failure
	}})
	b := open(browser, g)
	for i, control := range []string{"#restart", "#fit", "[value=joints]", "label:has(#cutaway)"} {
		b.click(control)
		b.key(" ")
		b.says("#pause", []string{"Resume", "Pause"}[i%2])
	}
	if on := b.script(`[document.querySelector("[value=joints]").checked, cutaway.checked]`); loads != 1 || on != "true,false" {
		t.Errorf("Space has worked the controls: %d loads ran, and the switches are %s", loads, on)
	}
	// After Tab, Space is the control's.
	b.script(`fit.focus()`)
	b.key("\t")
	b.key(" ")
	if b.script(`document.activeElement.checked`) != "false" || g.viewer.Paused() {
		t.Error("Space does not work a switch that Tab has reached")
	}

	failure = errors.New("level.json: line 7: <no such field>")
	b.click("#restart")
	b.says("#problem", failure.Error())

	g.suspended.Lock()
	b.says("#notice", "does not answer")
	g.suspended.Unlock()
	b.until("the server is back", func() bool { return !strings.Contains(b.text("#notice"), "does not answer") })
	b.says("#problem", failure.Error())
	failure = nil
	g.must(g.viewer.Load("level"))
	b.until("a load has taken the error away", func() bool { return b.text("#problem") == "" })
}
