package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

type viewedFrame struct {
	Name, Problem string
	Islands       []struct{ Text string }
	Times         []int64
	Scenes        []string
	Step          int
	Stats         struct {
		Awake  int
		Stages []struct {
			Name string
			Time int64
		}
	}
}

// askViewer posts to a viewer, and asks again while a loaded machine keeps its game busy.
func askViewer(t *testing.T, address, body string) []byte {
	t.Helper()
	for {
		response, err := http.Post(address, "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(response.Body)
		if err = errors.Join(err, response.Body.Close()); err == nil && response.StatusCode == http.StatusOK {
			return content
		}
		if response.StatusCode != http.StatusServiceUnavailable {
			t.Fatalf("%s: %s %s (%v)", body, response.Status, content, err)
		}
	}
}

// startView runs the command until the test ends. It returns what sends actions and fetches the next frame.
func startView(t *testing.T, args ...string) func(actions ...string) viewedFrame {
	ctx, interrupt := context.WithCancel(context.Background())
	output, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- viewCommand(ctx, append(args, "-addr", "127.0.0.1:0"), stdout, io.Discard)
		_ = stdout.Close()
	}()
	t.Cleanup(func() {
		interrupt()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the command ended with %v, want that of Ctrl-C", err)
		}
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	return func(actions ...string) (f viewedFrame) {
		for _, action := range actions {
			askViewer(t, address+"action", action)
		}
		content := askViewer(t, address+"frame", `{}`)
		if err := json.Unmarshal(content[4:][:binary.LittleEndian.Uint32(content)], &f); err != nil {
			t.Fatal(err)
		}
		return f
	}
}

func TestViewPlaysRestartsAndSwitchesScenes(t *testing.T) {
	after := startView(t, "pile", "-bodies", "20")
	if first, second := after(), after(); second.Step <= first.Step || first.Stats.Awake != 20 || len(first.Scenes) < 2 {
		t.Errorf("the frames are %+v and %+v", first, second)
	}
	if f := after(`{"do":"pause"}`, `{"do":"load","scene":"pile"}`, `{"do":"step"}`); f.Step != 2 || f.Stats.Awake != 20 {
		t.Errorf("a step after a restart, the frame is %+v", f)
	}
	if f := after(`{"do":"load","scene":"wide_pyramid"}`); f.Name != "wide_pyramid" || f.Stats.Awake < 1000 {
		t.Errorf("the other scene is %+v", f)
	}
	if f := after(`{"do":"load","scene":"floating"}`); len(f.Islands) == 0 || !strings.HasPrefix(f.Islands[0].Text, `1 body: "boat" moves`) {
		t.Errorf("the showcase is %+v", f)
	}
}

func TestViewChartsTheScenesOwnWork(t *testing.T) {
	f := startView(t, "queries", "-bodies", "200")(`{"do":"step"}`)
	stages := f.Stats.Stages
	if last := stages[len(stages)-1]; last.Name != "script" || last.Time <= 0 || len(f.Times)%len(stages) != 0 || f.Times[len(f.Times)-1] != last.Time {
		t.Errorf("the stages are %v, and the chart has %v", stages, f.Times)
	}
}

func TestViewReloadsWhatIsSaved(t *testing.T) {
	folder := t.TempDir()
	save := func(name, text string) {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.WriteFile(path+"~", []byte(text), 0o600), os.Rename(path+"~", path)); err != nil {
			t.Fatal(err)
		}
	}
	const ball = `{"shape": {"type": "sphere", "radius": 1}}`
	save("level.json", `{"bodies": [`+ball+`]}`)
	after := startView(t, filepath.Join(folder, "level.json"))
	for _, edit := range []struct {
		file, text, problem string
		awake               int
	}{
		{"level.json", `{"bodys": []}`, "bodys", 1},
		{"level.json", `{"bodies": [` + ball + `, {"position": [9, 0, 0], "shape": {"type": "hull", "file": "rock.obj"}}]}`, "rock.obj", 1},
		{"rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n", "", 2},
		{"rock.obj", "v 0 0 zero\n", "zero", 2},
		{"level.json", `{"bodies": [` + ball + `]}`, "", 1},
	} {
		save(edit.file, edit.text)
		holds := func(f viewedFrame) bool {
			return f.Stats.Awake == edit.awake && strings.Contains(f.Problem, edit.problem) && (f.Problem == "") == (edit.problem == "")
		}
		for start := time.Now(); !holds(after()); {
			if time.Since(start) > time.Minute {
				t.Fatalf("after saving %+v, the frame is %+v", edit, after())
			}
		}
	}
}

func TestViewRefusesBadInput(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	for args, want := range map[string]string{
		"-addr " + taken.Addr().String():           "takes a free port",
		"pile -allow http://studio.test":           "want a host's name",
		"pile -allow studio.test:70000":            "want a host's name",
		"pile -allow 0.0.0.0":                      "other machines know",
		"-addr 7060":                               `-addr "7060"`,
		"-addr 127.0.0.1:0 pyle":                   `did you mean "pile"`,
		"-addr 127.0.0.1:0 wide_pyramid -bodies 5": "fixed size",
	} {
		if err := viewCommand(t.Context(), strings.Fields(args), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
