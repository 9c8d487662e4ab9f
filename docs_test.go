package archipelago_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

const docsModule = "github.com/archipelago-physics/archipelago"

// docsImports and docsPrelude are what a snippet that is not a whole file may take for granted.
var docsImports = []string{
	"bytes", "context", "errors", "fmt", "io", "log", "math", "net/http", "os", "time",
	"github.com/mlange-42/arche/ecs", "github.com/mlange-42/arche/generic", "github.com/mlange-42/arche-model/model", "github.com/go-gl/mathgl/mgl32",
	docsModule, docsModule + "/components", docsModule + "/geom", docsModule + "/shape", docsModule + "/simd",
	docsModule + "/tasks", docsModule + "/ragdoll", docsModule + "/viewer", docsModule + "/engine",
}

const docsPrelude = `
var (
	world               ecs.World
	phys, physics       *archipelago.Physics
	config              archipelago.Config
	entity, crate, a, b ecs.Entity
	id                  archipelago.BodyID
	cube                components.ShapeID
	frameTime           time.Duration
	ctx                 context.Context
	err                 error
	stick               geom.Vec3
	jumpPressed         bool
	footsteps           func(components.MaterialID)
	canvas              archipelago.Canvas
)
`

// docsKernelPrelude takes their place on the page about kernels.
const docsKernelPrelude = `import . "` + docsModule + `/simd/_asm/lanes"` + "\n"

var docsFence = regexp.MustCompile("(?ms)^ *```go *\r?\n(.*?)^ *```")

// TestSnippetsCompile type-checks every Go block of the README and the docs. A block is a whole
// file, some declarations, or the statements of a function that returns an error. Statements
// see what the page's earlier blocks declared.
func TestSnippetsCompile(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	checker, blocks := newDocsChecker(), 0
	for _, page := range append(rig.Sure(filepath.Glob("README.md")), rig.Sure(filepath.Glob("docs/*.md"))...) {
		n, problems := checker.page(page, string(rig.Sure(os.ReadFile(page))))
		blocks += n
		for _, err := range problems {
			t.Error(err)
		}
	}
	if blocks == 0 {
		t.Error("found no snippet")
	}
	for _, wrong := range []string{"phys.Stepp()", "func f() int { return crate }", "package main\nfunc main() { x := 1 }", "if {"} {
		if _, problems := checker.page("wrong.md", "```go\n"+wrong+"\n```\n"); len(problems) == 0 {
			t.Errorf("%q passes", wrong)
		}
	}
}

type docsChecker struct {
	files    *token.FileSet
	importer types.Importer
}

func newDocsChecker() docsChecker {
	exports := map[string]string{}
	list := func(paths ...string) error {
		out, err := exec.Command("go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...).Output()
		for line := range strings.Lines(string(out)) {
			path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
			exports[path] = file
		}
		return err
	}
	_ = list(docsImports...) // only saves time: what fails here fails again below
	files := token.NewFileSet()
	return docsChecker{files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		if exports[path] == "" {
			if err := list(path); err != nil {
				return nil, fmt.Errorf("go list %s: %w", path, err)
			}
		}
		return os.Open(exports[path])
	})}
}

func (c docsChecker) page(name, text string) (blocks int, problems []error) {
	var declarations, statements, closing string
	for _, at := range docsFence.FindAllStringSubmatchIndex(text, -1) {
		blocks++
		code := fmt.Sprintf("\n//line %s:%d\n%s", name, 1+strings.Count(text[:at[2]], "\n"), text[at[2]:at[3]])
		switch {
		case docsParse(code, parser.PackageClauseOnly):
			problems = append(problems, c.check(code, true)...)
		case strings.Contains(code, "func ") && docsParse("package p"+code, 0):
			declarations += code
		default:
			statements, closing = statements+"{"+code, closing+"}\n"
		}
	}
	prelude := `import ("` + strings.Join(docsImports, `"; "`) + `")` + docsPrelude
	if filepath.Base(name) == "kernels.md" {
		prelude = docsKernelPrelude
	}
	return blocks, append(problems, c.check("package p\n"+prelude+declarations+"\nfunc _() error {"+statements+closing+"return nil\n}\n", false)...)
}

func docsParse(code string, mode parser.Mode) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", code, mode)
	return err == nil
}

// check forgives a fragment the imports and variables that it does not use.
func (c docsChecker) check(code string, whole bool) (problems []error) {
	file, err := parser.ParseFile(c.files, "prelude", code, 0)
	if err != nil {
		return []error{err}
	}
	config := types.Config{Importer: c.importer, Error: func(err error) {
		if whole || !strings.Contains(err.Error(), "and not used") {
			problems = append(problems, err)
		}
	}}
	_, _ = config.Check("p", c.files, []*ast.File{file}, nil)
	return problems
}
