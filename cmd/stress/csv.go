package main

import (
	"io"
	"strconv"
	"time"
)

// stepTable writes a row of CSV for each step. It holds only numbers, so nothing needs quoting.
type stepTable struct {
	out  io.Writer
	line []byte
}

func (t *stepTable) write(s sample) error {
	stats := &s.stats
	t.line = t.line[:0]
	if s.number == 1 {
		t.line = append(t.line, "step,step ms,script ms"...)
		for _, stage := range stats.Stages {
			t.line = append(append(append(t.line, ','), stage.Name...), " ms"...)
		}
		t.line = append(t.line, ",awake,asleep,pairs,rebuilt,contacts,joints,swept,islands,largest island,colours,steals,refined,substeps,impacts\n"...)
	}
	t.line = strconv.AppendInt(t.line, int64(s.number), 10)
	t.addTime(s.step)
	t.addTime(s.script)
	for _, stage := range stats.Stages {
		t.addTime(stage.Time)
	}
	for _, count := range [...]int{
		stats.Awake, stats.Asleep, stats.Pairs, stats.Rebuilt, stats.Contacts, stats.Joints, stats.Swept,
		stats.Islands, stats.LargestIsland, stats.Colours, stats.Steals, stats.Refined, stats.Substeps, stats.Impacts,
	} {
		t.line = strconv.AppendInt(append(t.line, ','), int64(count), 10)
	}
	t.line = append(t.line, '\n')
	_, err := t.out.Write(t.line)
	return err
}

func (t *stepTable) addTime(d time.Duration) {
	t.line = strconv.AppendFloat(append(t.line, ','), ms(d), 'f', 6, 64)
}
