package apicheck

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// listing returns a line for each exported name, field and method of a package. A line holds what
// a caller can depend on, so it has no parameter names.
func listing(pkg *types.Package) []string {
	l := lister{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			l.add("const %s %s = %s", name, l.text(object.Type()), object.Val().ExactString())
		case *types.Var:
			l.add("var %s %s", name, l.text(object.Type()))
		case *types.Func:
			l.add("func %s%s", name, l.signature(object.Signature()))
		case *types.TypeName:
			l.addType(object)
		}
	}
	slices.Sort(l.lines)
	return l.lines
}

type lister struct {
	pkg   *types.Package
	lines []string
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, l.pkg.Name()+": "+fmt.Sprintf(format, args...))
}

func (l *lister) addType(object *types.TypeName) {
	name, t := object.Name(), object.Type()
	if named, ok := t.(*types.Named); ok {
		name += l.typeParameters(named.TypeParams())
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		l.add("type %s struct", name)
		for field := range underlying.Fields() {
			if field.Exported() {
				l.add("field %s.%s %s", name, field.Name(), l.text(field.Type()))
			}
		}
	case *types.Interface:
		// The names are in one line, since a new method breaks whoever implements the interface.
		var names []string
		for method := range underlying.Methods() {
			names = append(names, method.Name())
		}
		l.add("type %s interface { %s }", name, strings.Join(names, ", "))
	default:
		l.add("type %s %s", name, l.text(underlying))
	}

	byValue := types.NewMethodSet(t)
	for _, methods := range []*types.MethodSet{byValue, types.NewMethodSet(types.NewPointer(t))} {
		for method := range methods.Methods() {
			switch f := method.Obj().(*types.Func); {
			case !f.Exported():
			case methods == byValue:
				l.add("method (%s).%s%s", name, f.Name(), l.signature(f.Signature()))
			case byValue.Lookup(f.Pkg(), f.Name()) == nil:
				l.add("method (*%s).%s%s", name, f.Name(), l.signature(f.Signature()))
			}
		}
	}
}

func (l *lister) text(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return "func" + l.signature(signature)
	}
	return types.TypeString(t, func(other *types.Package) string {
		if other == l.pkg {
			return ""
		}
		if strings.HasPrefix(other.Path(), module+"/internal/") {
			return "internal/" + other.Name()
		}
		return other.Name()
	})
}

func (l *lister) signature(s *types.Signature) string {
	parameters, results := l.tuple(s.Params()), l.tuple(s.Results())
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := l.typeParameters(s.TypeParams()) + "(" + strings.Join(parameters, ", ") + ")"
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.Join(append([]string{text}, results...), " ")
}

func (l *lister) tuple(t *types.Tuple) (texts []string) {
	for v := range t.Variables() {
		texts = append(texts, l.text(v.Type()))
	}
	return texts
}

func (l *lister) typeParameters(list *types.TypeParamList) string {
	var texts []string
	for p := range list.TypeParams() {
		texts = append(texts, p.Obj().Name()+" "+l.text(p.Constraint()))
	}
	if texts == nil {
		return ""
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
