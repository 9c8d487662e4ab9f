// Package format1 is the frozen reader of format 1. It knows that format's layouts by itself, and
// restates each frame as the sections of format 2, whose readers check the values. Both sides are
// released, so nothing here ever changes.
//
// Format 1 holds the caches of version 1 of the simulation among the logical state. They are dropped.
package format1

import (
	"errors"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
)

// The sizes of values that are the same in both formats, in bytes.
const (
	id, tag, u32, u64, f32 = 8, 8, 4, 8, 4

	vec        = 3 * f32
	quat       = 4 * f32
	transform  = vec + quat
	velocity   = 2 * vec
	properties = 3 + 4*f32 + 4*u32
	definition = 2 + 2*transform + 13*f32 + quat
	spec       = 2*id + definition
	character  = vec + 4*f32
	ground     = id + 2*vec + f32 + u32
	crush      = id + vec // in format 2 alone
	contact    = 2*vec + 3*f32 + 4*u32
)

// Sections restates a WRLD or a GAME frame.
func Sections(frame wire.Tag, c *wire.Coder) map[wire.Tag][]byte {
	switch frame {
	case "WRLD":
		return reader{c}.world()
	case "GAME":
		return reader{c}.game()
	}
	c.Fail(errors.New("there is no such frame in format 1"))
	return nil
}

// Commands restates a STEP frame.
func Commands(c *wire.Coder) []byte {
	var out output
	reader{c}.commands(&out)
	if c.Finish() != nil {
		return nil
	}
	return out
}
