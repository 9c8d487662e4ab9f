package ragdoll_test

import (
	"fmt"
	"log"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/ragdoll"
)

func Example() {
	world := ecs.NewWorld()
	phys, err := archipelago.New(&world, archipelago.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = phys.Close() }()

	guards, err := ragdoll.NewBuilder(phys, ragdoll.Def{Height: 1.9, Mass: 90})
	if err != nil {
		log.Fatal(err)
	}
	var pose ragdoll.Pose
	pose.Transform.Position = geom.V(4, 0, 0)
	pose.Bends[ragdoll.LeftShin] = geom.AxisAngle(geom.V(1, 0, 0), 1)
	guard, err := guards.Spawn(pose)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", phys.Transform(guard.Bodies[ragdoll.Head]).Position.Y)
	// Output: 1.75
}
