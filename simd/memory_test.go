package simd

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/base/kernel"
)

// memory is the arguments of a call to any kernel, made up by reflection.
// Every lane of every Ref has a row of its own.
type memory []reflect.Value

// tame returns floats that keep arithmetic finite and fast.
func tame(r *rand.Rand) float32 { return float32(0.25 + float64(r.Float64()*0.75)) }

// signed returns floats of both signs, with ties among them.
func signed(r *rand.Rand) float32 {
	if r.IntN(8) == 0 {
		return float32(r.IntN(3) - 1)
	}
	return float32(r.IntN(1<<24)-1<<23) / (1 << 22)
}

// wild also returns the floats on which instruction sets are apt to differ.
func wild(r *rand.Rand) float32 {
	if r.IntN(3) > 0 {
		return signed(r)
	}
	special := []uint32{0, 0, 1, 0x00400000, 0x7f7fffff, 0x7f800000, 0x7fc00000}
	return math.Float32frombits(special[r.IntN(len(special))] | r.Uint32()&(1<<31))
}

// newMemory returns arguments for a function; the same seed gives the same contents.
// Each slice has a spare batch after its end, to show whether anything is written there.
func newMemory(function reflect.Type, batches int, seed uint64, float func(*rand.Rand) float32) memory {
	r := rand.New(rand.NewPCG(seed, 0))
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		for _, leaf := range leaves(v, "") {
			switch leaf.Kind() {
			case reflect.Float32:
				leaf.SetFloat(float64(float(r)))
			case reflect.Pointer:
				leaf.Set(reflect.New(leaf.Type().Elem()))
				fill(leaf.Elem())
			default:
				leaf.SetUint(r.Uint64())
			}
		}
	}
	var m memory
	for t := range function.Ins() {
		if t.Kind() == reflect.Slice {
			slice := reflect.MakeSlice(t, batches+1, batches+1)
			fill(slice)
			m = append(m, slice.Slice(0, batches))
		} else {
			m = append(m, reflect.New(t.Elem()))
			fill(m[len(m)-1].Elem())
		}
	}
	return m
}

// leaves yields the numbers and pointers in a value, blank fields too, each with the name of the field that holds it.
func leaves(v reflect.Value, name string) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) { walk(v, name, yield) }
}

func walk(v reflect.Value, name string, yield func(string, reflect.Value) bool) bool {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			if !field.CanSet() {
				field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
			}
			if !walk(field, name+"."+v.Type().Field(i).Name, yield) {
				return false
			}
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			if !walk(v.Index(i), name, yield) {
				return false
			}
		}
	default:
		return yield(name, v)
	}
	return true
}

// word is one number in memory.
type word struct {
	field string
	bits  uint64
}

// words lists everything that the arguments reach, with all NaNs made alike.
func (m memory) words() []word {
	var words []word
	var add func(v reflect.Value, name string)
	add = func(v reflect.Value, name string) {
		for name, leaf := range leaves(v, name) {
			switch leaf.Kind() {
			case reflect.Float32:
				words = append(words, word{name, uint64(bits(float32(leaf.Float())))})
			case reflect.Pointer:
				add(leaf.Elem(), name)
			default:
				words = append(words, word{name, leaf.Uint()})
			}
		}
	}
	for i, arg := range m {
		if arg.Kind() == reflect.Slice {
			arg = arg.Slice(0, arg.Cap())
		}
		add(arg, fmt.Sprint("argument ", i))
	}
	return words
}

func bits(x float32) uint32 {
	if math.IsNaN(float64(x)) {
		return 0x7fc00000
	}
	return math.Float32bits(x)
}

func requireSame(t *testing.T, what string, got memory, want []word) {
	t.Helper()
	for i, w := range got.words() {
		if w != want[i] {
			t.Fatalf("%s: %s (word %d) is %#x, want %#x", what, w.field, i, w.bits, want[i].bits)
		}
	}
}

// swapLanes exchanges two items, numbered through all the batches, in every slice.
func (m memory) swapLanes(i, j int) {
	for _, arg := range m {
		if arg.Kind() == reflect.Slice {
			swapLanes(arg.Index(i/kernel.Width), arg.Index(j/kernel.Width), i%kernel.Width, j%kernel.Width)
		}
	}
}

func swapLanes(a, b reflect.Value, i, j int) {
	switch {
	case !a.CanSet(): // padding
	case a.Kind() == reflect.Uint8:
		if a.Uint()>>i&1 != b.Uint()>>j&1 {
			a.SetUint(a.Uint() ^ 1<<i)
			b.SetUint(b.Uint() ^ 1<<j)
		}
	case a.Kind() == reflect.Struct:
		for f := range a.NumField() {
			swapLanes(a.Field(f), b.Field(f), i, j)
		}
	case slices.Contains([]reflect.Kind{reflect.Float32, reflect.Uint32, reflect.Pointer}, a.Type().Elem().Kind()):
		held := reflect.ValueOf(a.Index(i).Interface())
		a.Index(i).Set(b.Index(j))
		b.Index(j).Set(held)
	default:
		for e := range a.Len() {
			swapLanes(a.Index(e), b.Index(e), i, j)
		}
	}
}
