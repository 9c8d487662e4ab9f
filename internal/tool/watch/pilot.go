package watch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

const (
	// A character's speeds, in m/s.
	walkSpeed, runSpeed, jumpSpeed = 3, 6, 5
	// steerRate is the share of full lock that the wheels turn in a second.
	steerRate = 4
	// halfLockSpeed is where a key gives only half the lock, in m/s: all of it would spin a fast car.
	halfLockSpeed = 12
)

// keys are what a page's keyboard asks of a vehicle or a character.
type keys struct {
	Body archipelago.BodyID `json:",string"`
	// Forward and Right are from −1 to 1. A character takes them as the camera sees them.
	Forward, Right float32
	// Yaw is the camera's turn about Y.
	Yaw float32
	Run bool
	// Jump is a vehicle's handbrake too.
	Jump bool
	// Shift is how many gears to change up.
	Shift int8
}

func (k *keys) check() error {
	if k == nil {
		return nil
	}
	return cmp.Or(sim.Within("forward", k.Forward, -1, 1), sim.Within("right", k.Right, -1, 1), sim.Within("yaw", k.Yaw, -7, 7))
}

func (k *keys) pressed() bool { return k.Forward != 0 || k.Right != 0 || k.Jump || k.Shift != 0 }

// dashboard is what a page shows of the body that it steers.
type dashboard struct {
	Text    string `json:"text"`
	Vehicle bool   `json:"vehicle"`
	Manual  bool   `json:"manual"`
	At      triple `json:"at"`
	Forward triple `json:"forward"`
}

// pilot steers one body at a time, and only from a key's press until it has set the controls back.
// At other times the body is the game's.
type pilot struct {
	physics *archipelago.Physics
	world   *ecs.World

	// keys has a zero Body while nothing is steered.
	keys  keys
	heard time.Time
	// wheel is the steering after the given step.
	wheel float32
	step  uint64
}

func (p *pilot) characters() ecs.Query {
	return p.world.Query(ecs.All(ecs.ComponentID[components.Character](p.world)))
}

func (p *pilot) hasCharacters() bool {
	query := p.characters()
	defer query.Close()
	return query.Count() > 0
}

// drivable lists the vehicles and the characters.
func (p *pilot) drivable() ([]archipelago.BodyID, error) {
	l := layer{meshes: &meshIndex{}}
	err := p.physics.Draw(&l, archipelago.DrawOptions{Overlays: archipelago.DrawMoving})
	var walkers []ecs.Entity
	for query := p.characters(); query.Next(); {
		walkers = append(walkers, query.Entity())
	}
	for _, e := range walkers {
		if id, err := p.physics.ID(e); err == nil {
			l.vehicles = append(l.vehicles, id)
		}
	}
	return l.vehicles, err
}

// choose finds the body that comes after the one that a page steers, or else the one nearest to its pointer.
func (p *pilot) choose(r *ray, after archipelago.BodyID, chosen *archipelago.BodyID) error {
	all, err := p.drivable()
	if err != nil || len(all) == 0 {
		return cmp.Or(err, errors.New("there is no vehicle or character to steer"))
	}
	slices.Sort(all)
	if i := slices.Index(all, after); i >= 0 {
		*chosen = all[(i+1)%len(all)]
		return nil
	}
	cosine := func(id archipelago.BodyID) float32 {
		e, _ := p.physics.Entity(id)
		return p.physics.Transform(e).Position.Sub(r.Origin.vector()).Normalize().Dot(r.heading())
	}
	*chosen = slices.MaxFunc(all, func(a, b archipelago.BodyID) int { return cmp.Compare(cosine(a), cosine(b)) })
	return nil
}

