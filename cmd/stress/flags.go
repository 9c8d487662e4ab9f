package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/archipelago-physics/archipelago/internal/suggest"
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
