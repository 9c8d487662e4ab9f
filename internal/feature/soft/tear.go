package soft

import (
	"slices"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
)

// An edge that tears takes its faces with it, and an edge lasts while it has a face. No vertex is split,
// so a renderer's buffers keep their size.

// tear is an edge that has parted in this step.
type tear struct {
	ends  [2]int32
	point geom.Vec3
}

func noneTorn(m *softshape.Model) softshape.Bits {
	if m.Tear == 0 {
		return nil
	}
	return make(softshape.Bits, buffer.Blocks(len(m.Faces), 64))
}

func (b *Body) hasFace(face int32) bool { return face >= 0 && !b.Torn.Has(int(face)) }

func one(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

// markTorn tells the lanes which constraints are left.
func (b *Body) markTorn() {
	b.eachEdge(func(e *softshape.Edge, _ *kernel.TriadsLanes, traits *kernel.EdgeTraitsLanes, side, lane int) {
		traits.Live[side][lane] = one(b.hasFace(e.Faces[0]) || b.hasFace(e.Faces[1]))
	})
	eachLane(&b.Model.Hinges, kernel.Width, func(h *softshape.Hinge, batch, lane int) {
		b.hinges[batch].Live[lane] = one(b.hasFace(h.Faces[0]) && b.hasFace(h.Faces[1]))
	})
	b.inflated = b.Model.Pressure > 0 && !slices.ContainsFunc(b.Torn, func(word uint64) bool { return word != 0 })
}

// tear parts the edges that the last step left too long. It follows their preparing.
func (b *Body) tear() {
	tearing := false
	for i := 0; i < len(b.traits) && b.Model.Tear > 0; i++ {
		tearing = tearing || b.traits[i].Of[0].Tearing != [3]uint8{} || b.traits[i].Of[1].Tearing != [3]uint8{}
	}
	if b.tears = b.tears[:0]; !tearing {
		return
	}
	b.eachEdge(func(e *softshape.Edge, _ *kernel.TriadsLanes, traits *kernel.EdgeTraitsLanes, side, lane int) {
		if traits.Tearing[side]>>lane&1 == 0 {
			return
		}
		b.tears = append(b.tears, tear{e.Ends, b.origin.Add(b.Particles[e.Ends[0]].Position.Lerp(b.Particles[e.Ends[1]].Position, 0.5))})
		for _, face := range e.Faces {
			if face >= 0 {
				b.Torn.Add(int(face))
			}
		}
	})
	b.markTorn()
	b.prepareEdges(0, len(b.edges))
}

func (b *Body) reportTears() {
	for _, it := range b.tears {
		vertexOf := b.Model.VertexOf
		b.table.out.Emit(sim.Tore, b.Slot(), body.World).Contact = sim.Contact{Point: it.point, PartA: vertexOf[it.ends[0]], PartB: vertexOf[it.ends[1]]}
	}
}