// hear takes a page's keys, which may be nil. It returns nil if their body cannot be steered.
func (p *pilot) hear(k *keys, nameOf func(ecs.Entity) string) *dashboard {
	if k == nil {
		return nil
	}
	e, ok := p.physics.Entity(k.Body)
	if !ok {
		return nil
	}
	pose := poseOf(p.physics.Transform(e))
	d := &dashboard{At: tripleOf(pose.Position), Forward: tripleOf(pose.Rotation.Rotate(geom.V(0, 0, 1)))}
	switch state, isVehicle := p.physics.Vehicle(e); {
	case !pose.Position.IsFinite() || !pose.Rotation.IsFinite():
		return nil
	case isVehicle:
		def, _ := p.physics.VehicleDef(e)
		d.Vehicle, d.Manual, d.Text = true, def.Engine.Manual, fmt.Sprintf("%s: %.0f km/h", nameOf(e), math.Abs(3.6*float64(state.Speed)))
		if def.Engine.Torque > 0 {
			d.Text += fmt.Sprintf(", gear %d, %.0f rpm", state.Gear, state.RPM)
		}
	case p.world.Alive(e) && p.world.Has(e, ecs.ComponentID[components.Character](p.world)):
		if d.Text = fmt.Sprintf("%s: %.1f m/s", nameOf(e), p.physics.Velocity(e).Linear.Length()); !p.physics.Ground(e).Found {
			d.Text += ", in the air"
		}
	default:
		return nil
	}
	if k.pressed() && k.Body != p.keys.Body {
		p.letGo()
		p.keys.Body, p.step = k.Body, p.physics.Steps()
	}
	if k.Body == p.keys.Body {
		p.keys, p.heard = *k, time.Now()
	}
	return d
}

func (p *pilot) letGo() {
	p.keys, p.wheel = keys{Body: p.keys.Body}, 0
	p.steer()
}

// steer sets the controls anew for each step, so that they win over those that the game has set.
func (p *pilot) steer() {
	if p.keys.Body == 0 {
		return
	}
	if time.Since(p.heard) > holdTime {
		p.keys = keys{Body: p.keys.Body}
	}
	e, _ := p.physics.Entity(p.keys.Body)
	var err error
	if state, ok := p.physics.Vehicle(e); ok {
		err = p.drive(e, state)
	} else {
		err = p.walk(e)
	}
	if p.keys.Shift = 0; err != nil || !p.keys.pressed() && p.wheel == 0 {
		p.keys, p.wheel = keys{}, 0
	}
}

func (p *pilot) drive(e ecs.Entity, state components.VehicleState) error {
	k := &p.keys
	// Facing +Z, a vehicle has +X on its left.
	wanted := -k.Right / (1 + state.Speed*state.Speed/(halfLockSpeed*halfLockSpeed))
	turn := steerRate * float32(p.physics.StepTime().Seconds()) * float32(p.physics.Steps()-p.step)
	p.wheel, p.step = min(max(wanted, p.wheel-turn), p.wheel+turn), p.physics.Steps()

	c := components.Controls{Throttle: k.Forward, Steer: p.wheel, Gear: state.Controls.Gear}
	if k.Jump {
		c.Handbrake = 1
	}
	switch def, _ := p.physics.VehicleDef(e); {
	case def.Engine.Manual:
		gears := cmp.Or(len(def.Engine.Gears), defaultGears)
		c.Throttle, c.Brake, c.Gear = max(k.Forward, 0), max(-k.Forward, 0), min(max(c.Gear+int32(k.Shift), -1), int32(gears))
	case def.Engine.Torque == 0 && k.Forward*state.Speed < -1:
		c.Brake = 1 // as an automatic does by itself
	}
	return p.physics.Drive(e, c)
}

// defaultGears is how many an engine has that lists none.
const defaultGears = 5

func (p *pilot) walk(e ecs.Entity) error {
	k, speed := &p.keys, float32(walkSpeed)
	if k.Run {
		speed = runSpeed
	}
	way := geom.AxisAngle(yAxis, k.Yaw).Rotate(geom.V(k.Right, 0, -k.Forward))
	err := p.physics.Walk(e, way.Scale(speed/max(way.Length(), 1)))
	if k.Jump && err == nil {
		err = p.physics.Jump(e, jumpSpeed)
	}
	return err
}
