package ragdoll

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/probe"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// NoParent is the [Bone.Parent] of a root.
const NoParent = -1

// MaxBones is the most that a rig may have.
const MaxBones = 1024

// Bone is one of a game's skeleton. Bones may come in any order.
type Bone struct {
	// Name is for messages.
	Name string
	// Parent is a place in the list of bones, or NoParent.
	Parent int
	// Rest is the bone's bind pose, in the model's axes.
	Rest components.Transform

	// Collider and RigidBody make its body, which stands at Offset in the bone's axes. A bone with no
	// shape has no body, and moves with the nearest above it that has.
	Collider  components.Collider
	RigidBody components.RigidBody
	Offset    components.Transform

	// Joint ties it to the nearest body above it: a Fixed, Ball or Hinge. Both frames are in this bone's axes
	// at rest, so with none it turns about the bone's origin and X axis. A zero FrameA is the same as FrameB.
	Joint components.JointDef
	// Strength is the greatest torque of its motor, in N·m. Zero means five times what holds it out level,
	// with all that hangs from it, under the earth's gravity.
	Strength float32
}

// Rig spawns figures of one skeleton, which share their shapes.
type Rig struct {
	physics *archipelago.Physics
	bones   []rigged
	// order has each bone after its parent.
	order []int
	// first is the first bone in order that has a body.
	first int
	// overlaps are the bodies that overlap at rest with no joint between them. They never collide.
	overlaps [][2]int
}

// rigged is a bone with unit rotations, and with its joint's frames in the axes of the two bodies.
type rigged struct {
	Bone
	rest, offset geom.Pose
	// carrier is the nearest bone above it that has a body, or NoParent.
	carrier int
	// inertia is about that of all that hangs from its joint, held out straight.
	inertia float32
	// stiffening multiplies the frequency of its motor. A spring's is that of its two bodies alone, so
	// one that carries a long limb would sag.
	stiffening float32
}

func (b *rigged) hasBody() bool { return b.Collider.Shape != 0 }

func (b *rigged) hasJoint() bool { return b.hasBody() && b.carrier != NoParent }

// atRest returns where the bone's body stands in the model.
func (b *rigged) atRest() geom.Pose { return b.rest.Mul(b.offset) }

func (r *Rig) blame(bone int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ragdoll: bone %d (%s): %w", bone, cmp.Or(r.bones[bone].Name, "unnamed"), err)
}

// NewRig checks a skeleton, whose shapes and materials are handles of the physics.
func NewRig(p *archipelago.Physics, bones []Bone) (*Rig, error) {
	switch {
	case p == nil:
		return nil, errNoPhysics
	case len(bones) > MaxBones:
		return nil, fmt.Errorf("ragdoll: there are %d bones: want at most %d", len(bones), MaxBones)
	}
	r := &Rig{physics: p, bones: make([]rigged, len(bones))}
	for i, b := range bones {
		r.bones[i] = rigged{Bone: b, rest: sim.PoseOf(b.Rest), offset: sim.PoseOf(b.Offset), carrier: NoParent}
		if err := r.check(&b); err != nil {
			return nil, r.blame(i, err)
		}
	}
	if err := r.sort(); err != nil {
		return nil, err
	}
	first := slices.IndexFunc(r.order, func(i int) bool { return r.bones[i].hasBody() })
	if first < 0 {
		return nil, errors.New("ragdoll: no bone has a Collider.Shape")
	}
	r.first = r.order[first]
	r.join()
	r.sizeMotors()
	r.findOverlaps()
	return r, nil
}

var errNoPhysics = errors.New("ragdoll: the physics is nil")

// check leaves the values of bodies and joints to the physics, at the first spawn.
func (r *Rig) check(b *Bone) error {
	_, hasMaterial := r.physics.Material(b.Collider.Material)
	switch {
	case b.Parent < NoParent || b.Parent >= len(r.bones):
		return fmt.Errorf("its Parent is %d: want NoParent, or 0 to %d", b.Parent, len(r.bones)-1)
	case b.Collider.Shape != 0 && r.physics.Shape(b.Collider.Shape) == nil || !hasMaterial:
		return fmt.Errorf("its Collider has shape %d and material %d: want handles of this world", b.Collider.Shape, b.Collider.Material)
	case b.Joint.Type > components.Hinge:
		return fmt.Errorf("its Joint.Type is %v: want fixed, ball or hinge", b.Joint.Type)
	}
	for i, t := range [...]components.Transform{b.Rest, b.Offset, b.Joint.FrameA, b.Joint.FrameB} {
		if err := sim.CheckTransform(t); err != nil {
			return fmt.Errorf("%s: %w", [...]string{"Rest", "Offset", "Joint.FrameA", "Joint.FrameB"}[i], err)
		}
	}
	return sim.Within("Strength", b.Strength, 0, sim.MaxLoad)
}

