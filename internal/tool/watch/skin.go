package watch

import (
	"encoding/binary"
	"image/color"
	"math"
	"slices"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/state/body"
)

// skin is the surface of a soft body, which is sent whole in every frame.
type skin struct {
	// points are in its own frame. A rope's faces are segments, by their first two corners.
	points []geom.Vec3
	faces  [][3]int32
	// rope is a rope's radius, and zero for anything else.
	rope float32

	at     geom.Pose
	colour color.NRGBA
	marked bool
}

func (l *layer) Soft(id body.ID, b *soft.Body, at geom.Pose, c color.NRGBA) {
	form := b.Form()
	if l.faces += len(form.Faces); l.faces > maxRecords {
		l.full = true
		return
	}
	l.skins = slices.Grow(l.skins, 1)[:len(l.skins)+1] // with the buffers of an earlier frame
	s := &l.skins[len(l.skins)-1]
	*s = skin{
		points: append(s.points[:0], form.Points...), faces: s.faces[:0],
		at: at, colour: c, marked: slices.Contains(l.marked, archipelago.BodyID(id)),
	}
	if form.Kind == softshape.Rope {
		s.rope = form.Radius
	}
	for i := range form.Faces {
		if !form.Torn.Has(i) {
			s.faces = append(s.faces, form.Faces[i].Ends)
		}
	}
}

// ropeSides is how many sides the tube around a rope's segment has.
const ropeSides = 6

func (s *skin) encode() (meshLayout, []byte) {
	if s.rope > 0 {
		return s.encodeRope()
	}
	normals := make([]geom.Vec3, len(s.points))
	for _, f := range s.faces {
		area := s.points[f[1]].Sub(s.points[f[0]]).Cross(s.points[f[2]].Sub(s.points[f[0]]))
		for _, corner := range f {
			normals[corner] = normals[corner].Add(area)
		}
	}
	content := make([]byte, 0, 24*len(s.points)+12*len(s.faces))
	for i, p := range s.points {
		content = appendVector(appendVector(content, p), normals[i].Normalize())
	}
	for _, f := range s.faces {
		content = appendIndices(content, f[:]...)
	}
	return meshLayout{Vertices: len(s.points), Indices: 3 * len(s.faces), Open: true}, content
}

func (s *skin) encodeRope() (meshLayout, []byte) {
	var vertices, indices []byte
	for i, f := range s.faces {
		from, to := s.points[f[0]], s.points[f[1]]
		axis := to.Sub(from).Normalize()
		// Tubes that overlap leave no gap on the outside of a bend.
		from, to = from.AddScaled(axis, -s.rope/2), to.AddScaled(axis, s.rope/2)
		first, out, turn := int32(2*ropeSides*i), axis.Perpendicular(), geom.AxisAngle(axis, 2*math.Pi/ropeSides)
		for side := range int32(ropeSides) {
			for _, end := range [...]geom.Vec3{from, to} {
				vertices = appendVector(appendVector(vertices, end.AddScaled(out, s.rope)), out)
			}
			a, b := first+2*side, first+2*((side+1)%ropeSides)
			indices, out = appendIndices(indices, a, b, b+1, a, b+1, a+1), turn.Rotate(out)
		}
	}
	return meshLayout{Vertices: 2 * ropeSides * len(s.faces), Indices: 6 * ropeSides * len(s.faces), Open: true}, append(vertices, indices...)
}

func appendIndices(b []byte, indices ...int32) []byte {
	for _, i := range indices {
		b = binary.LittleEndian.AppendUint32(b, uint32(i))
	}
	return b
}
