package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
)

const fallingBall = `{"steps": 30, "bodies": [
	{"type": "static", "shape": {"type": "box", "halfExtents": [5, 0.5, 5]}},
	{"name": "a", "shape": {"type": "sphere", "radius": 0.5}, "position": [0, 1.2, 0]}]}`

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inScratch moves to an empty folder and writes files there, given as pairs of name and text.
func inScratch(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		noError(t, os.WriteFile(files[i], []byte(files[i+1]), 0o666))
	}
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	noError(t, err)
	return string(data)
}

// invoke runs a command line that must end with the given status.
func invoke(t *testing.T, status int, line string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if got := execute(t.Context(), strings.Fields(line), &out, &errs); got != status {
		t.Fatalf("stress %s: status %d, want %d\n%s", line, got, status, &errs)
	}
	return out.String(), errs.String()
}

func invokeJSON[T any](t *testing.T, line string) (result T) {
	t.Helper()
	stdout, stderr := invoke(t, 0, line+" -json")
	noError(t, json.Unmarshal([]byte(stdout), &result))
	if stderr != "" {
		t.Errorf("stress %s wrote %q to what is not a terminal", line, stderr)
	}
	return result
}

func wantAll(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}

func TestSummaryListAndHelp(t *testing.T) {
	for line, words := range map[string][]string{
		"-bodies 50 -steps 5":            {"pile: 5 steps", "mean", "p50", "p99", "worst", "60 Hz frame", "narrowPhase", "hash"},
		"run -bodies 50 -steps 5 -async": {"game's goroutine"},
		"run -bodies 50 -steps 0":        {"0 steps", "No times"},
		"list":                           {"pile", "large_pyramid"},
		"-h":                             {"run", "sweep"},
		"help run":                       {"-trajectory"},
	} {
		stdout, _ := invoke(t, 0, line)
		wantAll(t, stdout, words...)
	}
	r := invokeJSON[map[string]any](t, "run -steps 1 pile -bodies 50")
	for key := range strings.FieldsSeq("scene bodies contacts steps workers backend msPerStep p99Ms allocsPerStep hash stages") {
		if r[key] == nil {
			t.Errorf("no %q in %v", key, r)
		}
	}
}

func TestACaseFilePlaysItsScene(t *testing.T) {
	inScratch(t, "ball.json", fallingBall, "case.json", `{"about": "It lands.", "scene": `+fallingBall+`, "expect": []}`)
	if got, want := invokeJSON[report](t, "run case.json"), invokeJSON[report](t, "run ball.json"); got.Hash != want.Hash || got.Steps != 30 {
		t.Errorf("the case ran %d steps to the hash %s, want 30 and %s", got.Steps, got.Hash, want.Hash)
	}
	var view show
	physics, _, err := view.load("case.json")
	noError(t, err)
	defer view.trial.close()
	if awake := physics.Stats().Awake; awake != 1 {
		t.Errorf("the viewer has %d bodies awake, want the ball", awake)
	}
}

func TestEveryWayToRunGivesOneHash(t *testing.T) {
	inScratch(t)
	for _, name := range []string{"pile", "churn"} {
		line := "run " + name + " -bodies 200 -steps 20 "
		want := invokeJSON[report](t, line+"-workers 1 -trajectory inline.jsonl")
		for _, flags := range []string{"-workers 3", "-backend portable", "-async", "-async -trajectory async.jsonl"} {
			if got := invokeJSON[report](t, line+flags); got.Hash != want.Hash {
				t.Errorf("%s%s: the hash is %s, want %s", line, flags, got.Hash, want.Hash)
			}
		}
		if lines := textOf(t, "inline.jsonl"); lines != textOf(t, "async.jsonl") || strings.Count(lines, "\n") != 21 {
			t.Errorf("%s: the trajectories differ, or do not have 21 lines", name)
		}
	}
}

