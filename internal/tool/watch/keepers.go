package watch

import (
	"fmt"
	"image/color"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/engine"
)

// listedIslands is how many of the largest islands a page is told of.
const listedIslands = 6

var markColour = color.NRGBA{R: 255, G: 240, B: 90, A: 255}

type listedIsland struct {
	Text string `json:"text"`
	At   triple `json:"at"`
}

// listIslands says what keeps the largest islands awake, and has those bodies marked.
func (s *Session) listIslands(f *frame, r *frameRequest) (err error) {
	s.islands, err = s.physics.AppendIslands(s.islands[:0])
	for _, i := range s.islands[:min(len(s.islands), listedIslands)] {
		// The game may have written anything to the component, and JSON has no NaN.
		at := s.physics.Transform(i.Keeper).Position
		if !at.IsFinite() {
			continue
		}
		island := engine.Island{Bodies: i.Bodies, Reason: i.Reason, Speed: i.Speed, Spin: i.Spin, RestTime: i.RestTime}
		f.header.Islands = append(f.header.Islands, listedIsland{island.Describe(s.nameOf(i.Keeper), s.nameOf(i.Kinematic)), tripleOf(at)})
		if !r.Keepers || i.Reason == archipelago.AwakeAlways {
			continue
		}
		// It is no news that a car is awake while it is driven.
		if id, err := s.physics.ID(i.Keeper); err == nil && (r.Keys == nil || r.Keys.Body != id) {
			f.moving.marked = append(f.moving.marked, id)
		}
	}
	f.header.MoreIslands = len(s.islands) - len(f.header.Islands)
	return err
}

// nameOf returns the game's name for a body, or else the engine's.
func (s *Session) nameOf(e ecs.Entity) string {
	if e.IsZero() {
		return ""
	}
	if s.thrower.threw(e) {
		return "a thrown ball"
	}
	if s.options.Describe != nil && s.world.Alive(e) {
		if name := s.options.Describe(e); name != "" {
			return name
		}
	}
	return fmt.Sprintf("entity %d.%d", e.ID(), e.Generation())
}
