package main

import (
	"bytes"
	"context"
	"flag"
	"io"
	"os"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/scene"
)

func runCommand(ctx context.Context, args []string, stdout, _ io.Writer) error {
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	path := flags.String("trajectory", "", "write the bodies and events of each step to this `file`")
	name, err := parseSceneFlags(flags, args, stdout)
	if err != nil {
		return err
	}
	s, err := loadSource(name)
	if err != nil {
		return err
	}
	world := ecs.NewWorld()
	p, err := archipelago.New(&world, s.Config)
	if err != nil {
		return err
	}
	defer p.Close() //nolint:errcheck // fails only when closed twice
	script, names, err := s.start(&world, p, s.Bodies)
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	trajectory := scene.NewTrajectory(&lines, &world, p, names)
	for step := 0; ctx.Err() == nil; step++ {
		if *path != "" {
			if err := trajectory.WriteLine(); err != nil {
				return err
			}
		}
		if step == s.Steps {
			break
		}
		if script.BeforeStep != nil {
			if err := script.BeforeStep(step); err != nil {
				return err
			}
		}
		if err := p.Step(); err != nil {
			return err
		}
	}
	if *path == "" {
		return nil
	}
	return os.WriteFile(*path, lines.Bytes(), 0o666)
}
