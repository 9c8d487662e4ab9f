package apicheck

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module      = "github.com/archipelago-physics/archipelago"
	listingFile = "../../../api.txt"
)

var update = flag.Bool("update", false, "add the new lines to api.txt")

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir, Export string
	GoFiles, Imports              []string
	Standard                      bool
}

func (p *listed) ours() bool { return within(p.ImportPath, module) }

func within(path, root string) bool { return strings.HasPrefix(path+"/", root+"/") }

// load returns the packages that a game can import, and all that they need.
func load(t *testing.T) (public []*listed, all map[string]*listed) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	list := exec.Command("go", "list", "-deps", "-export", "-json", "./...")
	list.Dir, list.Stderr = "../../..", os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	all = map[string]*listed{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(listed)
		if err := decoder.Decode(p); err != nil {
			t.Fatal(err)
		}
		all[p.ImportPath] = p
		if !p.ours() {
			continue
		}
		// The test cache does not see what go list reads, but it sees this.
		if _, err := os.ReadDir(p.Dir); err != nil {
			t.Fatal(err)
		}
		if p.Name != "main" && !within(p.ImportPath, module+"/internal") {
			public = append(public, p)
		}
	}
	slices.SortFunc(public, func(a, b *listed) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return public, all
}

func TestAPIIsAsListed(t *testing.T) {
	public, all := load(t)
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(all[path].Export)
	})
	var now []string
	for _, p := range public {
		pkg, err := imports.Import(p.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		now = append(now, listing(pkg)...)
	}
	text, err := os.ReadFile(listingFile)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })

	if gone := without(promised, now); len(gone) > 0 {
		t.Fatalf("INCOMPATIBLE CHANGE: api.txt promises these, and they have gone or changed:\n%s", strings.Join(gone, "\n"))
	}
	if *update {
		if err := os.WriteFile(listingFile, []byte(strings.Join(now, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if added := without(now, promised); len(added) > 0 {
		t.Errorf("new lines: update the listing with go test ./internal/tool/apicheck -update\n%s", strings.Join(added, "\n"))
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func TestOnlyIncompatibleChangesLoseALine(t *testing.T) {
	list := func(source string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", "package p;"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return listing(pkg)
	}
	const source = "const C = 1; type S struct{ A int; b int }; func (S) M(x ...int) {}; type I interface{ N() }; var V error"
	for _, c := range []struct {
		from, to string
		breaks   bool
	}{
		{"C = 1", "C = 2", true}, {"A int", "A int32", true}, {"A int", "a int", true}, {"(S) M", "(*S) M", true},
		{"...int", "[]int", true}, {"N()", "N(); O()", true}, {"N()", "N() int", true}, {"V error", "V any", true},
		{"x ...", "y ...", false}, {"b int", "B bool", false}, {"var V", "func F() {}; var V", false},
	} {
		if gone := without(list(source), list(strings.Replace(source, c.from, c.to, 1))); (len(gone) > 0) != c.breaks {
			t.Errorf("from %q to %q loses %q", c.from, c.to, gone)
		}
	}
}

func TestEveryNameIsDocumented(t *testing.T) {
	public, _ := load(t)
	files := token.NewFileSet()
	for _, p := range public {
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			for _, name := range undocumented(file) {
				t.Errorf("%v: %s has no doc comment", files.Position(name.Pos()), name)
			}
		}
	}
}

// undocumented takes a file that has been cut down to its exported names.
func undocumented(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Doc == nil && (node.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"))) {
				names = append(names, node.Name)
			}
		case *ast.TypeSpec:
			if node.Doc == nil {
				names = append(names, node.Name)
			}
		case *ast.ValueSpec:
			if node.Doc == nil && node.Comment == nil {
				names = append(names, node.Names...)
			}
		case *ast.GenDecl:
			return node.Doc == nil
		case *ast.File:
			return true
		}
		return false
	})
	return names
}

func TestLibraryNeedsFewModules(t *testing.T) {
	allowed := []string{"github.com/mlange-42/arche", "github.com/viterin/vek", "golang.org/x/sys", "golang.org/x/text", "github.com/google/renameio/v2"}
	queue, all := load(t)
	for i := 0; i < len(queue); i++ {
		for _, path := range queue[i].Imports {
			switch p := all[path]; {
			case p.ours() && !slices.Contains(queue, p):
				queue = append(queue, p)
			case !p.ours() && !p.Standard && !slices.ContainsFunc(allowed, func(root string) bool { return within(path, root) }):
				t.Errorf("%s imports %s: the library may use only %v", queue[i].ImportPath, path, allowed)
			}
		}
	}
}

// The playground is a module of its own, so that no user of this one downloads a game engine.
func TestThePlaygroundAddsNoRequirement(t *testing.T) {
	for file, want := range map[string]bool{"go.mod": false, "go.sum": false, "examples/playground/go.mod": true} {
		text, err := os.ReadFile("../../../" + file)
		if got := bytes.Contains(text, []byte("ebiten")); err != nil || got != want {
			t.Errorf("%s names Ebitengine: %v, want %v (%v)", file, got, want, err)
		}
	}
}

func TestEngineNeedsNoWorldOfTheGames(t *testing.T) {
	_, all := load(t)
	queue := []*listed{all[module+"/engine"]}
	for i := 0; i < len(queue); i++ {
		for _, path := range queue[i].Imports {
			if path == module || within(path, module+"/internal/mirror") {
				t.Errorf("%s imports %s", queue[i].ImportPath, path)
			} else if p := all[path]; p.ours() && !slices.Contains(queue, p) {
				queue = append(queue, p)
			}
		}
	}
}
