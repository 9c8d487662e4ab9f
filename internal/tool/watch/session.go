package watch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
)

// Options are those of package viewer.
type Options struct {
	Name   string
	Hosts  []string
	Step   func() error
	Load   func(name string) (*archipelago.Physics, *ecs.World, error)
	Scenes []string

	Describe func(ecs.Entity) string
	Script   func() time.Duration
}

// Session is a world on show. The handlers use only its options, which never change, and its mailbox.
type Session struct {
	options Options
	mailbox mailbox

	name   string
	paused bool
	// problem is why the latest load failed, or what the game has reported since.
	problem string
	// edits counts the actions, which may change the picture between two steps.
	edits uint64
	stage
}

// stage is what starts afresh with each world.
type stage struct {
	physics *archipelago.Physics
	world   *ecs.World
	// token tells a page that what it has is of another world, or of another run of the program.
	token   string
	meshes  meshIndex
	scenery window
	islands []archipelago.Island
	history history
	mouse   mouse
	thrower thrower
	pilot   pilot
}

var errNoWorld = errors.New("the viewer was given a nil Physics or World")

// NewSession puts a world on show.
func NewSession(p *archipelago.Physics, w *ecs.World, o Options) *Session {
	o.Hosts, o.Scenes = slices.Clone(o.Hosts), slices.Clone(o.Scenes)
	s := &Session{options: o, name: o.Name}
	s.show(p, w)
	return s
}

func (s *Session) show(p *archipelago.Physics, w *ecs.World) {
	s.stage = stage{}
	if p != nil && w != nil {
		s.stage = stage{
			physics: p, world: w, token: rand.Text(),
			mouse: mouse{physics: p}, thrower: thrower{physics: p}, pilot: pilot{physics: p, world: w},
		}
	}
}

// Update serves the requests that are waiting.
func (s *Session) Update() {
	s.history.record(s.physics, s.options.Script)
	s.mailbox.deliver()
	if !s.paused {
		s.steer()
	}
}

// steer gives the next step what the pointer and the keys ask for.
func (s *stage) steer() {
	s.mouse.pull()
	s.pilot.steer()
}

// Paused reports whether a page has stopped the clock.
func (s *Session) Paused() bool { return s.paused }

// Report sets the error that the pages show, or with nil takes it away.
func (s *Session) Report(err error) {
	if s.problem = ""; err != nil {
		s.problem = err.Error()
	}
}

func (s *Session) act(a *action, result *outcome) error {
	if s.physics == nil {
		return errNoWorld
	}
	s.edits++
	switch a.Do {
	case "pause", "resume":
		s.pause(a.Do == "pause")
	case "step":
		return s.step()
	case "load":
		return s.Load(a.Scene)
	case "grab":
		return s.mouse.grab(s.sight(a))
	case "release":
		s.mouse.release()
	case "throw":
		return s.thrower.throw(s.sight(a), a.Range)
	case "drive":
		return s.pilot.choose(a.Ray, a.Body, &result.Body)
	default:
		return fmt.Errorf("do is %q: want pause, resume, step, load, grab, release, throw or drive", a.Do)
	}
	return nil
}

func (s *Session) pause(paused bool) {
	s.paused = paused
	s.physics.SetPaused(paused)
}

func (s *Session) step() error {
	s.pause(true)
	s.steer()
	if s.options.Step != nil {
		return s.options.Step()
	}
	return s.physics.Step()
}

// Load takes only the names that the game has offered, since to the game a name may be a path.
func (s *Session) Load(name string) error {
	if s.options.Load == nil || name != s.options.Name && !slices.Contains(s.options.Scenes, name) {
		return fmt.Errorf("scene is %q, which is not on offer", name)
	}
	s.mouse.release() // the game may go on with the old world
	p, w, err := s.options.Load(name)
	if err != nil {
		s.Report(err)
		return err
	}
	if s.show(p, w); s.physics == nil {
		return errNoWorld
	}
	s.name, s.problem = name, ""
	s.pause(s.paused)
	return nil
}
