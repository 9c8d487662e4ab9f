package main

import (
	"strings"
	"testing"
)

func TestThePuppetFallsAndGetsUp(t *testing.T) {
	var out strings.Builder
	err := run(&out)
	for _, want := range []string{"struck: its neck is at 1.5 m", "limp: its neck is at 0.", "up: its neck is at 1.5 m"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("got %v and no %q in\n%s", err, want, &out)
		}
	}
}
