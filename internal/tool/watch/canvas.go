package watch

import (
	"encoding/binary"
	"hash/maphash"
	"image/color"
	"math"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/buffer"
	"github.com/archipelago-physics/archipelago/shape"
)

// The sizes of a layer's records, which go to the GPU as they are: little-endian floats, then RGBA.
const (
	instanceBytes = 32 // position, rotation
	strokeBytes   = 28 // a line's ends, or a box's corners
	pointBytes    = 16
)

// maxRecords bounds each kind of record in a layer, and so a frame's size.
const maxRecords = 200_000

// meshIndex numbers shapes in the order in which they are first drawn.
type meshIndex struct {
	shapes  []*shape.Shape
	numbers map[*shape.Shape]int
}

func (m *meshIndex) number(s *shape.Shape) int {
	n, ok := m.numbers[s]
	if !ok {
		if m.numbers == nil {
			m.numbers = map[*shape.Shape]int{}
		}
		n = len(m.shapes)
		m.shapes, m.numbers[s] = append(m.shapes, s), n
	}
	return n
}

// layer is an archipelago.Canvas that packs what is drawn on it.
type layer struct {
	meshes *meshIndex
	// instances are by mesh number.
	instances            [][]byte
	boxes, lines, points []byte
	// bodies counts all that were drawn. full is set if a record of any kind was left out.
	bodies int
	full   bool
}

func (l *layer) reset(meshes *meshIndex) {
	for i := range l.instances {
		l.instances[i] = l.instances[i][:0]
	}
	*l = layer{meshes: meshes, instances: l.instances, boxes: l.boxes[:0], lines: l.lines[:0], points: l.points[:0]}
}

func (l *layer) Shape(_ archipelago.BodyID, s *shape.Shape, at components.Transform, c color.NRGBA) {
	if l.bodies++; l.bodies > maxRecords {
		l.full = true
		return
	}
	n, q := l.meshes.number(s), at.Rotation
	l.instances = buffer.Extend(l.instances, n+1)
	record := appendVector(appendVector(l.instances[n], at.Position), geom.V(q.X, q.Y, q.Z))
	l.instances[n] = append(appendFloat(record, q.W), c.R, c.G, c.B, c.A)
}

func (l *layer) Box(box geom.AABB, c color.NRGBA) { l.stroke(&l.boxes, box.Min, box.Max, c) }

func (l *layer) Line(from, to geom.Vec3, c color.NRGBA) { l.stroke(&l.lines, from, to, c) }

func (l *layer) stroke(records *[]byte, a, b geom.Vec3, c color.NRGBA) {
	if l.hasRoom(*records, strokeBytes) {
		*records = append(appendVector(appendVector(*records, a), b), c.R, c.G, c.B, c.A)
	}
}

func (l *layer) Point(at geom.Vec3, c color.NRGBA) {
	if l.hasRoom(l.points, pointBytes) {
		l.points = append(appendVector(l.points, at), c.R, c.G, c.B, c.A)
	}
}

func (l *layer) hasRoom(records []byte, size int) bool {
	room := len(records) < maxRecords*size
	l.full = l.full || !room
	return room
}

// hash sums up the instances.
func (l *layer) hash(seed maphash.Seed) (sum uint64) {
	for mesh, records := range l.instances {
		if len(records) > 0 {
			sum += maphash.Bytes(seed, records) * uint64(2*mesh+1)
		}
	}
	return sum
}

func appendFloat(b []byte, x float32) []byte {
	return binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
}

func appendVector(b []byte, v geom.Vec3) []byte {
	return appendFloat(appendFloat(appendFloat(b, v.X), v.Y), v.Z)
}
