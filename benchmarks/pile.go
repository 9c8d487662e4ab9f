package benchmarks

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// The lattice that a pile is dropped from.
const (
	pileLayers  = 12
	pileSpacing = 0.75 // m
	pileHeight  = pileLayers * pileSpacing
)

func pile() Scene {
	return Scene{
		Name: "pile", About: "5,000 spheres, boxes, capsules and hulls poured into a bin",
		Steps: 600, Bodies: 5000,
		Config: archipelago.Config{NoSleep: true},
	}.with(func(b *builder, bodies int) Script {
		return Script{Check: b.pour(bodies).check}
	})
}

// heap is the bodies in a square bin about the origin.
type heap struct {
	*builder
	random    random
	kinds     [4]archipelago.Body
	bodies    []ecs.Entity
	side      int     // lattice points along each side
	halfWidth float32 // of the bin's inside
}

// pour builds a bin, and a jittered lattice of bodies above its floor.
func (b *builder) pour(bodies int) *heap {
	h := &heap{builder: b, random: 1, side: root((bodies+pileLayers-1)/pileLayers, 2)}
	h.halfWidth = float32(float32(h.side)*(pileSpacing/2)) + 0.1
	h.addBin()

	// The hull is an icosahedron with each corner moved, so that it has no symmetry to profit from.
	var corners []geom.Vec3
	for _, v := range []geom.Vec3{{Y: 0.15, Z: 0.24}, {Y: -0.15, Z: 0.24}, {Y: 0.15, Z: -0.24}, {Y: -0.15, Z: -0.24}} {
		for range 3 {
			corners = append(corners, v.AddScaled(h.random.direction(), 0.03))
			v = geom.V(v.Y, v.Z, v.X)
		}
	}
	h.kinds = [...]archipelago.Body{
		b.body(shape.Sphere(0.25)),
		b.box(0.22, 0.18, 0.2),
		b.body(shape.Capsule(0.17, 0.15)),
		b.body(shape.Hull(corners)),
	}
	h.bodies = make([]ecs.Entity, bodies)
	for i := range h.bodies {
		h.bodies[i] = h.drop(i, i/(h.side*h.side), i)
	}
	return h
}

func (h *heap) addBin() {
	const halfHeight = pileHeight/2 + 1
	middle, outer := h.halfWidth+0.5, h.halfWidth+1
	h.floor(outer, 0)
	alongX, alongZ := static(h.box(outer, halfHeight, 0.5)), static(h.box(0.5, halfHeight, outer))
	for _, offset := range []float32{-middle, middle} {
		h.place(alongX, geom.V(0, halfHeight, offset))
		h.place(alongZ, geom.V(offset, halfHeight, 0))
	}
}

// drop adds the nth body, turned at random, near a point of the lattice. Kinds take turns, and
// columns wrap round.
func (h *heap) drop(n, layer, column int) ecs.Entity {
	corner := float32(float32(1-h.side) * (pileSpacing / 2))
	at := lattice(geom.V(corner, 0.5, corner), geom.V(pileSpacing, pileSpacing, pileSpacing),
		column%h.side, layer, column/h.side%h.side)
	body := h.kinds[n%len(h.kinds)]
	body.Transform.Rotation = h.random.rotation()
	return h.place(body, at.Add(h.random.within(geom.V(0.1, 0.025, 0.1))))
}

func (h *heap) escaped() int {
	return h.count(h.bodies, func(at geom.Vec3) bool {
		return at.Y < 0 || max(geom.Abs(at.X), geom.Abs(at.Z)) > h.halfWidth
	})
}

func (h *heap) check() (string, error) {
	escaped := h.escaped()
	contacts, depth := h.contacts(h.bodies)
	each := float32(contacts) / float32(len(h.bodies))
	return h.verdict(escaped == 0 && each >= 2 && depth < 0.03,
		"none out of the bin, at least 2 contacts a body, and 99% of them under 3 cm deep",
		"%d bodies out of the bin, %.2f contacts a body, 99%% of them within %.1f cm", escaped, each, 100*depth)
}
