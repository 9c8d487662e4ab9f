package watch

import (
	"encoding/binary"
	"hash/maphash"
	"image/color"
	"math"
	"slices"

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

// finish is how the page shades a batch of instances.
type finish int

const (
	opaque finish = iota
	translucent
	// marked instances are drawn a second time, and show through other bodies.
	marked
	finishes
)

// layer is an archipelago.Canvas that packs what is drawn on it.
type layer struct {
	meshes *meshIndex
	// instances are by mesh number, and then by finish.
	instances            [][]byte
	boxes, lines, points []byte
	skins                []skin
	// faces counts those of the skins.
	faces int
	// bodies counts all that were drawn. full is set if a record of any kind was left out.
	bodies int
	full   bool

	marked []archipelago.BodyID
	// placed are bodies that have been moved since the latest step, which is all that Draw knows of.
	placed []placement
	// vehicles are those whose wheels were drawn.
	vehicles []archipelago.BodyID
}

type placement struct {
	body archipelago.BodyID
	to   geom.Vec3
	// by is known once the body's first shape, which is at its origin, has been drawn.
	by    geom.Vec3
	known bool
}

func (l *layer) reset(meshes *meshIndex) {
	for i := range l.instances {
		l.instances[i] = l.instances[i][:0]
	}
	*l = layer{
		meshes: meshes, instances: l.instances, boxes: l.boxes[:0], lines: l.lines[:0], points: l.points[:0],
		skins: l.skins[:0], marked: l.marked[:0], placed: l.placed[:0], vehicles: l.vehicles[:0],
	}
}

func (l *layer) Shape(id archipelago.BodyID, s *shape.Shape, at components.Transform, c color.NRGBA) {
	l.part(id, model{shape: s}, geom.Pose(at), c)
}

// part draws a part of a body, or with a zero ID of none.
func (l *layer) part(id archipelago.BodyID, m model, at geom.Pose, c color.NRGBA) {
	if l.bodies++; l.bodies > maxRecords {
		l.full = true
		return
	}
	for i := range l.placed {
		if p := &l.placed[i]; p.body == id {
			if !p.known {
				p.by, p.known = p.to.Sub(at.Position), true
			}
			at.Position = at.Position.Add(p.by)
		}
	}
	mesh := l.meshes.number(m)
	if c.A < 255 {
		l.instance(mesh, translucent, at, c)
	} else {
		l.instance(mesh, opaque, at, c)
	}
	if slices.Contains(l.marked, id) {
		l.instance(mesh, marked, at, markColour)
	}
}

func (l *layer) instance(mesh int, f finish, at geom.Pose, c color.NRGBA) {
	n := mesh*int(finishes) + int(f)
	l.instances = buffer.Extend(l.instances, n+1)
	l.instances[n] = appendInstance(l.instances[n], at, c)
}

func appendInstance(b []byte, at geom.Pose, c color.NRGBA) []byte {
	q := at.Rotation
	b = appendVector(appendVector(b, at.Position), geom.V(q.X, q.Y, q.Z))
	return append(appendFloat(b, q.W), c.R, c.G, c.B, c.A)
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
	for batch, records := range l.instances {
		if len(records) > 0 {
			sum += maphash.Bytes(seed, records) * uint64(2*batch+1)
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
