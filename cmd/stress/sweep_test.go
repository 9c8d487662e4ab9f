package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

type picture struct {
	Title  string `xml:"title"`
	Charts []struct {
		Lines []struct {
			Points string `xml:"points,attr"`
		} `xml:"polyline"`
	} `xml:"g"`
}

func TestSweepRunsEveryCombination(t *testing.T) {
	inScratch(t)
	s := invokeJSON[sweep](t, "sweep pile -bodies 80,20,40 -workers 2,1 -steps 4 -csv runs.csv")
	if len(s.Curves) != 2 || s.Curves[1].Workers != 2 || len(s.Curves[1].Points) != 3 || s.Curves[1].Points[2].Bodies < 80 {
		t.Fatalf("got %+v", s)
	}
	if rows := strings.Count(textOf(t, "runs.csv"), "\n"); rows != 7 {
		t.Errorf("the table has %d rows, want 7", rows)
	}
	var p picture
	noError(t, xml.Unmarshal([]byte(textOf(t, "sweep.svg")), &p))
	if len(p.Charts) != 2 || len(p.Charts[0].Lines) != 2 || len(p.Charts[1].Lines) != 3 || len(strings.Fields(p.Charts[0].Lines[0].Points)) != 3 {
		t.Errorf("the picture has %+v", p)
	}
}

func TestSweepOfAFileVariesWorkers(t *testing.T) {
	inScratch(t, "ball.json", fallingBall)
	stdout, _ := invoke(t, 0, "sweep ball.json -workers 1,2")
	wantAll(t, stdout, "60 Hz", "2 workers: ", "sweep.svg")
}

func TestSceneNameStaysTextInThePicture(t *testing.T) {
	const name = `<b>R&D's "level"</b>`
	s := sweep{Scene: name + "\x01\xff", Curves: []curve{{Workers: 1, Points: []point{{}}}}}
	var p picture
	if noError(t, xml.Unmarshal([]byte(s.svg()), &p)); !strings.HasPrefix(p.Title, name) || strings.Contains(s.svg(), "NaN") {
		t.Errorf("got %s", s.svg())
	}
}

func TestFitStaysWithinWhatWasMeasured(t *testing.T) {
	points := []point{{Bodies: 1000, MsPerStep: 5}, {Bodies: 2000, MsPerStep: 10}, {Bodies: 4000, MsPerStep: 20}}
	for want, points := range map[string][]point{"about 3300": points, "at least 2000": points[:2], "fewer than 4000": points[2:]} {
		if got := fitFrame(points, func(p point) float64 { return p.MsPerStep }); got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
