package ragdoll

import (
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

// boom is eight links that stand out level, on ball joints and hinges by turns.
func boom(p *archipelago.Physics, link float32) (bones []Bone) {
	collider := components.Collider{Shape: must(p.AddShape(must(shape.Box(geom.V(0.125, 0.125, 0.5).Scale(link)))))}
	for i := range 8 {
		bones = append(bones, Bone{
			Parent: i - 1, Rest: components.Transform{Position: geom.V(0, 0, link*float32(i))},
			Collider: collider, Offset: components.Transform{Position: geom.V(0, 0, link/2)},
			Joint: components.JointDef{Type: [...]components.JointType{components.Ball, components.Hinge}[i%2]},
		})
	}
	return bones
}

func TestMotorsCarryALongLimb(t *testing.T) {
	for _, config := range []archipelago.Config{{}, {Hz: 30}, {Substeps: 1}} {
		for _, link := range []float32{0.04, 0.4, 2} {
			_, p := newPhysics(t, config)
			r := must(NewRig(p, boom(p, link)))
			var model components.Transform
			target := r.Rest(nil, model)
			f, local := must(r.Spawn(target)), must(r.ToLocal(nil, target, model))
			var worst float32
			for seconds := float32(0); seconds < 3; seconds += float32(p.StepTime().Seconds()) {
				// It curls up, and to one side, which loads the joints' twist too.
				_, cos := geom.SinCos(seconds)
				for i := 1; i < len(local); i++ {
					local[i].Rotation = geom.AxisAngle([...]geom.Vec3{{Y: 2}, {X: -1}}[i%2], (1-cos)/10)
				}
				target = must(r.FromLocal(target, local, model))
				check(t, f.Drive(target, Motors{Carry: true}))
				step(t, p, 1)
				degrees, _ := apart(f.Pose(nil), target)
				worst = max(worst, degrees)
			}
			if worst > 3 {
				t.Errorf("with links of %v m, %v Hz and %d substeps it is %v° off", link, config.Hz, config.Substeps, worst)
			}
		}
	}
}
