package main

import (
	"errors"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/avx2"
	"github.com/archipelago-physics/archipelago/simd/_asm/declare"
	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
	"github.com/archipelago-physics/archipelago/simd/_asm/lanes"
	"github.com/archipelago-physics/archipelago/simd/_asm/neon"
	"github.com/archipelago-physics/archipelago/simd/_asm/portable"
)

// files holds generated text by its path from the module's root.
type files map[string]string

// generate prints the definitions. It reads their comments from the module at root.
func generate(root string, definitions []lanes.Definition) (files, error) {
	var all, direct []*ir.Program
	groups := map[string][]*ir.Program{}
	for _, d := range definitions {
		if slices.ContainsFunc(all, func(p *ir.Program) bool { return p.Name == d.Name }) {
			return nil, fmt.Errorf("two kernels are named %q", d.Name)
		}
		graph, err := d.Trace()
		if err != nil {
			return nil, err
		}
		p := ir.Schedule(graph)
		all, groups[d.Group] = append(all, p), append(groups[d.Group], p)
		if d.Direct {
			direct = append(direct, p)
		}
	}
	twins, err := declare.NewTwins(filepath.Join(root, "simd/_asm/lanes"), filepath.Join(root, "simd/_asm/kernels"))
	if err != nil {
		return nil, err
	}
	out := files{
		"internal/base/kernel/table_gen.go": declare.Table(all),
		"simd/table_gen.go":                 declare.GoEntries(all, portable.Suffix),
		"simd/table_gen_amd64.go":           declare.AssemblyEntries(all, avx2.Suffix),
		"simd/table_gen_arm64.go":           declare.AssemblyEntries(all, neon.Suffix),
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		layouts, err := twins.File(groups[group])
		if err != nil {
			return nil, err
		}
		if layouts != "" {
			out["internal/base/kernel/"+group+"_gen.go"] = layouts
		}
		looped := slices.DeleteFunc(groups[group], func(p *ir.Program) bool { return p.Direct })
		if err := out.addCode("simd/"+group, looped); err != nil {
			return nil, err
		}
	}
	if len(direct) > 0 {
		out["internal/base/kernel/direct_gen_amd64.go"] = declare.DirectAVX2(direct, avx2.Suffix)
		out["internal/base/kernel/direct_gen_native.go"] = declare.DirectNative(direct)
		out["internal/base/kernel/direct_gen_other.go"] = declare.DirectOther(direct)
	}
	if err := out.addCode("internal/base/kernel/direct", direct); err != nil {
		return nil, err
	}
	return out, out.format()
}

// addCode prints some programs for every back end, into files whose paths start alike.
func (f files) addCode(stem string, programs []*ir.Program) error {
	if len(programs) == 0 {
		return nil
	}
	amd64, amd64Err := avx2.File(programs)
	arm64, arm64Err := neon.File(programs)
	f[stem+"_gen.go"], f[stem+"_gen_amd64.s"], f[stem+"_gen_arm64.s"] = portable.File(programs), amd64, arm64
	return errors.Join(amd64Err, arm64Err)
}

func (f files) format() error {
	for path, text := range f {
		if strings.HasSuffix(path, ".go") {
			source, err := format.Source([]byte(text))
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			f[path] = string(source)
		}
	}
	return nil
}

// readGenerated returns the generated files in the module at root.
func readGenerated(root string) (files, error) {
	found := files{}
	for _, dir := range []string{"simd", "internal/base/kernel"} {
		entries, err := os.ReadDir(filepath.Join(root, dir))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				continue
			}
			path := dir + "/" + entry.Name()
			data, err := os.ReadFile(filepath.Join(root, path))
			if err != nil {
				return nil, err
			}
			// Git on Windows may have changed the line ends.
			if text := strings.ReplaceAll(string(data), "\r\n", "\n"); strings.HasPrefix(text, declare.Header) {
				found[path] = text
			}
		}
	}
	return found, nil
}

// write makes these the only generated files in the module at root.
func (f files) write(root string) error {
	old, err := readGenerated(root)
	if err != nil {
		return err
	}
	for path, text := range f {
		if old[path] != text {
			err = errors.Join(err, os.WriteFile(filepath.Join(root, path), []byte(text), 0o644))
		}
	}
	for path := range old {
		if _, current := f[path]; !current {
			err = errors.Join(err, os.Remove(filepath.Join(root, path)))
		}
	}
	return err
}
