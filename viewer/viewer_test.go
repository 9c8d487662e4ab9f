package viewer_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/viewer"
)

// request makes one as the page would. No test here opens a socket.
func request(method, route, body string) *http.Request {
	r := httptest.NewRequest(method, "http://localhost:7060"+prefix+route, strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:50000"
	r.Header.Set("Content-Type", "application/json")
	return r
}

// answer serves a request, and runs no step of its own.
func (g *game) answer(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	during(func() { g.viewer.ServeHTTP(w, r) }, g.viewer.Update, 50*time.Microsecond)
	return w
}

func (g *game) post(route, body string) []byte {
	g.t.Helper()
	w := g.answer(request("POST", route, body))
	if w.Code != http.StatusOK {
		g.t.Fatalf("%s: %d %s", body, w.Code, w.Body)
	}
	return w.Body.Bytes()
}

type header struct {
	World, Scenery, Name, Problem string
	Paused, Drivable              bool
	ShownStatic, MoreIslands      int
	Meshes, Skins                 []struct {
		Vertices, Indices int
		Wheel             bool
	}
	Layers []struct {
		// Batches hold a mesh, a count and a finish.
		Batches              [][3]int
		Boxes, Lines, Points int
	}
	Islands []struct{ Text string }
	Key     map[string][]struct{ Colours []string }
	Pilot   *struct{ Text string }
	Extent  struct {
		Center [3]float32
		Radius float32
	}
}

// translucent returns how many such instances a layer has.
func (h *header) translucent(layer int) (n int) {
	for _, batch := range h.Layers[layer].Batches {
		if batch[2] == 1 {
			n += batch[1]
		}
	}
	return n
}

// look fetches a frame, as a page does that has the scenery of an earlier one and so many meshes.
func (g *game) look(last header, meshes int, more string) (h header) {
	g.t.Helper()
	frame := g.post("frame", fmt.Sprintf(`{"overlays":["static","moving","contacts","bounds"],"world":%q,"scenery":%q,"meshes":%d%s}`,
		last.World, last.Scenery, meshes, more))
	size := 4 + int(binary.LittleEndian.Uint32(frame))
	g.must(json.Unmarshal(frame[4:size], &h))
	for _, mesh := range slices.Concat(h.Meshes, h.Skins) {
		size += 24*mesh.Vertices + 4*mesh.Indices
	}
	for _, layer := range h.Layers {
		size += 28*(layer.Boxes+layer.Lines) + 16*layer.Points
		for _, batch := range layer.Batches {
			size += 32 * batch[1]
		}
	}
	if size != len(frame) || size%4 != 0 {
		g.t.Fatalf("a frame has %d bytes, and its header accounts for %d", len(frame), size)
	}
	return h
}

func TestMeshesAndSceneryAreSentOnce(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	first := g.look(header{}, 0, "")
	if len(first.Meshes) != 3 || len(first.Layers) != 2 || first.Layers[0].Points != 4 || first.Layers[0].Boxes != 2 {
		t.Fatalf("the first frame is %+v", first)
	}
	g.frame()
	if h := g.look(first, 3, ""); len(h.Meshes) != 0 || len(h.Layers) != 1 {
		t.Errorf("the second frame is %+v", h)
	}
	g.must(g.SetCollider(g.floor, components.Collider{Shape: g.box(9, 0.5, 9)}))
	g.frame()
	if h := g.look(first, 3, ""); len(h.Meshes) != 1 || len(h.Layers) != 2 {
		t.Errorf("with a new floor, the frame is %+v", h)
	}
	if h := g.look(header{World: "of another run"}, 99, ""); len(h.Meshes) != 4 || len(h.Layers) != 2 {
		t.Errorf("a page from another run gets %+v", h)
	}
}

func TestLargeSceneryFollowsTheFocus(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	tile := g.box(0.5, 0.5, 0.5)
	for i := range 160 * 160 {
		g.spawn(components.Static, tile, geom.V(float32(i%160), -2, float32(i/160)))
	}
	g.frame()
	middle := g.look(header{}, 0, `,"focus":[80,0,80]`)
	if middle.ShownStatic != 129*129 {
		t.Errorf("%d static bodies are shown, want those within 64 m", middle.ShownStatic)
	}
	if h := g.look(middle, 4, `,"focus":[83,0,80]`); len(h.Layers) != 1 {
		t.Error("a small move of the camera sent the scenery again")
	}
	if h := g.look(middle, 4, `,"focus":[0,0,0]`); len(h.Layers) != 2 || h.ShownStatic > 20_000 {
		t.Errorf("in the corner, %d layers show %d static bodies", len(h.Layers), h.ShownStatic)
	}
}

func TestPauseStepAndLoad(t *testing.T) {
	other, steps := newGame(t, archipelago.Config{}, viewer.Options{}), 0
	g := newGame(t, archipelago.Config{}, viewer.Options{
		Name: "first", Scenes: []string{"other", "broken"}, Step: func() error { steps++; return nil },
		Load: func(name string) (*archipelago.Physics, *ecs.World, error) {
			if name == "broken" {
				return nil, nil, errors.New("it is broken")
			}
			return other.Physics, &other.world, nil
		},
	})
	g.post("action", `{"do":"step"}`)
	g.frame()
	first := g.look(header{}, 0, "")
	if steps != 1 || g.Steps() != 1 || !first.Paused || !g.viewer.Paused() {
		t.Errorf("%d single steps and %d others ran; the frame is %+v", steps, g.Steps()-1, first)
	}
	if w := g.answer(request("POST", "action", `{"do":"load","scene":"broken"}`)); !strings.Contains(w.Body.String(), "it is broken") || g.look(first, 3, "").World != first.World {
		t.Errorf("a broken scene gave %q, or replaced the world", w.Body)
	}
	g.post("action", `{"do":"load","scene":"other"}`)
	other.frame()
	if h := g.look(first, 3, ""); h.Name != "other" || len(h.Meshes) != 3 || other.Steps() != 1 {
		t.Errorf("after a load, %d steps have run and the frame is %+v", other.Steps(), h)
	}
	g.post("action", `{"do":"resume"}`)
	if other.frame(); other.Steps() != 2 {
		t.Error("the new world did not resume")
	}
}

func TestDragAndThrow(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	down := func(x, y float32) string { return fmt.Sprintf(`{"origin":[%v,%v,0.2],"direction":[0,-1,0]}`, x, y) }
	if got := g.post("action", `{"do":"grab","ray":`+down(4, 5)+`}`); string(got) != `{"held":false}` {
		t.Errorf("grabbing the floor gave %s", got)
	}
	g.post("action", `{"do":"grab","ray":`+down(0.2, 5)+`}`)
	for range 120 {
		g.look(header{}, 0, `,"hand":`+down(4, 8))
		g.frame()
	}
	if grip := geom.Pose(g.Transform(g.crate)).Apply(geom.V(0.2, 0.5, 0.2)); grip.Sub(geom.V(4, 4, 0.2)).Length() > 0.05 {
		t.Errorf("the grip is at %v, want (4, 4, 0.2)", grip)
	}
	g.post("action", `{"do":"release"}`)
	for range 60 {
		g.frame()
	}
	if at := g.Transform(g.crate).Position; at.Y > 1.5 {
		t.Errorf("the crate is at %v a second after its release", at)
	}
	for i := range 70 {
		g.post("action", `{"do":"throw","range":10,"ray":`+down(float32(i), 50)+`}`)
	}
	if g.frame(); g.Stats().Awake+g.Stats().Asleep != 1+64 {
		t.Errorf("70 throws leave %+v, want 64 balls", g.Stats())
	}
}

func TestGuards(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{Hosts: []string{"studio.test", "desk.test:7060", "[2001:db8:0::1]:80"}})
	const near, far = "127.0.0.1:50000", "192.0.2.1:50000"
	for _, test := range []struct {
		host, origin, from string
		want               int
	}{
		{"localhost:7060", "", near, 200}, {"127.0.0.1:7060", "http://127.0.0.1:7060", near, 200}, {"[::1]:7060", "", "[::1]:50000", 200},
		{"Studio.test:7060", "https://studio.test:7060", far, 200},
		{"desk.test:7060", "", far, 200}, {"desk.test:7061", "", far, 403}, {"desk.test", "", far, 403}, {"[2001:db8::1]", "", far, 200},
		{"192.0.2.7:7060", "", "192.0.2.7:50000", 200}, {"192.0.2.7:7060", "", far, 403}, {"other.test:7060", "", "192.0.2.7:50000", 403},
		{"other.test:7060", "", near, 403}, {"localhost.other.test", "", near, 403}, {"", "", near, 403},
		{"localhost:7060", "", far, 403}, {"studio.test", "http://other.test", far, 403},
		{"localhost:7060", "http://localhost:8080", near, 403}, {"localhost:7060", "null", near, 403},
	} {
		for _, r := range []*http.Request{request("GET", "", ""), request("POST", "action", `{"do":"resume"}`)} {
			r = r.WithContext(context.WithValue(r.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 7), Port: 7060}))
			r.Host, r.RemoteAddr = test.host, test.from
			if test.origin != "" {
				r.Header.Set("Origin", test.origin)
			}
			w := g.answer(r)
			if w.Code != test.want || !strings.HasPrefix(w.Header().Get("Content-Security-Policy"), "default-src 'none';") {
				t.Errorf("%s %+v: got %d, with %v", r.Method, test, w.Code, w.Header())
			}
		}
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	before, err := g.Hash()
	g.must(err)
	form := request("POST", "action", `{"do":"step"}`)
	form.Header.Set("Content-Type", "text/plain")
	for r, want := range map[*http.Request]string{
		form:                               "Content-Type",
		request("GET", "action", ""):       "must be one of POST",
		request("POST", "main.js", ""):     "must be one of GET",
		request("GET", "package.json", ""): "no such file",
		request("GET", "..", ""):           "no such file",

		request("POST", "action", `{"do":`):                                                    "unexpected EOF",
		request("POST", "action", `{"do":"step"}{}`):                                           "goes on after",
		request("POST", "action", `{"do":"fly"}`):                                              `do is "fly"`,
		request("POST", "action", `{"does":"step"}`):                                           `unknown field "does"`,
		request("POST", "action", `{"do":"load","scene":"a.json"}`):                            "not on offer",
		request("POST", "action", `{"do":"grab"}`):                                             "ray is missing",
		request("POST", "action", `{"do":"grab","ray":{}}`):                                    "direction is [0 0 0]",
		request("POST", "action", `{"do":"throw","ray":{"direction":[1,0,0]}}`):                "range is 0",
		request("POST", "action", `{"scene":"`+strings.Repeat("x", 1<<20)+`"}`):                "too large",
		request("POST", "frame", `{"overlays":["fog"]}`):                                       `"fog"`,
		request("POST", "frame", `{"keys":{"forward":2}}`):                                     "forward",
		request("POST", "action", `{"do":"grab","ray":{"direction":[1,0,0]},"through":"fog"}`): "through",
		request("POST", "action", `{"do":"drive","ray":{"direction":[1,0,0]}}`):                "no vehicle or character",
		request("POST", "frame", `{"meshes":-1}`):                                              "number -1",
		request("POST", "frame", `{"focus":[1e30,0,0]}`):                                       "focus",
		request("POST", "frame", `{"hand":{"origin":[1e9,0,0],"direction":[1]}}`):              "origin",
	} {
		if w := g.answer(r); w.Code < 400 || !strings.Contains(w.Body.String(), want) {
			t.Errorf("got %d %q, want %q", w.Code, w.Body, want)
		}
	}
	if after, err := g.Hash(); err != nil || after != before || g.viewer.Paused() {
		t.Errorf("the world has changed (%v)", err)
	}
	g.must(g.Close())
	for want, v := range map[string]*viewer.Viewer{"closed": g.viewer, "nil": viewer.New(nil, nil, viewer.Options{})} {
		g.viewer = v
		if w := g.answer(request("POST", "frame", `{}`)); !strings.Contains(w.Body.String(), want) {
			t.Errorf("got %q, want %q", w.Body, want)
		}
	}
}

