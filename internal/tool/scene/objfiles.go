package scene

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/archipelago-physics/archipelago/shape"
)

// objFile is an OBJ file that has been read. It is read once and each shape is built once, however
// many bodies name it and by whatever paths.
type objFile struct {
	info   fs.FileInfo
	def    shape.MeshDef
	shapes map[recipe]*shape.Shape
}

// fileStamp narrows the search for a file, whose identity only os.SameFile can tell.
type fileStamp struct{ size, modified int64 }

// shapeFromFile reads a shape whose "file" takes the place of the inline fields.
func (r *reader) shapeFromFile(v *value, shapeType string) *shape.Shape {
	r.only(v, "file", "points", "vertices", "triangles")
	use := r.recipe(v, shapeType)
	file := r.openOBJ(v.field("file"))
	if file == nil {
		return nil
	}
	if file.shapes[use] == nil {
		var err error
		if file.shapes[use], err = r.build(use, file.def); err != nil {
			r.refuse(v, "%w", err)
		}
	}
	return file.shapes[use]
}

// openOBJ returns nil after a refusal.
func (r *reader) openOBJ(v *value) *objFile {
	path := r.path(v)
	if r.err != nil {
		return nil
	}
	file, err := r.objFile(path)
	if err != nil {
		r.refuse(v, "%q: %w", path, withoutPath(err))
	}
	return file
}

// path takes either slash to separate folders, so that a scene means the same on every system.
func (r *reader) path(v *value) string {
	path := filepath.FromSlash(strings.ReplaceAll(r.text(v), `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	folder, _ := filepath.Split(r.file.path)
	return folder + path // not Join, which would resolve ".." without following links
}

func (r *reader) objFile(path string) (*objFile, error) {
	path = r.locate(path)
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() { // opening a pipe or reading a device may never end
		return nil, errors.New("not a regular file")
	}
	stamp := fileStamp{info.Size(), info.ModTime().UnixNano()}
	for _, known := range r.objFiles[stamp] {
		if os.SameFile(info, known.info) {
			return known, nil
		}
	}
	def, err := readOBJ(path)
	if err != nil {
		return nil, err
	}
	file := &objFile{info, def, map[recipe]*shape.Shape{}}
	r.objFiles[stamp], r.file.Inputs = append(r.objFiles[stamp], file), append(r.file.Inputs, path)
	return file, nil
}

func readOBJ(path string) (shape.MeshDef, error) {
	f, err := os.Open(path)
	if err != nil {
		return shape.MeshDef{}, err
	}
	defer f.Close() //nolint:errcheck // only read
	return shape.ReadOBJ(f)
}
