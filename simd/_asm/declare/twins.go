package declare

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Twins prints run-time structs, each once, with the comments of the structs they mirror.
type Twins struct {
	above, beside map[string]string // comments by "Type" or "Type.Field"
	printed       map[string]*ir.Layout
}

// NewTwins reads the comments on the structs in some directories.
func NewTwins(dirs ...string) (*Twins, error) {
	t := &Twins{map[string]string{}, map[string]string{}, map[string]*ir.Layout{}}
	for _, dir := range dirs {
		paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			for _, d := range file.Decls {
				if d, ok := d.(*ast.GenDecl); ok && d.Tok == token.TYPE {
					t.readComments(d)
				}
			}
		}
	}
	return t, nil
}

func (t *Twins) readComments(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		spec := spec.(*ast.TypeSpec)
		name := spec.Name.Name
		t.above[name] = spec.Doc.Text()
		if !d.Lparen.IsValid() {
			t.above[name] = d.Doc.Text()
		}
		fields, ok := spec.Type.(*ast.StructType)
		if !ok {
			continue
		}
		for _, f := range fields.Fields.List {
			names := f.Names
			if embedded, ok := f.Type.(*ast.Ident); ok && names == nil {
				names = []*ast.Ident{embedded, ast.NewIdent(embedded.Name + "Lanes")}
			}
			for i, field := range names {
				if field.Name == "_" {
					continue
				}
				if i == 0 || f.Names == nil {
					t.above[name+"."+field.Name] = f.Doc.Text()
				}
				t.beside[name+"."+field.Name] = strings.Join(strings.Fields(f.Comment.Text()), " ")
			}
		}
	}
}

// File returns the twins that the programs use and no earlier file holds, or "" if there are none.
func (t *Twins) File(programs []*ir.Program) (string, error) {
	var layouts []*ir.Layout
	for _, p := range programs {
		for _, param := range p.Params {
			if err := t.collect(param.Layout, &layouts); err != nil {
				return "", fmt.Errorf("kernel %q: %w", p.Name, err)
			}
		}
	}
	if len(layouts) == 0 {
		return "", nil
	}
	var out strings.Builder
	imports := ""
	for _, l := range layouts {
		t.print(&out, l)
		if slices.ContainsFunc(l.Fields, func(f ir.Field) bool { return strings.Contains(f.Type, "geom.") }) {
			imports = fmt.Sprintf("import %q\n", module+"/geom")
		}
	}
	return Header + "package kernel\n\n" + imports + out.String(), nil
}

func (t *Twins) collect(l *ir.Layout, layouts *[]*ir.Layout) error {
	if other := t.printed[l.Name]; other != nil {
		if !slices.Equal(l.Fields, other.Fields) {
			return fmt.Errorf("%s would name two layouts: a batch's type cannot be a row's as well, unless it is nested", l.Name)
		}
		return nil
	}
	t.printed[l.Name] = l
	*layouts = append(*layouts, l)
	for _, used := range l.Uses {
		if err := t.collect(used, layouts); err != nil {
			return err
		}
	}
	return nil
}

func (t *Twins) print(out *strings.Builder, l *ir.Layout) {
	doc := t.above[l.Source]
	if rest, ok := strings.CutPrefix(doc, l.Source+" "); ok {
		doc = l.Name + " " + rest
	}
	fmt.Fprintf(out, "\n%stype %s struct {\n", comment(doc), l.Name)
	for _, f := range l.Fields {
		key := l.Source + "." + f.Name
		out.WriteString(comment(t.above[key]))
		if !f.Embedded {
			out.WriteString(f.Name + " ")
		}
		out.WriteString(f.Type)
		if text := t.beside[key]; text != "" {
			out.WriteString(" // " + text)
		}
		out.WriteString("\n")
	}
	out.WriteString("}\n")
}
