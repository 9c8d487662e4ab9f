package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheSheetBlowsOutAndTheNetHolds(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	var hem, ball float64
	_, last, _ := strings.Cut(out.String(), "5 s: ")
	if _, err := fmt.Sscanf(last, "the hem is %f m downwind, and the ball %f m up", &hem, &ball); err != nil || hem < 0.8 || ball < 0.6 {
		t.Errorf("got %v after\n%s", err, &out)
	}
}
