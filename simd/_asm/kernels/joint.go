package kernels

import (
	"strings"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

// A joint locks some rows, C = 0, and leaves the others free for its spring, motor, friction and
// limits. The notation is that of docs/solver.md. joint_rows.go has each type's C and J,
// joint_block.go solves the locked rows together with K = J·M⁻¹·Jᵀ, joint_free.go solves the free
// ones, and this file holds the passes.

// jointClass is a kind of joint with kernels of its own.
type jointClass struct {
	name string
	// rows returns the directions that the joint locks, their errors, and those it leaves free.
	rows func(j joint) (locked []Wrench, errors []Float, free []Wrench)
	// coordinate measures the joint along its axis. It is nil if there is nothing to measure.
	coordinate func(j joint) Float
	// framed is false if the rows need only the anchors.
	framed bool
}

func jointKernels() []Definition {
	var all []Definition
	for _, c := range []jointClass{
		{"Pivot", joint.pivotRows, nil, false},
		{"Ball", joint.ballRows, joint.twist, true},
		{"Hinge", joint.hingeRows, joint.angle, true},
		{"Slider", joint.sliderRows, joint.offset, true},
		{"Distance", joint.distanceRows, joint.length, false},
		{"Fixed", joint.fixedRows, nil, true},
	} {
		for _, d := range []Definition{
			{Name: "Prepare", Body: c.prepare, Doc: "places the joints' frames and applies their multipliers."},
			{Name: "Project", Body: c.project, Doc: "is the position pass."},
			{Name: "Relax", Body: c.relax, Doc: "moves the frames with their bodies, and is the velocity pass."},
			{Name: "Finish", Body: c.finish, Doc: "stores multipliers and loads, and finds the joints that break."},
		} {
			d.Name, d.Group = d.Name+c.name+"Joints", "joint_"+strings.ToLower(c.name)
			all = append(all, d)
		}
	}
	return all
}

// joint is a batch being solved, with its two bodies' displacements.
type joint struct {
	*JointBatch
	class jointClass
	a, b  *Motion
}

func (class jointClass) load(k *Kernel) joint {
	j := Batch[JointBatch](k, "joints")
	return joint{j, class, j.MotionA.Gather(), j.MotionB.Gather()}
}

// factor returns the joint's system at its present frames, and the locked rows' errors.
func (j joint) factor() (block, []Float) {
	locked, errors, free := j.class.rows(j)
	return factor(locked, free, j.InverseA, j.InverseB), errors
}

func (j joint) apply(w Wrench) {
	applyWrench(&j.a.Current, &j.b.Current, j.InverseA, j.InverseB, w.Force, w.TorqueA, w.TorqueB)
}

// total returns Jᵀλ of all the joint's multipliers.
func (j joint) total(s block) Wrench { return s.wrench(j.Locked[:s.locked], j.freeTotal(s)) }

func (j joint) updateCoordinate() {
	if j.class.coordinate != nil {
		j.Coordinate = j.class.coordinate(j)
	}
}

// prepare places the anchors and frames in the world, and warm-starts every row:
//
//	δ += M⁻¹Jᵀλ
func (class jointClass) prepare(k *Kernel) {
	j, links, t := class.load(k), Batch[JointLinks](k, "links"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	stored, a, b := links.Joint.Gather(), links.PoseA.Gather(), links.PoseB.Gather()
	links.Joint.Prefetch()
	j.InverseA, j.InverseB = links.ResponseA.Gather().Inverse, links.ResponseB.Gather().Inverse
	j.ArmA, j.ArmB = a.Rotation.Rotate(stored.AnchorA), b.Rotation.Rotate(stored.AnchorB)
	j.Gap = b.Position.Sub(a.Position).Add(j.ArmB.Sub(j.ArmA))
	j.Curvature = j.curvature(j.a.Committed.Turn.Limit(t.MaxTurn), j.b.Committed.Turn.Limit(t.MaxTurn))
	if class.framed {
		j.FrameA, j.FrameB = a.Rotation.Mul(stored.FrameA), b.Rotation.Mul(stored.FrameB)
	}
	if class.coordinate != nil {
		j.Coordinate, j.Drive, j.Free = stored.Coordinate, stored.Drive, stored.Free
		j.updateCoordinate()
	}
	s, _ := j.factor()
	copy(j.Locked[:s.locked], stored.Locked[:])
	if j.Force = (Vec3{}); class.framed {
		j.Torque = Vec3{}
	}
	j.Applied = j.total(s)
	j.apply(j.Applied)
}

// project is the position pass: the locked rows, and then the free ones. J₀ᵀλ is what the bodies'
// warm start replayed, and c is the anchors' curvature along each row.
//
//	δ += M⁻¹(Jᵀλ − J₀ᵀλ)
//	λ ← κ(λ − K⁻¹(Jδ + c + βC))
func (class jointClass) project(k *Kernel) {
	j, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	s, errors := j.factor()
	j.apply(j.total(s).zip(j.Applied, minus))

	residuals := s.times(j.a.Current, j.b.Current)
	for i, row := range s.rows {
		residuals[i] = plus(residuals[i], sparseDot(row.Force, j.Curvature))
		if i < s.locked {
			residuals[i] = residuals[i].Add(t.Joint.Bias.Mul(errors[i]))
		}
	}
	locked := s.solveLocked(residuals)
	for i := range locked {
		locked[i] = setMultiplier(&j.Locked[i], t.Joint.Scale.Mul(j.Locked[i].Sub(locked[i])).Clamp(s.maxLambda(i, t)))
	}
	j.apply(s.wrench(locked, j.solveFree(s, s.freeResiduals(residuals, locked), &t.Joint, t)))
	j.Applied = j.total(s)
}

// curvature is the second-order part of the anchors' motion, ½θ×(θ×r). Without it every substep
// would drift off the arc and be pulled back, and a swinging body would lose its energy. It takes
// the last substep's turns, because the square of a half-solved one would feed on itself.
func (j joint) curvature(turnA, turnB Vec3) Vec3 {
	term := func(turn, arm Vec3) Vec3 {
		// A link that whips is better slowed than sped up, so the term fades for fast turns.
		const fade = 3 // 1/rad²
		return turn.Cross(turn.Cross(arm)).Scale(Const(1).Sub(turn.Dot(turn).Times(fade)).Max(Const(0)))
	}
	return term(turnB, j.ArmB).Sub(term(turnA, j.ArmA)).Scale(Const(0.5))
}

// relax moves the frames by δc, and is the velocity pass at their new place: the locked rows, and
// then the free ones.
//
//	λ ← λ − K⁻¹Jδ
func (class jointClass) relax(k *Kernel) {
	j, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	j.advance(j.a.Committed, j.b.Committed)
	s, _ := j.factor()
	residuals := s.times(j.a.Current, j.b.Current)
	locked := s.solveLocked(residuals)
	for i := range locked {
		locked[i] = setMultiplier(&j.Locked[i], j.Locked[i].Sub(locked[i]).Clamp(s.maxLambda(i, t)))
	}
	change := s.wrench(locked, j.solveFree(s, s.freeResiduals(residuals, locked), nil, t))
	j.apply(change)
	j.Applied = j.Applied.zip(change, plus)
	j.Force = j.Force.Add(j.Applied.Force)
	if class.framed {
		j.Torque = j.Torque.Add(j.total(s).TorqueB.Sub(j.ArmB.Cross(j.total(s).Force)))
	}
}

// advance moves the anchors and frames with their bodies.
func (j joint) advance(a, b Displacement) {
	moveA, moveB := armMotion(j.ArmA, a.Turn), armMotion(j.ArmB, b.Turn)
	j.ArmA, j.ArmB = j.ArmA.Add(moveA), j.ArmB.Add(moveB)
	j.Gap = j.Gap.Add(b.Move.Add(moveB).Sub(a.Move.Add(moveA)))
	j.Curvature = j.curvature(a.Turn, b.Turn)
	if j.class.framed {
		j.FrameA, j.FrameB = integrateRotation(j.FrameA, a.Turn), integrateRotation(j.FrameB, b.Turn)
	}
	j.updateCoordinate()
}

// armMotion returns R·r − r = 2(u×r + u×(u×r))/(1 + u·u), for the rotation R that integrateRotation
// applies and its Gibbs vector u.
func armMotion(arm, turn Vec3) Vec3 {
	u := gibbs(turn)
	side := u.Cross(arm)
	return side.Add(u.Cross(side)).Scale(Const(2).Div(Const(1).Add(u.Dot(u))))
}

// finish stores the multipliers, and breaks a joint whose load on B, summed over the substeps,
// exceeds its strength.
func (class jointClass) finish(k *Kernel) {
	j, links, t := class.load(k), Batch[JointLinks](k, "links"), Uniform[Tuning](k, "tuning")
	stored := links.Joint.Gather()
	links.Joint.Prefetch()
	locked, _, _ := class.rows(j)
	for i := range locked {
		stored.Locked[i] = j.Locked[i].Flush(t.Negligible.Times(1e-6))
	}
	if class.coordinate != nil {
		stored.Coordinate, stored.Free = j.Coordinate, j.Free
	}
	stored.Force = j.Force
	broken := j.Force.Length().Greater(stored.BreakForce)
	if class.framed {
		stored.Torque, broken = j.Torque, broken.Or(j.Torque.Length().Greater(stored.BreakTorque))
	}
	j.Broken = broken
}
