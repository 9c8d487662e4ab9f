package ragdoll

import (
	"cmp"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/shape"
)

// Def describes a build of figure. The zero value of each field stands for the default given here.
type Def struct {
	// Height is from 0.5 to 20 m: 1.8.
	Height float32
	// Mass is from 0.1 to 1,000,000 kg: 75 for the default height, and in proportion to its cube.
	Mass float32
	// JointFriction multiplies the friction in the joints, up to 1000 times: 1. More is less limp.
	JointFriction float32
	// Material, Layer and Ignore are those of every part's [components.Collider].
	Material      components.MaterialID
	Layer, Ignore uint32
}

// Builder spawns human ragdolls of one build, which share their shapes.
type Builder struct{ rig *Rig }

// Ragdoll is the entities of one figure, by [Part].
type Ragdoll struct {
	Bodies [Parts]ecs.Entity
	// Joints holds the joint between each part and its parent. The pelvis has the zero entity.
	Joints [Parts]ecs.Entity
}

// NewBuilder adds the shapes of a figure to the physics.
func NewBuilder(p *archipelago.Physics, def Def) (*Builder, error) {
	if p == nil {
		return nil, errNoPhysics
	}
	if _, ok := p.Material(def.Material); !ok {
		return nil, fmt.Errorf("ragdoll: Def.Material is %d: want 0 or a handle from this world's AddMaterial", def.Material)
	}
	err := cmp.Or(
		checkRange("Height", def.Height, 0.5, 20),
		checkRange("Mass", def.Mass, 0.1, 1e6),
		checkRange("JointFriction", def.JointFriction, 0, 1000),
	)
	if err != nil {
		return nil, err
	}
	scale := cmp.Or(def.Height, defaultHeight) / defaultHeight
	mass := cmp.Or(def.Mass, defaultMass*scale*scale*scale)

	var bones []Bone
	for part, bone := range skeleton() {
		bone.joint, bone.tip, bone.radius = bone.joint.Scale(scale), bone.tip.Scale(scale), float32(bone.radius*scale)
		// Friction keeps its ratio to the torque of the limb's weight.
		bone.friction *= cmp.Or(def.JointFriction, 1) * scale * mass / defaultMass

		capsule, err := shape.Capsule(bone.radius, float32(bone.tip.Sub(bone.joint).Length()/2)-bone.radius)
		if err != nil {
			return nil, err
		}
		id, err := p.AddShape(capsule)
		if err != nil {
			return nil, err
		}
		b := bone.rigged(Part(part))
		b.RigidBody.Mass, b.Collider = bone.share*mass, components.Collider{Shape: id, Material: def.Material, Layer: def.Layer, Ignore: def.Ignore}
		bones = append(bones, b)
	}
	rig, err := NewRig(p, bones)
	if err != nil {
		return nil, err
	}
	return &Builder{rig}, nil
}

// Rig returns the skeleton, whose bones go by [Part], for figures that are to be driven.
func (b *Builder) Rig() *Rig { return b.rig }

// checkRange lets zero pass, for the default, and refuses NaN.
func checkRange(field string, value, least, most float32) error {
	if value == 0 || value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("ragdoll: Def.%s is %v: want %v to %v", field, value, least, most)
}

// Spawn makes a ragdoll. After an error it leaves no entity behind.
func (b *Builder) Spawn(pose Pose) (Ragdoll, error) {
	if err := pose.check(); err != nil {
		return Ragdoll{}, err
	}
	f, err := b.rig.spawn(b.place(&pose), pose.Velocity)
	if err != nil {
		return Ragdoll{}, err
	}
	return Ragdoll{[Parts]ecs.Entity(f.Bodies), [Parts]ecs.Entity(f.Joints)}, nil
}

// Remove removes the ragdoll's entities, skipping those that are gone already.
func (r Ragdoll) Remove(p *archipelago.Physics) error {
	return (&Figure{Rig: &Rig{physics: p}, Bodies: r.Bodies[:], Joints: r.Joints[:]}).Remove()
}
