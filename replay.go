package archipelago

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/archipelago-physics/archipelago/internal/base/wire"
	"github.com/archipelago-physics/archipelago/internal/persist/archive"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/simd"
	"github.com/archipelago-physics/archipelago/tasks"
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
		return report, errors.New("archipelago: the reader is nil")
	}
	if _, err := config.settings(); err != nil {
		return report, err
	}
	player := archive.Player{Pool: config.Pool}
	if player.Kernels, err = simd.Load(config.Backend); err != nil {
		return report, fmt.Errorf("archipelago: Config.Backend: %w", err)
	}
	if player.Pool == nil {
		player.Pool = tasks.NewPool(config.Workers)
		defer player.Pool.Close()
	}
	frames := &wire.Reader{From: r}
	version, err := archive.ReadHeader(frames, archive.RecordingFrame)
	if err != nil {
		return report, failedTo("replay", err)
	}
	if version != sim.Version {
		report.Note = fmt.Sprintf("the recording was made by version %d of the simulation and this is version %d, "+
			"which computes other bits from the same inputs: the hashes may differ", version, sim.Version)
	}

	err = report.play(ctx, &player, frames)
	if player.State != nil {
		report.Steps, report.Restores, report.Hash = player.Steps, player.Rewinds, player.State.Hash()
		if report.Cut = errors.Is(err, wire.ErrCut); report.Cut {
			err = nil
		}
	}
	return report, failedTo("replay", err)
}

func (report *ReplayReport) play(ctx context.Context, player *archive.Player, frames *wire.Reader) error {
	for ctx.Err() == nil {
		recorded, more, err := player.Next(frames)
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
