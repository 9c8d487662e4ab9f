package vehicle_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

func TestABrakedCarDoesNotCreepOnATurntable(t *testing.T) {
	for _, kind := range []components.BodyType{components.Kinematic, components.Dynamic} {
		k, up := newTrack(t, ap.Config{}).park(hatchback(), 2, 0), geom.V(0, 1, 0)
		table := k.block(kind, geom.V(-5, 1.5, 0), geom.V(9, 0.5, 9), 1e5)
		if kind == components.Dynamic {
			rig.Sure(k.Join(ecs.Entity{}, table, geom.V(-5, 1.5, 0), up, components.JointDef{Type: components.Hinge}))
		}
		k.OK(k.SetAngularVelocity(table, up.Scale(0.5)))
		place := func() geom.Vec3 { return geom.Pose(k.Transform(table)).Unapply(k.Transform(k.car).Position) }
		k.drive(controls{Brake: 1}, 300)
		before := place()
		k.Run(600)
		k.between("its creep in 10 s on a "+kind.String()+" one", place().Sub(before).Length(), 0, 0.01)
	}
}
