// Package viewer serves a live 3D view of a world's physics to a browser: its bodies and overlays,
// the time that each stage takes, and what keeps each island awake. The page can pause and step
// the simulation, drag a body or a cloth, throw a ball, drive a vehicle and walk a character.
//
// A [Viewer] is an [net/http.Handler] that works under any path that ends in a slash. It never
// touches the world: [Viewer.Update] does that, on the game's goroutine.
package viewer

import (
	"net/http"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/tool/watch"
)

// Options sets up a [Viewer]. The zero value serves this machine only.
type Options struct {
	// Name is the scene's name, as the page shows it.
	Name string
	// Hosts lists the names or addresses by which other machines may ask for the page: on any port,
	// or as host:port on that one. There is no login: whoever can reach the server can then move bodies.
	Hosts []string
	// Step runs the page's single step, in place of Physics.Step. A game that reads events or has
	// work of its own in each step supplies it.
	Step func() error
	// Load lets the page restart the scene, or choose one of Scenes. Update calls it with Name or
	// one of those, and shows the world that it returns. The old world is the game's to close; after
	// an error it must still be open.
	Load   func(name string) (*archipelago.Physics, *ecs.World, error)
	Scenes []string
	// Describe returns the game's name for a body. Where it is nil or returns "", the page shows
	// the entity's number.
	Describe func(ecs.Entity) string
	// Script returns how long the game's own work for the latest step took, which the chart stacks
	// on the stages.
	Script func() time.Duration
}

// Viewer shows one world to any number of pages.
type Viewer struct {
	session *watch.Session
	handler http.Handler
}

// New returns a viewer of p, which is attached to w. It starts no goroutine and needs no closing.
func New(p *archipelago.Physics, w *ecs.World, o Options) *Viewer {
	session := watch.NewSession(p, w, watch.Options(o))
	return &Viewer{session, watch.NewHandler(session)}
}

// Update does what the pages have asked for, and draws a frame for each page that is waiting for
// one. It never waits for a page, and with none open it only notes the stages' times. Errors
// go to the page.
//
// Call it once a frame on the game's goroutine, outside any arche query. The best place is just
// before Physics.Update, when a physics thread is most likely to be idle.
func (v *Viewer) Update() { v.session.Update() }

// Load shows the world that [Options.Load] returns for a name, as when a page asks for it. After an
// error the old world stays, and the pages show the error until a load succeeds. Call it on the
// game's goroutine.
func (v *Viewer) Load(name string) error { return v.session.Load(name) }

// Report shows an error on the pages until a load succeeds, or until it is called with nil. Call it
// on the game's goroutine.
func (v *Viewer) Report(err error) { v.session.Report(err) }

// Paused reports whether a page has paused the simulation. That stops Physics.Update by itself; a
// game that calls Physics.Step has to ask. Call it on the game's goroutine.
func (v *Viewer) Paused() bool { return v.session.Paused() }

// ServeHTTP serves the page and its requests.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) { v.handler.ServeHTTP(w, r) }
