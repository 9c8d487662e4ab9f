package draw

import (
	"image/color"
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/fluid"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// Pen draws everything but shapes.
type Pen interface {
	Box(box geom.AABB, c color.NRGBA)
	Line(from, to geom.Vec3, c color.NRGBA)
	Point(at geom.Vec3, c color.NRGBA)
}

// Modeller is a Pen that makes solids of what has no rigid shape. Others get outlines.
type Modeller interface {
	// Wheel draws a wheel whose axle is X. One that casts a ray has no width.
	Wheel(vehicle body.ID, at geom.Pose, radius, width float32)
	// Surface draws a round patch of a liquid's surface.
	Surface(middle, normal geom.Vec3, radius float32, c color.NRGBA)
	// Soft draws a soft body, whose form is in the given frame. It must keep nothing that a step writes.
	Soft(id body.ID, b *soft.Body, at geom.Pose, c color.NRGBA)
}

// Scene draws the part of a simulation that reaches into a box, or all of it if that is zero.
type Scene struct {
	State  *sim.State
	Pen    Pen
	Within geom.AABB
}

func (s *Scene) whole() bool { return s.Within == geom.AABB{} }

func (s *Scene) sees(box geom.AABB) bool { return s.whole() || s.Within.Overlaps(box) }

func (s *Scene) seesBody(slot int32) bool {
	return s.whole() || s.Within.Overlaps(s.State.Bodies.FatBounds(slot))
}

// Static shows the static bodies. Its cost follows the number that are in sight.
func (s *Scene) Static(show func(collider int32, c color.NRGBA)) {
	if s.whole() {
		for _, identity := range s.State.Bodies.Of[body.Static].Identity {
			s.show(identity.Slot, staticColour, show)
		}
		return
	}
	// A cast of no length is an overlap test that needs no list.
	s.State.Space.Statics.Grid.Cast(s.Within, geom.V(1, 0, 0), 0, func(slot int32) float32 {
		s.show(slot, staticColour, show)
		return 0
	})
}

// Moving shows the kinematic and dynamic bodies: the latter in a colour each, or in their island's.
func (s *Scene) Moving(byIsland, greyAsleep bool, show func(collider int32, c color.NRGBA)) {
	bodies, islands := &s.State.Bodies, &s.State.Islands
	for _, identity := range bodies.Of[body.Kinematic].Identity {
		s.show(identity.Slot, kinematicColour, show)
	}
	dynamic := func(slot int32, serial uint32) {
		if greyAsleep && bodies.Slots[slot].Kind == body.Asleep {
			s.show(slot, asleepColour, show)
		} else {
			s.show(slot, scattered(serial), show)
		}
	}
	if !byIsland {
		for _, kind := range [...]body.Kind{body.Awake, body.Asleep} {
			for _, identity := range bodies.Of[kind].Identity {
				dynamic(identity.Slot, bodies.Slots[identity.Slot].Serial)
			}
		}
		return
	}
	for island := range int32(len(islands.All)) {
		// An island's number changes whenever it is checked for a split; its oldest body does not.
		oldest := uint32(math.MaxUint32)
		for slot := range islands.Bodies(island) {
			oldest = min(oldest, bodies.Slots[slot].Serial)
		}
		for slot := range islands.Bodies(island) {
			dynamic(slot, oldest)
		}
	}
}

func (s *Scene) show(slot int32, c color.NRGBA, show func(collider int32, c color.NRGBA)) {
	if !s.seesBody(slot) {
		return
	}
	for collider := range s.State.Bodies.Colliders(slot) {
		tint := c
		if s.State.Bodies.ColliderOf(collider).Sensor {
			if collider == slot && fluid.VolumesOf(s.State).In(slot) != nil {
				tint = liquidColour
			}
			tint.A = sensorAlpha
		}
		show(collider, tint)
	}
}
