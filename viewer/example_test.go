package viewer_test

import (
	"log"
	"net/http"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/viewer"
)

func Example() {
	world := ecs.NewWorld()
	phys, err := archipelago.New(&world, archipelago.Config{})
	if err != nil {
		log.Fatal(err)
	}
	view := viewer.New(phys, &world, viewer.Options{Name: "my game"})
	http.Handle("/debug/physics/", view)
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:7060", nil)) }()

	for range time.Tick(phys.StepTime()) {
		view.Update()
		if err := phys.Update(phys.StepTime()); err != nil {
			log.Print(err)
		}
	}
}
