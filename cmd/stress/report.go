package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
)

// frameMs is the length of a frame at 60 Hz.
const frameMs = 1000.0 / 60

// report is the result of a trial, with the names that -json prints. Counts are of the last step.
type report struct {
	Scene       string `json:"scene"`
	Steps       int    `json:"steps"`
	Interrupted bool   `json:"interrupted,omitempty"`
	Workers     int    `json:"workers"`
	Backend     string `json:"backend"`
	Async       bool   `json:"async"`

	Bodies        int     `json:"bodies"`
	Static        int     `json:"static"`
	Kinematic     int     `json:"kinematic"`
	Awake         int     `json:"awake"`
	Asleep        int     `json:"asleep"`
	Pairs         int     `json:"pairs"`
	Contacts      int     `json:"contacts"`
	Joints        int     `json:"joints"`
	Islands       int     `json:"islands"`
	LargestIsland int     `json:"largestIsland"`
	Colours       int     `json:"colours"`
	LaneOccupancy float64 `json:"laneOccupancy"`
	DirectJoints  int     `json:"directJoints"`
	Refined       int     `json:"refined"`
	Substeps      int     `json:"substeps"`
	Impacts       int     `json:"impacts"`

	MsPerStep   float64            `json:"msPerStep"`
	P50Ms       float64            `json:"p50Ms"`
	P99Ms       float64            `json:"p99Ms"`
	WorstMs     float64            `json:"worstMs"`
	FirstStepMs float64            `json:"firstStepMs"`
	FrameShare  float64            `json:"frameShare"`
	Stages      map[string]float64 `json:"stages"`
	stageOrder  []string
	ScriptMs    float64 `json:"scriptMs"`
	// GameMs is the game goroutine's part of a step under -async, and IdleShare and SerialShare are measured only while profiling.
	GameMs          float64 `json:"gameMs,omitempty"`
	GameShare       float64 `json:"gameShare,omitempty"`
	IdleShare       float64 `json:"idleShare,omitempty"`
	SerialShare     float64 `json:"serialShare,omitempty"`
	MeetingsPerStep float64 `json:"meetingsPerStep"`
	StealsPerStep   float64 `json:"stealsPerStep"`
	AllocsPerStep   float64 `json:"allocsPerStep"`
	allocSteps      int

	Hash  string       `json:"hash"`
	Check *checkResult `json:"check,omitempty"`
	// IslandDump is nil unless it was asked for.
	IslandDump []string `json:"islandDump,omitzero"`
}

type checkResult struct {
	Step     int    `json:"step"`
	Holds    bool   `json:"holds"`
	Measured string `json:"measured"`
	Failure  string `json:"failure,omitempty"`
}