// sort keeps the given order where it can.
func (r *Rig) sort() error {
	placed := make([]bool, len(r.bones))
	for i := range r.bones {
		var line []int
		for at := i; at != NoParent && !placed[at]; at = r.bones[at].Parent {
			if start := slices.Index(line, at); start >= 0 {
				return r.blame(at, fmt.Errorf("it is its own ancestor: the parents of bones %v make a cycle", line[start:]))
			}
			line = append(line, at)
		}
		for _, at := range slices.Backward(line) {
			placed[at], r.order = true, append(r.order, at)
		}
	}
	return nil
}

// join finds each bone's carrier and joint.
func (r *Rig) join() {
	for _, i := range r.order {
		b := &r.bones[i]
		if b.carrier = b.Parent; b.Parent != NoParent && !r.bones[b.Parent].hasBody() {
			b.carrier = r.bones[b.Parent].carrier
		}
		if !b.hasJoint() {
			continue
		}
		onCarrier, onBone := b.rest.Mul(sim.PoseOf(cmp.Or(b.Joint.FrameA, b.Joint.FrameB))), b.rest.Mul(sim.PoseOf(b.Joint.FrameB))
		b.Joint.FrameA = components.Transform(r.bones[b.carrier].atRest().Relative(onCarrier))
		b.Joint.FrameB = components.Transform(b.atRest().Relative(onBone))
	}
}

// sizeMotors suits each to all that hangs from its joint.
func (r *Rig) sizeMotors() {
	// weights are in N·m, and own holds each body's greatest moment of inertia.
	weights, own := make([]float32, len(r.bones)), make([]float32, len(r.bones))
	for _, i := range r.order {
		b := &r.bones[i]
		if !b.hasBody() {
			continue
		}
		s := r.shapeOf(i)
		unit, _ := s.Mass()
		material, _ := r.physics.Material(b.Collider.Material)
		mass := cmp.Or(b.RigidBody.Mass, unit.Volume*cmp.Or(material.Density, components.DefaultMaterial().Density))
		own[i] = float32(mass * max(unit.Inertia.X, unit.Inertia.Y, unit.Inertia.Z))
		center := b.atRest().Apply(s.Center())
		for above := i; r.bones[above].hasJoint(); above = r.bones[above].carrier {
			a := &r.bones[above]
			lever := max(center.Sub(a.atRest().Apply(a.Joint.FrameB.Position)).Length(), s.InnerRadius())
			weights[above] += float32(9.81 * mass * lever)
			a.inertia += float32(mass*lever*lever) + own[i]
		}
	}
	// A rod on the end of another has this many times the inertia that their spring reckons with.
	const lastLink = 8
	// A small limb needs more: at the default ω, its weight may bend a joint by sag, in rad.
	const sag, omega = 0.003, 2 * math.Pi * defaultHertz
	for i := range r.bones {
		if b := &r.bones[i]; b.hasJoint() {
			b.Strength = cmp.Or(b.Strength, 5*weights[i])
			carried := max(b.inertia/lastLink, weights[i]/(sag*omega*omega))
			b.stiffening = geom.Sqrt(max(carried/own[i]+carried/own[b.carrier], 1))
		}
	}
}

func (r *Rig) shapeOf(bone int) *solid.Shape {
	return (*solid.Shape)(r.physics.Shape(r.bones[bone].Collider.Shape))
}

func (r *Rig) findOverlaps() {
	var w probe.Workspace
	var bodies []int
	var bounds []geom.AABB
	for _, i := range r.order {
		b := &r.bones[i]
		if !b.hasBody() {
			continue
		}
		box := r.shapeOf(i).Bounds(b.atRest())
		for at, other := range bodies {
			if other == b.carrier || !box.Overlaps(bounds[at]) {
				continue
			}
			if _, overlaps := w.Overlap(r.shapeOf(other), r.shapeOf(i), r.bones[other].atRest().Relative(b.atRest())); overlaps {
				r.overlaps = append(r.overlaps, [2]int{other, i})
			}
		}
		bodies, bounds = append(bodies, i), append(bounds, box)
	}
}
