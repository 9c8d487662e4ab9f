package simd

import (
	"strings"
	"testing"
)

func TestNamesRoundTrip(t *testing.T) {
	for b, name := range map[Backend]string{Auto: "auto", Portable: "portable", AVX2: "avx2", NEON: "neon"} {
		if parsed, err := ParseBackend(name); parsed != b || err != nil || b.String() != name {
			t.Errorf("%s: prints as %v, parses to %d, %v", name, b, parsed, err)
		}
	}
	if _, err := ParseBackend("sse"); err == nil || !strings.Contains(err.Error(), `"sse"`) {
		t.Errorf("unknown name: %v", err)
	}
}

func TestLoad(t *testing.T) {
	t.Log("best back end:", Best())
	for _, b := range []Backend{Auto, Portable, AVX2, NEON, 200} {
		resolved := b
		if b == Auto {
			resolved = Best()
		}
		table, err := Load(b)
		if resolved != Portable && resolved != Best() {
			if err == nil || !strings.Contains(err.Error(), b.String()) {
				t.Errorf("%v cannot run here, but the error is %v", b, err)
			}
		} else if err != nil || table.Backend != resolved.String() || resolved == Auto {
			t.Errorf("%v: got %v, %v", b, table, err)
		}
	}
}
