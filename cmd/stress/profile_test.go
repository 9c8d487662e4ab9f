//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

const argumentsVariable = "STRESS_TEST_ARGUMENTS"

// TestMain becomes the command itself in a process that a test starts.
func TestMain(m *testing.M) {
	if line := os.Getenv(argumentsVariable); line != "" {
		os.Args = strings.Fields(line)
		main()
	}
	m.Run()
}

func readProfile(t *testing.T, path string) *profile.Profile {
	t.Helper()
	p, err := profile.ParseData([]byte(textOf(t, path)))
	noError(t, err)
	return p
}

func TestInterruptLeavesSummaryAndLabelledProfiles(t *testing.T) {
	program, err := os.Executable()
	noError(t, err)
	inScratch(t)
	process := exec.CommandContext(t.Context(), program)
	process.Env = append(os.Environ(), argumentsVariable+
		"=stress run pile -bodies 1000 -steps 1e6 -workers 2 -json -csv - -cpuprofile cpu.out -memprofile mem.out -trace trace.out")
	var summary bytes.Buffer
	process.Stderr = &summary
	table, err := process.StdoutPipe()
	noError(t, err)
	noError(t, process.Start())
	const steps = 300
	for rows, n := bufio.NewScanner(table), 0; n <= steps; n++ {
		if !rows.Scan() {
			t.Fatalf("the run ended after %d rows: %v\n%s", n, process.Wait(), &summary)
		}
	}
	noError(t, process.Process.Signal(os.Interrupt))
	_, err = io.Copy(io.Discard, table)
	noError(t, err)
	if err := process.Wait(); process.ProcessState.ExitCode() != 130 {
		t.Fatalf("got %v, want status 130\n%s", err, &summary)
	}
	var r report
	if noError(t, json.NewDecoder(&summary).Decode(&r)); !r.Interrupted || r.Steps < steps || r.MsPerStep <= 0 {
		t.Errorf("the summary is %+v", r)
	}

	samples := map[string]int{}
	for _, s := range readProfile(t, "cpu.out").Sample {
		for _, stage := range s.Label["stage"] {
			samples[stage]++
		}
	}
	if samples["solve"] == 0 || samples["narrowPhase"] == 0 {
		t.Errorf("samples by stage: %v", samples)
	}
	if len(readProfile(t, "mem.out").Sample) == 0 {
		t.Error("the memory profile is empty")
	}
	if trace := textOf(t, "trace.out"); !strings.HasPrefix(trace, "go 1.") || !strings.Contains(trace, "broadPhase") {
		t.Error("the trace has no header, or no region of a stage")
	}
}
