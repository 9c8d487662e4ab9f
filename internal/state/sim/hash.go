package sim

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Hash sums up every body's serial, archetype, pose and velocity, and the features.
// It adds the items' hashes, so the order in which they are stored does not matter.
func (s *State) Hash() uint64 {
	total := Mix(0, s.Steps)
	for kind := range s.Bodies.Of {
		c := &s.Bodies.Of[kind]
		for row, identity := range c.Identity {
			q := c.Pose[row].Rotation
			h := Mix(uint64(kind), uint64(s.Bodies.Slots[identity.Slot].Serial))
			h = MixVector(MixVector(h, c.Pose[row].Position), geom.V(q.X, q.Y, q.Z))
			h = Mix(h, uint64(math.Float32bits(q.W)))
			if body.Kind(kind) != body.Static {
				h = MixVector(MixVector(h, c.Velocity[row].Linear), c.Velocity[row].Angular)
			}
			total += h
		}
	}
	for _, f := range s.Features {
		total += f.Hash()
	}
	return total
}

// MixVector is Mix for the bits of a vector.
func MixVector(h uint64, v geom.Vec3) uint64 {
	return Mix(Mix(h, uint64(math.Float32bits(v.X))<<32|uint64(math.Float32bits(v.Y))), uint64(math.Float32bits(v.Z)))
}

// Mix adds a value to a hash. It uses the constants of Vigna's SplitMix64.
func Mix(h, value uint64) uint64 {
	h = (h*0x9e3779b97f4a7c15 + value + 1) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
