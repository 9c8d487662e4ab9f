package main

import (
	"os"
	"time"
)

// pollPeriod is how often a scene's files are looked at.
const pollPeriod = 150 * time.Millisecond

// fileWatch notices when one of a scene's files is saved. It goes by path, since many editors save
// by putting a new file in the old one's place.
type fileWatch struct {
	scene string
	// stamps are by path, as of the last look.
	stamps  map[string]fileStamp
	changed bool
}

// fileStamp is zero for a file that is missing.
type fileStamp struct{ size, modified int64 }

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // a pipe cannot be read again
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

// add is called before a file is read, so that a save during the reading is not missed.
func (w *fileWatch) add(path string) {
	if w.stamps == nil {
		w.stamps = map[string]fileStamp{}
	}
	if _, known := w.stamps[path]; !known {
		w.stamps[path] = stampOf(path)
	}
}

// saved reports a change once the files have stayed the same since the last look, so that none is
// read half written.
func (w *fileWatch) saved() bool {
	settled := true
	for path, old := range w.stamps {
		if now := stampOf(path); now != old {
			w.stamps[path], settled = now, false
		}
	}
	saved := w.changed && settled
	w.changed = !settled
	return saved
}
