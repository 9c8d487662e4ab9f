package simd

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/simd/_asm/kernels"
)

// tables returns every back end that can run here, portable first.
func tables(t testing.TB) []*kernel.Table {
	var all []*kernel.Table
	for _, b := range slices.Compact([]Backend{Portable, Best()}) {
		table, err := Load(b)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, table)
	}
	return all
}

func function(table *kernel.Table, name string) reflect.Value {
	return reflect.ValueOf(table).Elem().FieldByName(name)
}

// eachKernel visits every generated function of every table.
func eachKernel(t testing.TB, visit func(name string, f reflect.Value)) {
	all := tables(t)
	for field := range reflect.TypeFor[kernel.Table]().Fields() {
		if field.Type.Kind() == reflect.Func {
			for _, table := range all {
				visit(field.Name+"/"+table.Backend, function(table, field.Name))
			}
		}
	}
}

// All back ends agree with one oracle, and so with each other.
func TestKernelsMatchTheirDefinitions(t *testing.T) {
	all := tables(t)
	for _, d := range kernels.All() {
		t.Run(d.Name, func(t *testing.T) {
			graph, err := d.Trace()
			if err != nil {
				t.Fatal(err)
			}
			if !function(all[0], d.Name).IsValid() {
				t.Fatal("not in the table: run go generate ./simd")
			}
			signature := function(all[0], d.Name).Type()
			for seed, c := range []struct {
				batches int
				float   func(*rand.Rand) float32
			}{{0, tame}, {1, tame}, {3, signed}, {4, wild}} {
				oracle := newMemory(signature, c.batches, uint64(seed), c.float)
				interpret(graph, oracle)
				want := oracle.words()
				for _, table := range all {
					got := newMemory(signature, c.batches, uint64(seed), c.float)
					function(table, d.Name).Call(got)
					requireSame(t, fmt.Sprintf("%s, seed %d", table.Backend, seed), got, want)
				}
			}
		})
	}
}

func TestLanesAreIndependent(t *testing.T) {
	const batches = 3
	eachKernel(t, func(name string, f reflect.Value) {
		t.Run(name, func(t *testing.T) {
			plain, shuffled := newMemory(f.Type(), batches, 1, signed), newMemory(f.Type(), batches, 1, signed)
			partners := rand.New(rand.NewPCG(2, 0)).Perm(batches * kernel.Width)
			for i, j := range partners {
				shuffled.swapLanes(i, j)
			}
			f.Call(plain)
			f.Call(shuffled)
			for i, j := range slices.Backward(partners) {
				shuffled.swapLanes(i, j)
			}
			requireSame(t, "shuffled", shuffled, plain.words())
		})
	})
}

func TestShortSlicesPanic(t *testing.T) {
	eachKernel(t, func(name string, f reflect.Value) {
		m := newMemory(f.Type(), 1, 1, tame)
		first := slices.IndexFunc(m, func(arg reflect.Value) bool { return arg.Kind() == reflect.Slice })
		for i, arg := range m {
			if i > first && arg.Kind() == reflect.Slice {
				short := slices.Clone(m)
				short[i] = arg.Slice(0, 0)
				if message := panicOf(func() { f.Call(short) }); !strings.Contains(message, "is shorter than") {
					t.Errorf("%s with argument %d short: panic %q", name, i, message)
				}
			}
		}
	})
}

func panicOf(f func()) (message string) {
	defer func() { message, _ = recover().(string) }()
	f()
	return ""
}

// BenchmarkKernels times each kernel on batches that fit the second-level cache.
func BenchmarkKernels(b *testing.B) {
	const batches = 64
	eachKernel(b, func(name string, f reflect.Value) {
		b.Run(name, func(b *testing.B) {
			m := newMemory(f.Type(), batches, 1, tame)
			restore := m.checkpoint()
			for i := 0; b.Loop(); i++ {
				// Fed its own output for long, a kernel drifts into subnormals, which are slow.
				if i%16 == 15 {
					b.StopTimer()
					restore()
					b.StartTimer()
				}
				f.Call(m)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/batches, "ns/batch")
		})
	})
}

// checkpoint returns a function that puts the batches and their rows back as they are now.
func (m memory) checkpoint() (restore func()) {
	var live, saved []reflect.Value
	save := func(v reflect.Value) {
		duplicate := reflect.New(v.Type()).Elem()
		duplicate.Set(v)
		live, saved = append(live, v), append(saved, duplicate)
	}
	for _, arg := range m {
		if arg.Kind() != reflect.Slice {
			continue
		}
		for i := range arg.Len() {
			save(arg.Index(i))
		}
		for _, leaf := range leaves(arg, "") {
			if leaf.Kind() == reflect.Pointer {
				save(leaf.Elem())
			}
		}
	}
	return func() {
		for i, v := range live {
			v.Set(saved[i])
		}
	}
}
