package archipelago

import (
	"errors"

	"github.com/mlange-42/arche/ecs"
)

// maxProblems is how many refusals one update reports.
const maxProblems = 32

// Sync takes in every component that the game has written, added or removed, so that queries see
// it before the next update. It does so even under [Config.NoScan], but not for a body with RigidBody.NoScan.
//
// A bad value is reported as an [EntityError], and the component is put back to its last good one.
// An entity that never had good values is not a body, and is reported each time.
func (p *Physics) Sync() error {
	if err := p.enter(); err != nil {
		return err
	}
	p.scan()
	p.view.MakeRoom()
	return p.takeProblems()
}

// Changed is Sync for one entity, which may be dead.
func (p *Physics) Changed(e ecs.Entity) error {
	if err := p.enter(); err != nil {
		return err
	}
	defer p.view.MakeRoom()
	return about(e, p.mirror.Sync(e))
}

func (p *Physics) scan() {
	defer p.view.Scanning.Begin().End()
	p.mirror.Scan()
}

// note keeps a refusal, if there is one, for the update to return.
func (p *Physics) note(e ecs.Entity, err error) {
	if err != nil && len(p.problems) < maxProblems {
		p.problems = append(p.problems, about(e, err))
	}
}

func (p *Physics) takeProblems() error {
	err := errors.Join(p.problems...)
	p.problems = p.problems[:0]
	return err
}
