package watch

import (
	"slices"
	"time"

	"github.com/archipelago-physics/archipelago"
)

// frame is what the game's goroutine hands to a handler. It shares nothing that may change.
type frame struct {
	header header
	// models are those whose meshes the page lacks.
	models          []model
	scenery, moving layer
	sendScenery     bool
}

// header is the part of a frame that is sent as JSON. The page's protocol.js describes its fields.
type header struct {
	World   string   `json:"world"`
	Name    string   `json:"name"`
	Scenes  []string `json:"scenes"`
	Paused  bool     `json:"paused"`
	Problem string   `json:"problem"`
	Edits   uint64   `json:"edits"`

	Step        uint64            `json:"step"`
	StepTime    int64             `json:"stepTime"`
	Stats       archipelago.Stats `json:"stats"`
	Times       []time.Duration   `json:"times"`
	Islands     []listedIsland    `json:"islands"`
	MoreIslands int               `json:"moreIslands"`
	ShownStatic int               `json:"shownStatic"`
	Drivable    bool              `json:"drivable"`
	Pilot       *dashboard        `json:"pilot"`

	Key    map[string][]keyEntry `json:"key,omitempty"`
	Extent *sphere               `json:"extent,omitempty"`

	Scenery string        `json:"scenery"`
	Meshes  []meshLayout  `json:"meshes"`
	Skins   []meshLayout  `json:"skins"`
	Layers  []layerLayout `json:"layers"`
}

// capture draws the frame that a page has asked for.
func (s *Session) capture(f *frame, r *frameRequest) error {
	if s.physics == nil {
		return errNoWorld
	}
	if err := s.physics.Wait(); err != nil {
		return err
	}
	s.describe(&f.header)
	known := r.World == s.token
	if r.Hand != nil && s.mouse.follow(r.Hand, s.paused) {
		s.edits++
	}
	if known {
		f.header.Pilot = s.pilot.hear(r.Keys, s.nameOf)
	} else {
		f.header.Key = colourKey()
	}
	if err := s.drawMoving(f, r); err != nil {
		return err
	}
	if err := s.drawScenery(f, r); err != nil {
		return err
	}
	f.header.Edits, f.models = s.edits, s.meshes.models
	if known {
		f.models = f.models[min(int64(r.Meshes), int64(len(f.models))):]
	}
	if known && !r.Fit {
		return nil
	}
	return s.frameBodies(&f.header)
}

// describe starts a header afresh, with what needs no drawing.
func (s *Session) describe(h *header) {
	s.history.record(s.physics, s.options.Script)
	*h = header{
		World: s.token, Name: s.name, Scenes: s.offered(), Paused: s.paused, Problem: s.problem,
		Step: s.physics.Steps(), StepTime: s.physics.StepTime().Nanoseconds(), Stats: s.physics.Stats(),
		Times: append(h.Times[:0], s.history.times...),
	}
	h.Stats.Stages, h.Stats.Idle = slices.Clone(h.Stats.Stages), slices.Clone(h.Stats.Idle)
	if s.options.Script != nil && len(h.Stats.Stages) > 0 {
		h.Stats.Stages = append(h.Stats.Stages, archipelago.StageTime{Name: workStage, Time: s.options.Script()})
	}
}

func (s *Session) drawMoving(f *frame, r *frameRequest) error {
	l := &f.moving
	l.reset(&s.meshes)
	if err := s.listIslands(f, r); err != nil {
		return err
	}
	l.placed = s.mouse.appendPlaced(l.placed)
	if err := s.physics.Draw(l, archipelago.DrawOptions{Overlays: r.overlays &^ sceneryOverlays}); err != nil {
		return err
	}
	s.mouse.draw(l)
	s.thrower.draw(l)
	f.header.Drivable = len(l.vehicles) > 0 || s.pilot.hasCharacters()
	return nil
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
