package scene

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

// Eight million values take seconds to read, so the parser starts as if it had read most of them.
func TestTooManyValuesAreRefused(t *testing.T) {
	data := []byte("[1, 2]")
	for room, refused := range map[int]bool{3: false, 2: true} {
		p := parser{data: data, tokens: json.NewDecoder(bytes.NewReader(data)), line: 1, values: maxValues - room}
		if err := p.read(new(value), 0); refused != (err != nil) || refused && !strings.Contains(err.Error(), "limit of 8388608 values") {
			t.Errorf("with room for %d values: %v", room, err)
		}
	}
}
