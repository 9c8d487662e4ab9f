package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/archipelago-physics/archipelago/internal/tool/suggest"
	"github.com/archipelago-physics/archipelago/simd"
)

// parseFlags takes flags before and after the operands, and returns those. For -h it prints the
// usage line and the flags, and returns flag.ErrHelp.
func parseFlags(flags *flag.FlagSet, usage string, args []string, stdout io.Writer) (operands []string, err error) {
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			_, _ = fmt.Fprintln(stdout, "Usage: stress", usage)
			flags.SetOutput(stdout)
			flags.PrintDefaults()
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%w%s; see \"stress help %s\"", err, flagHint(flags, err), flags.Name())
		}
		if flags.NArg() == 0 {
			return operands, nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

func flagHint(flags *flag.FlagSet, err error) string {
	unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !ok {
		return ""
	}
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return suggest.Hint(unknown, names)
}

// parseSceneFlags is parseFlags for a command whose one operand is a scene, by default "pile".
func parseSceneFlags(flags *flag.FlagSet, args []string, stdout io.Writer) (string, error) {
	operands, err := parseFlags(flags, flags.Name()+" [SCENE] [FLAGS]", args, stdout)
	switch {
	case err != nil:
		return "", err
	case len(operands) == 0:
		return "pile", nil
	case len(operands) > 1:
		return "", fmt.Errorf("%s takes one scene, but got %q", flags.Name(), operands)
	}
	return operands[0], nil
}

// The most that the flags take.
const maxBodies, maxWorkers = 10_000_000, 1024

// parseCount takes 5000, 5000.0 and 5e3 alike, and reads 010 as ten.
func parseCount(text string, least, most int) (int, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || x != math.Floor(x) || x < float64(least) || x > float64(most) {
		return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
	}
	return int(x), nil
}

// countFlag defines a flag that leaves n alone unless it is given.
func countFlag(flags *flag.FlagSet, n *int, name string, least, most int, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		*n, err = parseCount(text, least, most)
		return err
	})
}

// countsFlag defines a flag for a list of counts, which it sorts.
func countsFlag(flags *flag.FlagSet, counts *[]int, name string, most int, usage string) {
	flags.Func(name, usage, func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			n, err := parseCount(item, 1, most)
			if err != nil {
				return fmt.Errorf("got %q between the commas, %w", item, err)
			}
			*counts = append(*counts, n)
		}
		slices.Sort(*counts)
		*counts = slices.Compact(*counts)
		return nil
	})
}

func backendFlag(flags *flag.FlagSet, backend *simd.Backend) {
	flags.Func("backend", "the `kernels`: auto (the default), portable, avx2 or neon", func(name string) (err error) {
		*backend, err = simd.ParseBackend(strings.ToLower(name))
		return err
	})
}
