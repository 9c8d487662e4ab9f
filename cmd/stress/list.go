package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/archipelago-physics/archipelago/benchmarks"
	"github.com/archipelago-physics/archipelago/internal/tool/showcase"
)

func listCommand(_ context.Context, args []string, stdout, _ io.Writer) error {
	operands, err := parseFlags(flag.NewFlagSet("list", flag.ContinueOnError), "list", args, stdout)
	if err != nil {
		return err
	}
	if len(operands) > 0 {
		return fmt.Errorf("list takes no arguments, but got %q", operands)
	}
	const row = "%-16s %6s %8s  %s\n"
	var text strings.Builder
	fmt.Fprintf(&text, row, "scene", "-steps", "-bodies", "what it holds")
	for _, s := range benchmarks.Scenes() {
		size := "fixed"
		if s.Bodies > 0 {
			size = strconv.Itoa(s.Bodies)
		}
		fmt.Fprintf(&text, row, s.Name, strconv.Itoa(s.Steps), size, s.About)
	}
	text.WriteString("\nSmall scenes to play with in \"stress view\":\n")
	for _, s := range showcase.Scenes() {
		fmt.Fprintf(&text, "%-16s %s\n", s.Name, s.About)
	}
	_, err = io.WriteString(stdout, text.String())
	return err
}
