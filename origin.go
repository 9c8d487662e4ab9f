package archipelago

import (
	"cmp"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/sim"
	"github.com/archipelago-physics/archipelago/internal/view"
)

// ShiftOrigin makes the given point the world's origin: it is subtracted from every body's
// Transform, and from the joints to the world and the commands that are waiting. Nothing wakes.
// float32 resolves 1 mm at 10 km, so a large map keeps its origin near the player.
//
// With a physics thread it waits as [Physics.Wait] does.
func (p *Physics) ShiftOrigin(to geom.Vec3) error {
	if err := cmp.Or(refusal(sim.CheckVector("origin", to, sim.MaxCoordinate)), p.Wait()); err != nil {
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
	shift := func(t *components.Transform) { t.Position = t.Position.Sub(to) }
	for slot := range p.joints.records.Len() {
		if j := p.joints.records.Peek(slot); j != nil && j.id != 0 && !j.gone && j.component.A.IsZero() {
			shift(&j.component.FrameA)
			p.showJoint(j)
		}
	}
	p.queue.each(func(b *sim.Batch) {
		for i := range b.Commands {
			shift(&b.Commands[i].Body.Transform)
			b.Commands[i].Point = b.Commands[i].Point.Sub(to)
		}
		for i := range b.Joints {
			if b.Joints[i].A == 0 {
				shift(&b.Joints[i].Def.FrameA)
			}
		}
	})
	return p.takeProblems()
}
