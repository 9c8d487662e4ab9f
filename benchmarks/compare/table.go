package main

import (
	"fmt"
	"slices"
)

const tableHead = `Each figure is the median of the rounds, with the least and the greatest in brackets.
The ratio is the peer's time over ours within a round: above 1, we are faster.

| scene | workers | ours, ms a step | peer | its ms a step | ratio | quality check |
|---|---|---|---|---|---|---|
`

// row is the result of one scene at one worker count.
type row struct {
	scene, peer string
	workers     int
	// ours and theirs hold each round's ms a step.
	ours, theirs []float64
	measured     string
	failure      error
}

func (r *row) String() string {
	ratios := make([]float64, len(r.ours))
	for i := range ratios {
		ratios[i] = r.theirs[i] / r.ours[i]
	}
	check := "holds: " + r.measured
	if r.failure != nil {
		check = fmt.Sprintf("**fails**: %s; %v", r.measured, r.failure)
	}
	return fmt.Sprintf("| `%s` | %d | %s | %s | %s | %s | %s |",
		r.scene, r.workers, summary(r.ours), r.peer, summary(r.theirs), summary(ratios), check)
}

// summary gives the median and the spread.
func summary(values []float64) string {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	return fmt.Sprintf("%.3g (%.3g–%.3g)", (sorted[(n-1)/2]+sorted[n/2])/2, sorted[0], sorted[n-1])
}
