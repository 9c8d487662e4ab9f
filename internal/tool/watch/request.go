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
	return cmp.Or(sim.CheckVector("focus", r.Focus.vector(), sim.MaxCoordinate), r.Hand.check())
}

// action asks for a change.
type action struct {
	Do    string
	Scene string
	Ray   *ray
	// Range is how far the camera is from what it looks at, in m. It sizes a thrown ball.
	Range float32
}

func (a *action) check() error {
	switch {
	case (a.Do == "grab" || a.Do == "throw") && a.Ray == nil:
		return fmt.Errorf("ray is missing: %q needs one", a.Do)
	case a.Do == "throw" && (a.Range <= 0 || a.Range > sim.MaxCoordinate):
		return fmt.Errorf("range is %v: want more than 0, up to %v", a.Range, sim.MaxCoordinate)
	}
	return a.Ray.check()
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
