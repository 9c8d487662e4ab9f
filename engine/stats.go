package engine

import (
	"time"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
	"github.com/archipelago-physics/archipelago/tasks"
)

// Stats measures the latest step that was taken in.
type Stats struct {
	// Backend is "avx2", "neon" or "portable".
	Backend string
	Workers int
	// Stages are in the order in which they run. The first, "scan", and the last, "publish", are
	// the work of the owner's goroutine; with a physics thread it does no other. Only package
	// archipelago scans.
	Stages []StageTime

	// Awake and Asleep count dynamic bodies.
	Static, Kinematic, Awake, Asleep int
	// Pairs counts the bodies whose fat bounds overlap, and Rebuilt those of them that went through
	// collision detection. Contacts and Joints count what was solved, and Swept the fast bodies.
	Pairs, Rebuilt, Contacts, Joints, Swept int
	// Crowded counts the bodies that looked for pairs among more than 256 awake ones of like size, and
	// so were paired with only some of them.
	Crowded int
	// Islands counts those that are awake, and LargestIsland the bodies of the largest.
	Islands, LargestIsland int
	// Colours is the most that any island needed. Passes is how often each constraint was visited.
	Colours, Passes int
	// Refined counts the bodies whose islands took more substeps than [Config.Substeps], and Substeps
	// is the most that any took.
	Refined, Substeps int
	// DirectJoints counts the joints that were solved with all the others of their assembly at once.
	DirectJoints int
	// Impacts counts the blows and bounces that were resolved one by one, ahead of the substeps.
	Impacts int
	// LaneOccupancy is the share of the solver's SIMD lanes that held a constraint.
	LaneOccupancy float64
	// Steals counts the times that a worker took work from another. Idle is how long each worker
	// was without a task, and is measured only under [Config.Profile]. Both include the work of
	// other worlds that share the pool.
	Steals int
	Idle   []time.Duration
	// Meetings counts the parallel loops, each of which ends when all its workers have. Serial is the
	// time of the stages outside those loops, and is measured only under [Config.Profile].
	Meetings int
	Serial   time.Duration
}

// StageTime is how long a stage of a step took.
type StageTime struct {
	Name string
	Time time.Duration
}

// Stats returns the measurements of the latest step. Its slices are overwritten by the next.
func (w *World) Stats() Stats { return w.stats }

// Hash sums up the state of every body and joint. Two runs that have the same bits have the same
// hash. With a physics thread it waits as [World.Wait] does.
func (w *World) Hash() (uint64, error) {
	if err := w.Wait(); err != nil {
		return 0, err
	}
	return w.runner.state.Hash(), nil
}

// poolLoad is the change in the pool's counters over a step.
type poolLoad struct {
	steals uint64
	loops  view.Loops
	busy   []time.Duration
}

func (l *poolLoad) begin(pool *tasks.Pool) {
	l.steals, l.loops, l.busy = 0, view.Loops{}, buffer.Resize(l.busy, pool.Workers())
	clear(l.busy)
	l.end(pool)
}

func (l *poolLoad) end(pool *tasks.Pool) {
	l.steals = pool.Steals() - l.steals
	l.loops = view.LoopsOf(pool).Since(l.loops)
	for worker := range l.busy {
		l.busy[worker] = pool.Busy(worker) - l.busy[worker]
	}
}

func (w *World) takeStats(j *job) {
	from, old := &j.Result.Stats, &w.stats
	stages := append(old.Stages[:0], takeTime(&w.view.Scanning))
	var stepping time.Duration
	for stage, spent := range from.Times {
		stages, stepping = append(stages, StageTime{sim.Stage(stage).String(), spent}), stepping+spent
	}
	idle := old.Idle[:0]
	if w.config.Profile {
		for _, busy := range j.load.busy {
			idle = append(idle, max(stepping-busy, 0))
		}
	}
	w.stats = Stats{
		Backend: old.Backend, Workers: old.Workers, Stages: append(stages, takeTime(&w.view.Publishing)),
		Static: from.Bodies[body.Static], Kinematic: from.Bodies[body.Kinematic],
		Awake: from.Bodies[body.Awake], Asleep: from.Bodies[body.Asleep],
		Pairs: from.Pairs, Rebuilt: from.Rebuilt, Contacts: from.Contacts, Joints: from.Joints, Swept: from.Swept, Crowded: from.Crowded,
		Islands: from.Islands, LargestIsland: from.LargestIsland, Colours: from.Colours, Passes: from.Passes,
		Refined: from.Refined, Substeps: from.Substeps, Impacts: from.Impacts, DirectJoints: from.DirectJoints,
		Steals: int(j.load.steals), Idle: idle,
	}
	owners := w.view.TakeLoops()
	if w.stats.Meetings = int(j.load.loops.Count + owners.Count); w.config.Profile {
		all := w.stats.Stages[0].Time + stepping + w.stats.Stages[len(stages)].Time
		w.stats.Serial = max(all-j.load.loops.Time-owners.Time, 0)
	}
	if from.Batches > 0 {
		w.stats.LaneOccupancy = float64(from.Contacts+from.Joints) / float64(8*from.Batches)
	}
}

func takeTime(s *view.Stage) StageTime { return StageTime{s.Name, s.Take()} }