func TestStagesAddUpToTheStep(t *testing.T) {
	inScratch(t)
	// On a busy machine the process may lose its core between two stages, so a run may be repeated.
	var r report
	var sum float64
	for range 3 {
		r, sum = invokeJSON[report](t, "run pile -bodies 600 -steps 100 -workers 1 -csv steps.csv"), 0
		for _, stage := range r.Stages {
			sum += stage
		}
		if sum > 0.95*r.MsPerStep {
			break
		}
	}
	if sum <= 0.95*r.MsPerStep || sum > r.MsPerStep*1.0001 {
		t.Errorf("the stages take %v ms of a step of %v", sum, r.MsPerStep)
	}

	rows, err := csv.NewReader(strings.NewReader(textOf(t, "steps.csv"))).ReadAll()
	noError(t, err)
	var total float64
	for _, row := range rows[2:] {
		step, err := strconv.ParseFloat(row[1], 64)
		noError(t, err)
		total += step
	}
	if len(rows) != 101 || math.Abs(total/99-r.MsPerStep) > 1e-6 {
		t.Errorf("%d rows, and without the first step a mean of %v ms; want 101 and %v", len(rows), total/99, r.MsPerStep)
	}
}

func TestIslandDumpUsesTheFilesNames(t *testing.T) {
	inScratch(t, "ball.json", fallingBall, "drift.json", `{"steps": 60, "shapes": {"s": {"type": "sphere", "radius": 1}},
		"bodies": [{"shape": "s"}, {"name": "top", "shape": "s", "position": [5, 0, 0], "gravityScale": 0, "angularVelocity": [0, 3, 0]}]}`)
	stdout, _ := invoke(t, 0, "run drift.json -islands")
	wantAll(t, stdout, "bodies[0] moves", `"top" spins`)
	stdout, _ = invoke(t, 0, "run ball.json -steps 200 -islands")
	wantAll(t, stdout, "No island is awake")
}

func TestRecordingReplaysAndOutlastsAFailure(t *testing.T) {
	inScratch(t)
	for _, flags := range []string{"", "-async"} {
		r := invokeJSON[report](t, "run churn -bodies 200 -steps 20 -record run.rec "+flags)
		stdout, _ := invoke(t, 0, "replay run.rec -workers 3")
		wantAll(t, stdout, "played 20 steps", r.Hash, "every hash matches")
	}
	good := textOf(t, "run.rec")
	if invoke(t, 1, "run churn -record run.rec -csv absent/steps.csv"); textOf(t, "run.rec") != good {
		t.Fatal("a run that was refused changed the old recording")
	}

	// What the file holds between two steps is what a crash would leave.
	failing := scripted(benchmarks.Script{BeforeStep: func(step int) error {
		if step < 7 {
			return nil
		}
		noError(t, os.WriteFile("crash.rec", []byte(textOf(t, "run.rec")), 0o666))
		return errors.New("lost")
	}})
	if err := (&runOptions{steps: -1, record: "run.rec"}).runAndReport(t.Context(), failing, nil, &bytes.Buffer{}); err == nil {
		t.Fatal("the run did not fail")
	}
	stdout, _ := invoke(t, 0, "replay crash.rec")
	wantAll(t, stdout, "played 7 steps", "cut short")
	stdout, _ = invoke(t, 0, "replay run.rec")
	wantAll(t, stdout, "played 7 steps")
}

func TestPercentiles(t *testing.T) {
	var times timings
	times.add(sample{step: time.Hour})
	for i := range 200 {
		times.add(sample{step: time.Duration(200-i) * time.Millisecond})
	}
	got := [...]float64{times.mean(times.total), times.percentile(50), times.percentile(99), times.percentile(100)}
	if want := [...]float64{100.5, 100, 198, 200}; got != want {
		t.Errorf("mean, p50, p99 and worst are %v, want %v", got, want)
	}
}

// scripted is an empty scene of 400 steps with a script.
func scripted(script benchmarks.Script) *source {
	build := func(*ecs.World, *archipelago.Physics, int) (benchmarks.Script, error) { return script, nil }
	return &source{Scene: benchmarks.Scene{Name: "scripted", Steps: 400, Build: build}}
}

var escaped []byte

func TestAllocationsAreTheScenesInTheSecondHalf(t *testing.T) {
	inScratch(t, "ball.json", fallingBall)
	// The runtime makes a few allocations of its own now and then.
	if r := invokeJSON[report](t, "run ball.json -steps 2000 -workers 1 -csv a.csv -trajectory a.jsonl"); r.AllocsPerStep > 0.1 {
		t.Errorf("%v allocations a step", r.AllocsPerStep)
	}
	s := scripted(benchmarks.Script{BeforeStep: func(step int) error {
		for range 5 - 3*(step/200) {
			escaped = make([]byte, 100)
		}
		return nil
	}})
	r, err := (&runOptions{steps: -1, workers: 1}).run(t.Context(), s, &outputs{}, &progress{out: &bytes.Buffer{}})
	if noError(t, err); math.Abs(r.AllocsPerStep-2) > 0.3 || len(escaped) == 0 {
		t.Errorf("%v allocations a step, want 2", r.AllocsPerStep)
	}
}

