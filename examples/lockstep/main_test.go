package main

import (
	"strings"
	"testing"
)

func TestPeersEndOnOneHash(t *testing.T) {
	for seed := range uint64(4) {
		var out strings.Builder
		if err := run(&out, seed); err != nil || strings.Contains(out.String(), " 0 rollbacks") {
			t.Errorf("seed %d: %v\n%s", seed, err, &out)
		}
	}
}
