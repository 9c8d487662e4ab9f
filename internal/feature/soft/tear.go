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

// tearBits returns an empty set with room for n faces or edges, or none if the model cannot tear.
func tearBits(m *softshape.Model, n int) softshape.Bits {
	if m.Tear == 0 {
		return nil
	}
	return make(softshape.Bits, buffer.Blocks(n, 64))
}

func one(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

// markTorn tells the lanes which constraints are left.
func (b *Body) markTorn() {
	clear(b.marked)
	for i := 0; i < len(b.Model.Faces) && b.Model.Tear > 0; i++ {
		if !b.Torn.Has(i) {
			for _, edge := range b.Model.Faces[i].Edges {
				b.marked.Add(int(edge))
			}
		}
	}
	b.eachEdge(func(edge int, _ *kernel.TriadsLanes, traits *kernel.EdgeTraitsLanes, side, lane int) {
		traits.Live[side][lane] = one(b.Model.Tear == 0 || b.marked.Has(edge))
	})
	eachLane(&b.Model.Hinges, kernel.Width, func(h *softshape.Hinge, batch, lane int) {
		b.hinges[batch].Live[lane] = one(!b.Torn.Has(int(h.Faces[0])) && !b.Torn.Has(int(h.Faces[1])))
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
	clear(b.marked)
	b.eachEdge(func(edge int, _ *kernel.TriadsLanes, traits *kernel.EdgeTraitsLanes, side, lane int) {
		if ends := b.Model.Edges[edge].Ends; traits.Tearing[side]>>lane&1 != 0 {
			b.tears = append(b.tears, tear{ends, b.origin.Add(b.Particles[ends[0]].Position.Lerp(b.Particles[ends[1]].Position, 0.5))})
			b.marked.Add(edge)
		}
	})
	for i := range b.Model.Faces {
		if slices.ContainsFunc(b.Model.Faces[i].Edges[:], func(edge int32) bool { return b.marked.Has(int(edge)) }) {
			b.Torn.Add(i)
		}
	}
	b.markTorn()
	b.prepareEdges(0, len(b.edges))
}

func (b *Body) reportTears() {
	for _, it := range b.tears {
		vertexOf := b.Model.VertexOf
		b.table.out.Emit(sim.Tore, b.Slot(), body.World).Contact = sim.Contact{Point: it.point, PartA: vertexOf[it.ends[0]], PartB: vertexOf[it.ends[1]]}
	}
}
