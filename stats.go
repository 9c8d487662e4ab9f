package archipelago

import (
	"time"

	"github.com/archipelago-physics/archipelago/engine"
)

// Stats measures the latest step that was taken in.
type Stats struct {
	// Backend is "avx2", "neon" or "portable".
	Backend string
	Workers int
	// Stages are in the order in which they run. The first, "scan", and the last, "publish", are
	// the work of the game's goroutine; with a physics thread it does no other.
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
type StageTime = engine.StageTime

// Stats returns the measurements of the latest step. Its slices are overwritten by the next.
func (p *Physics) Stats() Stats { return Stats(p.engine.Stats()) }

// Hash sums up the state of every body and joint. Two runs that have the same bits have the same
// hash. With a physics thread it waits as [Physics.Wait] does.
func (p *Physics) Hash() (uint64, error) {
	if err := p.Wait(); err != nil {
		return 0, err
	}
	return p.engine.Hash()
}
