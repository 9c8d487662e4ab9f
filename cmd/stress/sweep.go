package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/archipelago-physics/archipelago/internal/tool/scene"
	"github.com/archipelago-physics/archipelago/simd"
)

// sweep times a scene at several sizes and numbers of workers.
type sweep struct {
	Scene   string `json:"scene"`
	Steps   int    `json:"steps"`
	Backend string `json:"backend"`
	// Curves has one entry for each number of workers.
	Curves      []curve `json:"curves"`
	Interrupted bool    `json:"interrupted,omitempty"`
}

type curve struct {
	Workers int     `json:"workers"`
	Points  []point `json:"points"`
	// Fit goes by the mean step, and FitP99 by the 99th percentile.
	Fit    fit `json:"fit"`
	FitP99 fit `json:"fitP99"`
}

type point struct {
	Bodies    int     `json:"bodies"`
	Contacts  int     `json:"contacts"`
	MsPerStep float64 `json:"msPerStep"`
	P99Ms     float64 `json:"p99Ms"`
}

type sweepOptions struct {
	steps           int
	bodies, workers []int
	backend         simd.Backend
	json            bool
	svg, csv        string
}

func (o *sweepOptions) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("sweep", flag.ContinueOnError)
	countFlag(flags, &o.steps, "steps", 2, scene.MaxSteps, "run this `number` of steps each time (default: the scene's)")
	countsFlag(flags, &o.bodies, "bodies", maxBodies, "a `list` of sizes, such as 1000,2000,4000 (default: doubling until a step outlasts a frame)")
	countsFlag(flags, &o.workers, "workers", maxWorkers, "a `list` of worker counts (default: doubling from 1 to the number of cores)")
	backendFlag(flags, &o.backend)
	flags.BoolVar(&o.json, "json", false, "print the results as one JSON object")
	flags.StringVar(&o.svg, "svg", "sweep.svg", "draw the curves in this `file`; \"\" draws none")
	flags.StringVar(&o.csv, "csv", "", "write a row for each run to this `file`")
	return flags
}

func sweepCommand(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var o sweepOptions
	name, err := parseSceneFlags(o.flags(), args, stdout)
	if err != nil {
		return err
	}
	s, err := loadSource(name)
	if err != nil {
		return err
	}
	if err := s.checkResizable(); err != nil && o.bodies != nil {
		return err
	}
	if o.steps = cmp.Or(o.steps, s.Steps); o.steps < 2 {
		return fmt.Errorf("%s has %s, and the first is never timed: give -steps", s.Name, counted(o.steps, "step"))
	}
	files := &outputs{inputs: s.inputs(), stdout: stdout}
	defer files.discard()
	svg, table := files.open("-svg", o.svg), files.open("-csv", o.csv)
	if files.err != nil {
		return files.err
	}
	summary := files.summary(stderr)
	text := summary
	if o.json {
		text = io.Discard
	}
	result, err := o.run(ctx, &s, text, stderr)
	if err != nil {
		return err
	}
	if len(result.Curves) > 0 {
		err = cmp.Or(writeTo(svg, result.svg()), writeTo(table, result.csv()), files.commit(), writeTo(text, result.verdict(o.svg)))
	}
	if o.json {
		err = cmp.Or(err, printJSON(summary, result))
	}
	if result.Interrupted {
		return cmp.Or(err, context.Canceled)
	}
	return err
}

// writeTo does nothing for an output that was not asked for.
func writeTo(w io.Writer, text string) (err error) {
	if w != nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

// run prints a row as each trial ends, since a sweep takes a while.
func (o *sweepOptions) run(ctx context.Context, s *source, text, stderr io.Writer) (*sweep, error) {
	result := &sweep{Scene: s.Name, Steps: o.steps, Curves: []curve{}}
	_, _ = fmt.Fprintf(text, "%s: %d steps a run\n\n%7s %9s %9s %9s %9s %7s\n", s.Name, o.steps, "workers", "bodies", "contacts", "mean ms", "p99 ms", "frame")
	for _, workers := range o.workerCounts() {
		c := curve{Workers: workers}
		for _, bodies := range o.sizes(s) {
			r, err := o.trial(ctx, s, bodies, workers, stderr)
			if err != nil {
				return nil, err
			}
			if result.Interrupted = r.Interrupted; r.Interrupted {
				break
			}
			result.Backend, c.Points = r.Backend, append(c.Points, point{r.Bodies, r.Contacts, r.MsPerStep, r.P99Ms})
			if _, err := fmt.Fprintf(text, "%7d %9d %9d %9.3f %9.3f %6.0f%%\n", workers, r.Bodies, r.Contacts, r.MsPerStep, r.P99Ms, 100*r.FrameShare); err != nil {
				return nil, err
			}
			if o.bodies == nil && r.MsPerStep > frameMs {
				break
			}
		}
		if c.Points != nil {
			c.Fit = fitFrame(c.Points, func(p point) float64 { return p.MsPerStep })
			c.FitP99 = fitFrame(c.Points, func(p point) float64 { return p.P99Ms })
			result.Curves = append(result.Curves, c)
		}
		if result.Interrupted {
			break
		}
	}
	return result, nil
}

func (o *sweepOptions) trial(ctx context.Context, s *source, bodies, workers int, stderr io.Writer) (*report, error) {
	run := runOptions{steps: o.steps, bodies: bodies, workers: workers, backend: o.backend}
	label := counted(workers, "worker")
	if bodies > 0 {
		label = fmt.Sprintf("%s, size %d", label, bodies)
	}
	return run.run(ctx, s, &outputs{}, newProgress(stderr, label))
}

func (o *sweepOptions) workerCounts() (counts []int) {
	if o.workers != nil {
		return o.workers
	}
	cores := min(runtime.GOMAXPROCS(0), maxWorkers)
	for n := 1; n < cores; n *= 2 {
		counts = append(counts, n)
	}
	return append(counts, cores)
}

// sizes returns what to pass to the scene, which is 0 for one of fixed size.
func (o *sweepOptions) sizes(s *source) (sizes []int) {
	const largest = 2_000_000 // keeps a cheap scene from doubling until memory runs out
	if o.bodies != nil {
		return o.bodies
	}
	if s.Bodies == 0 {
		return []int{0}
	}
	for n := max(s.Bodies/8, 1); n <= largest; n *= 2 {
		sizes = append(sizes, n)
	}
	return sizes
}

func (s *sweep) csv() string {
	var b strings.Builder
	b.WriteString("workers,bodies,contacts,mean ms,p99 ms\n")
	for _, c := range s.Curves {
		for _, p := range c.Points {
			fmt.Fprintf(&b, "%d,%d,%d,%.6f,%.6f\n", c.Workers, p.Bodies, p.Contacts, p.MsPerStep, p.P99Ms)
		}
	}
	return b.String()
}

func (s *sweep) verdict(svgPath string) string {
	var b strings.Builder
	b.WriteString("\nBodies that fit in a 60 Hz frame on this machine:\n")
	for _, c := range s.Curves {
		fmt.Fprintf(&b, "  %s: %v on average, %v in 99%% of steps\n", counted(c.Workers, "worker"), c.Fit, c.FitP99)
	}
	if svgPath != "" && svgPath != "-" {
		fmt.Fprintf(&b, "The curves are in %s.\n", svgPath)
	}
	return b.String()
}
