package watch

import (
	"slices"
	"time"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/shape"
)

// listedIslands is how many of the largest islands a page is told of.
const listedIslands = 6

// frame is what the game's goroutine hands to a handler. It shares nothing that may change.
type frame struct {
	header header
	// shapes are those whose meshes the page lacks.
	shapes          []*shape.Shape
	scenery, moving layer
	sendScenery     bool
}

// header is the part of a frame that is sent as JSON. The page's protocol.js describes its fields.
type header struct {
	World  string   `json:"world"`
	Name   string   `json:"name"`
	Scenes []string `json:"scenes"`
	Paused bool     `json:"paused"`

	Step        uint64            `json:"step"`
	StepTime    int64             `json:"stepTime"`
	Stats       archipelago.Stats `json:"stats"`
	Times       []time.Duration   `json:"times"`
	Islands     []listedIsland    `json:"islands"`
	ShownStatic int               `json:"shownStatic"`

	Scenery string        `json:"scenery"`
	Meshes  []meshLayout  `json:"meshes"`
	Layers  []layerLayout `json:"layers"`
}

type listedIsland struct {
	Text string `json:"text"`
	At   triple `json:"at"`
}

// capture draws the frame that a page has asked for.
func (s *Session) capture(f *frame, r *frameRequest) error {
	if s.physics == nil {
		return errNoWorld
	}
	f.moving.reset(&s.meshes)
	if err := s.physics.Draw(&f.moving, archipelago.DrawOptions{Overlays: r.overlays &^ sceneryOverlays}); err != nil {
		return err
	}
	s.history.record(s.physics)
	f.header = header{
		World: s.token, Name: s.name, Scenes: s.offered(), Paused: s.paused,
		Step: s.physics.Steps(), StepTime: s.physics.StepTime().Nanoseconds(), Stats: s.physics.Stats(),
		Times: append(f.header.Times[:0], s.history.times...),
	}
	stats := &f.header.Stats
	stats.Stages, stats.Idle = slices.Clone(stats.Stages), slices.Clone(stats.Idle)
	if err := s.drawScenery(f, r); err != nil {
		return err
	}
	f.shapes = s.meshes.shapes
	if r.World == s.token {
		f.shapes = f.shapes[min(int64(r.Meshes), int64(len(f.shapes))):]
	}
	if r.Hand != nil {
		s.mouse.aim(r.Hand)
	}
	s.mouse.draw(&f.moving)
	return s.listIslands(&f.header)
}

// offered lists the scenes that a page may load, the first scene among them.
func (s *Session) offered() []string {
	o := &s.options
	switch {
	case o.Load == nil:
		return nil
	case slices.Contains(o.Scenes, o.Name):
		return o.Scenes
	}
	return append([]string{o.Name}, o.Scenes...)
}

func (s *stage) listIslands(h *header) (err error) {
	s.islands, err = s.physics.AppendIslands(s.islands[:0])
	for _, island := range s.islands[:min(len(s.islands), listedIslands)] {
		// The game may have written anything to the component, and JSON has no NaN.
		if at := s.physics.Transform(island.Keeper).Position; at.IsFinite() {
			h.Islands = append(h.Islands, listedIsland{island.String(), tripleOf(at)})
		}
	}
	return err
}
