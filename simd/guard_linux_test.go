package simd

import (
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"unsafe"
)

// Each slice ends at an unreadable page, so a prefetch that loads the next batch's pointers faults.
func TestKernelsStayInsideTheirSlices(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	eachKernel(t, func(name string, f reflect.Value) {
		m := newMemory(f.Type(), 2, 1, tame)
		guarded := slices.Clone(m)
		for i, arg := range m {
			if arg.Kind() == reflect.Slice {
				guarded[i] = copyBeforeGuard(t, arg)
			}
		}
		defer func() {
			if fault := recover(); fault != nil {
				t.Errorf("%s: %v", name, fault)
			}
		}()
		f.Call(guarded)
		runtime.KeepAlive(m) // the collector does not see the copies' pointers
	})
}

func copyBeforeGuard(t *testing.T, slice reflect.Value) reflect.Value {
	page, size := os.Getpagesize(), slice.Len()*int(slice.Type().Elem().Size())
	end := (size + page - 1) / page * page
	region, err := syscall.Mmap(-1, 0, end+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(region) })
	if err := syscall.Mprotect(region[end:], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	copy(region[end-size:], unsafe.Slice((*byte)(slice.UnsafePointer()), size))
	return reflect.SliceAt(slice.Type().Elem(), unsafe.Pointer(&region[end-size]), slice.Len())
}
