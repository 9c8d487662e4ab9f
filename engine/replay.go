package engine

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/persist"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// ReplayReport is what [Replay] found.
type ReplayReport struct {
	// Steps counts the steps that were played, and Restores the rollbacks among them.
	Steps, Restores int
	// Hash is that of the world at the end.
	Hash uint64
	// Difference is nil if every step gave the recorded hash.
	Difference *ReplayDifference
	// Cut is set if the recording breaks off, as after a crash. It was played up to there.
	Cut bool
	// Note says why the hashes may differ, if another version of the simulation made the recording.
	Note string
	// Keyframes counts the times that such a replay was set back on the recorded course.
	Keyframes int
}

// ReplayDifference is the first step of a replay whose hash is not the recorded one.
type ReplayDifference struct {
	// Step counts the world's steps before that one, as [Event.Step] does.
	Step             uint64
	Recorded, Played uint64
}

// Replay plays a recording to its end, or until ctx is done, and compares each step's hash with
// the recorded one. It needs no game: of config it uses only Workers, Pool and Backend.
//
// A difference is no error. A damaged file is, and the report then covers the steps before the damage.
func Replay(ctx context.Context, r io.Reader, config Config) (report ReplayReport, err error) {
	if r == nil {
		return report, errNoReader
	}
	if _, err := config.settings(); err != nil {
		return report, err
	}
	machine, err := config.machine()
	if err != nil {
		return report, err
	}
	if config.Pool == nil {
		defer machine.Pool.Close()
	}
	player, err := persist.NewPlayer(r, machine)
	if err != nil {
		return report, failedTo("replay", err)
	}
	if version := player.Version(); version != sim.Version {
		report.Note = fmt.Sprintf("the recording was made by version %d of the simulation and this is version %d, "+
			"which computes other bits from the same inputs: the hashes may differ", version, sim.Version)
	}

	err = report.play(ctx, player)
	if player.State != nil {
		report.Steps, report.Restores, report.Keyframes, report.Hash = player.Steps, player.Restores, player.Keyframes, player.State.Hash()
		if report.Cut = errors.Is(err, wire.ErrCut); report.Cut {
			err = nil
		}
	}
	return report, failedTo("replay", err)
}

func (report *ReplayReport) play(ctx context.Context, player *persist.Player) error {
	for ctx.Err() == nil {
		recorded, more, err := player.Next()
		if !more {
			return err
		}
		if report.Difference != nil {
			continue
		}
		if played := player.State.Hash(); played != recorded {
			report.Difference = &ReplayDifference{player.State.Steps - 1, recorded, played}
		}
	}
	return ctx.Err()
}
