// Package obj reads the geometry of a Wavefront OBJ file. obj.go parses the statements, number.go
// the numbers, and polygon.go cuts the faces into triangles. What it cannot be sure of, it refuses
// with the line.
package obj

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/textfile"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// The limits of a file. docs/limits.md lists them for users.
const (
	MaxBytes   = 1 << 30
	MaxCorners = 1 << 14 // of one face
)

// Read returns a file's vertices and triangles. A file may have vertices only.
func Read(r io.Reader) ([]geom.Vec3, [][3]int32, error) { return read(r, MaxBytes) }

func read(r io.Reader, maxBytes int64) ([]geom.Vec3, [][3]int32, error) {
	if r == nil {
		return nil, nil, errors.New("the reader is nil")
	}
	next, stop := iter.Pull2(textfile.Pieces(r, maxBytes))
	defer stop()
	p := parser{next: next}
	for p.more() {
		line := p.line + 1
		if err := p.parse(p.statement(), line); err != nil && p.readErr == nil {
			return nil, nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if errors.Is(p.readErr, textfile.ErrTooLarge) {
		return nil, nil, fmt.Errorf("%w of %d bytes", p.readErr, maxBytes)
	} else if p.readErr != nil {
		return nil, nil, p.readErr
	}
	triangles, err := p.triangulate()
	if err != nil {
		return nil, nil, err
	}
	if len(p.vertices) == 0 {
		return nil, nil, errors.New("the file has no vertices")
	}
	return p.vertices, triangles, nil
}

type parser struct {
	// next gives the file's next piece, and rest is what is left of the latest.
	next    func() (string, error, bool)
	readErr error
	rest    string
	line    int // the last one read
	words   []string

	vertices []geom.Vec3
	corners  []int32
	faces    []face // cut up at the end, since a face may come before its vertices
}

type face struct{ line, corners int32 }

// more reports whether there is another line.
func (p *parser) more() bool {
	for ok := true; ok && p.rest == "" && p.readErr == nil; {
		p.rest, p.readErr, ok = p.next()
		p.rest = strings.TrimSuffix(p.rest, "\x1a") // the end-of-file mark of DOS
	}
	return p.rest != ""
}

// statement returns the words of the next line and of those that continue it.
func (p *parser) statement() []string {
	p.words = p.words[:0]
	for continued := true; continued && p.more(); {
		line, rest, _ := strings.Cut(p.rest, "\n")
		line = withoutComment(line)
		// Files that were joined end to end have a byte-order mark at each joint.
		line, continued = strings.CutSuffix(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), `\`)
		before := len(p.words)
		for word := range strings.FieldsSeq(line) {
			if len(p.words) <= MaxCorners+1 {
				p.words = append(p.words, word)
			}
		}
		// A name or a path that ends in a backslash must not swallow the geometry after it.
		if before > 0 && len(p.words) > before+1 && isGeometry(p.words[before]) {
			return p.words[:before]
		}
		p.rest, p.line = rest, p.line+1
	}
	return p.words
}

func isGeometry(keyword string) bool {
	return strings.EqualFold(keyword, "v") || strings.EqualFold(keyword, "f")
}

func (p *parser) parse(words []string, line int) error {
	if len(words) == 0 {
		return nil
	}
	switch strings.ToLower(words[0]) {
	case "v":
		return p.parseVertex(words[1:])
	case "f", "fo":
		return p.parseFace(words[1:], line)
	case "vt", "vn", "vp", "vc", "g", "o", "s", "mg", "l", "p", "mtllib", "usemtl", "maplib", "usemap",
		"bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj", "ctech", "stech",
		"cstype", "deg", "bmat", "step", "curv", "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "con":
		return nil // appearance, names, lines and curves: nothing that collides
	case "surf":
		return errors.New("a free-form surface is not supported: export it as polygons")
	}
	return fmt.Errorf("unknown statement %.40q", words[0])
}

func (p *parser) parseVertex(words []string) error {
	var position [3]float32
	for i, word := range words[:min(len(words), 7)] {
		var err error
		if i < len(position) {
			position[i], err = parseCoordinate(word)
		} else if !isNonFinite(word) { // a weight or a colour is ignored, so any number will do
			_, err = parseDecimal(word)
		}
		if err != nil {
			return err
		}
	}
	if n := len(words); n != 3 && n != 4 && n != 6 && n != 7 {
		return fmt.Errorf("a vertex has %d numbers: it needs x y z, then at most a weight and a colour", n)
	}
	if len(p.vertices) == solid.MaxVertices {
		return fmt.Errorf("there are more than the limit of %d vertices", solid.MaxVertices)
	}
	p.vertices = append(p.vertices, geom.V(position[0], position[1], position[2]))
	return nil
}

func (p *parser) parseFace(words []string, line int) error {
	switch {
	case len(words) < 3:
		return fmt.Errorf("a face has %d corners: it needs at least 3", len(words))
	case len(words) > MaxCorners:
		return fmt.Errorf("a face has more than the limit of %d corners", MaxCorners)
	}
	for _, word := range words {
		vertex, others, _ := strings.Cut(word, "/")
		texture, normal, _ := strings.Cut(others, "/")
		index, err := strconv.ParseInt(vertex, 10, 32)
		if err != nil || !isOptionalIndex(texture) || !isOptionalIndex(normal) {
			return fmt.Errorf("%.40q is not a corner: write v, v/vt, v//vn or v/vt/vn with whole numbers", word)
		}
		switch {
		case index == 0:
			return errors.New("index 0 names no vertex: they count from 1")
		case -index > int64(len(p.vertices)):
			return fmt.Errorf("index %d is out of range: %d vertices come before it", index, len(p.vertices))
		case index < 0:
			index += int64(len(p.vertices)) + 1
		}
		p.corners = append(p.corners, int32(index-1))
	}
	p.faces = append(p.faces, face{int32(line), int32(len(words))})
	if len(p.corners)-2*len(p.faces) > solid.MaxTriangles {
		return fmt.Errorf("there are more than the limit of %d triangles", solid.MaxTriangles)
	}
	return nil
}

func (p *parser) triangulate() ([][3]int32, error) {
	c := clipper{vertices: p.vertices, budget: baseBudget + budgetPerCorner*int64(len(p.corners))}
	c.triangles = slices.Grow(c.triangles, len(p.corners)-2*len(p.faces))
	corners := p.corners
	for _, f := range p.faces {
		for _, index := range corners[:f.corners] {
			if int(index) >= len(p.vertices) {
				return nil, fmt.Errorf("line %d: index %d is out of range: there are %d vertices",
					f.line, index+1, len(p.vertices))
			}
		}
		if err := c.add(corners[:f.corners]); err != nil {
			return nil, fmt.Errorf("line %d: %w", f.line, err)
		}
		corners = corners[f.corners:]
	}
	return c.triangles, nil
}
