package kernels

import (
	"strings"

	. "github.com/archipelago-physics/archipelago/simd/_asm/lanes"
)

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

func (j joint) push(w Wrench) {
	exchange(&j.a.Current, &j.b.Current, j.InverseA, j.InverseB, w.Force, w.TorqueA, w.TorqueB)
}

// total returns Jᵀλ of all the joint's multipliers.
func (j joint) total(s block) Wrench { return s.wrench(j.Locked[:s.locked], j.freeTotal(s)) }

func (j joint) measure() {
	if j.class.coordinate != nil {
		j.Coordinate = j.class.coordinate(j)
	}
}

func (class jointClass) prepare(k *Kernel) {
	j, links, t := class.load(k), Batch[JointLinks](k, "links"), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	kept, a, b := links.Joint.Gather(), links.PoseA.Gather(), links.PoseB.Gather()
	links.Joint.Prefetch()
	j.InverseA, j.InverseB = links.ResponseA.Gather().Inverse, links.ResponseB.Gather().Inverse
	j.ArmA, j.ArmB = a.Rotation.Rotate(kept.AnchorA), b.Rotation.Rotate(kept.AnchorB)
	j.Gap = b.Position.Sub(a.Position).Add(j.ArmB.Sub(j.ArmA))
	j.Bend = j.curvature(j.a.Committed.Turn.Limit(t.MaxTurn), j.b.Committed.Turn.Limit(t.MaxTurn))
	if class.framed {
		j.FrameA, j.FrameB = a.Rotation.Mul(kept.FrameA), b.Rotation.Mul(kept.FrameB)
	}
	if class.coordinate != nil {
		j.Coordinate, j.Drive, j.Free = kept.Coordinate, kept.Drive, kept.Free
		j.measure()
	}
	s, _ := j.factor()
	copy(j.Locked[:s.locked], kept.Locked[:])
	if j.Force = (Vec3{}); class.framed {
		j.Torque = Vec3{}
	}
	j.Applied = j.total(s)
	j.push(j.Applied)
}

// project: λ ← κ(λ − K⁻¹(Jδ + βC)) for the locked rows, and then the free ones.
func (class jointClass) project(k *Kernel) {
	j, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	s, errors := j.factor()
	// The bodies replayed the last substep's impulse along the rows as they were. They have swung.
	j.push(j.total(s).zip(j.Applied, minus))

	residuals := s.measure(j.a.Current, j.b.Current)
	for i, row := range s.rows {
		residuals[i] = plus(residuals[i], sparseDot(row.Force, j.Bend))
		if i < s.locked {
			residuals[i] = residuals[i].Add(t.Joint.Bias.Mul(errors[i]))
		}
	}
	locked := s.solveLocked(residuals)
	for i := range locked {
		locked[i] = replace(&j.Locked[i], t.Joint.Scale.Mul(j.Locked[i].Sub(locked[i])).Clamp(s.strongest(i, t)))
	}
	j.push(s.wrench(locked, j.solveFree(s, s.freeAfter(residuals, locked), &t.Joint, t)))
	j.Applied = j.total(s)
}

// curvature is the second-order part of the anchors' motion, ½θ×(θ×r). Without it every substep
// would drift off the arc and be pulled back, and a swinging body would lose its energy. It takes
// the last substep's turns, because the square of a half-solved one would feed on itself.
func (j joint) curvature(turnA, turnB Vec3) Vec3 {
	bend := func(turn, arm Vec3) Vec3 {
		// A link that whips is better slowed than sped up, so the term fades for fast turns.
		const fade = 3 // 1/rad²
		return turn.Cross(turn.Cross(arm)).Scale(Const(1).Sub(turn.Dot(turn).Times(fade)).Max(Const(0)))
	}
	return bend(turnB, j.ArmB).Sub(bend(turnA, j.ArmA)).Scale(Const(0.5))
}

// relax: λ ← λ − K⁻¹Jδ at the frames' new place.
func (class jointClass) relax(k *Kernel) {
	j, t := class.load(k), Uniform[Tuning](k, "tuning")
	k.PrefetchBatches()
	j.advance(j.a.Committed, j.b.Committed)
	s, _ := j.factor()
	residuals := s.measure(j.a.Current, j.b.Current)
	locked := s.solveLocked(residuals)
	for i := range locked {
		locked[i] = replace(&j.Locked[i], j.Locked[i].Sub(locked[i]).Clamp(s.strongest(i, t)))
	}
	change := s.wrench(locked, j.solveFree(s, s.freeAfter(residuals, locked), nil, t))
	j.push(change)
	j.Applied = j.Applied.zip(change, plus)
	j.Force = j.Force.Add(j.Applied.Force)
	if class.framed {
		j.Torque = j.Torque.Add(j.total(s).TorqueB.Sub(j.ArmB.Cross(j.total(s).Force)))
	}
}

func (j joint) advance(a, b Displacement) {
	swingA, swingB := swing(j.ArmA, a.Turn), swing(j.ArmB, b.Turn)
	j.ArmA, j.ArmB = j.ArmA.Add(swingA), j.ArmB.Add(swingB)
	j.Gap = j.Gap.Add(b.Move.Add(swingB).Sub(a.Move.Add(swingA)))
	j.Bend = j.curvature(a.Turn, b.Turn)
	if j.class.framed {
		j.FrameA, j.FrameB = turned(j.FrameA, a.Turn), turned(j.FrameB, b.Turn)
	}
	j.measure()
}

// swing returns how far the tip of arm moves in a turn, by the rotation that turned applies.
func swing(arm, turn Vec3) Vec3 {
	u := gibbs(turn)
	side := u.Cross(arm)
	return side.Add(u.Cross(side)).Scale(Const(2).Div(Const(1).Add(u.Dot(u))))
}

func (class jointClass) finish(k *Kernel) {
	j, links, t := class.load(k), Batch[JointLinks](k, "links"), Uniform[Tuning](k, "tuning")
	kept := links.Joint.Gather()
	links.Joint.Prefetch()
	locked, _, _ := class.rows(j)
	for i := range locked {
		kept.Locked[i] = j.Locked[i].Flush(t.Negligible.Times(1e-6))
	}
	if class.coordinate != nil {
		kept.Coordinate, kept.Free = j.Coordinate, j.Free
	}
	kept.Force = j.Force
	broken := j.Force.Length().Greater(kept.BreakForce)
	if class.framed {
		kept.Torque, broken = j.Torque, broken.Or(j.Torque.Length().Greater(kept.BreakTorque))
	}
	j.Broken = broken
}
