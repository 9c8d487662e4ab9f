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
)

// The window is small, because it is drawn in software. The panel takes what the view leaves.
const windowWidth, windowHeight, viewWidth = 710, 400, 400

// startBrowser skips the test if there is none.
func startBrowser(t *testing.T) context.Context {
	// chromedp turns the sandbox off only for root.
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(findBrowser(t)), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	))
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(windowWidth, windowHeight)); err != nil {
		t.Fatal(err)
	}
	return ctx
}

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

// open shows a game's page, and fails the test if the console complains before that ends.
func open(browser context.Context, g *game) *tab {
	b, address := &tab{g, browser}, g.serve()
	listening, stop := context.WithCancel(browser)
	console, complaints := chromedp.Console(listening), make(chan string, 1)
	go func() {
		defer close(complaints)
		for m, err := range console {
			if err == nil && (m.IsException() || m.Source == "security" || strings.Contains(m.Text, "INVALID_")) {
				complaints <- m.String()
				return
			}
		}
	}()
	g.t.Cleanup(func() {
		stop()
		if complaint, ok := <-complaints; ok {
			g.t.Errorf("the browser's console says: %s", complaint)
		}
		run(b, chromedp.Navigate("about:blank")) // or the server would wait for its last request
	})
	run(b, chromedp.Navigate(address))
	b.script(`document.querySelector("#shadows").checked = false`) // they cost most of a frame
	// Unlike a keyboard, chromedp sends keypress after a cancelled keydown, and Space would scroll the panel.
	b.script(`addEventListener("keypress", (event) => event.preventDefault())`)
	b.says("#step", "step")
	return b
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

// script returns a script's value as text.
func (b *tab) script(source string) string {
	return run(b, chromedp.Evaluate[string]("String("+source+")"))
}

func (b *tab) click(selector string) { run(b, chromedp.Click(chromedp.CSS(selector))) }

func (b *tab) key(key string) { run(b, chromedp.KeyEvent(key)) }

// hold puts down the key at a place on the keyboard, or lets it up.
func (b *tab) hold(event, code string) {
	b.script(`document.body.dispatchEvent(new KeyboardEvent("` + event + `", {code: "` + code + `", bubbles: true}))`)
}

func (b *tab) text(selector string) string {
	return b.script(`document.querySelector("` + selector + `").textContent`)
}

func (b *tab) until(what string, holds func() bool) {
	b.t.Helper()
	for start := time.Now(); !holds(); run(b, chromedp.Sleep(20*time.Millisecond)) {
		if time.Since(start) > patience {
			b.t.Fatalf("waited in vain until %s; the page says %q", what, b.text("#messages"))
		}
	}
}

// says waits for some words in an element.
func (b *tab) says(selector, words string) {
	b.t.Helper()
	b.until(selector+" says "+words, func() bool { return strings.Contains(b.text(selector), words) })
}

// picture lets the page paint what it has, and takes a screenshot.
func (b *tab) picture() image.Image {
	run(b, chromedp.Evaluate[float64](`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`, chromedp.EvalAwaitPromise))
	picture, err := png.Decode(bytes.NewReader(run(b, chromedp.CaptureScreenshot())))
	b.must(err)
	return picture
}

// changes waits until the view differs from a picture in more than some pixels, and returns the new one.
func (b *tab) changes(what string, from image.Image, pixels int) (to image.Image) {
	b.t.Helper()
	b.until(what+" changes the picture", func() bool {
		to = b.picture()
		return differences(from, to) > pixels
	})
	return to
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

// coloured returns how many pixels of the view are not grey or blue-grey, as scenery, sky and
// sleepers are, and the middle of them.
func coloured(picture image.Image) (count int, middle image.Point) {
	for y := range windowHeight {
		for x := range viewWidth {
			if r, g, b, _ := picture.At(x, y).RGBA(); max(r, g, b)-min(r, g, b) > 60<<8 {
				count, middle = count+1, middle.Add(image.Pt(x, y))
			}
		}
	}
	return count, middle.Div(max(count, 1))
}
