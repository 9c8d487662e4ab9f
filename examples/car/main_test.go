package main

import (
	"strings"
	"testing"
)

func TestTheCarFinishesItsLap(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil || !strings.Contains(out.String(), "flag 4") {
		t.Errorf("got %v after\n%s", err, &out)
	}
	t.Log(out.String())
}
