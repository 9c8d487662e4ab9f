package pbd

import (
	"slices"

	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/state/assembly"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
)

// packAssemblies gives each group the assemblies among its bodies.
func (p *plan) packAssemblies(g *graph.Graph) {
	all := p.direct.All
	g.Shape.DirectJoints = p.direct.Joints()
	groupOf := func(a *assembly.Assembly) *group { return &p.groups[p.places[g.Bodies.Slots[a.Slot()].Row].group] }
	for i := range all {
		groupOf(&all[i]).assemblyCount++
	}
	p.assemblies = buffer.Resize(p.assemblies, len(all))
	rest := p.assemblies
	for i := range p.groups {
		group := &p.groups[i]
		group.assemblies, rest = rest[:0], rest[group.assemblyCount:]
	}
	for i := range all {
		group := groupOf(&all[i])
		group.assemblies = append(group.assemblies, &all[i])
	}
}

// eachAssembly runs a pass over the group's assemblies, no two of which share a body.
func (r *run) eachAssembly(p pass) {
	if n := len(r.group.assemblies); n > 0 {
		r.each(p, 0, n)
	}
}

func (r *run) prepareAssemblies() {
	if slices.ContainsFunc(r.group.assemblies, (*assembly.Assembly).HasContacts) {
		r.each((*run).lendContacts, 0, len(r.group.spans))
	}
	r.eachAssembly((*run).prepareAssembly)
}

func (r *run) lendContacts(_ *worker, span int) {
	if s := &r.group.spans[span]; !s.class.IsJoint() {
		batches := r.contactsOf(s)
		for i, e := range r.edgesOf(s) {
			r.plan.direct.Lend(e.index, &batches[i/lanes], i%lanes)
		}
	}
}

func (r *run) prepareAssembly(_ *worker, i int) {
	r.group.assemblies[i].Prepare(&assembly.Rows{Bodies: r.bodies, Motions: r.motions, Index: r.indexOf})
}

func (r *run) projectAssembly(_ *worker, i int) { r.group.assemblies[i].Project() }

func (r *run) relaxAssembly(_ *worker, i int) { r.group.assemblies[i].Relax(false) }

func (r *run) finishAssembly(_ *worker, i int) {
	r.group.assemblies[i].Relax(true)
	r.group.assemblies[i].Finish()
}
