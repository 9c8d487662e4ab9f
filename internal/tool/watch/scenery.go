package watch

import (
	"fmt"
	"hash/maphash"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
)

const (
	// maxScenery is how many static bodies a page is shown. Of more, it gets those near its focus.
	maxScenery = 20_000
	// A window's reach is a power of two within these bounds, in m.
	minReach, firstReach, maxReach = 1, 16, 1 << 24
)

// window is the cube around the focus whose static bodies are shown.
//
// They are drawn for every frame and sent only if their hash has changed. That notices every
// change, whatever made it, at a cost that maxScenery bounds.
type window struct {
	center geom.Vec3
	reach  float32
	// tooFar is a reach that has held too many bodies around this centre, or zero.
	tooFar float32
	seed   maphash.Seed
}

// follow moves the window once the focus has strayed, so that a moving camera seldom changes it.
func (w *window) follow(focus geom.Vec3) {
	if off := focus.Sub(w.center).Abs(); max(off.X, off.Y, off.Z) > w.reach/4 {
		w.center, w.tooFar = focus, 0
	}
}

func (w *window) box() geom.AABB { return geom.AABB{Min: w.center, Max: w.center}.Expand(w.reach) }

// fit halves or doubles the reach towards the largest that holds no more than maxScenery bodies.
// It reports whether the window has changed.
func (w *window) fit(bodies int) bool {
	switch {
	case bodies > maxScenery && w.reach > minReach:
		w.tooFar, w.reach = w.reach, w.reach/2
	case bodies <= maxScenery/4 && w.reach < maxReach && 2*w.reach != w.tooFar:
		w.reach *= 2
	default:
		return false
	}
	return true
}

// drawScenery draws the static bodies, and the grid too if the page does not have all that already.
func (s *stage) drawScenery(f *frame, r *frameRequest) error {
	w, options := &s.scenery, archipelago.DrawOptions{Overlays: archipelago.DrawStatic}
	if w.reach == 0 {
		w.reach, w.seed = firstReach, maphash.MakeSeed()
	}
	windowed := s.physics.Stats().Static > maxScenery
	w.follow(r.Focus.vector())
	for again := true; again; again = windowed && w.fit(f.scenery.bodies) {
		if windowed {
			options.Within = w.box()
		}
		f.scenery.reset(&s.meshes)
		if err := s.physics.Draw(&f.scenery, options); err != nil {
			return err
		}
	}
	options.Overlays = r.overlays & sceneryOverlays
	f.header.ShownStatic = min(f.scenery.bodies, maxRecords)
	f.header.Scenery = fmt.Sprintf("%x-%x", f.scenery.hash(w.seed), uint32(options.Overlays))
	if f.sendScenery = r.World != s.token || r.Scenery != f.header.Scenery; !f.sendScenery {
		return nil
	}
	f.scenery.reset(&s.meshes)
	return s.physics.Draw(&f.scenery, options)
}

const sceneryOverlays = archipelago.DrawStatic | archipelago.DrawGrid
