package scene

import (
	"runtime"
	"strings"
	"testing"
)

// allocated returns the bytes that f allocates.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestTooManyValuesAreRefusedBeforeAnyIsBuilt(t *testing.T) {
	const sixValues = `[[ ], {"a,[": "\",", "b": [0]}`
	full := sixValues + strings.Repeat(",0", maxValues-6)
	succeed(t, survey([]byte(full+"]"), full+"]"))
	over := []byte(full + "\n,0]")
	var err error
	used := allocated(func() { _, err = Parse("big.json", over) })
	if err == nil || !strings.Contains(err.Error(), "line 2: the file holds more than the limit of 8388608 values") || used > 3*len(over) {
		t.Errorf("got %v, after allocating %d bytes for a file of %d", err, used, len(over))
	}
}

func TestNestingUpToTheLimitIsRead(t *testing.T) {
	for inner, refused := range map[string]bool{"0": false, "[]": false, "[0]": true, `{"a": 0}`: true} {
		if _, err := parseJSON(strings.Repeat("[", maxNesting) + inner + strings.Repeat("]", maxNesting)); refused != (err != nil) {
			t.Errorf("%s at the limit: %v", inner, err)
		}
	}
}
