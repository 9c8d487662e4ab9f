package archipelago

import (
	"cmp"
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/mirror/scan"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// maxProblems is how many refusals one update reports.
const maxProblems = 32

func (p *Physics) initScan() {
	p.initCharacters()
	w := p.world
	p.bodies.components = []ecs.ID{p.ids.transform, p.ids.velocity, p.ids.rigid, p.ids.collider}
	p.bodies.scanner = scan.New(w, []scan.Column{
		scan.ColumnOf[components.Transform](w), scan.ColumnOf[components.RigidBody](w), scan.ColumnOf[components.Collider](w),
	}, scan.ColumnOf[components.Velocity](w))
	p.bodies.visit = func(e ecs.Entity, block int32) (tracked, sound bool) {
		r, err := p.syncLiveBody(e)
		if r != nil {
			r.Block = block
		}
		return r != nil, p.note(e, err)
	}
	p.joints.components = []ecs.ID{p.ids.joint}
	p.joints.scanner = scan.New(w, []scan.Column{scan.ColumnOf[components.Joint](w)})
	p.joints.visit = func(e ecs.Entity, block int32) (tracked, sound bool) {
		j, err := p.syncJoint(e)
		if j != nil {
			j.block = block
		}
		return j != nil, p.note(e, err)
	}
}

// note keeps a refusal for the update to return, and reports whether there was none.
func (p *Physics) note(e ecs.Entity, err error) bool {
	if err != nil && len(p.problems) < maxProblems {
		p.problems = append(p.problems, about(e, err))
	}
	return err == nil
}

func (p *Physics) takeProblems() error {
	err := errors.Join(p.problems...)
	p.problems = p.problems[:0]
	return err
}

// Sync takes in every component that the game has written, added or removed, so that queries see
// it before the next update. It does so even under [Config.NoScan].
//
// A bad value is reported as an [EntityError], and the component is put back to its last good one.
// An entity that never had good values is not a body, and is reported each time.
func (p *Physics) Sync() error {
	if err := p.enter(); err != nil {
		return err
	}
	p.scan()
	return p.takeProblems()
}

// Changed is Sync for one entity, which may be dead.
func (p *Physics) Changed(e ecs.Entity) error {
	if err := p.enter(); err != nil {
		return err
	}
	_, bodyErr := p.syncBody(e)
	_, jointErr := p.syncJoint(e)
	_, characterErr := p.syncCharacter(e)
	return about(e, cmp.Or(bodyErr, jointErr, characterErr))
}

func (p *Physics) scan() {
	defer p.scanning.begin().end()
	// A removal leaves no row to visit; it shows as a count that falls short.
	if p.bodies.scanner.Scan(p.bodies.visit) != p.bodies.live {
		p.eachRecord(func(r *view.Record) {
			if !r.Gone && !p.isBody(r.Entity) {
				p.dropBody(r)
			}
		})
	}
	if p.joints.scanner.Scan(p.joints.visit) != p.joints.live {
		p.dropRemovedJoints()
	}
	p.scanCharacters()
}

func (p *Physics) isBody(e ecs.Entity) bool {
	w := p.world
	return p.alive(e) && w.HasUnchecked(e, p.ids.transform) && w.HasUnchecked(e, p.ids.rigid) && w.HasUnchecked(e, p.ids.collider)
}

// recordOf returns the record of an entity that is tracked as a body, or nil.
func (p *Physics) recordOf(e ecs.Entity) *view.Record {
	if slot := p.bodies.slotOf(e); slot >= 0 {
		if r := p.view.Records.At(slot); r.Entity == e {
			return r
		}
	}
	return nil
}

// syncBody takes in one entity's components. It returns a nil record if the entity is no body.
func (p *Physics) syncBody(e ecs.Entity) (*view.Record, error) {
	if p.isBody(e) {
		return p.syncLiveBody(e)
	}
	if r := p.recordOf(e); r != nil {
		p.dropBody(r)
	}
	return nil, nil
}

func (p *Physics) syncLiveBody(e ecs.Entity) (*view.Record, error) {
	transform, velocity := component[components.Transform](p, e, p.ids.transform), component[components.Velocity](p, e, p.ids.velocity)
	rigid, collider := component[components.RigidBody](p, e, p.ids.rigid), component[components.Collider](p, e, p.ids.collider)
	r := p.recordOf(e)
	if r != nil && *transform == r.Transform && *rigid == r.Rigid && *collider == r.Collider && (velocity == nil || *velocity == p.view.Velocity(r)) {
		return r, nil
	}

	def := sim.Body{Transform: *transform, Rigid: *rigid, Collider: *collider}
	if velocity != nil {
		def.Velocity = *velocity
	} else if r != nil {
		def.Velocity = p.view.Velocity(r)
	}
	if r == nil {
		id, err := p.admit(&def)
		if err != nil {
			return nil, err
		}
		r = p.track(id, e, &def)
		p.pending.Add(sim.Command{Op: sim.Spawn, ID: id, Body: def})
		p.show(r)
		return r, nil
	}

	// The good writes take effect even where another is refused.
	good := p.known(r)
	badTransform := sim.CheckTransform(components.Transform{
		Position: written(def.Transform.Position, good.Transform.Position), Rotation: def.Transform.Rotation,
	})
	badVelocity := sim.CheckVelocity(components.Velocity{
		Linear: written(def.Velocity.Linear, good.Velocity.Linear), Angular: written(def.Velocity.Angular, good.Velocity.Angular),
	})
	badProperties := p.checkProperties(def.Rigid, def.Collider)
	moved := def.Transform.Position != good.Transform.Position
	if badTransform == nil && moved {
		good.Transform = def.Transform
	}
	if badVelocity == nil {
		good.Velocity = def.Velocity
	}
	if badProperties == nil {
		good.Rigid, good.Collider = def.Rigid, def.Collider
	}
	p.write(r, &good, velocityOp(good.Velocity, p.view.Velocity(r)))
	if rotation := unitRotation(def.Transform.Rotation); badTransform == nil && !moved && rotation != r.Transform.Rotation {
		p.rotate(r, rotation)
	}
	return r, errors.Join(badTransform, badVelocity, badProperties)
}

// written returns a vector if the game has changed it, and else zero. The limits are on input:
// the simulation may take a body beyond them.
func written(now, shown geom.Vec3) geom.Vec3 {
	if now == shown {
		return geom.Vec3{}
	}
	return now
}
