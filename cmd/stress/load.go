package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/internal/tool/scene"
	"github.com/archipelago-physics/archipelago/internal/tool/showcase"
	"github.com/archipelago-physics/archipelago/internal/tool/suggest"
)

// source is a scene, with the file that it came from if it is not built in.
type source struct {
	benchmarks.Scene
	file *scene.File
}

// loadSource returns a built-in scene or a showcase, or reads a scene file.
func loadSource(nameOrPath string) (source, error) { return loadNoting(nameOrPath, func(string) {}) }

// loadNoting is loadSource that tells of each file before it is read.
func loadNoting(nameOrPath string, note func(path string)) (source, error) {
	if s, ok := findBuiltIn(nameOrPath); ok {
		return source{Scene: s}, nil
	}
	if text, ok := showcase.Text(nameOrPath); ok {
		file, err := scene.Parse(nameOrPath, text)
		if err == nil {
			file.Inputs = nil
		}
		return sourceOf(nameOrPath, file, err)
	}
	if info, err := os.Stat(nameOrPath); (err != nil || info.IsDir()) && !looksLikeFile(nameOrPath) {
		note(nameOrPath)
		return source{}, fmt.Errorf("no scene or file is named %q%s; \"stress list\" shows the scenes", nameOrPath, suggest.Hint(nameOrPath, sceneNames()))
	}
	file, err := scene.LoadNoting(nameOrPath, note)
	return sourceOf(nameOrPath, file, err)
}

func sourceOf(nameOrPath string, file *scene.File, err error) (source, error) {
	if err != nil {
		return source{}, err
	}
	s := source{benchmarks.Scene{Name: nameOrPath, About: "a scene file", Steps: file.Steps, Config: file.Config}, file}
	s.Build = func(w *ecs.World, p *archipelago.Physics, bodies int) (benchmarks.Script, error) {
		script, _, err := s.start(w, p, bodies)
		return script, err
	}
	return s, nil
}

// start builds the scene. For a file it also returns the run, which knows the names of its entities.
func (s *source) start(w *ecs.World, p *archipelago.Physics, bodies int) (benchmarks.Script, *scene.Run, error) {
	if s.file == nil {
		script, err := s.Build(w, p, bodies)
		return script, nil, err
	}
	run, err := s.file.Start(p)
	return benchmarks.Script{BeforeStep: run.BeforeStep}, run, err
}

// sceneNames lists the showcases, and then the built-in scenes.
func sceneNames() (names []string) {
	for _, s := range showcase.Scenes() {
		names = append(names, s.Name)
	}
	for _, s := range benchmarks.Scenes() {
		names = append(names, s.Name)
	}
	return names
}

func findBuiltIn(name string) (benchmarks.Scene, bool) {
	for _, s := range benchmarks.Scenes() {
		if s.Name == name {
			return s, true
		}
	}
	return benchmarks.Scene{}, false
}

func looksLikeFile(name string) bool { return strings.ContainsAny(name, `./\`) }

// inputs returns the paths that the scene was read from.
func (s *source) inputs() []string {
	if s.file == nil {
		return nil
	}
	return s.file.Inputs
}

// checkResizable refuses -bodies for a scene of fixed size.
func (s *source) checkResizable() error {
	if s.Bodies == 0 {
		return fmt.Errorf("-bodies: %s has a fixed size; \"stress list\" shows the scenes that do not", s.Name)
	}
	return nil
}
