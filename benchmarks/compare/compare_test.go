package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/benchmarks"
)

// fakeVariable makes the test program act as a peer.
const fakeVariable = "COMPARE_FAKE_PEER"

func TestMain(m *testing.M) {
	if os.Getenv(fakeVariable) == "" {
		os.Exit(m.Run())
	}
	output, known := map[string]string{
		"-b=washer -w=1 -r=1":         "thread count: 1\nrun 0 : 80 (ms)\n",
		"-b=washer -w=2 -r=1":         "thread count: 2\nrun 0 : 50 (ms)\n",
		"-s=Pyramid -q=Discrete -t=1": "Motion Quality, Thread Count, Steps / Second, Hash\nDiscrete, 1, 125.0, 0x1f\n",
		"-s=Pyramid -q=Discrete -t=2": "Discrete, 2, 250.0, 0x1f\r\n",
	}[strings.Join(os.Args[1:], " ")]
	if !known || os.WriteFile("litter.csv", nil, 0o666) != nil {
		fmt.Println("no such benchmark")
		os.Exit(3)
	}
	fmt.Print(output)
}

// emptyScene has 11 steps, and a check after 15 that says how many ran.
func emptyScene(name string, failure error) benchmarks.Scene {
	return benchmarks.Scene{Name: name, Steps: 11, Build: func(_ *ecs.World, p *archipelago.Physics, _ int) (benchmarks.Script, error) {
		return benchmarks.Script{CheckAt: 15, Check: func() (string, error) { return fmt.Sprint(p.Steps(), " steps"), failure }}, nil
	}}
}

func fakePeer(t *testing.T) string {
	t.Setenv(fakeVariable, "1")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTable(t *testing.T) {
	fake, fell := fakePeer(t), errors.New("want it to stand")
	scenes := []benchmarks.Scene{emptyScene("pile", nil), emptyScene("washer", nil), emptyScene("wide_pyramid", fell)}
	var out strings.Builder
	if err := run(t.Context(), []string{"-box3d", fake, "-jolt", fake, "-rounds", "2"}, scenes, &out, io.Discard); !errors.Is(err, fell) {
		t.Errorf("the error is %v", err)
	}
	rows := strings.Split(strings.TrimSpace(strings.TrimPrefix(out.String(), tableHead)), "\n")
	want := [][3]string{
		{"| `washer` | 1 |", "| Box3D | 8 (8–8) |", "| holds: 15 steps |"},
		{"| `washer` | 2 |", "| Box3D | 5 (5–5) |", "| holds: 15 steps |"},
		{"| `wide_pyramid` | 1 |", "| Jolt | 8 (8–8) |", "| **fails**: 15 steps; want it to stand |"},
		{"| `wide_pyramid` | 2 |", "| Jolt | 4 (4–4) |", "| **fails**: 15 steps; want it to stand |"},
	}
	if len(rows) != len(want) {
		t.Fatalf("the table is\n%s", out.String())
	}
	for i, cells := range want {
		for _, cell := range cells {
			if !strings.Contains(rows[i], cell) {
				t.Errorf("%q lacks %q", rows[i], cell)
			}
		}
	}
	if _, err := os.Stat("litter.csv"); err == nil {
		t.Error("the peer ran in our folder")
	}
}

func TestRatiosComeFromTheSameRound(t *testing.T) {
	r := row{scene: "s", peer: "p", workers: 1, ours: []float64{1, 4, 2, 3}, theirs: []float64{3, 4, 10, 6}, measured: "m"}
	if got, want := r.String(), "| `s` | 1 | 2.5 (1–4) | p | 5 (3–10) | 2.5 (1–5) | holds: m |"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	fake := fakePeer(t)
	scenes := []benchmarks.Scene{emptyScene("washer", nil), emptyScene("joint_grid", nil)}
	for want, args := range map[string][]string{
		"-box3d or -jolt":   {},
		"-rounds is 0":      {"-box3d", fake, "-rounds", "0"},
		"-jolt: ":           {"-jolt", fake + ".missing"},
		`"dryer"`:           {"-box3d", fake, "-scenes", "washer,dryer"},
		"scene of Box3D":    {"-jolt", fake, "-scenes", "washer"},
		"no such benchmark": {"-box3d", fake, "-scenes", "joint_grid"},
		"unexpected":        {"washer"},
	} {
		if err := run(t.Context(), args, scenes, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q in it", args, err, want)
		}
	}
	for _, output := range []string{"", "run 0 : 0 (ms)", "run 0 : nan (ms)", "run 0 : inf (ms)", "run 0 : 1 (ms)\nrun 0 : 2 (ms)"} {
		if ms, err := box3d().parse([]byte(output), 10); err == nil {
			t.Errorf("%q gave %v ms", output, ms)
		}
	}
}

func TestPeersNameRealScenes(t *testing.T) {
	peers := []*peer{box3d(), jolt()}
	peers[0].path, peers[1].path = "a", "b"
	if matches, err := choose(benchmarks.Scenes(), peers, ""); len(matches) != len(peers[0].scenes)+len(peers[1].scenes) {
		t.Errorf("%d scenes match: %v", len(matches), err)
	}
}
