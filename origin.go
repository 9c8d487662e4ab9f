package archipelago

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// ShiftOrigin makes the given point the world's origin: it is subtracted from every body's
// Transform, and from the joints to the world and the commands that are waiting. Nothing wakes.
// float32 resolves 1 mm at 10 km, so a large map keeps its origin near the player.
//
// With a physics thread it waits as [Physics.Wait] does.
func (p *Physics) ShiftOrigin(to geom.Vec3) error {
	if err := cmp.Or(refusal(sim.CheckVector("origin", to, sim.MaxCoordinate)), refusal(checkRoom(&p.pending)), p.Wait()); err != nil {
		return err
	}
	p.scan()
	p.pending.Add(sim.Command{Op: sim.ShiftOrigin, Vector: to})
	p.view.Lock()
	p.eachRecord(func(r *view.Record) {
		if !r.Gone {
			p.view.Shift(r, to)
			p.show(r)
		}
	})
	p.view.Unlock()
	for slot := range p.joints.records.Len() {
		if j := p.joints.records.Peek(slot); j != nil && j.id != 0 && !j.gone && j.component.A.IsZero() {
			shiftTransform(&j.component.FrameA, to)
			p.showJoint(j)
		}
	}
	p.queue.each(func(b *sim.Batch) { shiftCommands(b, to) })
	p.events.shift(to, p.runner.submitted)
	return p.takeProblems()
}

func shiftTransform(t *components.Transform, to geom.Vec3) { t.Position = t.Position.Sub(to) }

// shiftCommands restates commands that were given before the origin moved, and will apply after.
func shiftCommands(b *sim.Batch, to geom.Vec3) {
	for i := range b.Commands {
		shiftTransform(&b.Commands[i].Body.Transform, to)
		b.Commands[i].Point = b.Commands[i].Point.Sub(to)
	}
	for i := range b.Joints {
		if b.Joints[i].A == 0 {
			shiftTransform(&b.Joints[i].Def.FrameA, to)
		}
	}
}
