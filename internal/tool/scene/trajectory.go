package scene

import (
	"fmt"
	"io"
	"strconv"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
)

// Trajectory writes a world's bodies and events, as one line of JSON a step.
type Trajectory struct {
	// Watched, if set, returns the vertices of a soft body that are listed too.
	Watched func(ecs.Entity) []int

	out     io.Writer
	world   *ecs.World
	physics *archipelago.Physics
	name    func(ecs.Entity) string
	bodies  ecs.Mask
	line    []byte
	// open counts, for two bodies, the pairs of colliders that touch or overlap.
	open map[meeting]int
}

// NewTrajectory returns a trajectory of the bodies that name gives a name. If name is nil, every
// entity is named by its number and generation, such as "12.0".
func NewTrajectory(out io.Writer, w *ecs.World, p *archipelago.Physics, name func(ecs.Entity) string) *Trajectory {
	bodies := ecs.All(ecs.ComponentID[components.Transform](w), ecs.ComponentID[components.RigidBody](w), ecs.ComponentID[components.Collider](w))
	return &Trajectory{out: out, world: w, physics: p, name: name, bodies: bodies, open: map[meeting]int{}}
}

// WriteLine writes the state and the events that the latest step left.
func (t *Trajectory) WriteLine() error {
	t.line = strconv.AppendUint(append(t.line[:0], `{"step":`...), t.physics.Steps(), 10)
	t.add(`,"bodies":{`)
	for query := t.world.Query(&t.bodies); query.Next(); {
		if err := t.addBody(query.Entity()); err != nil {
			query.Close()
			return err
		}
	}
	t.add(`},"events":[`)
	events := t.physics.Events()
	for i := range events {
		t.addEvent(&events[i])
	}
	t.add("]}\n")
	_, err := t.out.Write(t.line)
	return err
}

func (t *Trajectory) add(s string) { t.line = append(t.line, s...) }

// separate puts a comma before any item but the first.
func (t *Trajectory) separate() {
	if last := t.line[len(t.line)-1]; last != '{' && last != '[' {
		t.add(",")
	}
}

func (t *Trajectory) addBody(e ecs.Entity) error {
	if t.name != nil && t.name(e) == "" {
		return nil
	}
	pose, v := t.physics.Transform(e), t.physics.Velocity(e)
	p, q := pose.Position, pose.Rotation
	t.separate()
	start := len(t.line)
	t.addName(e)
	if !p.IsFinite() || !q.IsFinite() || !v.Linear.IsFinite() || !v.Angular.IsFinite() {
		return fmt.Errorf("step %d: the body %s is not finite: %v, %v", t.physics.Steps(), t.line[start:], pose, v)
	}
	if t.addState(pose, v, t.physics.Asleep(e)); t.Watched != nil {
		t.addWatched(e)
	}
	return nil
}

func (t *Trajectory) addState(pose components.Transform, v components.Velocity, asleep bool) {
	p, q := pose.Position, pose.Rotation
	t.addNumbers(`:{"position":[`, p.X, p.Y, p.Z)
	t.addNumbers(`],"rotation":[`, q.X, q.Y, q.Z, q.W)
	t.addNumbers(`],"velocity":[`, v.Linear.X, v.Linear.Y, v.Linear.Z)
	t.addNumbers(`],"angularVelocity":[`, v.Angular.X, v.Angular.Y, v.Angular.Z)
	t.add(`],"asleep":`)
	t.line = append(strconv.AppendBool(t.line, asleep), '}')
}

func (t *Trajectory) addNumbers(prefix string, numbers ...float32) {
	t.add(prefix)
	for _, x := range numbers {
		t.separate()
		t.line = strconv.AppendFloat(t.line, float64(x), 'g', -1, 32)
	}
}

type meeting struct {
	a, b   archipelago.BodyID
	sensed bool
}

// concernsBodies reports whether an event is the first that two bodies' colliders open, or closes the last.
func (t *Trajectory) concernsBodies(e *archipelago.Event) bool {
	m := meeting{e.BodyA, e.BodyB, e.Kind >= archipelago.Enter}
	if !m.sensed {
		m.a, m.b = min(m.a, m.b), max(m.a, m.b)
	}
	if e.Kind == archipelago.Begin || e.Kind == archipelago.Enter {
		t.open[m]++
		return t.open[m] == 1
	}
	if t.open[m]--; t.open[m] <= 0 {
		delete(t.open, m)
	}
	return t.open[m] == 0
}

func (t *Trajectory) addEvent(e *archipelago.Event) {
	var eventType string
	a, b := e.A, e.B
	switch e.Kind {
	case archipelago.Begin:
		eventType = "begin"
	case archipelago.End:
		eventType = "end"
	case archipelago.Enter:
		eventType = "enter"
	case archipelago.Exit:
		eventType = "exit"
	case archipelago.Crushed:
		eventType = "crush"
	case archipelago.Tore:
		eventType = "tear"
	case archipelago.JointBroke:
		eventType, a, b = "break", e.Joint, ecs.Entity{}
	default:
		return
	}
	if e.Kind <= archipelago.Exit && !t.concernsBodies(e) {
		return
	}
	t.separate()
	t.add(`{"type":"`)
	t.add(eventType)
	t.add(`","a":`)
	t.addName(a)
	t.add(`,"b":`)
	t.addName(b)
	t.add("}")
}

func (t *Trajectory) addName(e ecs.Entity) {
	if t.name != nil {
		t.addText(t.name(e))
		return
	}
	if t.add(`"`); !e.IsZero() {
		t.line = append(strconv.AppendUint(t.line, uint64(e.ID()), 10), '.')
		t.line = strconv.AppendUint(t.line, uint64(e.Generation()), 10)
	}
	t.add(`"`)
}

func (t *Trajectory) addText(text string) {
	const hex = "0123456789abcdef"
	t.add(`"`)
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			t.line = append(t.line, '\\', c)
		case c < ' ':
			t.line = append(t.line, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			t.line = append(t.line, c)
		}
	}
	t.add(`"`)
}
