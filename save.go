package archipelago

import (
	"context"
	"fmt"
	"io"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/engine"
	"github.com/archipelago-physics/archipelago/internal/mirror"
)

// Save writes the whole world, with its settings, shapes and materials, for [Physics.Load]. It
// holds what a [Snapshot] does, except for broken joints; the game saves its own components itself.
// Every later release opens it, on any platform.
//
// It waits and searches for written components as [Physics.Snapshot] does.
func (p *Physics) Save(w io.Writer) error { return p.settle(func() error { return p.engine.Save(w) }) }

// SaveFile is Save to a file, which is replaced whole or not at all. It keeps the file's mode, and
// writes through a symbolic link.
func (p *Physics) SaveFile(path string) error {
	return p.settle(func() error { return p.engine.SaveFile(path) })
}

// Load replaces the world by one that [Physics.Save] wrote. It reads nothing beyond the save's end.
// If it fails, the world is as it was. The release that wrote the save goes on with the same bits.
// One that simulates otherwise finds the contacts afresh: nothing wakes, and touches go on.
//
// Every body and joint is removed with its entity, and the saved ones get new entities, which
// Restored.Replaced maps the saved entities to. IDs and the handles of shapes and materials are
// those of the saved world, so the ones from before mean nothing, and neither do snapshots. The
// saved settings replace those of [Config] from Hz to HitSpeed.
func (p *Physics) Load(r io.Reader) (Restored, error) {
	return p.load(nil, func() error { return p.engine.Load(r) })
}

// LoadFile is Load from a file.
func (p *Physics) LoadFile(path string) (Restored, error) {
	return p.load(nil, func() error { return p.engine.LoadFile(path) })
}

// Key is a component that names a body's or a joint's entity across runs of a game. A save holds it.
type Key uint64

// LoadOnto is [Physics.Load] for a game that is already running. A saved body or joint goes onto the
// entity that has its [Key], or else onto a new one. No entity that has a component of the game's is
// removed: if the save has nothing for it, it ceases to be a body or a joint, and keeps its Transform.
//
// The handles of shapes and materials keep their meanings. A saved one gets the handle of an equal
// one, or else a new one.
func (p *Physics) LoadOnto(r io.Reader) (Restored, error) {
	if err := p.Wait(); err != nil {
		return Restored{}, err
	}
	entities, err := p.keys().Entities()
	if err != nil {
		return Restored{}, fmt.Errorf("archipelago: load: %w", err)
	}
	return p.load(entities, func() error { return p.engine.LoadOnto(r) })
}

func (p *Physics) keys() mirror.Keys[Key] { return mirror.Keys[Key]{Mirror: &p.mirror} }

func (p *Physics) load(onto map[uint64]ecs.Entity, loadEngine func() error) (Restored, error) {
	return p.restore(loadEngine, func() { p.keys().Load(p.view.LoadedKeys, onto, p.mirror.HasRoomForType()) })
}

// Record starts a recording for [Replay]: the world as it is, and then each step's inputs and hash,
// and a keyframe now and then, until [Physics.StopRecording] or [Physics.Close]. It waits as
// [Physics.Wait] does.
//
// The goroutine that runs a step writes its inputs before it and its hash after it, so a recording
// holds even the step that crashed. If w fails, the steps go on and StopRecording returns the error.
// A [Physics.Restore] is recorded as the whole world without its shapes; [Physics.Load] is refused.
func (p *Physics) Record(w io.Writer) error {
	return p.afterWait(func() error { return p.engine.Record(w) })
}

// RecordFile is Record to a file, which it creates or empties, and closes when the recording ends.
func (p *Physics) RecordFile(path string) error {
	return p.afterWait(func() error { return p.engine.RecordFile(path) })
}

// StopRecording ends the recording, if there is one, and returns the first error in writing it.
// It waits as [Physics.Wait] does.
func (p *Physics) StopRecording() error { return p.afterWait(p.engine.StopRecording) }

func (p *Physics) afterWait(then func() error) error {
	if err := p.Wait(); err != nil {
		return err
	}
	return then()
}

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
type ReplayDifference = engine.ReplayDifference

// Replay plays a recording to its end, or until ctx is done, and compares each step's hash with
// the recorded one. It needs no game: of config it uses only Workers, Pool and Backend.
//
// A difference is no error. A damaged file is, and the report then covers the steps before the damage.
func Replay(ctx context.Context, r io.Reader, config Config) (ReplayReport, error) {
	report, err := engine.Replay(ctx, r, config.forEngine())
	return ReplayReport(report), err
}
