package lanes

import (
	"fmt"
	"go/token"
	"reflect"
	"regexp"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Definition describes one kernel.
type Definition struct {
	Name  string // of its field in kernel.Table
	Group string // names the generated files that hold it
	Doc   string // the comment on that field
	Body  func(k *Kernel)
	// Direct also makes it a function of package kernel, which takes one batch and needs no table.
	Direct bool
}

// Kernel records the parameters and the memory of a Definition's Body.
type Kernel struct {
	graph   ir.Graph
	clock   int
	twins   twins
	watched []watch
}

// watch follows one field that a Body can assign to.
type watch struct {
	place *ir.Place
	// assigned returns the field's new value, or nil if it has not changed.
	assigned func() *ir.Node
}

// mistake is what the language panics with when a definition breaks its rules.
type mistake struct{ error }

func refuse(format string, args ...any) { panic(mistake{fmt.Errorf(format, args...)}) }

var (
	groupName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	paramName = regexp.MustCompile(`^[a-z][a-zA-Z0-9]*$`)
	// takenName matches what the generated Go or the assemblers use themselves.
	takenName = regexp.MustCompile(`^(g|ret|kernel|math|len|panic|float32|float64|laneIndex|batchIndex|(v|row|batch)[0-9]+)$`)
)

// Trace runs the Body and returns what it did, or the rule that it broke.
func (d Definition) Trace() (graph *ir.Graph, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case mistake:
			graph, err = nil, fmt.Errorf("kernel %q: %w", d.Name, r.error)
		default:
			panic(r)
		}
	}()
	switch {
	case !token.IsIdentifier(d.Name) || !token.IsExported(d.Name):
		refuse("Name is not an exported identifier")
	case !groupName.MatchString(d.Group) || d.Group == "table" || d.Group == "direct":
		refuse("Group %q must be a lower-case word other than \"table\" and \"direct\"", d.Group)
	case d.Body == nil:
		refuse("Body is nil")
	}
	k := &Kernel{graph: ir.Graph{Name: d.Name, Group: d.Group, Doc: d.Doc, Direct: d.Direct}, twins: twins{}}
	d.Body(k)
	k.collectOutputs()
	return &k.graph, nil
}

func (k *Kernel) collectOutputs() {
	if len(k.graph.Batches()) == 0 {
		refuse("it has no Batch to loop over")
	}
	if k.graph.Direct && (k.graph.PrefetchBatches || len(k.graph.Hints) > 0) {
		refuse("a direct kernel has no next batch to prefetch")
	}
	checked := map[*ir.Node]bool{}
	for _, w := range k.watched {
		value := w.assigned()
		if value == nil {
			continue
		}
		if w.place.Param.IsUniform() {
			refuse("%s%s is uniform and cannot be assigned", w.place.Param.Name, w.place.Path)
		}
		k.checkLoads(value, checked)
		k.graph.Outputs = append(k.graph.Outputs, ir.Output{Place: w.place, Value: value})
	}
	if len(k.graph.Outputs) == 0 {
		refuse("it stores nothing")
	}
}

func (k *Kernel) checkLoads(n *ir.Node, checked map[*ir.Node]bool) {
	if checked[n] {
		return
	}
	checked[n] = true
	if n.Op == ir.Load && n.Clock != &k.clock {
		refuse("%s%s belongs to another kernel", n.Place.Param.Name, n.Place.Path)
	}
	if n.Op == ir.Load && n.Place.Kind == ir.MaskLeaf {
		refuse("%s%s is a Mask, which can be written but not read", n.Place.Param.Name, n.Place.Path)
	}
	for _, a := range n.Args {
		k.checkLoads(a, checked)
	}
}

// Batch adds the parameter `name []kernel.T` and returns this iteration's element.
// The kernel loops over its first batch parameter; the others run beside it.
// Fields that are assigned to are stored.
func Batch[T any](k *Kernel, name string) *T {
	return parameter[T](k, name, k.twins.batch(reflect.TypeFor[T]()), len(k.graph.Batches()))
}

// Uniform adds the read-only parameter `name *kernel.T` and returns its fields in every lane.
func Uniform[T any](k *Kernel, name string) *T {
	return parameter[T](k, name, k.twins.of(reflect.TypeFor[T](), false), -1)
}

func parameter[T any](k *Kernel, name string, layout *ir.Layout, index int) *T {
	if !paramName.MatchString(name) || token.IsKeyword(name) || takenName.MatchString(name) {
		refuse("%q cannot name a parameter", name)
	}
	for _, p := range k.graph.Params {
		if p.Name == name {
			refuse("two parameters are named %q", name)
		}
	}
	param := &ir.Param{Name: name, Layout: layout, Index: index}
	k.graph.Params = append(k.graph.Params, param)
	value := new(T)
	k.bind(reflect.ValueOf(value).Elem(), layout, param, nil)
	return value
}

// PrefetchBatches asks for the parts of the next batches that the kernel touches
// to be fetched into the cache, a line at a time throughout the body.
func (k *Kernel) PrefetchBatches() { k.graph.PrefetchBatches = true }

// bind fills a struct with the loads of its fields and watches them for assignments.
func (k *Kernel) bind(value reflect.Value, layout *ir.Layout, param *ir.Param, row *ir.Row) {
	for i, field := range leafValues(value) {
		place := &ir.Place{Leaf: layout.Leaves[i], Param: param, Row: row}
		load := &ir.Node{Op: ir.Load, Place: place, Clock: &k.clock}
		if row != nil {
			row.Words = append(row.Words, load)
		}
		if place.Kind == ir.OpaqueLeaf {
			continue
		}
		var current func() *ir.Node
		switch f := field.Addr().Interface().(type) {
		case *Float:
			f.n, current = load, func() *ir.Node { return f.node() }
		case *Mask:
			f.n, current = load, func() *ir.Node { return f.node() }
		case reference:
			site := &refSite{kernel: k, row: ir.Row{Ref: place}}
			*f.slot() = site
			current = func() *ir.Node {
				if *f.slot() != site {
					refuse("%s%s is a Ref and cannot be assigned", param.Name, place.Path)
				}
				return load
			}
		}
		k.watched = append(k.watched, watch{place, func() *ir.Node {
			if n := current(); n != load {
				return n
			}
			return nil
		}})
	}
}
