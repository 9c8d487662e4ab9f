package engine

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// Extremes are the greatest magnitudes along each axis, among the bodies that are awake. They tell
// a game when to shift its origin, and that something has blown up.
type Extremes struct {
	// Position is that of a centre of mass, in m. Linear is in m/s and Angular in rad/s.
	Position, Linear, Angular geom.Vec3
}

// largestRows is scratch: a row of each column, to hold the greatest of each of its floats.
type largestRows struct {
	pose     [1]kernel.Pose
	velocity [1]kernel.Velocity
}

// Extremes measures the world as the latest step left it. With a physics thread it waits as
// [World.Wait] does.
func (w *World) Extremes() (Extremes, error) {
	if err := w.Wait(); err != nil {
		return Extremes{}, err
	}
	s, most := w.runner.state, &w.largest
	*most = largestRows{}
	awake := &s.Bodies.Of[body.Awake]
	s.Kernels.MaxAbsRows(kernel.Floats(most.pose[:]), kernel.Floats(awake.Pose))
	s.Kernels.MaxAbsRows(kernel.Floats(most.velocity[:]), kernel.Floats(awake.Velocity))
	return Extremes{most.pose[0].Position, most.velocity[0].Linear, most.velocity[0].Angular}, nil
}
