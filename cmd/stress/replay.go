package main

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/archipelago-physics/archipelago"
)

func replayCommand(ctx context.Context, args []string, stdout, _ io.Writer) error {
	var config archipelago.Config
	flags := flag.NewFlagSet("replay", flag.ContinueOnError)
	countFlag(flags, &config.Workers, "workers", 0, maxWorkers, "share each step among this `number` of goroutines (default: one for each core)")
	backendFlag(flags, &config.Backend)
	operands, err := parseFlags(flags, "replay FILE [FLAGS]", args, stdout)
	if err != nil {
		return err
	}
	if len(operands) != 1 {
		return fmt.Errorf("replay takes one file from \"stress run -record\" or Physics.Record, but got %q", operands)
	}
	path := operands[0]
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	report, err := archipelago.Replay(ctx, bufio.NewReader(file), config)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	if err == nil || report.Steps > 0 {
		_, printErr := io.WriteString(stdout, describeReplay(&report))
		err = cmp.Or(err, printErr)
	}
	// Another version is expected to differ, and the note has said so.
	if err == nil && report.Difference != nil && report.Note == "" {
		return fmt.Errorf("%s: step %d differs from the recording, which this version of the simulation made: "+
			"the file was edited, or a build changed the results without raising its version", path, report.Difference.Step+1)
	}
	return err
}

// describeReplay numbers steps from 1, as a trajectory does.
func describeReplay(r *archipelago.ReplayReport) string {
	text := fmt.Sprintf("played %d steps and %d restores; the last hash is %016x\n", r.Steps, r.Restores, r.Hash)
	if d := r.Difference; d != nil {
		text += fmt.Sprintf("step %d is the first that differs: recorded %016x, played %016x\n", d.Step+1, d.Recorded, d.Played)
	} else {
		text += "every hash matches the recording\n"
	}
	if r.Cut {
		text += "the recording is cut short, and was played up to the cut\n"
	}
	if r.Note != "" {
		text += fmt.Sprintf("%s\n%d keyframes set the replay back on the recorded course\n", r.Note, r.Keyframes)
	}
	return text
}
