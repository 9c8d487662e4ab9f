package bvh

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// Stop is the limit that ends a walk.
const Stop = -math.MaxFloat32

// slack is the relative error allowed for in a distance: several times its roundings.
const slack = 1.0 / (1 << 20)

// Path is the volume that a box sweeps as it is displaced by t·dir, from t = 0 to a limit. A ray is
// the path of a box with no size. Its tests err only towards meeting a box, so that nothing on a
// boundary is missed.
type Path struct {
	box    kernel.Box
	cast   kernel.BoxCast // its Limit is never negative
	dir    geom.Vec3
	limit  float32
	moving bool
}

// Start sets the path. For a box that stands still dir is zero, and limit matters only to a Guide.
func (p *Path) Start(box *geom.AABB, dir geom.Vec3, limit float32) {
	p.box, p.dir, p.moving = kernel.Box(*box), dir, dir != geom.Vec3{}
	p.limit, p.cast.Limit = math.MaxFloat32, math.MaxFloat32
	if p.Shorten(limit); p.moving {
		inverse := geom.V(1/dir.X, 1/dir.Y, 1/dir.Z)
		p.cast.Min, p.cast.Max = box.Min, box.Max
		p.cast.NearScale, p.cast.FarScale = inverse.Scale(1-slack), inverse.Scale(1+slack)
	}
}

// Box returns the box at t = 0.
func (p *Path) Box() geom.AABB { return geom.AABB(p.box) }

// Dir returns the displacement at t = 1.
func (p *Path) Dir() geom.Vec3 { return p.dir }

// Limit returns the least limit so far.
func (p *Path) Limit() float32 { return p.limit }

// Shorten lowers the limit. One below zero still leaves what the box meets at its start.
func (p *Path) Shorten(limit float32) {
	if limit < p.limit {
		if p.limit, p.cast.Limit = limit, limit; limit < 0 {
			p.cast.Limit = 0
		}
	}
}

// Meets reports whether the path touches box.
func (p *Path) Meets(box *geom.AABB) bool {
	if c := &p.box; !p.moving {
		return c.Min.X <= box.Max.X && box.Min.X <= c.Max.X && c.Min.Y <= box.Max.Y && box.Min.Y <= c.Max.Y &&
			c.Min.Z <= box.Max.Z && box.Min.Z <= c.Max.Z // Overlaps would copy both boxes
	}
	enter, exit := p.span(box)
	return enter <= exit
}

// Across returns bounds that hold the path while it touches box, as it must.
func (p *Path) Across(box *geom.AABB) geom.AABB {
	start := p.Box()
	if !p.moving {
		return start
	}
	enter, exit := p.span(box)
	first, last := p.dir.Scale(enter), p.dir.Scale(exit)
	pad := last.Abs().Scale(slack)
	return geom.AABB{Min: start.Min.Add(first.Min(last).Sub(pad)), Max: start.Max.Add(first.Max(last).Add(pad))}
}

// span is kernel.CastBoxes for one box: a moving path touches it from enter to exit.
func (p *Path) span(box *geom.AABB) (enter, exit float32) {
	c := &p.cast
	enter, exit = slab(0, c.Limit, box.Min.X-c.Max.X, box.Max.X-c.Min.X, c.NearScale.X, c.FarScale.X)
	enter, exit = slab(enter, exit, box.Min.Y-c.Max.Y, box.Max.Y-c.Min.Y, c.NearScale.Y, c.FarScale.Y)
	return slab(enter, exit, box.Min.Z-c.Max.Z, box.Max.Z-c.Min.Z, c.NearScale.Z, c.FarScale.Z)
}

// slab narrows an interval by one axis. It passes over NaN, which means touching without moving.
func slab(enter, exit, near, far, nearScale, farScale float32) (float32, float32) {
	if nearScale < 0 {
		near, far = far, near
	}
	if near *= nearScale; near > enter {
		enter = near
	}
	if far *= farScale; far < exit {
		exit = far
	}
	return enter, exit
}
