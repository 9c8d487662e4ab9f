package watch

import (
	"encoding/binary"
	"encoding/json"
)

// layerLayout counts a layer's records, in the order in which they are sent.
type layerLayout struct {
	// Batches holds a mesh's number, how many instances it has, and their finish. Skins count down from −1.
	Batches [][3]int `json:"batches"`
	Boxes   int      `json:"boxes"`
	Lines   int      `json:"lines"`
	Points  int      `json:"points"`
	Full    bool     `json:"full"`
}

// encode returns a frame's bytes, in parts: the header's length, the header padded to four bytes,
// the new meshes, the skins, the moving layer, and the scenery if it is new.
func (f *frame) encode() ([][]byte, error) {
	parts, h := make([][]byte, 2), &f.header
	for _, m := range f.models {
		layout, content := encodeMesh(m.shape)
		layout.Wheel = m.wheel
		h.Meshes, parts = append(h.Meshes, layout), append(parts, content)
	}
	for i := range f.moving.skins {
		layout, content := f.moving.skins[i].encode()
		h.Skins, parts = append(h.Skins, layout), append(parts, content)
	}
	parts = f.moving.encode(h, parts)
	if f.sendScenery {
		parts = f.scenery.encode(h, parts)
	}
	text, err := json.Marshal(h)
	text = append(text, "   "[:-len(text)&3]...)
	parts[0], parts[1] = binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text
	return parts, err
}

func (l *layer) encode(h *header, parts [][]byte) [][]byte {
	layout := layerLayout{Boxes: len(l.boxes) / strokeBytes, Lines: len(l.lines) / strokeBytes, Points: len(l.points) / pointBytes, Full: l.full}
	for n, records := range l.instances {
		if len(records) > 0 {
			batch := [3]int{n / int(finishes), len(records) / instanceBytes, n % int(finishes)}
			layout.Batches, parts = append(layout.Batches, batch), append(parts, records)
		}
	}
	for i, s := range l.skins {
		layout.Batches, parts = append(layout.Batches, [3]int{-1 - i, 1, int(opaque)}), append(parts, appendInstance(nil, s.at, s.colour))
		if s.marked {
			layout.Batches, parts = append(layout.Batches, [3]int{-1 - i, 1, int(marked)}), append(parts, appendInstance(nil, s.at, markColour))
		}
	}
	h.Layers = append(h.Layers, layout)
	return append(parts, l.boxes, l.lines, l.points)
}
