package clock

import (
	"testing"
	"time"
)

func TestTheClockAdvancesWithoutAllocating(t *testing.T) {
	start := Now()
	time.Sleep(2 * time.Millisecond)
	middle := Now()
	if first, whole := middle.Sub(start), Since(start); first < time.Millisecond || whole < first {
		t.Errorf("a sleep of 2 ms took %v, and %v a little later", first, whole)
	}
	if n := testing.AllocsPerRun(100, func() { middle = Now() }); n != 0 {
		t.Errorf("Now allocates %v times", n)
	}
}

func TestTicksOfALongUptimeDoNotOverflow(t *testing.T) {
	const uptime = 1000*24*time.Hour + time.Second/4
	for _, hertz := range []int64{10e6, 24e6, 3e9} {
		if got := ticksToDuration(int64(uptime/time.Second)*hertz+hertz/4, hertz); got != uptime {
			t.Errorf("at %d Hz: %v, want %v", hertz, got, uptime)
		}
	}
}
