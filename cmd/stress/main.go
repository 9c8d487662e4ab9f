// Command stress runs, times and profiles physics scenes: the built-in ones, and scene files.
//
//	stress                  run the scene "pile"
//	stress list             list the built-in scenes
//	stress run SCENE        time a scene and each stage of its steps
//	stress sweep SCENE      vary bodies and workers, and draw the curves
//	stress replay FILE      play a recording, and name the first step that differs
//	stress view SCENE       watch a scene in the browser
//	stress help [COMMAND]   list the commands, or the flags of one
//
// docs/scene-files.md describes scene files, and docs/profiling.md how to find what is slow.
// The exit status is 0 for success, 1 for any error or a failed check, 130 after Ctrl-C, and 141
// when a pipe that it writes to is closed.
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
	"syscall"

	"github.com/archipelago-physics/archipelago/internal/tool/suggest"
)

type command struct {
	name, about string
	run         func(ctx context.Context, args []string, stdout, stderr io.Writer) error
}

func commands() []command {
	return []command{
		{"list", "list the built-in scenes", listCommand},
		{"run", "time a scene and each stage of its steps", runCommand},
		{"sweep", "vary bodies and workers, and find how many bodies fit in 60 Hz", sweepCommand},
		{"replay", "play a recording, and name the first step that differs", replayCommand},
		{"view", "watch a scene in the browser, and see what keeps it awake", viewCommand},
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	outliveClosedPipes()
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute returns the exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	switch err := dispatch(ctx, args, stdout, stderr); {
	case err == nil || errors.Is(err, flag.ErrHelp):
		return 0
	case errors.Is(err, context.Canceled):
		return 130
	case errors.Is(err, syscall.EPIPE):
		return 141
	default:
		_, _ = fmt.Fprintln(stderr, "stress:", err)
		return 1
	}
}

func dispatch(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	switch help := []string{"help", "-h", "-help", "--help"}; {
	case len(args) > 1 && slices.Contains(help, args[0]):
		args = []string{args[1], "-h"}
	case len(args) > 0 && slices.Contains(help, args[0]):
		return printUsage(stdout)
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		args = append([]string{"run"}, args...)
	}
	var names []string
	for _, c := range commands() {
		if c.name == args[0] {
			return c.run(ctx, args[1:], stdout, stderr)
		}
		names = append(names, c.name)
	}
	hint := suggest.Hint(args[0], names)
	if slices.Contains(sceneNames(), args[0]) || looksLikeFile(args[0]) {
		hint = fmt.Sprintf(" (did you mean %q?)", "stress run "+args[0])
	}
	return fmt.Errorf("unknown command %q%s: want one of %s", args[0], hint, strings.Join(names, ", "))
}

func printUsage(stdout io.Writer) error {
	text := "Usage: stress [COMMAND] [SCENE] [FLAGS]\n\nA scene is a built-in one, a scene file or a case file. With no arguments, stress runs \"pile\".\n\n"
	for _, c := range commands() {
		text += fmt.Sprintf("  %-8s %s\n", c.name, c.about)
	}
	_, err := fmt.Fprintln(stdout, text+"\n\"stress help COMMAND\" lists a command's flags.")
	return err
}
