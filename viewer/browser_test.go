package viewer_test

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/viewer"
)

// The window is small, because it is drawn in software. The panel takes what the view leaves.
const windowWidth, windowHeight, viewWidth = 710, 400, 400

func findBrowser(t *testing.T) string {
	for _, name := range []string{os.Getenv("ARCHIPELAGO_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const message = "no browser: install chromium, or set ARCHIPELAGO_BROWSER to its path"
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
	return ""
}

// tab drives a browser while the game runs on the test's goroutine.
type tab struct {
	*game
	ctx context.Context
}

func newTab(g *game, browser string) *tab {
	// chromedp turns the sandbox off only for root.
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(browser), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	))
	g.t.Cleanup(cancel)
	g.must(chromedp.Do(ctx, chromedp.EmulateViewport(windowWidth, windowHeight)))
	return &tab{g, ctx}
}

func run[T any](b *tab, action chromedp.Action[T]) (result T) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	var err error
	during(func() { result, err = chromedp.Run(ctx, action) }, b.frame, b.StepTime())
	b.must(err)
	return result
}

func (b *tab) click(selector string) { run(b, chromedp.Click(chromedp.CSS(selector))) }

func (b *tab) text(selector string) string {
	return run(b, chromedp.Evaluate[string](`document.querySelector("`+selector+`").textContent`))
}

func (b *tab) until(what string, holds func() bool) {
	b.t.Helper()
	for start := time.Now(); !holds(); run(b, chromedp.Sleep(20*time.Millisecond)) {
		if time.Since(start) > patience {
			b.t.Fatalf("waited in vain until %s; the page says %q", what, b.text("#notice"))
		}
	}
}

// picture lets the page paint what it has, and takes a screenshot.
func (b *tab) picture() image.Image {
	run(b, chromedp.Evaluate[float64](`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`, chromedp.EvalAwaitPromise))
	picture, err := png.Decode(bytes.NewReader(run(b, chromedp.CaptureScreenshot())))
	b.must(err)
	return picture
}

// differences counts the pixels of the view in which two pictures differ.
func differences(a, b image.Image) (count int) {
	for y := range windowHeight {
		for x := range viewWidth {
			if a.At(x, y) != b.At(x, y) {
				count++
			}
		}
	}
	return count
}

func TestPageInABrowser(t *testing.T) {
	const name = `<img src=x> & "co"`
	browser := findBrowser(t)
	g := newGame(t, archipelago.Config{Threaded: true, NoSleep: true}, viewer.Options{Name: name})
	address := g.serve()
	b := newTab(g, browser)
	listening, stop := context.WithCancel(b.ctx)
	defer stop()
	console := chromedp.Console(listening)
	complaints := make(chan string, 1)
	go func() {
		defer close(complaints)
		for m, err := range console {
			if err == nil && (m.IsException() || m.Source == "security" || strings.Contains(m.Text, "INVALID_")) {
				complaints <- m.String()
				return
			}
		}
	}()

	run(b, chromedp.Navigate(address))
	b.until("the name shows as text", func() bool { return b.text("#name") == name })
	b.click("#shadows") // they cost most of a frame that is drawn in software
	b.until("the island dump shows", func() bool { return strings.Contains(b.text("#islands"), "NoSleep") })
	first := b.picture()
	b.until("bodies move", func() bool { return differences(first, b.picture()) > 200 })

	b.click("#pause")
	b.until("the page is paused", func() bool { return b.text("#pause") == "Resume" })
	still, steps := b.picture(), g.Steps()
	run(b, chromedp.Sleep(300*time.Millisecond))
	if n := differences(still, b.picture()); n != 0 || g.Steps() != steps {
		t.Errorf("while paused, %d pixels changed and %d steps ran", n, g.Steps()-steps)
	}

	for _, overlay := range []struct {
		name   string
		pixels int
	}{{"contacts", 30}, {"moving", 5000}} {
		b.click("[value=" + overlay.name + "]")
		b.until(overlay.name+" changes the picture", func() bool { return differences(still, b.picture()) > overlay.pixels })
		still = b.picture()
	}

	b.click("#single")
	b.until("one step has run", func() bool { return g.Steps() == steps+1 })
	run(b, chromedp.KeyEvent("b"))
	b.click("#pause")
	b.until("a ball is thrown", func() bool { return g.Stats().Awake == 2 })

	stop()
	if complaint, ok := <-complaints; ok {
		t.Errorf("the browser's console says: %s", complaint)
	}
}
