package persist_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// A released section keeps its layout, so what has been loaded whole is saved as it came. The cache and
// the entities' numbers are the exceptions.
func TestFormat2OpensWhole(t *testing.T) {
	var seen []string
	for _, name := range []string{"format2-match.save", "format2-everything.save"} {
		file, m := rig.Sure(os.ReadFile(testdata+name)), rig.EmptyMatch(t, 0, ap.Config{Workers: 1})
		restored := rig.Sure(m.Load(bytes.NewReader(file)))
		again, starts := m.Saved(), append(frameStarts(file), len(file))
		for i, at := range starts[1 : len(starts)-1] {
			tag, frame := string(file[at:at+4]), file[at:starts[i+2]]
			now := framesTagged(again, tag)
			switch seen = append(seen, tag); {
			case len(now) != 1:
				t.Errorf("%s: the section %s is saved %d times", name, tag, len(now))
			case tag == "CACH":
			case slices.Contains([]string{"BREC", "AREC", "JREC", "CREC", "KEYS", "EVNT"}, tag):
				if !bytes.Equal(again[now[0]+4:][:4], frame[4:8]) {
					t.Errorf("%s: the section %s has changed its size", name, tag)
				}
			case !bytes.HasPrefix(again[now[0]:], frame):
				t.Errorf("%s: the section %s has changed", name, tag)
			}
		}
		if query := m.World.Query(ecs.All()); query.Count() != len(restored.Replaced) {
			t.Errorf("%s: %d entities stand for %d", name, query.Count(), len(restored.Replaced))
		} else {
			query.Close()
		}
		for range 30 {
			m.OK(m.Step())
		}
	}
	for tag := range strings.FieldsSeq("CTLG SETS BODY MASS COLL LIQD SURF JONT CHAR PART VEHI TUCH ATCH BREC MREC AREC LREC SREC JREC CREC PREC VREC KEYS WAIT EVNT") {
		if !slices.Contains(seen, tag) {
			t.Errorf("no file has the section %s", tag)
		}
	}
	for name, steps := range map[string]int{"format2-match.rec": 60, "format2-everything.rec": 100} {
		if report := rig.Sure(replayed(rig.Sure(os.ReadFile(testdata + name)))); report.Steps != steps || report.Cut {
			t.Errorf("%s gave %+v", name, report)
		}
	}
}