func TestAnyPrefixWillDo(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	for _, strip := range []string{"", prefix, strings.TrimSuffix(prefix, "/")} {
		for route, want := range map[string]string{"": "text/html", "main.js": "text/javascript"} {
			w := httptest.NewRecorder()
			http.StripPrefix(strip, g.viewer).ServeHTTP(w, request("GET", route, ""))
			if got := w.Header().Get("Content-Type"); !strings.HasPrefix(got, want) {
				t.Errorf("%q without %q is %q, want %q", route, strip, got, want)
			}
		}
	}
}

// stalled is a page that has stopped reading.
type stalled struct {
	*httptest.ResponseRecorder
	reached, resume chan struct{}
}

func (s stalled) Write([]byte) (int, error) {
	close(s.reached)
	<-s.resume
	return 0, errors.New("closed")
}

func TestPagesNeverHoldUpOrChangeTheGame(t *testing.T) {
	g, alone := newGame(t, archipelago.Config{}, viewer.Options{}), newGame(t, archipelago.Config{}, viewer.Options{})
	page := stalled{httptest.NewRecorder(), make(chan struct{}), make(chan struct{})}
	defer close(page.resume)
	go g.viewer.ServeHTTP(page, request("POST", "frame", `{"overlays":["moving"]}`))
	during(func() { <-page.reached }, g.viewer.Update, time.Millisecond)

	closed, cancel := context.WithCancel(t.Context())
	cancel()
	for range 100 {
		g.viewer.ServeHTTP(httptest.NewRecorder(), request("POST", "action", `{"do":"pause"}`).WithContext(closed))
	}
	for range 40 {
		g.look(header{}, 0, "")
		g.frame()
		alone.frame()
	}
	got, _ := g.Hash()
	if want, err := alone.Hash(); err != nil || got != want || g.Steps() != 41 {
		t.Errorf("after %d steps the hash is %x, and %x with no page (%v)", g.Steps(), got, want, err)
	}
	if n := testing.AllocsPerRun(10, g.viewer.Update); n != 0 {
		t.Errorf("with no page waiting, Update allocates %v times", n)
	}
}

func TestWaitingRequestsAreBounded(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	answers := make(chan string, 17)
	for range cap(answers) {
		go func() {
			w := httptest.NewRecorder()
			g.viewer.ServeHTTP(w, request("POST", "action", `{"do":"step"}`))
			answers <- w.Body.String()
		}()
	}
	if got := <-answers; !strings.Contains(got, "too many") {
		t.Errorf("the seventeenth request got %q", got)
	}
	if g.viewer.Update(); g.Steps() != 1+16 {
		t.Errorf("%d steps ran, want 16", g.Steps()-1)
	}
}
