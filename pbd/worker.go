package pbd

import (
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// worker is the memory that belongs to one of the pool's workers.
type worker struct {
	colourer
	sorter *sorter
	// own solves the small groups that this worker claims.
	own *run

	bodyLinks    [spanLength / lanes]kernel.BodyLinks
	contactLinks [spanLength / lanes]kernel.ContactLinks
	jointLinks   [spanLength / lanes]kernel.JointLinks
	// masses stand in for those of a span of refined bodies.
	masses [spanLength]kernel.Mass

	// origin and infiniteMass are the pose of the world and the response of a body that is not dynamic.
	origin       kernel.Pose
	infiniteMass kernel.Response
	// padding holds the rows that unused lanes work on.
	padding struct {
		pose     kernel.Pose
		velocity kernel.Velocity
		load     kernel.Load
		mass     kernel.Mass
		travel   kernel.Travel
		response kernel.Response
		manifold kernel.Manifold
		joint    kernel.Joint
	}
}

func newWorker(s *Solver) *worker {
	w := &worker{origin: kernel.Pose{Rotation: geom.Identity()}}
	w.own, w.sorter = newRun(s, w), newSorter(s.graph)
	w.padding.pose, w.padding.mass.Axes = w.origin, geom.Identity()
	w.padding.joint.FrameA, w.padding.joint.FrameB = geom.Identity(), geom.Identity()
	return w
}
