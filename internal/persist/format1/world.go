package format1

import "github.com/archipelago-physics/archipelago/internal/base/wire"

// The types of body, the flags of a body in format 1, and those in format 2.
const (
	dynamic, static, kinematic = 0, 1, 2

	asleep, arriving        = 1 << 1, 1 << 3
	isAsleep, isAboutCenter = 1 << 0, 1 << 1
)

func (r reader) world() map[wire.Tag][]byte {
	var settings, bodies, joints, touches, characters output
	// Hz, substeps, iterations, gravity, a flag, five thresholds, the steps and the last body's serial.
	settings.add(r.Bytes(f32 + 2*u64 + vec + 1 + 5*f32))
	settings.u32(128) // the most substeps, in two halves
	settings.u32(0)
	settings.add(r.Bytes(u64 + u32))
	settings.u8(0) // no command has been applied ahead of its step
	joints.add(r.Bytes(u64))

	r.list("body", &bodies, func() { r.body(&bodies) })
	bodies.u32(0) // no waking is yet to be reported
	r.list("joint", &joints, func() {
		joints.add(r.Bytes(id + u64 + spec + f32))
		r.Bytes(4*vec + 9*f32) // loads and multipliers
	})
	r.filter("pair", &touches, func() bool { return r.pair(&touches) })
	r.list("character", &characters, func() {
		characters.add(r.Bytes(id + character))
		// One that stood on something had no drift. Now it has the velocity of its ground.
		under, normal, carried, rest, drift := r.u64(), r.Bytes(vec), r.Bytes(vec), r.Bytes(f32+u32), r.Bytes(vec)
		if under != 0 {
			drift = carried
		}
		characters.u64(under)
		// No jump, pace, flag, crush, squeeze or touch.
		characters.add(normal, carried, rest, drift, make([]byte, f32+vec+1+crush+f32+u32))
	})
	return map[wire.Tag][]byte{"SETS": settings, "BODY": bodies, "JONT": joints, "TUCH": touches, "CHAR": characters}
}

func (r reader) body(out *output) {
	name, props, pose := r.Bytes(id+u32), r.Bytes(properties), r.Bytes(transform)
	r.Bytes(2 * vec) // fat bounds
	kind, flags := props[0], r.u8()
	out.add(name, props)
	if flags&asleep != 0 {
		out.u8(isAboutCenter | isAsleep)
	} else {
		out.u8(isAboutCenter)
	}
	if out.add(pose); kind == static {
		return
	}
	out.add(r.Bytes(velocity + f32))
	r.Bytes(vec) // rounding carry
	switch out.add(r.Bytes(2 * vec)); {
	case kind == dynamic:
		r.Bytes(u32) // island
	case flags&arriving != 0:
		out.u32(1)
	default:
		out.u32(0)
	}
}

// pair keeps only the bodies of a pair that touches.
func (r reader) pair(out *output) bool {
	const (
		cache    = transform + f32 + vec + 2*u32
		points   = 4 * (vec + 2*f32)
		manifold = 1 + u32 + vec + f32 + quat + points + 2*vec + f32 + 4*f32 + vec + 4*f32 + 4*u32
	)
	bodies, touching := r.Bytes(2*id), r.u8() != 0
	r.Bytes(cache)
	r.Each("manifold", 0, func(int) { r.Bytes(manifold) })
	if touching {
		out.add(bodies)
	}
	return touching
}
