package solid

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/vec64"
)

// Scales adds up solids of different densities. Its zero value holds none.
type Scales struct {
	// sum has the mass in place of the volume.
	sum moments
}

// Add puts on a solid that stands at pose.
func (s *Scales) Add(shape *Shape, pose geom.Pose, density float32) {
	part := shape.moments.mapped(vec64.Rotation(pose.Rotation), vec64.From(pose.Position))
	part.volume *= float64(density)
	s.sum = combine([]moments{s.sum, part})
}

// Total returns the mass in kg, and how it is spread. The Volume is not set.
func (s *Scales) Total() (float64, Mass) {
	m := s.sum.principal()
	m.Volume = 0
	return s.sum.volume, m
}
