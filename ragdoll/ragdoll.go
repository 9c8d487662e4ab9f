package ragdoll

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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

// Builder spawns ragdolls of one build, which share their shapes. Keep it for as long as the
// physics, which never frees a shape.
type Builder struct {
	physics *archipelago.Physics
	bones   [Parts]bone
	bodies  [Parts]archipelago.Body
	joints  [Parts]components.JointDef
}

// Ragdoll is the entities of one figure, by [Part].
type Ragdoll struct {
	Bodies [Parts]ecs.Entity
	// Joints holds the joint between each part and its parent. The pelvis has the zero entity.
	Joints [Parts]ecs.Entity
}

// NewBuilder adds the shapes of a figure to the physics.
func NewBuilder(p *archipelago.Physics, def Def) (*Builder, error) {
	if p == nil {
		return nil, errors.New("ragdoll: the physics is nil")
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

	b := &Builder{physics: p, bones: skeleton()}
	for part := range Parts {
		bone := &b.bones[part]
		bone.joint, bone.tip, bone.radius = bone.joint.Scale(scale), bone.tip.Scale(scale), float32(bone.radius*scale)
		// Friction keeps its ratio to the torque of the limb's weight.
		bone.friction *= cmp.Or(def.JointFriction, 1) * scale * mass / defaultMass
		if part != Pelvis {
			b.joints[part] = bone.jointTo(&b.bones[bone.parent])
		}

		capsule, err := shape.Capsule(bone.radius, float32(bone.tip.Sub(bone.joint).Length()/2)-bone.radius)
		if err != nil {
			return nil, err
		}
		id, err := p.AddShape(capsule)
		if err != nil {
			return nil, err
		}
		b.bodies[part] = archipelago.Body{
			RigidBody: components.RigidBody{Mass: bone.share * mass},
			Collider:  components.Collider{Shape: id, Material: def.Material, Layer: def.Layer, Ignore: def.Ignore},
		}
	}
	return b, nil
}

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
	var r Ragdoll
	places := b.place(&pose)
	for part := range Parts {
		body := b.bodies[part]
		body.Transform, body.Velocity.Linear = components.Transform(places[part]), pose.Velocity
		var err error
		if r.Bodies[part], err = b.physics.Spawn(body); err == nil && part != Pelvis {
			r.Joints[part], err = b.physics.AddJoint(components.Joint{
				A: r.Bodies[b.bones[part].parent], B: r.Bodies[part], JointDef: b.joints[part],
			})
		}
		if err != nil {
			return Ragdoll{}, errors.Join(fmt.Errorf("ragdoll: %v: %w", part, err), r.Remove(b.physics))
		}
	}
	return r, nil
}

// Remove removes the ragdoll's entities, skipping those that are gone already.
func (r Ragdoll) Remove(p *archipelago.Physics) error {
	// The joints go first, or each would be reported lost.
	for _, e := range slices.Concat(r.Joints[:], r.Bodies[:]) {
		if e.IsZero() {
			continue
		}
		if err := p.Remove(e); err != nil && !errors.Is(err, archipelago.ErrNoBody) {
			return err
		}
	}
	return nil
}
