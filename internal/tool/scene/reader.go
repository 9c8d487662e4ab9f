package scene

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/tool/suggest"
	"github.com/archipelago-physics/archipelago/shape"
)

// reader turns values into a File. It keeps only the first refusal, so its methods need no error
// results. A nil value is a field that was left out, and yields the default.
type reader struct {
	file *File
	err  error
	// locate gives the path at which to find an OBJ file. The fuzzer keeps it from opening any other.
	locate func(path string) string

	// definitions holds the named shapes. built has nil for one that is being built.
	definitions map[string]*value
	built       map[string]*shape.Shape
	shapeDepth  int
	objFiles    map[fileStamp][]*objFile
	// bodies, joints and vehicles give the index of each name.
	bodies, joints, vehicles map[string]int
	softVertices             int64
	driven                   []wheeled
}

func (r *reader) refuse(v *value, format string, args ...any) {
	if r.err == nil {
		r.err = v.place().wrap(fmt.Errorf(format, args...))
	}
}

// is reports whether v is there and of a kind. It refuses any other kind.
func (r *reader) is(v *value, want kind) bool {
	if v != nil && v.kind != want {
		r.refuse(v, "got %v, want %v", v, want)
	}
	return v != nil && r.err == nil
}

// object reports whether v is an object with no fields but the given ones, each at most once.
func (r *reader) object(v *value, what string, fields ...string) bool {
	if !r.is(v, object) {
		return false
	}
	for _, item := range v.items {
		if indexFold(fields, item.key) < 0 {
			r.refuse(item, "%s has no field %.60q%s; it takes %s", what, item.key, suggest.Hint(item.key, fields), strings.Join(fields, ", "))
			return false
		}
		if first := v.field(item.key); first != item {
			r.refuse(item, "the field is given twice, first on line %d", first.line)
			return false
		}
	}
	return true
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// need returns a field that an object must have.
func (r *reader) need(v *value, name string) *value {
	field := v.field(name)
	if field == nil {
		r.refuse(v, "the field %q is missing", name)
	}
	return field
}

// variant reads an object whose other fields depend on its "type", and returns the type's index.
func (r *reader) variant(v *value, what string, types []string, fields [][]string, common ...string) (int, bool) {
	if v.kind != object || v.field("type") == nil {
		// A misspelt "type" is better reported as such than as a missing one.
		all := slices.Concat(append(slices.Clone(fields), common)...)
		slices.Sort(all)
		r.object(v, "a "+what, slices.Compact(all)...)
	}
	i := r.choice(r.need(v, "type"), 0, types...)
	return i, r.object(v, "a "+types[i]+" "+what, slices.Concat(common, fields[i])...)
}

func (r *reader) list(v *value) []*value {
	if !r.is(v, list) {
		return nil
	}
	return v.items
}

// tuple returns a list's n items, which are nil if there is no such list.
func (r *reader) tuple(v *value, n int, form string) []*value {
	if v != nil && v.kind != list {
		r.refuse(v, "got %v, want %s", v, form)
	} else if v != nil && len(v.items) != n {
		r.refuse(v, "got a list of %d, want %d numbers: %s", len(v.items), n, form)
	}
	if v == nil || r.err != nil {
		return make([]*value, n)
	}
	return v.items
}

func (r *reader) flag(v *value, fallback bool) bool {
	if !r.is(v, boolean) {
		return fallback
	}
	return v.text == "true"
}

func (r *reader) text(v *value) string {
	if !r.is(v, text) {
		return ""
	}
	return v.text
}

// choice returns the index of a word among the options, in any letter case.
func (r *reader) choice(v *value, fallback int, options ...string) int {
	if !r.is(v, text) {
		return fallback
	}
	i := indexFold(options, v.text)
	if i < 0 {
		r.refuse(v, "got %v%s, want one of %s", v, suggest.Hint(v.text, options), strings.Join(options, ", "))
		return fallback
	}
	return i
}

func (r *reader) number(v *value, fallback, least, most float32) float32 {
	if !r.is(v, number) {
		return fallback
	}
	// Rounding twice gives the same bits as a program that holds the number as a double.
	x, err := strconv.ParseFloat(v.text, 64)
	if err != nil || math.Abs(x) > math.MaxFloat32 || float32(x) < least || float32(x) > most {
		r.refuse(v, "got %v, want a number from %v to %v", v, least, most)
		return fallback
	}
	return float32(x)
}

// positive is for a field whose zero the API would take for "not set". Left out, it yields that zero.
func (r *reader) positive(v *value, most float32) float32 {
	x := r.number(v, 0, -math.MaxFloat32, math.MaxFloat32)
	if v != nil && (x <= 0 || x > most) {
		r.refuse(v, "got %v, want a number above 0 and at most %v", v, most)
	}
	return x
}

// integer takes 300, 300.0 and 3e2 alike.
func (r *reader) integer(v *value, fallback, least, most int64) int64 {
	if !r.is(v, number) {
		return fallback
	}
	x, err := strconv.ParseFloat(v.text, 64)
	if err != nil || x != math.Floor(x) || x < float64(least) || x > float64(most) {
		r.refuse(v, "got %v, want a whole number from %d to %d", v, least, most)
		return fallback
	}
	return int64(x)
}

func (r *reader) bits(v *value, fallback uint32) uint32 {
	return uint32(r.integer(v, int64(fallback), 0, math.MaxUint32))
}

func (r *reader) step(v *value) int { return int(r.integer(v, 0, 0, MaxSteps)) }

func (r *reader) vector(v *value, most float32) geom.Vec3 {
	c := r.tuple(v, 3, "[x, y, z]")
	return geom.V(r.number(c[0], 0, -most, most), r.number(c[1], 0, -most, most), r.number(c[2], 0, -most, most))
}

func (r *reader) point(v *value) geom.Vec3 { return r.vector(v, sim.MaxCoordinate) }

func (r *reader) rotation(v *value) geom.Quat {
	const shortest, most = 1e-3, 500
	c := r.tuple(v, 4, "a quaternion [x, y, z, w]")
	part := func(i int, fallback float32) float32 { return r.number(c[i], fallback, -most, most) }
	q := geom.Quat{X: part(0, 0), Y: part(1, 0), Z: part(2, 0), W: part(3, 1)}
	if q.Dot(q) < shortest*shortest {
		r.refuse(v, "a quaternion of length zero is no rotation; [0, 0, 0, 1] leaves a body unturned")
	}
	return q
}

// name reads an optional name and enters it in an index.
func (r *reader) name(v *value, what string, index map[string]int, i int) string {
	name := r.text(v)
	if other, taken := index[name]; taken {
		if what == "bodies" && other < len(r.file.bodies) && r.file.bodies[other].soft != nil {
			r.refuse(v, "the name %v belongs to %s already", v, r.file.bodies[other].place.path)
		}
		r.refuse(v, "the name %v belongs to %s[%d] already", v, what, other)
	} else if name != "" {
		index[name] = i
	} else if v != nil {
		r.refuse(v, "the name is empty")
	}
	return name
}

// lookUp returns what a name stands for.
func lookUp[T any](r *reader, v *value, what string, index map[string]T) (T, bool) {
	found, ok := index[r.text(v)]
	if !ok && v != nil && r.err == nil {
		r.refuse(v, "no %s is named %v%s", what, v, suggest.Hint(v.text, slices.Collect(maps.Keys(index))))
	}
	return found, ok && v != nil && r.err == nil
}

// optional reads a field only if it is there.
func optional[T any](v *value, read func(*value) T) *T {
	if v == nil {
		return nil
	}
	return new(read(v))
}
