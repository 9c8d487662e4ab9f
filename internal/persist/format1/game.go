package format1

import (
	"fmt"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
)

func (r reader) game() map[wire.Tag][]byte {
	var bodies, joints, characters, commands, events output
	for _, out := range []*output{&bodies, &bodies, &joints, &joints} {
		r.list("generation or unused slot", out, func() { out.add(r.Bytes(u32)) })
	}

	// An entity's eight bytes are its tag. Joints named their bodies by entity.
	const gone = 1
	ids, tags := map[uint64]uint64{}, map[uint64]uint64{}
	r.list("body", &bodies, func() {
		body, entity, flags := r.u64(), r.u64(), r.u8()
		bodies.u64(body)
		bodies.u64(entity)
		bodies.u8(flags)
		bodies.add(r.Bytes(transform + velocity + properties))
		if tags[body] = entity; entity != 0 && (flags&gone == 0 || ids[entity] == 0) {
			ids[entity] = body
		}
	})
	r.list("joint", &joints, func() {
		name, a, b := r.Bytes(id+tag), r.u64(), r.u64()
		joints.add(name, r.Bytes(1))
		joints.u64(ids[a])
		joints.u64(ids[b])
		joints.add(r.Bytes(definition + f32 + 2*vec))
	})
	r.list("character", &characters, func() {
		body := r.u64()
		characters.u64(body)
		characters.u64(tags[body])
		characters.u8(0)
		characters.add(r.Bytes(character+ground), make([]byte, crush))
	})

	r.commands(&commands)
	r.list("producer", &commands, func() {
		commands.add(r.Bytes(u64))
		r.commands(&commands)
	})
	for range 2 {
		r.list("event", &events, func() {
			const hit = 2
			kind := r.u8()
			events.u8(kind)
			if events.add(r.Bytes(u64 + 3*tag + 3*id)); kind == hit {
				const noLeaf = 1<<64 - 1 // −1: the format has only the parts
				events.add(r.Bytes(contact))
				events.u64(noLeaf)
				events.u64(noLeaf)
			}
			events.u8(0) // no attached collider
		})
	}
	return map[wire.Tag][]byte{"BREC": bodies, "JREC": joints, "CREC": characters, "WAIT": commands, "EVNT": events}
}

func (r reader) commands(out *output) {
	const target = 5
	sizes := [...]int{
		0: transform + velocity + properties, 2: transform, 3: velocity, 4: properties, target: transform,
		7: vec, 8: 2 * vec, 9: vec, 10: vec, 11: 2 * vec, 12: vec, 13: vec,
		14: spec, 15: spec, 17: character, 19: vec, 20: f32, 21: quat, 22: velocity, 23: velocity,
	}
	r.list("command", out, func() {
		op := r.u8()
		if int(op) >= len(sizes) {
			r.Fail(fmt.Errorf("operation is %d: there is no such command", op))
			return
		}
		out.u8(op)
		if out.add(r.Bytes(id + sizes[op])); op == target {
			out.u32(1) // the steps that it takes
		}
	})
}
