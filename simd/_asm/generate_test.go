package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/simd/_asm/kernels"
)

const moduleRoot = "../.."

func TestOutputIsCurrent(t *testing.T) {
	want, err := generate(moduleRoot, kernels.All())
	if err != nil {
		t.Fatal(err)
	}
	got, err := readGenerated(moduleRoot)
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range want {
		if got[path] != text {
			t.Errorf("%s is out of date: run go generate ./simd", path)
		}
		delete(got, path)
	}
	for path := range got {
		t.Errorf("%s is left over: run go generate ./simd", path)
	}
}

// TestStressKernels copies package simd, swaps in the kernels of testdata, and
// runs that copy's tests, which compare every back end with an interpreter.
func TestStressKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a copy of the package")
	}
	dir := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(dir, path string) string {
		data, err := os.ReadFile(filepath.Join(dir, path))
		check(err)
		return string(data)
	}
	for _, path := range []string{"go.mod", "go.sum"} {
		check(os.WriteFile(filepath.Join(dir, path), []byte(read(moduleRoot, path)), 0o644))
	}
	for _, path := range []string{"geom", "internal/base/kernel", "simd"} {
		check(os.CopyFS(filepath.Join(dir, path), os.DirFS(filepath.Join(moduleRoot, path))))
	}
	// These extend the layouts of the kernels that are swapped out.
	for _, name := range []string{"boxes.go", "manifold.go", "symmetric.go"} {
		check(os.Remove(filepath.Join(dir, "internal/base/kernel", name)))
	}
	definitions := filepath.Join(dir, "simd/_asm/kernels")
	check(os.RemoveAll(definitions))
	check(os.CopyFS(definitions, os.DirFS("testdata/kernels")))

	run := func(t *testing.T, arch string, args ...string) {
		t.Helper()
		cmd := exec.Command("go", args...)
		// Without -trimpath the build cache would miss in each new directory.
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOARCH="+arch, "GOFLAGS=-trimpath", "GOWORK=off")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
		}
	}
	run(t, runtime.GOARCH, "generate", "./simd")
	for _, want := range []string{"// PairLanes is used both", "// Low is documented above.", "// is documented beside"} {
		if !strings.Contains(read(dir, "internal/base/kernel/plain_gen.go"), want) {
			t.Errorf("the twins lack the comment %q", want)
		}
	}
	run(t, runtime.GOARCH, "test", "-vet=asmdecl", "./simd")
	t.Run("emulated arm64", func(t *testing.T) {
		emulator, err := exec.LookPath("qemu-aarch64")
		if err != nil || runtime.GOARCH == "arm64" {
			t.Skip("needs qemu-aarch64 on another architecture")
		}
		run(t, "arm64", "test", "-vet=asmdecl", "-exec", emulator, "./simd")
	})
}
