package scene

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/jsonc"
)

type kind uint8

const (
	null kind = iota
	boolean
	number
	text
	list
	object
)

func (k kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// value is a JSON value that knows its place in the file.
type value struct {
	kind   kind
	line   int32
	parent *value
	// key is the value's name in an object, and index its position in a list.
	key   string
	index int32
	// text is a string's content, or the spelling of any other scalar.
	text  string
	items []*value
}

// path returns a place such as bodies[2].shape.radius.
func (v *value) path() string {
	switch {
	case v.parent == nil:
		return ""
	case v.parent.kind == list:
		return fmt.Sprintf("%s[%d]", v.parent.path(), v.index)
	}
	key := v.key
	if quoted := fmt.Sprintf("%.60q", key); key == "" || quoted != `"`+key+`"` || strings.ContainsAny(key, ".[ ") {
		key = quoted
	}
	if v.parent.parent == nil {
		return key
	}
	return v.parent.path() + "." + key
}

// field returns an object's field in any letter case, or nil. The object may be nil.
func (v *value) field(name string) *value {
	if v != nil {
		for _, item := range v.items {
			if strings.EqualFold(item.key, name) {
				return item
			}
		}
	}
	return nil
}

// String shows the value in a message.
func (v *value) String() string {
	switch v.kind {
	case text:
		return fmt.Sprintf("%.60q", v.text)
	case list, object:
		return v.kind.String()
	}
	return fmt.Sprintf("%.60s", v.text)
}

// place is where something stands in a file.
type place struct {
	line int32
	path string
}

func (v *value) place() place { return place{v.line, v.path()} }

func (p place) wrap(err error) error {
	if p.path == "" {
		return fmt.Errorf("line %d: %w", p.line, err)
	}
	return fmt.Errorf("line %d: %s: %w", p.line, p.path, err)
}

// parseJSON reads JSON that may have comments and trailing commas.
func parseJSON(source string) (*value, error) {
	// Comments and trailing commas become spaces, so that all else keeps its place.
	data := jsonc.ToJSONInPlace([]byte(source))[:len(source)]
	if err := survey(data, source); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("line 1: the file is empty: want a JSON object")
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); bad {
		at := max(int(syntax.Offset)-1, 0)
		if strings.HasPrefix(source[at:], "/*") && data[at] == '/' {
			return nil, fmt.Errorf("line %d: a comment begins with /* and never ends", lineAt(data, at))
		}
		return nil, fmt.Errorf("line %d: not valid JSON: %w, at %.30q", lineAt(data, at), syntax, restOfLine(source, at))
	}
	p := parser{data: data, tokens: json.NewDecoder(bytes.NewReader(data)), line: 1}
	p.tokens.UseNumber()
	root := new(value)
	return root, p.read(root)
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

func restOfLine(source string, offset int) string {
	rest, _, _ := strings.Cut(source[offset:], "\n")
	return rest
}

// survey checks the limits before anything is built, in one pass. data is source
// without its comments and trailing commas.
func survey(data []byte, source string) error {
	// opened is the offset of a bracket that nothing has followed yet, or −1.
	values, depth, opened := 1, 0, -1
	for i := 0; i < len(data); i++ {
		c := data[i]
		switch {
		case c <= ' ':
			continue
		case c == ']' || c == '}':
			// jsonc takes the comma in [,] for a trailing one.
			if opened >= 0 && opened+1 < i && bytes.ContainsRune(jsonc.ToJSON([]byte(source[opened+1:i])), ',') {
				return fmt.Errorf("line %d: not valid JSON: a comma follows no value", lineAt(data, i))
			}
			depth--
		case c == ',' || opened >= 0:
			if values++; values > maxValues {
				return fmt.Errorf("line %d: the file holds more than the limit of %d values: keep large meshes in OBJ files", lineAt(data, i), maxValues)
			} else if depth > maxNesting {
				return fmt.Errorf("line %d: lists and objects are nested deeper than the limit of %d", lineAt(data, i), maxNesting)
			}
		}
		switch opened = -1; c {
		case '[', '{':
			depth, opened = depth+1, i
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
	}
	return nil
}

// parser builds values from valid JSON.
type parser struct {
	data   []byte
	tokens *json.Decoder
	// line is that of offset, the end of the latest token.
	line   int32
	offset int64
}

func (p *parser) next() (json.Token, error) {
	token, err := p.tokens.Token()
	end := p.tokens.InputOffset()
	p.line += int32(bytes.Count(p.data[p.offset:end], []byte("\n")))
	p.offset = end
	return token, err
}

func (p *parser) read(v *value) error {
	token, err := p.next()
	v.line = cmp.Or(v.line, p.line)
	if err != nil {
		return v.place().wrap(err)
	}
	switch token := token.(type) {
	case bool:
		v.kind, v.text = boolean, strconv.FormatBool(token)
	case json.Number:
		v.kind, v.text = number, string(token)
	case string:
		v.kind, v.text = text, token
	case json.Delim:
		if v.kind = list; token == '{' {
			v.kind = object
		}
		return p.readItems(v)
	default:
		v.text = "null"
	}
	return nil
}

func (p *parser) readItems(v *value) error {
	for p.tokens.More() {
		item := &value{parent: v, index: int32(len(v.items))}
		if v.kind == object {
			key, err := p.next()
			if err != nil {
				return v.place().wrap(err)
			}
			item.key, _ = key.(string)
			item.line = p.line
		}
		if err := p.read(item); err != nil {
			return err
		}
		v.items = append(v.items, item)
	}
	_, err := p.next()
	return err
}
