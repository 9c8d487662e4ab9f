package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/archipelago-physics/archipelago/benchmarks"
)

// peer is another engine's benchmark program.
type peer struct {
	name, flag, program string
	// path is empty if the program was not given.
	path string
	// scenes maps our names to the peer's.
	scenes map[string]string
	args   func(scene string, workers int) []string
	// figure finds the result in the output, and msPerStep converts it.
	figure    *regexp.Regexp
	msPerStep func(figure float64, steps int) float64
}

func box3d() *peer {
	p := &peer{
		name: "Box3D", flag: "box3d", program: "benchmark", scenes: map[string]string{},
		args: func(scene string, workers int) []string {
			return []string{"-b=" + scene, fmt.Sprint("-w=", workers), "-r=1"}
		},
		// The time of all steps but the first.
		figure:    regexp.MustCompile(`run 0 : (\S+) \(ms\)`),
		msPerStep: func(ms float64, steps int) float64 { return ms / float64(steps-1) },
	}
	for _, scene := range []string{
		"large_pyramid", "many_pyramids", "joint_grid", "washer", "convex_pile", "large_world", "junkyard", "trees100", "trees25",
	} {
		p.scenes[scene] = scene
	}
	return p
}

func jolt() *peer {
	return &peer{
		name: "Jolt", flag: "jolt", program: "PerformanceTest",
		scenes: map[string]string{
			"wide_pyramid": "Pyramid", "convex_vs_mesh": "ConvexVsMesh", "high_speed": "HighSpeed", "characters": "CharacterVirtual",
		},
		args: func(scene string, workers int) []string {
			return []string{"-s=" + scene, "-q=Discrete", fmt.Sprint("-t=", workers)}
		},
		// Motion quality, threads, steps a second, hash.
		figure:    regexp.MustCompile(`(?m)^Discrete, *\d+, *([^,\s]+),`),
		msPerStep: func(perSecond float64, _ int) float64 { return 1000 / perSecond },
	}
}

// locate checks the path, and makes it absolute because the program runs in another folder.
func (p *peer) locate() error {
	if p.path == "" {
		return nil
	}
	path, err := exec.LookPath(p.path)
	if err == nil {
		p.path, err = filepath.Abs(path)
	}
	if err != nil {
		return fmt.Errorf("-%s: %w", p.flag, err)
	}
	return nil
}

// time runs the program once and returns its ms a step. It gives it a folder to leave its files in.
func (p *peer) time(ctx context.Context, scene benchmarks.Scene, workers int) (ms float64, err error) {
	cmd := exec.CommandContext(ctx, p.path, p.args(p.scenes[scene.Name], workers)...)
	if cmd.Dir, err = os.MkdirTemp("", "compare"); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(cmd.Dir)) }()
	output, err := cmd.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%v: %w\n%s", cmd, err, output)
	}
	return p.parse(output, scene.Steps)
}

func (p *peer) parse(output []byte, steps int) (float64, error) {
	if found := p.figure.FindAllSubmatch(output, -1); len(found) == 1 {
		if figure, err := strconv.ParseFloat(string(found[0][1]), 64); err == nil && figure > 0 && !math.IsInf(figure, 0) {
			return p.msPerStep(figure, steps), nil
		}
	}
	return 0, fmt.Errorf("want one timing from %s's program %s, which printed:\n%s", p.name, p.program, output)
}