func TestCheckRunsAtItsStep(t *testing.T) {
	var steps int
	s := scripted(benchmarks.Script{
		BeforeStep: func(int) error { steps++; return nil }, CheckAt: 7,
		Check: func() (string, error) { return "after " + strconv.Itoa(steps), errors.New("it fell") },
	})
	var stdout bytes.Buffer
	err := (&runOptions{steps: -1, check: true}).runAndReport(t.Context(), s, &stdout, &stdout)
	if err == nil || !strings.Contains(err.Error(), "it fell") || steps != 7 {
		t.Errorf("got %v after %d steps", err, steps)
	}
	wantAll(t, stdout.String(), "FAILS at step 7: after 7")
}

func TestBadInputIsRefusedAndDestroysNothing(t *testing.T) {
	const mesh = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"
	const level = `{"bodies": [{"type": "static", "shape": {"type": "mesh", "file": "m.obj"}}]}`
	inScratch(t, "level.json", level, "m.obj", mesh, "old.csv", "old", "bad.json", "{\n\"hz\": 0}")
	for line, want := range map[string]string{
		"rnu":                                   `did you mean "run"?`,
		"pile":                                  `did you mean "stress run pile"?`,
		"run large_piramid":                     `did you mean "large_pyramid"?`,
		"run none.json":                         "none.json: ",
		"run bad.json -csv old.csv":             "bad.json: line 2: hz: got 0",
		"run pile washer":                       "one scene",
		"run -step 5":                           `did you mean "-steps"?`,
		"run -steps -5":                         "-steps: want a whole number",
		"run -workers 9999":                     "-workers: want a whole number",
		"run -backend sse":                      `unknown back end "sse"`,
		"run level.json -bodies 5 -csv old.csv": "level.json has a fixed size",
		"run level.json -check -csv old.csv":    "has no quality check",
		"run -bodies 50 -check -steps 5":        "but -steps is 5",
		"run -csv old.csv -trace none/t.out":    `-trace: cannot write "none/t.out"`,
		"run -cpuprofile .":                     `-cpuprofile: cannot write "."`,
		"run -trajectory new -csv ./new":        "-trajectory writes to the same file",
		"run -trajectory -json":                 "looks like a flag",
		"run level.json -csv ./level.json":      "the scene is read from that file",
		"run level.json -trajectory m.obj":      "the scene is read from that file",
		"sweep -svg none/a.svg":                 "-svg: cannot write",
		"sweep -bodies 10,x":                    `got "x"`,
		"sweep level.json -bodies 10":           "fixed size",
		"list pile":                             "no arguments",
	} {
		stdout, stderr := invoke(t, 1, line)
		if wantAll(t, stderr, want); stdout != "" {
			t.Errorf("stress %s printed %q", line, stdout)
		}
	}
	failing := scripted(benchmarks.Script{BeforeStep: func(step int) error {
		return map[int]error{399: context.DeadlineExceeded}[step]
	}})
	if err := (&runOptions{steps: -1, csv: "old.csv"}).runAndReport(t.Context(), failing, nil, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a run that fails late gave %v", err)
	}
	left, err := filepath.Glob("*")
	if noError(t, err); len(left) != 4 || textOf(t, "old.csv") != "old" || textOf(t, "level.json") != level || textOf(t, "m.obj") != mesh {
		t.Errorf("the files have changed: %q", left)
	}
}

func TestOutputThroughALinkOrToStandardOutput(t *testing.T) {
	inScratch(t, "ball.json", fallingBall, "real.csv", "old")
	stdout, stderr := invoke(t, 0, "run ball.json -trajectory -")
	if strings.Count(stdout, "\n") != 31 || !strings.Contains(stderr, "30 steps") {
		t.Errorf("got %q and %q", stdout, stderr)
	}
	if err := os.Symlink("real.csv", "link.csv"); err != nil {
		t.Skip(err)
	}
	invoke(t, 0, "run ball.json -csv link.csv")
	wantAll(t, textOf(t, "real.csv"), "step,step ms")
}
