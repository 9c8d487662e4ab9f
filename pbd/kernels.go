package pbd

import (
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

type contactKernels struct {
	prepare, finish      func([]kernel.ContactBatch, []kernel.ContactLinks, *kernel.Tuning)
	project, ease, relax func([]kernel.ContactBatch, *kernel.Tuning)
}

type jointKernels struct {
	prepare, finish func([]kernel.JointBatch, []kernel.JointLinks, *kernel.Tuning)
	project, relax  func([]kernel.JointBatch, *kernel.Tuning)
}

func (s *Solver) bindKernels() {
	k := s.kernels
	s.contacts = [...]contactKernels{
		graph.Point:   {k.PreparePointContacts, k.FinishPointContacts, k.ProjectPointContacts, k.EasePointContacts, k.RelaxPointContacts},
		graph.Line:    {k.PrepareLineContacts, k.FinishLineContacts, k.ProjectLineContacts, k.EaseLineContacts, k.RelaxLineContacts},
		graph.Patch:   {k.PreparePatchContacts, k.FinishPatchContacts, k.ProjectPatchContacts, k.EasePatchContacts, k.RelaxPatchContacts},
		graph.General: {k.PrepareGeneralContacts, k.FinishGeneralContacts, k.ProjectGeneralContacts, k.EaseGeneralContacts, k.RelaxGeneralContacts},
	}
	*s.jointKernels(graph.Pivot) = jointKernels{k.PreparePivotJoints, k.FinishPivotJoints, k.ProjectPivotJoints, k.RelaxPivotJoints}
	*s.jointKernels(graph.Ball) = jointKernels{k.PrepareBallJoints, k.FinishBallJoints, k.ProjectBallJoints, k.RelaxBallJoints}
	*s.jointKernels(graph.Hinge) = jointKernels{k.PrepareHingeJoints, k.FinishHingeJoints, k.ProjectHingeJoints, k.RelaxHingeJoints}
	*s.jointKernels(graph.Slider) = jointKernels{k.PrepareSliderJoints, k.FinishSliderJoints, k.ProjectSliderJoints, k.RelaxSliderJoints}
	*s.jointKernels(graph.Distance) = jointKernels{k.PrepareDistanceJoints, k.FinishDistanceJoints, k.ProjectDistanceJoints, k.RelaxDistanceJoints}
	*s.jointKernels(graph.Fixed) = jointKernels{k.PrepareFixedJoints, k.FinishFixedJoints, k.ProjectFixedJoints, k.RelaxFixedJoints}
}

func (s *Solver) jointKernels(class graph.Class) *jointKernels { return &s.joints[class-graph.Pivot] }
