package main

import "fmt"

// fit is how many bodies can be stepped within a 60 Hz frame.
type fit struct {
	Bodies int `json:"bodies"`
	// Bound is "about" between two measured sizes, and else "at least" or "fewer than".
	Bound string `json:"bound"`
}

func (f fit) String() string { return fmt.Sprintf("%s %d", f.Bound, f.Bodies) }

// fitFrame finds where a curve first crosses the frame's length. It never goes beyond what was measured.
func fitFrame(points []point, cost func(point) float64) fit {
	for i, over := range points {
		if cost(over) <= frameMs {
			continue
		}
		if i == 0 {
			return fit{over.Bodies, "fewer than"}
		}
		under := points[i-1]
		share := (frameMs - cost(under)) / (cost(over) - cost(under))
		return fit{twoDigits(under.Bodies + int(share*float64(over.Bodies-under.Bodies))), "about"}
	}
	return fit{points[len(points)-1].Bodies, "at least"}
}

// twoDigits rounds down to as many digits as a timing can tell.
func twoDigits(n int) int {
	unit := 1
	for n/unit >= 100 {
		unit *= 10
	}
	return n / unit * unit
}
