package benchmarks

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
)

// Scene is a world to time.
type Scene struct {
	Name, About string
	// Steps is the default number of steps.
	Steps int
	// Bodies is the default size if the scene can be resized, and else 0.
	Bodies int
	// Config is what the scene needs. The caller adds Workers, Backend, Threaded and Profile.
	Config archipelago.Config
	// Build fills an empty world. A scene that can be resized makes about as many bodies as asked,
	// or its default for 0.
	Build func(w *ecs.World, p *archipelago.Physics, bodies int) (Script, error)
}

// Script is what a scene does while it runs. Either function may be nil.
type Script struct {
	// BeforeStep spawns, removes and queries, once the given number of steps have run.
	BeforeStep func(step int) error
	// Check is the quality check, for when CheckAt steps have run. It says what it measured, and
	// gives an error too if that does not hold.
	Check   func() (string, error)
	CheckAt int
}

// Scenes returns the built-in scenes. The first, pile, is the default.
func Scenes() []Scene {
	return []Scene{
		pile(),
		largePyramid(), manyPyramids(), jointGrid(), washer(), convexPile(), largeWorld(),
		junkyard(), trees("trees100", 1, forest), trees("trees25", 4, forest),
		widePyramid(), convexVsMesh(), highSpeed(), characters(),
		sleepers(), ragdolls(), chains(), bullets(), queries(), churn(), traffic(), cloth(),
	}
}

// maxBodies bounds a scene's size, so that a slip of the keyboard does not take all memory.
const maxBodies = 10_000_000

// with gives a scene its Build, which checks the size and reports the builder's first error.
func (s Scene) with(build func(b *builder, bodies int) Script) Scene {
	s.Build = func(_ *ecs.World, p *archipelago.Physics, bodies int) (Script, error) {
		if bodies < 0 || bodies > maxBodies {
			return Script{}, fmt.Errorf("%s: bodies is %d, want 0 to %d", s.Name, bodies, maxBodies)
		}
		if bodies == 0 {
			bodies = s.Bodies
		}
		b := &builder{Physics: p}
		script := build(b, bodies)
		if b.err != nil {
			return Script{}, fmt.Errorf("%s: %w", s.Name, b.err)
		}
		if script.CheckAt == 0 {
			script.CheckAt = s.Steps
		}
		return script, nil
	}
	return s
}
