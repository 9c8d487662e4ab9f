// Game plays a short scene without a window. The player walks through a hinged door and up onto a
// dais, where a trigger calls up a guard. One shot knocks the guard into a stack of crates.
//
// level.go builds the world, and play.go holds the rules.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
)

func main() {
	if err := run(os.Stdout, archipelago.Config{}); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, config archipelago.Config) error {
	world := ecs.NewWorld()
	physics, err := archipelago.New(&world, config)
	if err != nil {
		return err
	}
	defer physics.Close() //nolint:errcheck // only a second Close fails

	g, err := newGame(physics, out)
	if err != nil {
		return err
	}
	if err := g.play(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%d of %d crates fell\n", g.fallenCrates(), len(g.crates))
	return err
}
