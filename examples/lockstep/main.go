// Lockstep plays one match on two peers whose inputs reach each other late.
//
// Each peer guesses that the other player has done nothing, and runs on. When an input shows that
// a guess was wrong, it restores the snapshot from before that step and plays the steps since
// again. Both end with the same hash.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
)

const (
	steps = 300
	// maxDelay is the most steps that an input takes to arrive, and so the furthest rollback.
	maxDelay = 8
)

// message is one player's input for one step.
type message struct {
	player, step int
	input        input
	// arrival is when the other peer gets it. Messages overtake each other.
	arrival int
}

func main() {
	if err := run(os.Stdout, 1); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, seed uint64) error {
	var peers [2]*peer
	for player := range peers {
		// The peers need not have the same number of workers.
		p, err := newPeer(1 + player)
		if err != nil {
			return err
		}
		defer p.close()
		peers[player] = p
	}

	dice := rand.New(rand.NewPCG(seed, 0))
	var network []message
	for now := range steps + maxDelay {
		for player, p := range peers {
			if now < steps && dice.IntN(6) == 0 {
				m := message{player, now, input{dice.IntN(3) - 1, dice.IntN(3) - 1, dice.IntN(4) == 0}, now + 1 + dice.IntN(maxDelay)}
				p.receive(m)
				network = append(network, m)
			}
		}
		network = slices.DeleteFunc(network, func(m message) bool {
			if m.arrival == now {
				peers[1-m.player].receive(m)
			}
			return m.arrival == now
		})
		for _, p := range peers {
			if err := p.advanceTo(min(now+1, steps)); err != nil {
				return err
			}
		}
	}

	var hashes [2]uint64
	for player, p := range peers {
		var err error
		if hashes[player], err = p.physics.Hash(); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "peer %d: %d rollbacks, hash %016x\n", player, p.rollbacks, hashes[player]); err != nil {
			return err
		}
	}
	if hashes[0] != hashes[1] {
		return errors.New("the peers are out of step")
	}
	return nil
}
