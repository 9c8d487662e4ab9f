package main

import (
	"io"
	"io/fs"
	"os"
	"strconv"
	"time"
)

// progress keeps one line up to date on a terminal, without allocating. A nil progress shows nothing.
type progress struct {
	out   io.Writer
	label string
	shown time.Time
	line  []byte
	// width is that of the longest line so far, which a shorter one must cover.
	width int
}

// newProgress returns nil unless w is a terminal.
func newProgress(w io.Writer, label string) *progress {
	if f, ok := w.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode()&fs.ModeCharDevice != 0 {
			// The line must not wrap, or a carriage return would not reach its start.
			const longest = 36
			if runes := []rune(label); len(runes) > longest {
				label = "..." + string(runes[len(runes)-longest+3:])
			}
			return &progress{out: w, label: label, line: make([]byte, 0, 256)}
		}
	}
	return nil
}

func (p *progress) show(step, steps int, latest time.Duration) {
	const interval = 100 * time.Millisecond
	if p == nil || time.Since(p.shown) < interval {
		return
	}
	p.shown = time.Now()
	line := append(append(append(p.line[:0], '\r'), p.label...), ": step "...)
	line = append(strconv.AppendInt(line, int64(step), 10), " of "...)
	line = append(strconv.AppendInt(line, int64(steps), 10), ", "...)
	line = append(strconv.AppendFloat(line, ms(latest), 'f', 2, 64), " ms"...)
	p.width = max(p.width, len(line))
	_, _ = p.out.Write(p.pad(line))
}

func (p *progress) erase() {
	if p != nil && p.width > 0 {
		_, _ = p.out.Write(append(p.pad(append(p.line[:0], '\r')), '\r'))
	}
}

func (p *progress) pad(line []byte) []byte {
	for len(line) < p.width {
		line = append(line, ' ')
	}
	return line
}
