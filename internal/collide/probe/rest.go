package probe

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// rest is a plane against which the mover starts. A piece that lies flush with that plane, such as
// the next triangle of a floor, is more of the same surface, however far ahead it is.
type rest struct {
	normal geom.Vec3
	gap    float32
}

// findRests lists the planes of the gathered pieces that are within the margin of the mover, the deepest first.
func (w *Workspace) findRests() {
	near := w.pair.moverBounds(contactMargin)
	w.rests = w.rests[:0]
	for _, i := range w.near {
		if near.Overlaps(w.targets[i].Bounds()) {
			w.pair.setTarget(&w.targets[i])
			w.addRest(contactMargin, geom.Vec3{})
			w.rests = w.rests[:min(len(w.rests), maxRests)]
		}
	}
}

// addRest lists the plane of the pair's target if it is within limit, unless the unit vector dir,
// which may be zero, points into it.
func (w *Workspace) addRest(limit float32, dir geom.Vec3) {
	p := &w.pair
	if w.repeatsRest(limit) || p.isBehind() {
		return
	}
	c, ok := p.within(p.guessAxis(), limit)
	if !ok {
		return
	}
	if p.settle(&c); c.normal.Dot(dir) < -alongSine {
		return
	}
	r, at := rest{c.normal, p.gapAlong(c.normal)}, 0
	for at < len(w.rests) && w.rests[at].gap <= r.gap {
		at++
	}
	w.rests = slices.Insert(w.rests, at, r)
}

// repeatsRest reports whether the pair's target is a triangle in the plane of a known rest.
func (w *Workspace) repeatsRest(limit float32) bool {
	if w.pair.target.Kind != solid.Triangle {
		return false
	}
	r, ok := w.flush(limit)
	return ok && r.normal.Cross(w.pair.target.Normal).LengthSq() < alongSine*alongSine
}

// flush finds a rest that the pair's target does not rise above, nor lie more than limit below the
// mover. It returns the rest's normal with the pair's own gap along it.
func (w *Workspace) flush(limit float32) (rest, bool) {
	p := &w.pair
	for _, r := range w.rests {
		// The normal's rounding tilts the plane, which tells at the far corner of a huge piece.
		noise := float32(rounding * p.a.CoreSupport(r.normal).Mul(r.normal).Length())
		if gap := p.gapAlong(r.normal); gap >= r.gap-touchDistance-noise && gap <= max(limit, r.gap)+noise {
			return rest{r.normal, gap}, true
		}
	}
	return rest{}, false
}
