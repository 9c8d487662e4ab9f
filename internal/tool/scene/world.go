package scene

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/base/textfile"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/shape"
)

// MaxSteps is the most steps that a scene may ask for: two days at 60 Hz.
const MaxSteps = 10_000_000

const (
	version    = 1
	maxBytes   = 128 << 20
	maxValues  = 1 << 23
	maxNesting = 128
)

// File is a scene that has been read and checked. It never changes, so many worlds may play it at once.
type File struct {
	// Steps is how long the scene lasts.
	Steps int
	// Config has the scene's settings, for the Physics that is given to Start.
	Config archipelago.Config
	// Inputs lists the paths of the scene file and of the OBJ files that it names.
	Inputs []string

	path   string
	bodies []body
	joints []joint
	// bodyOrder, jointOrder and actions are sorted by step, and within a step are in the file's order.
	bodyOrder, jointOrder []int
	actions               []action
}

// Load reads a scene file, or the scene of a case file. An error names the file, the line and the field.
func Load(path string) (*File, error) { return LoadNoting(path, func(string) {}) }

// LoadNoting is Load that tells of each file just before it looks for it, be that in vain.
func LoadNoting(path string, note func(path string)) (*File, error) {
	note(path)
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	defer f.Close() //nolint:errcheck // only read
	return parse(path, f, func(named string) string {
		note(named)
		return named
	})
}

// withoutPath strips what the caller's message says already.
func withoutPath(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}

// Parse is Load for a file that is in memory. The path serves for messages and to find OBJ files.
func Parse(path string, data []byte) (*File, error) {
	return parse(path, bytes.NewReader(data), asNamed)
}

func asNamed(path string) string { return path }

func parse(path string, in io.Reader, locate func(string) string) (*File, error) {
	r := reader{
		file: &File{path: path, Inputs: []string{path}}, locate: locate,
		definitions: map[string]*value{}, built: map[string]*shape.Shape{}, objFiles: map[fileStamp][]*objFile{},
		bodies: map[string]int{}, joints: map[string]int{}, vehicles: map[string]int{},
	}
	if err := r.read(in); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := r.file.rehearse(); err != nil {
		return nil, err
	}
	return r.file, nil
}

func (r *reader) read(in io.Reader) error {
	source, err := textfile.Read(in, maxBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return fmt.Errorf("%w of %d MiB: keep large meshes in OBJ files", err, maxBytes>>20)
	} else if err != nil {
		return withoutPath(err)
	}
	root, err := parseJSON(source)
	if err != nil {
		return err
	}
	if root.field("scene") == nil && root.field("expect") == nil {
		r.world(root)
	} else if r.object(root, "a case", "about", "scene", "expect", "refused") {
		r.world(r.need(root, "scene"))
	}
	return r.err
}

func (r *reader) world(v *value) {
	// The version comes first, because it explains any unknown field.
	if field := v.field("version"); r.integer(field, version, 1, math.MaxInt32) > version {
		r.refuse(field, "the file is of version %v, and this program reads up to version %d", field, version)
	}
	if !r.object(v, "a scene", "version", "steps", "hz", "substeps", "maxSubsteps", "iterations", "gravity", "sleep", "shapes", "bodies", "joints", "vehicles", "softBodies", "actions") {
		return
	}
	r.file.Steps = int(r.integer(v.field("steps"), 600, 0, MaxSteps))
	c := &r.file.Config
	c.Hz = r.number(v.field("hz"), 0, 1, 1e4)
	c.Substeps = int(r.integer(v.field("substeps"), 0, 1, 256))
	c.MaxSubsteps = int(r.integer(v.field("maxSubsteps"), 0, 1, sim.MostSubsteps))
	c.Iterations = int(r.integer(v.field("iterations"), 0, 1, 256))
	c.Gravity = r.vector(v.field("gravity"), sim.MaxRate)
	c.NoGravity = v.field("gravity") != nil && c.Gravity == geom.Vec3{}
	c.NoSleep = !r.flag(v.field("sleep"), true)

	r.namedShapes(v.field("shapes"))
	r.allBodies(v.field("bodies"))
	r.allSoftBodies(v.field("softBodies"))
	r.allJoints(v.field("joints"))
	r.allVehicles(v.field("vehicles"))
	r.allActions(v.field("actions"))
}

// rehearse plays the whole scene without stepping, so that whatever the API would refuse in the
// middle of a run is refused before it.
func (f *File) rehearse() error {
	world, config := ecs.NewWorld(), f.Config
	config.Workers = 1
	physics, err := archipelago.New(&world, config)
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	defer physics.Close() //nolint:errcheck // fails only when closed twice
	run, err := f.Start(physics)
	for more := true; err == nil && more; {
		var step int
		step, more = run.nextChange()
		err = run.BeforeStep(step)
	}
	return err
}
