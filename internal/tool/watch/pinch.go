package watch

import (
	"image/color"
	"math"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

const (
	// pinchSlack is that of the hold on a body that has others, in m. With none, the tethers of the
	// nearer half would be strung to the pointer, which could then pull the halves apart.
	pinchSlack = 1e-3
	// A hold has no greatest force, so the pull stops once it has stretched an edge by this share of the body's size.
	maxStretch = 0.04
)

// pinch drags a soft body by holding one of its vertices. The zero value holds nothing.
type pinch struct {
	// entity, unlike an ID, is no other body's after Physics.Load.
	entity      ecs.Entity
	vertex      int
	slack, span float32
	// rest holds the vertices as the shape has them.
	rest  []geom.Vec3
	faces [][3]int32
}

// pinchAt chooses the nearest corner of the face that was hit. It leaves alone those that the game
// holds, since a vertex has only one hold.
func pinchAt(p *archipelago.Physics, hit *archipelago.QueryHit) (pinch, error) {
	found, faces := pinned{id: body.ID(hit.Body)}, p.AppendSoftFaces(nil, hit.Entity)
	around := geom.AABB{Min: hit.Point, Max: hit.Point}.Expand(1)
	err := p.Draw(&found, archipelago.DrawOptions{Overlays: archipelago.DrawMoving, Within: around})
	if err != nil || found.rest == nil || int(hit.Part) >= len(faces) {
		return pinch{}, err
	}
	best, nearest := pinch{rest: found.rest, faces: faces, span: found.span}, float32(math.Inf(1))
	if len(found.held) > 0 {
		best.slack = pinchSlack
	}
	for _, corner := range faces[hit.Part] {
		at, _, ok := p.SoftVertex(hit.Entity, int(corner))
		if distance := at.Sub(hit.Point).Length(); ok && !found.held[found.rest[corner]] && distance < nearest {
			best.entity, best.vertex, nearest = hit.Entity, int(corner), distance
		}
	}
	return best, nil
}

// pinned is a canvas that notes a soft body's vertices at rest, and those that are held. Welded ones share a place.
type pinned struct {
	survey
	id   body.ID
	rest []geom.Vec3
	span float32
	held map[geom.Vec3]bool
}

func (c *pinned) Soft(id body.ID, b *soft.Body, _ geom.Pose, _ color.NRGBA) {
	if id == c.id {
		c.rest, c.span, c.held = b.Model.Vertices, b.Model.Span, map[geom.Vec3]bool{}
		for _, h := range b.Holds {
			c.held[c.rest[h.Vertex]] = true
		}
	}
}

// pull leads the vertex a step's way towards a target, and reports whether it is still held.
func (h *pinch) pull(p *archipelago.Physics, target geom.Vec3) bool {
	at, _, ok := p.SoftVertex(h.entity, h.vertex)
	lead := pullVelocity(at, target).Scale(float32(p.StepTime().Seconds()) * max(1-h.stretch(p, at)/(maxStretch*h.span), 0))
	return ok && p.HoldVertex(h.entity, h.vertex, archipelago.Hold{Point: at.Add(lead), Slack: h.slack}) == nil
}

// stretch returns the most by which an edge at the vertex, which is at a point, is longer than at rest.
func (h *pinch) stretch(p *archipelago.Physics, at geom.Vec3) (most float32) {
	h.faces = p.AppendSoftFaces(h.faces[:0], h.entity)
	own := h.rest[h.vertex]
	for _, face := range h.faces {
		// The game may have given the body another shape.
		if int(slices.Max(face[:])) >= len(h.rest) || !slices.ContainsFunc(face[:], func(corner int32) bool { return h.rest[corner] == own }) {
			continue
		}
		for _, corner := range face {
			if other, _, _ := p.SoftVertex(h.entity, int(corner)); h.rest[corner] != own {
				most = max(most, other.Sub(at).Length()-h.rest[corner].Sub(own).Length())
			}
		}
	}
	return most
}

func (h *pinch) release(p *archipelago.Physics) {
	if !h.entity.IsZero() {
		_ = p.ReleaseVertex(h.entity, h.vertex) // the body may have gone
	}
	*h = pinch{}
}
