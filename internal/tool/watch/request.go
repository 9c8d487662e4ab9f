package watch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

const maxRequestBytes = 8 << 10

// overlayNames are those of the page's switches.
var overlayNames = map[string]archipelago.Overlays{
	"static": archipelago.DrawStatic, "moving": archipelago.DrawMoving,
	"islands": archipelago.DrawIslands, "sleep": archipelago.DrawSleep,
	"bounds": archipelago.DrawBounds, "contacts": archipelago.DrawContacts,
	"joints": archipelago.DrawJoints, "sweeps": archipelago.DrawSweeps,
	"tree": archipelago.DrawTree, "grid": archipelago.DrawGrid, "centers": archipelago.DrawCenters,
}

// triple is a vector as JSON holds it.
type triple [3]float32

func (t triple) vector() geom.Vec3 { return geom.V(t[0], t[1], t[2]) }

func tripleOf(v geom.Vec3) triple { return triple{v.X, v.Y, v.Z} }

// ray goes from the page's camera through its pointer.
type ray struct{ Origin, Direction triple }

func (r *ray) heading() geom.Vec3 { return r.Direction.vector().Normalize() }

func (r *ray) check() error {
	if r == nil {
		return nil
	}
	err := cmp.Or(sim.CheckVector("origin", r.Origin.vector(), sim.MaxCoordinate), sim.CheckVector("direction", r.Direction.vector(), 2))
	if err == nil && r.heading() == (geom.Vec3{}) {
		err = fmt.Errorf("direction is %v: want a unit vector", r.Direction)
	}
	return err
}

// frameRequest asks for the next frame.
type frameRequest struct {
	Overlays []string
	// Focus is what the camera looks at.
	Focus triple
	// World, Meshes and Scenery say what the page has, in the terms of the last frame's header.
	World   string
	Meshes  uint32
	Scenery string
	// Hand is where the pointer is, while it drags a body.
	Hand *ray
	// Keys are those of the body that the page steers, if any.
	Keys *keys
	// Fit asks for the header's extent. A page that has another world gets it unasked.
	Fit bool
	// Keepers marks the bodies that keep the listed islands awake.
	Keepers bool

	overlays archipelago.Overlays
}

func (r *frameRequest) check() error {
	for _, name := range r.Overlays {
		overlay, ok := overlayNames[name]
		if !ok {
			return fmt.Errorf("overlays holds %q, which is no overlay", name)
		}
		r.overlays |= overlay
	}
	return cmp.Or(sim.CheckVector("focus", r.Focus.vector(), sim.MaxCoordinate), r.Hand.check(), r.Keys.check())
}

// action asks for a change.
type action struct {
	Do    string
	Scene string
	Ray   *ray
	// Range is how far the camera is from what it looks at, in m. It sizes a thrown ball.
	Range float32
	// Through is what the page sees through: nothing, the "walls" in front, or all that is "static".
	Through string
	// Focus is what the camera looks at, which decides what is a wall in front.
	Focus triple
	// Body is the one that the page steers now, if any.
	Body archipelago.BodyID `json:",string"`
}

// outcome answers an action.
type outcome struct {
	// Held is set while a body is dragged.
	Held bool `json:"held"`
	// Body is the one that "drive" has chosen. A script's numbers cannot hold it.
	Body archipelago.BodyID `json:"body,string,omitempty"`
}

func (a *action) check() error {
	switch {
	case (a.Do == "grab" || a.Do == "throw" || a.Do == "drive") && a.Ray == nil:
		return fmt.Errorf("ray is missing: %q needs one", a.Do)
	case a.Do == "throw" && (a.Range <= 0 || a.Range > sim.MaxCoordinate):
		return fmt.Errorf("range is %v: want more than 0, up to %v", a.Range, sim.MaxCoordinate)
	case a.Through != "" && a.Through != "walls" && a.Through != "static":
		return fmt.Errorf("through is %q: want walls, static or nothing", a.Through)
	}
	return cmp.Or(a.Ray.check(), sim.CheckVector("focus", a.Focus.vector(), sim.MaxCoordinate))
}

// decode reads and checks a request. No form can send JSON's content type, and a script on another
// site would need a permission that is never given.
func decode(w http.ResponseWriter, r *http.Request, into interface{ check() error }) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return fmt.Errorf("the Content-Type is %q: want application/json", r.Header.Get("Content-Type"))
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	// Only once the body has been read to its end does net/http notice a page that closes.
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("the request goes on after its JSON value")
	}
	return into.check()
}
