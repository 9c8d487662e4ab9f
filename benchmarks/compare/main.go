// Command compare times Archipelago beside the stock benchmark programs of Box3D and Jolt.
//
//	go run ./benchmarks/compare -box3d path/to/benchmark -jolt path/to/PerformanceTest
//
// For each scene that the engines share, it alternates our runs with the peer's, on one worker and
// on two, so that a change in the machine's speed hits both alike. It prints a Markdown table of
// medians, spreads and ratios beside each scene's quality check, and fails if a check does.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/archipelago-physics/archipelago/benchmarks"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], benchmarks.Scenes(), os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, scenes []benchmarks.Scene, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("compare", flag.ContinueOnError)
	flags.SetOutput(stderr)
	peers := []*peer{box3d(), jolt()}
	for _, p := range peers {
		flags.StringVar(&p.path, p.flag, "", "the `path` of "+p.name+"'s program "+p.program)
	}
	names := flags.String("scenes", "", "a comma-separated `list` of scenes (default all that the given peers have)")
	rounds := flags.Int("rounds", 5, "the number of runs of each engine, for each scene and worker count")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: name scenes with -scenes", flags.Arg(0))
	}
	if *rounds < 1 {
		return fmt.Errorf("-rounds is %d: want at least 1", *rounds)
	}
	for _, p := range peers {
		if err := p.locate(); err != nil {
			return err
		}
	}
	matches, err := choose(scenes, peers, *names)
	if err != nil {
		return err
	}

	if _, err := io.WriteString(stdout, tableHead); err != nil {
		return err
	}
	var failures []error
	for _, m := range matches {
		for _, workers := range []int{1, 2} {
			r, err := m.play(ctx, workers, *rounds)
			if err != nil {
				return fmt.Errorf("%s: %w", m.scene.Name, err)
			}
			if _, err := fmt.Fprintln(stdout, r); err != nil {
				return err
			}
			if r.failure != nil {
				failures = append(failures, fmt.Errorf("%s fails its check with %d workers: %w", m.scene.Name, workers, r.failure))
			}
		}
	}
	return errors.Join(failures...)
}

// choose pairs the named scenes, or all that can be run, with their peers.
func choose(scenes []benchmarks.Scene, peers []*peer, names string) (chosen []match, err error) {
	var all []match
	var known []string
	for _, s := range scenes {
		for _, p := range peers {
			if p.scenes[s.Name] != "" {
				all, known = append(all, match{s, p}), append(known, s.Name)
			}
		}
	}
	if names == "" {
		if chosen = slices.DeleteFunc(all, func(m match) bool { return m.peer.path == "" }); len(chosen) == 0 {
			return nil, errors.New("give the path of a peer's program with -box3d or -jolt")
		}
		return chosen, nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.Index(known, strings.TrimSpace(name))
		if i < 0 {
			return nil, fmt.Errorf("-scenes has %q: want some of %s", name, strings.Join(known, ", "))
		}
		if p := all[i].peer; p.path == "" {
			return nil, fmt.Errorf("%s is a scene of %s: give its program with -%s", known[i], p.name, p.flag)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