func (t *trial) report() (*report, error) {
	hash, err := t.physics.Hash()
	s, times := t.physics.Stats(), &t.times
	mean := times.mean(times.total)
	r := &report{
		Scene: t.name, Steps: times.done, Interrupted: times.done < t.steps, Workers: s.Workers, Backend: s.Backend,
		Bodies: s.Static + s.Kinematic + s.Awake + s.Asleep, Static: s.Static, Kinematic: s.Kinematic, Awake: s.Awake, Asleep: s.Asleep,
		Pairs: s.Pairs, Contacts: s.Contacts, Joints: s.Joints,
		Islands: s.Islands, LargestIsland: s.LargestIsland, Colours: s.Colours, LaneOccupancy: s.LaneOccupancy,
		Refined: s.Refined, Substeps: s.Substeps, Impacts: s.Impacts, DirectJoints: s.DirectJoints,
		MsPerStep: mean, P50Ms: times.percentile(50), P99Ms: times.percentile(99), WorstMs: times.percentile(100),
		FirstStepMs: ms(times.first), FrameShare: mean / frameMs, Stages: map[string]float64{}, ScriptMs: times.mean(times.script),
		GameMs: times.mean(times.game), GameShare: ratio(ms(times.game), ms(times.total)),
		IdleShare:   ratio(ms(times.idle), ms(times.total)*float64(s.Workers)),
		SerialShare: ratio(ms(times.serial), ms(times.total)), MeetingsPerStep: ratio(float64(times.meetings), float64(len(times.steps))),
		StealsPerStep: ratio(float64(times.steals), float64(len(times.steps))),
		AllocsPerStep: ratio(float64(times.allocations.count), float64(times.allocations.steps)), allocSteps: times.allocations.steps,
		Hash: fmt.Sprintf("%016x", hash), Check: t.check,
	}
	for _, stage := range times.stages {
		r.Stages[stage.Name], r.stageOrder = times.mean(stage.Time), append(r.stageOrder, stage.Name)
	}
	return r, err
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

func (r *report) print(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s on %s, %s", r.Scene, counted(r.Steps, "step"), counted(r.Workers, "worker"), r.Backend)
	if r.Async {
		b.WriteString(", with a physics thread")
	}
	if r.Interrupted {
		b.WriteString(" (interrupted)")
	}
	b.WriteString("\n\n")
	if r.Steps > 1 {
		r.printTimes(&b)
	} else {
		b.WriteString("No times: the first step is never timed.\n\n")
	}
	if r.Steps > 0 {
		row(&b, "bodies", "%d: %d awake, %d asleep, %d kinematic, %d static", r.Bodies, r.Awake, r.Asleep, r.Kinematic, r.Static)
		row(&b, "contacts", "%d of %s, and %s", r.Contacts, counted(r.Pairs, "pair"), counted(r.Joints, "joint"))
		row(&b, "islands", "%d awake, the largest of %d; %s, %.0f%% of lanes used", r.Islands, r.LargestIsland, counted(r.Colours, "colour"), 100*r.LaneOccupancy)
		if r.DirectJoints > 0 {
			row(&b, "direct", "%s solved by assembly", counted(r.DirectJoints, "joint"))
		}
		if r.Refined+r.Impacts > 0 {
			row(&b, "effort", "%d bodies refined, up to %s; %s", r.Refined, counted(r.Substeps, "substep"), counted(r.Impacts, "impact"))
		}
	}
	row(&b, "hash", "%s", r.Hash)
	if c := r.Check; c != nil && c.Holds {
		row(&b, "check", "holds at step %d: %s", c.Step, c.Measured)
	} else if c != nil {
		row(&b, "check", "FAILS at step %d: %s", c.Step, c.Measured)
	}
	if r.IslandDump != nil {
		printIslands(&b, r.IslandDump)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *report) printTimes(b *strings.Builder) {
	const barWidth = 40
	row(b, "step", "mean %.3f ms, p50 %.3f, p99 %.3f, worst %.3f; the first, not counted, %.3f", r.MsPerStep, r.P50Ms, r.P99Ms, r.WorstMs, r.FirstStepMs)
	row(b, "frame", "%.1f%% of a 60 Hz frame", 100*r.FrameShare)
	if r.GameMs > 0 {
		row(b, "game", "%.3f ms of each step on the game's goroutine: %.1f%%", r.GameMs, 100*r.GameShare)
	}
	if r.ScriptMs >= 0.0005 {
		row(b, "script", "%.3f ms a step besides, for the scene's own spawns, actions and queries", r.ScriptMs)
	}
	if r.IdleShare > 0 && r.Workers > 1 {
		row(b, "workers", "idle %.1f%% of the time, %.1f steals a step", 100*r.IdleShare, r.StealsPerStep)
	}
	if r.SerialShare > 0 {
		row(b, "serial", "%.1f%% of the time is outside parallel loops, of which a step has %.0f", 100*r.SerialShare, r.MeetingsPerStep)
	}
	if r.allocSteps > 0 {
		row(b, "allocs", "%.3g a step in the second half", r.AllocsPerStep)
	}
	fmt.Fprintf(b, "\n  %-18s %9s %7s\n", "stage", "ms", "share")
	for _, name := range r.stageOrder {
		share := ratio(r.Stages[name], r.MsPerStep)
		line := fmt.Sprintf("  %-18s %9.3f %6.1f%%  %s", name, r.Stages[name], 100*share, strings.Repeat("#", int(math.Round(barWidth*min(share, 1)))))
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	b.WriteString("\n")
}

func row(b *strings.Builder, name, format string, args ...any) {
	fmt.Fprintf(b, "%-9s %s\n", name, fmt.Sprintf(format, args...))
}

func counted(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
