// Package systems holds the stages of a step, one to a file. Each works in place on the columns
// of the simulation's archetypes.
//
// It is a part of the engine: its types are internal, and a game has no use for it.
package systems

import (
	"context"
	"runtime/pprof"
	"runtime/trace"

	"github.com/archipelago-physics/archipelago/internal/base/clock"
	"github.com/archipelago-physics/archipelago/internal/base/sieve"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/tasks"
)

// system is one stage, with the memory that it reuses.
type system interface{ update() }

// stageFunc is a stage that other systems' work is added to.
type stageFunc func()

func (f stageFunc) update() { f() }

// Pipeline steps a simulation.
type Pipeline struct {
	state  *sim.State
	inputs *inputs
	graph  *constraintGraph
	stages [sim.Stages]system
	// labels is nil unless stages are named to the profiler and the tracer.
	labels *[sim.Stages]context.Context
}

// NewPipeline returns the pipeline of a simulation. With profile set, each stage runs under a
// pprof label and a trace region.
func NewPipeline(s *sim.State, profile bool) *Pipeline {
	inputs, narrow := &inputs{state: s}, newNarrowPhase(s)
	graph := newConstraintGraph(s, narrow)
	sweep := newSweep(s, graph.editing)
	p := &Pipeline{state: s, inputs: inputs, graph: graph, stages: [...]system{
		sim.Inputs:          inputs,
		sim.BroadPhase:      newBroadPhase(s),
		sim.NarrowPhase:     narrow,
		sim.ConstraintGraph: graph,
		sim.Solve:           newSolve(s),
		sim.Sweep:           stageFunc(func() { sweep.update(); s.Features.Run(sim.AfterSweep) }),
		sim.Update:          newUpdate(s, graph),
		sim.WriteBack:       newWriteBack(s),
	}}
	if profile {
		p.labels = new([sim.Stages]context.Context)
		for stage := range sim.Stages {
			p.labels[stage] = pprof.WithLabels(context.Background(), pprof.Labels("stage", stage.String()))
		}
	}
	return p
}

// Step applies the commands, advances by one fixed step and adds what happened to out.
func (p *Pipeline) Step(commands *sim.Batch, out *sim.Result) {
	s := p.state
	s.Out.Result, p.inputs.batch, s.Graph.Steps = out, commands, s.Steps
	s.Editing.Refresh(&s.Catalog)
	start := clock.Now()
	for stage := range sim.Stages {
		p.run(stage)
		end := clock.Now()
		out.Stats.Times[stage], start = end.Sub(start), end
	}
	s.Steps++
}

// Apply applies commands ahead of their step, and adds what happened to out. The step gives the
// same bits as if it had applied them itself.
func (p *Pipeline) Apply(commands *sim.Batch, out *sim.Result) {
	p.state.Out.Result = out
	p.state.Apply(commands)
	p.state.Pairs.Merge() // frees the pairs that were removed
	p.state.Space.Compact()
}

func (p *Pipeline) run(stage sim.Stage) {
	if p.labels != nil {
		labels := p.labels[stage]
		p.state.Graph.Labels = labels
		pprof.SetGoroutineLabels(labels)
		defer pprof.SetGoroutineLabels(context.Background())
		defer trace.StartRegion(labels, stage.String()).End()
	}
	p.stages[stage].update()
}

// stagePool is the workers, and the profiler labels of the stage under way.
type stagePool struct {
	pool   *tasks.Pool
	labels *context.Context
}

func poolOf(s *sim.State) stagePool { return stagePool{s.Pool, &s.Graph.Labels} }

func (p stagePool) sieve(test func(first, end int) uint64) *sieve.Sieve {
	return sieve.New(p.pool, p.labels, test)
}

// each runs a task for each index.
func (p stagePool) each(n int, task func(worker, index int)) { p.pool.ForLabelled(*p.labels, n, task) }
