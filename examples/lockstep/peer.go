package main

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
)

// peer is one player's machine.
type peer struct {
	world   ecs.World
	physics *archipelago.Physics
	game    game

	// inputs holds what is known of both players. The zero input is the guess.
	inputs [steps][2]input
	// trusted counts the steps that ran with the inputs as they are known now.
	trusted   int
	history   [maxDelay + 1]moment
	rollbacks int
}

// moment is the physics and the game's own state before a step.
type moment struct {
	physics archipelago.Snapshot
	shots   []ecs.Entity
}

func newPeer(workers int) (p *peer, err error) {
	p = &peer{world: ecs.NewWorld()}
	if p.physics, err = archipelago.New(&p.world, archipelago.Config{Workers: workers}); err != nil {
		return nil, err
	}
	if err := p.game.build(p.physics); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *peer) close() { _ = p.physics.Close() }

func (p *peer) receive(m message) {
	p.inputs[m.step][m.player] = m.input
	p.trusted = min(p.trusted, m.step)
}

// advanceTo goes back to the first step that was guessed wrong, if any, and runs up to end.
func (p *peer) advanceTo(end int) error {
	if p.trusted < int(p.physics.Steps()) {
		if err := p.restore(&p.history[p.trusted%len(p.history)]); err != nil {
			return err
		}
	}
	for ; p.trusted < end; p.trusted++ {
		m := &p.history[p.trusted%len(p.history)]
		m.shots = append(m.shots[:0], p.game.shots...)
		if err := p.physics.Snapshot(&m.physics); err != nil {
			return err
		}
		if err := p.game.step(p.physics, p.inputs[p.trusted]); err != nil {
			return err
		}
	}
	return nil
}

func (p *peer) restore(m *moment) error {
	restored, err := p.physics.Restore(&m.physics)
	if err != nil {
		return err
	}
	// A shot that was removed since is back, on a new entity.
	p.game.shots = slices.Clone(m.shots)
	for i, old := range m.shots {
		p.game.shots[i] = restored.Entity(old)
	}
	p.rollbacks++
	return nil
}
