package sim

import (
	"math"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Hash sums up every body's serial, archetype, pose and velocity, the joints' loads and the characters' motion.
// It adds the items' hashes, so the order in which they are stored does not matter.
func (s *State) Hash() uint64 {
	total := mix(0, s.Steps)
	for kind := range s.Bodies.Of {
		c := &s.Bodies.Of[kind]
		for row, identity := range c.Identity {
			q := c.Pose[row].Rotation
			h := mix(uint64(kind), uint64(s.Bodies.Slots[identity.Slot].Serial))
			h = mixVector(mixVector(h, c.Pose[row].Position), geom.V(q.X, q.Y, q.Z))
			h = mix(h, uint64(math.Float32bits(q.W)))
			if body.Kind(kind) != body.Static {
				h = mixVector(mixVector(h, c.Velocity[row].Linear), c.Velocity[row].Angular)
			}
			total += h
		}
	}
	for slot := range s.Joints.All {
		if j := &s.Joints.All[slot]; j.ID != 0 {
			total += mixVector(mix(0, j.Serial), s.Joints.Rows[slot].Force)
		}
	}
	for i := range s.Characters {
		c := &s.Characters[i]
		h := mixVector(mixVector(mix(1, uint64(s.Bodies.Slots[c.ID.Slot()].Serial)), c.Def.Walk), c.Drift)
		total += mixVector(h, c.Ground.Normal)
	}
	return total
}

func mixVector(h uint64, v geom.Vec3) uint64 {
	return mix(mix(h, uint64(math.Float32bits(v.X))<<32|uint64(math.Float32bits(v.Y))), uint64(math.Float32bits(v.Z)))
}

// mix uses the constants of Vigna's SplitMix64.
func mix(h, value uint64) uint64 {
	h = (h*0x9e3779b97f4a7c15 + value + 1) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
